"""A session over standard input and output, a line at a time: `--json`, and `--plain` without a terminal."""

import json
import os
import sys
import threading
from collections.abc import Callable

from ..session.session import MAX_LINE, Session
from ..table.events import Event
from .jsonl import as_json
from .narrator import Narrator


def run_json(session: Session) -> None:
    _run(session, lambda event: [json.dumps(as_json(event))])


def run_plain(session: Session) -> None:
    narrator = Narrator()
    _run(session, lambda event: [line.text for line in narrator.tell(event)])


def _run(session: Session, render: Callable[[Event], list[str]]) -> None:
    def write(events: list[Event]) -> None:
        sys.stdout.writelines(line + "\n" for event in events for line in render(event))
        sys.stdout.flush()

    if not session.options.auto:
        threading.Thread(target=_read, args=(session,), name="kozel-input", daemon=True).start()
    session.run(write)


def _read(session: Session) -> None:
    """Reads the descriptor itself: a thread that waits inside `sys.stdin` would abort the interpreter's exit."""
    pending, most = b"", 4 * MAX_LINE
    try:
        encoding = sys.stdin.encoding if sys.stdin.isatty() else "utf-8"
        while chunk := os.read(sys.stdin.fileno(), 65536):
            *lines, pending = (pending + chunk).split(b"\n")
            pending = pending[:most]
            for line in lines:
                session.send(line[:most].decode(encoding, "replace"))
        session.send(pending.decode(encoding, "replace"))
    except (OSError, ValueError, AttributeError):  # there is no standard input
        pass
    session.end_of_input()
