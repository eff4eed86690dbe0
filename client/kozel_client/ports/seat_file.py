"""The file that lets a player return to a table, and the membership that a running program keeps in it."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from msgspec.structs import replace

from kozel_netcore.errors import LanError, Malformed
from kozel_netcore.files import make_folder, write_secret
from kozel_netcore.lan.addresses import USUAL_PORT
from kozel_netcore.lan.events import Event
from kozel_netcore.lan.node import Node, transport_key_of
from kozel_netcore.wire import pack, unpack
from kozel_plugins.text import Text

from ..evening.membership import Membership
from ..evening.saved import Saved
from ..home.folders import Home
from ..home.identity import identity
from ..language.translation import explain

if TYPE_CHECKING:
    from filelock import BaseFileLock


class StoredMembership(Membership):
    """A membership with a real file and a real node. It holds the file's lock until `release`."""

    def __init__(self, home: Home, path: Path, saved: Saved) -> None:
        """Raises TimeoutError if a running program holds this seat."""
        super().__init__(
            saved, identity(home), transport_key_of(saved.secret), lambda new: write_secret(path, pack(new))
        )
        self.path, self._lock = path, lock_of(path)
        self._lock.acquire(blocking=False)

    @classmethod
    def fresh(cls, home: Home, name: str) -> Self:
        make_folder(home.seats)
        return cls(home, home.seats / f"{secrets.token_hex(8)}.seat", Saved(secrets.token_bytes(32), name, count=0))

    @classmethod
    def reclaim(cls, home: Home, path: Path) -> Self | None:
        """None if a running program holds it."""
        try:
            return cls(home, path, unpack(path.read_bytes(), Saved))
        except TimeoutError:
            return None

    def connect(self, interface: str | None, port: int, deliver: Callable[[Event], None]) -> None:
        """Listen on this port. With 0, take the first that is free: the one that others remember, the usual, any."""
        self.node = self._listen(interface, port, deliver)
        self.saved = replace(self.saved, networked=True, port=self.node.port)

    def _listen(self, interface: str | None, port: int, deliver: Callable[[Event], None]) -> Node:
        for preferred in () if port else filter(None, (self.saved.port, USUAL_PORT)):
            with suppress(LanError):
                return Node(self.saved.secret, interface, preferred, deliver)
        return Node(self.saved.secret, interface, port, deliver)

    def release(self) -> None:
        if self.node:
            self.node.close()
        with suppress(OSError):
            if not self.saved.may_be_needed:
                self.path.unlink(missing_ok=True)
        self._lock.release()
        with suppress(OSError):
            if not self.saved.may_be_needed:
                Path(self._lock.lock_file).unlink()


class Unfinished(NamedTuple):
    """The seats that no running program holds, matches and the newest first, and why any file could not be read."""

    seats: list[tuple[Path, Saved]]
    problems: list[str]


def lock_of(path: Path) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and the first screen seldom needs it

    return FileLock(path.with_suffix(".lock"), thread_local=False)


def _is_a_stray(path: Path) -> bool:
    """Another program's copy of a seat has more round the name. It is out of date, and would offer a match twice."""
    name = re.search("[0-9a-f]{16}", path.stem)
    return name is not None and name[0] != path.stem


def unfinished(home: Home) -> Unfinished:
    found, problems = [], []
    for path in home.seats.iterdir() if home.seats.is_dir() else ():
        if path.suffix != ".seat" or _is_a_stray(path):
            continue
        try:
            with lock_of(path).acquire(blocking=False):
                saved = unpack(path.read_bytes(), Saved)
                started = saved.match.started if saved.match else 0
                found.append((saved.record is not None, started, path.stat().st_mtime, path, saved))
        except (TimeoutError, FileNotFoundError):
            pass  # another program holds it, or has just given it up
        except OSError as error:
            problems.append(explain(error))
        except Malformed:
            problems.append(Text("the seat in {file} is damaged; restore the file, or move it away", file=str(path)))
    return Unfinished([(path, saved) for *_, path, saved in sorted(found, reverse=True)], problems)
