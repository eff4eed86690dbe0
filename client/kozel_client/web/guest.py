"""The process of one phone's guest: an ordinary client, which reads taps on its input and writes frames."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from kozel_netcore.errors import NetError
from kozel_plugins.engine import BadInput, Catalog, KozelError
from kozel_plugins.text import Text

from ..home.config import change_setting, load_config
from ..home.folders import Home
from ..language.translation import explain, use_language
from ..records.archive import records
from ..session.commands.history import HistoryCommands
from ..session.destinations import Resume, Search
from ..session.loop import Loop
from ..session.session import Options, Session
from .driver import Driver
from .frames import farewell
from .messages import Presence, Setup, Tap

ALLOWED = frozenset(
    """
    help rules say set hand score last why hint stop nudge review analyse try undo again next learn history replay
    unseen puzzle tricks stats
    ready rematch sit partner watch standings pick find prices done admit kick vote carry adjourn resign leave
    game players with without hands examples bot door clock hints rotate draw-partners
    """.split()  # noqa: SIM905
)
"""No other command exists for a guest. None of these takes a path or an address. The last row is a host's."""
LAST_WORDS = 3.0
"""Seconds that the process may go on for after the laptop's has ended."""


class OwnHistory(HistoryCommands):
    def replay(self, rest: str) -> None:
        """A record is taken from the guest's own list, and is never looked for by the typed name."""
        if self._session.progress:
            raise BadInput(Text("other work is under way; wait for it"))
        own = {path.name: str(path) for path in records(self._session.home)}
        if rest and rest not in own:
            raise BadInput(Text("that is not one of your matches; history lists them"))
        super().replay(own.get(rest, ""))


def main() -> None:
    frames = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # a drop-in may print
    taps = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())  # on Windows, numpy looks at it as it loads
    setup = msgspec.json.decode(taps.readline(), type=Setup)

    def publish(frame: bytes) -> None:
        with suppress(OSError):  # the laptop's process has ended, which the reader is about to see
            frames.write(frame + b"\n")
            frames.flush()

    try:
        loop = _enter(setup)
    except (KozelError, NetError, OSError) as error:
        return publish(farewell(explain(error), may_return=True))
    driver = Driver(loop, setup.owner)
    threading.Thread(target=_read, args=(taps, driver.take, loop), name="kozel-input", daemon=True).start()
    return driver.run(publish)


def _enter(setup: Setup) -> Loop:
    def owners_catalog() -> Catalog:
        return Catalog.load(map(Path, setup.plugins))

    use_language(setup.lang)
    home = Home(Path(setup.home))
    config = load_config(home)
    if setup.lang:
        config = change_setting(home, config, "lang", setup.lang)
    use_language(config.lang, config.faces)
    options = Options(
        reload_catalog=owners_catalog,
        interface=setup.interface,
        name=setup.name,
        think=setup.think,
        live=True,
        served_by=setup.owner,
        approvals=Home(Path(setup.owners_home)),
        allowed=ALLOWED,
    )
    session = Session(home, config, owners_catalog(), options)
    session.parts.append(OwnHistory(session))
    sys.setswitchinterval(0.001)  # a thinking bot must not hold up taps or the network
    return Loop(session, Search(setup.address) if setup.record is None else Resume(setup.record or None))


def _read(taps: BinaryIO, take: Callable[[Tap | Presence], object], loop: Loop) -> None:
    decoder = msgspec.json.Decoder(Tap | Presence)
    with suppress(OSError, msgspec.DecodeError):
        for line in taps:
            take(decoder.decode(line))
    loop.stop()
    time.sleep(LAST_WORDS)
    os._exit(0)  # a bot is finishing a deal, or a drop-in hangs; all that matters is on the disk


if __name__ == "__main__":
    main()
