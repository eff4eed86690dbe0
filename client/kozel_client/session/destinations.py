"""Where a phase, or the command line, may send the player next."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from kozel_netcore.lan.beacon import Sighting
from kozel_plugins.engine import Course, Rules

from ..evening.room import Rotation
from ..evening.user import Step
from ..study.review import Study
from ..table.roster import Door
from ..table.summary import History

if TYPE_CHECKING:
    from ..study.puzzles import Puzzle, Puzzles


class FirstScreen(Struct, frozen=True):
    pass


class Away(Struct, frozen=True):
    """From the table: back to the first screen if the player came from there, and otherwise out of the program."""


class Choose(Struct, frozen=True):
    """House rules, before any table is opened."""

    rules: Rules


class NewTable(Struct, frozen=True):
    """One that is not `networked` opens no socket, has bots in every other seat, and starts at once.

    A scripted host waits for so many `people` before the first match.
    """

    rules: Rules
    networked: bool = True
    deals: int | None = None
    bots: int = 0
    name: str | None = None
    approve: bool = False
    door: Door = "ask"
    clock: int | None = None
    hints: bool = True
    rotate: Rotation = "winners"
    people: int = 0
    level: str | None = None


class Search(Struct, frozen=True):
    """`wanted` is a table's name, HOST:PORT, or None for the only open table."""

    wanted: str | None
    wait: float | None = None
    watch: bool = False


class Visit(Struct, frozen=True):
    """One who comes to `watch` asks for no seat."""

    table: Sighting
    watch: bool = False


class Resume(Struct, frozen=True):
    """`wanted` is a record's name, or HOST:PORT where one of the newest match's players is now.

    `progress` is told how many of how many bytes of the record have been checked.
    """

    wanted: str | None
    progress: Callable[[int, int], object] | None = None


class Browse(Struct, frozen=True):
    """Past matches, or one of them, with no first screen behind."""

    what: History | Study


class Learn(Struct, frozen=True):
    lesson: str


class Practice(Struct, frozen=True):
    """Play on against bots where a course stops."""

    course: Course
    seat: int


class Try(Struct, frozen=True):
    """Practice from a review, which gives the seats their `names`. The phase that the player was in is suspended."""

    course: Course
    seat: int
    names: tuple[str, ...]


class Solve(Struct, frozen=True):
    """A `puzzle` of this sitting, or else the next that can be found."""

    puzzles: "Puzzles"
    puzzle: "Puzzle | None" = None
    repeated: bool = False


Destination: TypeAlias = (
    FirstScreen | Away | Choose | NewTable | Search | Visit | Resume | Step | Browse | Learn | Practice | Try | Solve
)
