"""What a screen draws. A scene is immutable, so the screen's thread may read it at any time."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from kozel_netcore.lan.beacon import Sighting
from kozel_plugins.engine.scoring import Chips

from ..table.lobby import Room
from ..table.story import Picture, Summary


@dataclass(frozen=True)
class FoyerScene:
    """`tables` are numbered from 1 for `join`. Their text is not yet cleaned. `unfinished` names a record."""

    name: str
    tables: tuple[Sighting, ...]
    unfinished: str | None


@dataclass(frozen=True)
class WaitingScene:
    text: str


class RuleLine(NamedTuple):
    """A house rule that the lobby's game can take. `typed` is as it is on, or as `with` would add it."""

    name: str
    typed: str
    values: tuple[str, ...]
    on: bool
    text: str


@dataclass(frozen=True)
class LobbyScene:
    """`seat` is None while the player waits at the door, and `address` None at a table with no network."""

    room: Room
    seat: int | None
    hosting: bool
    address: str | None
    games: tuple[str, ...]
    rules: tuple[RuleLine, ...]


class Choice(NamedTuple):
    """A legal move. `cards` are those that the player names, and a `risky` move breaks a duty."""

    text: str
    word: str
    cards: int
    risky: bool


@dataclass(frozen=True)
class TableScene:
    """`picture` is None while the pack is shuffled, and `last` is the deal before.

    `trumps` runs from the highest down and `ranks` from the lowest up. `bots`, `away` and `awaited` are seats.
    `vote` describes a motion that awaits this player's answer.
    """

    game: str
    seat: int
    names: tuple[str, ...]
    side_of: tuple[int, ...]
    score: tuple[int, ...]
    target: int
    sixes: bool
    chips: Chips | None
    number: int
    dealer: int
    picture: Picture | None
    trumps: tuple[int, ...]
    ranks: tuple[int, ...]
    choices: tuple[Choice, ...]
    bots: tuple[int, ...]
    away: tuple[int, ...]
    awaited: tuple[int, ...]
    vote: str | None
    last: Summary | None


Place: TypeAlias = FoyerScene | WaitingScene | LobbyScene | TableScene


@dataclass(frozen=True)
class Scene:
    """`question` awaits an answer, and `completions` are whole lines that make sense now."""

    place: Place
    question: str | None
    completions: tuple[str, ...]
