"""What a table tells its player. Seats count from 0, and card sets are masks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from .roster import Terms
from .story import Pile, Summary


@dataclass(frozen=True)
class TableOpened:
    name: str
    address: str | None
    terms: Terms


@dataclass(frozen=True)
class Started:
    seat: int
    names: tuple[str, ...]


@dataclass(frozen=True)
class DealBegun:
    number: int
    dealer: int


@dataclass(frozen=True)
class TrumpsSet:
    suit: int
    turned: int | None


@dataclass(frozen=True)
class Moved:
    """`move` is as it is typed, with ?? for what this seat may not see. `shown` is a hand that it laid open."""

    seat: int
    move: str
    shown: int


@dataclass(frozen=True)
class TrickTaken:
    """`folded` are the seats that played face down."""

    winner: int
    piles: tuple[Pile, ...]
    folded: tuple[int, ...]


@dataclass(frozen=True)
class DealOver:
    """`cheated` tells an offence from a forfeit."""

    summary: Summary
    cheated: bool = False


@dataclass(frozen=True)
class YourTurn:
    hand: int
    legal: tuple[str, ...]


@dataclass(frozen=True)
class MatchOver:
    """`winners` and `goats` are seats, and `titles` what the goats have earned."""

    score: tuple[int, ...]
    hash: bytes
    record: str
    winners: tuple[int, ...]
    goats: tuple[int, ...]
    titles: tuple[str, ...]


@dataclass(frozen=True)
class Review:
    """The player asks to go through finished deals, all cards up."""

    game: str
    deals: tuple[Summary, ...]


@dataclass(frozen=True)
class Question:
    """The next line typed answers this."""

    text: str


@dataclass(frozen=True)
class Chat:
    name: str
    text: str


@dataclass(frozen=True)
class Notice:
    """News, or the answer to a command. `kind` is the name of its JSON event."""

    text: str
    kind: str = "notice"


@dataclass(frozen=True)
class Problem:
    text: str


Event: TypeAlias = (
    TableOpened
    | Started
    | DealBegun
    | TrumpsSet
    | Moved
    | TrickTaken
    | DealOver
    | YourTurn
    | MatchOver
    | Review
    | Question
    | Chat
    | Notice
    | Problem
)
Emit: TypeAlias = Callable[[Event], object]
