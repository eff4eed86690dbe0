"""What the home remembers of puzzles and of judged deals: a line of JSON for each, so damage costs only its lines."""

from codecs import BOM_UTF8
from typing import Annotated, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from kozel_netcore.errors import StorageError
from kozel_netcore.files import write_file

from ..home.folders import Home
from ..language.translation import explain

Count = Annotated[int, Meta(ge=0, le=10**9)]
Deals = Annotated[float, Meta(ge=-(10**9), le=10**9)]


class _Note(Struct, frozen=True, tag=str.lower):
    """A later note replaces an earlier one of the same kind and `key`."""

    key: str


class Judged(_Note, frozen=True):
    """What the player's `choices` in one deal have cost together."""

    choices: Count
    loss: Deals


class Done(_Note, frozen=True):
    """An own mistake that has been a puzzle, or an own deal that has no more puzzles."""


class Tally(_Note, frozen=True):
    """A game's puzzles. Those that are `solved` were solved at the first try."""

    tried: Count = 0
    solved: Count = 0


class Missed(_Note, frozen=True):
    """A puzzle that comes back when the player has tried `due` puzzles in all. Its key is its written deal.

    `table` names its rules. It `is_fresh` until the player has solved it once.
    """

    table: str
    costs: dict[str, Deals]
    slip: str
    due: Count
    is_fresh: bool


Note: TypeAlias = Judged | Done | Tally | Missed
N = TypeVar("N", bound=Note)
_DECODER = msgspec.json.Decoder(Note)


class Notebook:
    """If the file cannot be read or written, `problem` says why, and the notes last only as long as this object."""

    def __init__(self, home: Home) -> None:
        self._path = home.notebook
        self.problem: str | None = None
        self._notes: dict[tuple[type, str], Note] = {}
        self._unreadable: list[bytes] = []
        self._read()

    def get(self, kind: type[N], key: str) -> N | None:
        note = self._notes.get((kind, key))
        return note if isinstance(note, kind) else None

    def every(self, kind: type[N]) -> list[N]:
        return [note for note in self._notes.values() if isinstance(note, kind)]

    def write(self, *notes: Note, erase: Note | None = None) -> None:
        """What another terminal has written meanwhile stays, and so do the lines that this release cannot read."""
        if not self.problem:
            self._read()
        self._notes = self._notes | {(type(note), note.key): note for note in notes}
        if erase:
            self._notes.pop((type(erase), erase.key), None)
        if not self.problem:
            lines = [*self._unreadable, *map(msgspec.json.encode, self._notes.values())]
            try:
                write_file(self._path, b"".join(line + b"\n" for line in lines))
            except StorageError as error:
                self.problem = explain(error)

    def _read(self) -> None:
        try:
            data = self._path.read_bytes() if self._path.is_file() else b""
        except OSError as error:
            self.problem = explain(error)
            return
        self._notes, self._unreadable = {}, []
        for line in filter(bytes.strip, data.removeprefix(BOM_UTF8).splitlines()):
            try:
                note = _DECODER.decode(line)
                self._notes[type(note), note.key] = note
            except (ValueError, RecursionError, msgspec.DecodeError):
                self._unreadable.append(line)
