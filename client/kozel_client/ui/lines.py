"""A session over standard input and output, a line at a time: `--json`, and `--plain` without a terminal."""

import json
import os
import sys
import threading
from collections.abc import Callable

from ..session.loop import MAX_LINE, Loop
from ..wording.events import AnyEvent
from ..wording.jsonl import as_json
from ..wording.narrator import Narrator


def run_json(loop: Loop) -> None:
    _run(loop, lambda event: [json.dumps(fields)] if (fields := as_json(event)) else [])


def run_plain(loop: Loop) -> None:
    narrator = Narrator()
    _run(loop, lambda event: [line.text for line in narrator.tell(event)])


def _run(loop: Loop, render: Callable[[AnyEvent], list[str]]) -> None:
    def write(events: list[AnyEvent]) -> None:
        sys.stdout.writelines(line + "\n" for event in events for line in render(event))
        sys.stdout.flush()

    if loop.reads_input:
        threading.Thread(target=_read, args=(loop,), name="kozel-input", daemon=True).start()
    loop.run(write)


def _read(loop: Loop) -> None:
    """Reads the descriptor itself: a thread that waits inside `sys.stdin` would abort the interpreter's exit."""
    pending, most = b"", 4 * MAX_LINE
    try:
        encoding = os.device_encoding(sys.stdin.fileno()) or "utf-8"
        source = _take_input()
        while chunk := os.read(source, 65536):
            *lines, pending = (pending + chunk).split(b"\n")
            pending = pending[:most]
            for line in lines:
                loop.send_in_turn(line[:most].decode(encoding, "replace"))
        loop.send(pending.decode(encoding, "replace"))
    except (OSError, ValueError, AttributeError):  # there is no standard input
        pass
    loop.end_of_input()


def _take_input() -> int:
    """Move the input to a descriptor of its own. On Windows, numpy cannot load while a read waits on the usual one."""
    source = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    return source
