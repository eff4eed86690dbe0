"""What a player is told, as plain data. Seats count from 0, and card sets are masks."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from .roster import Tally, Terms
from .stats import Stats
from .summary import History, Mark, Picture, Pile, Summary

NoticeKind: TypeAlias = Literal[
    "notice", "info", "listing", "goal", "lesson", "announcement", "undo", "time_up", "over_time",
    "waiting", "vote", "returned", "dropped", "left", "adjourned", "lobby", "door", "foyer",
    "puzzle", "solved", "missed",
]  # fmt: skip
"""The names of the JSON events that carry only a message."""
How: TypeAlias = Literal["finished", "left", "abandoned"]
"""Why a player's part in a match is over."""


class TableOpened(Struct, frozen=True):
    """`code` is the lobby's, which the host and the guests can compare aloud."""

    name: str
    address: str | None
    terms: Terms
    code: str


class Started(Struct, frozen=True):
    """A watcher has no `seat`."""

    seat: int | None
    names: tuple[str, ...]


class Reseated(Struct, frozen=True):
    """A seat has passed from a person to a bot, or back. `newcomer` is the seat, if it has gone to somebody new."""

    names: tuple[str, ...]
    text: str
    newcomer: int | None = None


class DealBegun(Struct, frozen=True):
    number: int
    dealer: int


class TrumpsSet(Struct, frozen=True):
    suit: int
    turned: int | None


class Moved(Struct, frozen=True):
    """`move` is as it is typed, with ?? for what this seat may not see. `shown` is a hand that it laid open."""

    seat: int
    move: str
    shown: int


class TrickTaken(Struct, frozen=True):
    """`folded` are the seats that played face down. Without an `open_count` no log may keep the cards."""

    winner: int
    piles: tuple[Pile, ...]
    folded: tuple[int, ...]
    open_count: bool = True


class ClaimCount(NamedTuple):
    """The card points that a seat claimed with, and how many it needed."""

    seat: int
    points: int
    needed: int


class Target(NamedTuple):
    """The score that ends the match, and how far each side is from it. With `high_wins` it counts wins."""

    score: int
    high_wins: bool
    to_go: tuple[int, ...]


class DealOver(Struct, frozen=True):
    """`winners` and `losers` are sides. The summary's offender has `cheated`, or `resigned`, or else forfeited.

    `last_picture` is the table as the deal left it, if all its cards are known.
    """

    summary: Summary
    side_of: tuple[int, ...]
    winners: tuple[int, ...]
    losers: tuple[int, ...]
    target: Target
    claim: ClaimCount | None = None
    cheated: bool = False
    resigned: bool = False
    last_picture: Picture | None = None


class YourTurn(Struct, frozen=True):
    """`seconds` are left for it, at a table with a clock. A rule may have a `prompt` for its question."""

    hand: int
    legal: tuple[str, ...]
    seconds: int | None = None
    prompt: str | None = None

    @property
    def only_word(self) -> str | None:
        """The only legal move, if it names no cards. Cards are the only part of a move that is in capitals."""
        return self.legal[0] if len(self.legal) == 1 and self.legal[0].islower() else None


class MatchOver(Struct, frozen=True):
    """`winners` and `goats` are seats, and `titles` what the goats have earned. A watcher keeps no `record`."""

    score: tuple[int, ...]
    hash: bytes
    record: str | None
    winners: tuple[int, ...]
    goats: tuple[int, ...]
    titles: tuple[str, ...]


class Standings(Struct, frozen=True):
    """The evening so far: after a match, or because the player has `asked`."""

    players: tuple[Tally, ...]
    asked: bool = False


class Review(Struct, frozen=True):
    """The player asks to go through finished deals, all cards up, from a `deal` of them and a `move` in it.

    They are seen from the `seat`.
    """

    game: str
    deals: tuple[Summary, ...]
    marks: tuple[Mark, ...] = ()
    deal: int = 0
    move: int = 0
    seat: int = 0

    @property
    def is_at_the_end(self) -> bool:
        return self.move >= len(self.deals[self.deal].pictures) - 1

    def mark_at(self, move: int) -> Mark | None:
        attempt = self.deals[self.deal].attempt
        return next((mark for mark in self.marks if (mark.attempt, mark.picture) == (attempt, move)), None)

    def stepped(self, moves: int, deals: int) -> Self:
        """Past the end of a deal comes the next one."""
        if deals:
            return replace(self, deal=max(0, min(self.deal + deals, len(self.deals) - 1)), move=0)
        places = [(n, move) for n, deal in enumerate(self.deals) for move in range(len(deal.pictures) or 1)]
        deal, move = places[max(0, min(places.index((self.deal, self.move)) + moves, len(places) - 1))]
        return replace(self, deal=deal, move=move)


class Analysed(Struct, frozen=True):
    """The review has a mark for each of the player's choices, and stands at the costliest."""

    review: Review


class Asked(Struct, frozen=True):
    """The next line typed answers this."""

    text: str


class Acted(Struct, frozen=True):
    """The player's line did more than ask or talk, so a screen puts away whatever covers the table or the lobby."""


class Invited(Struct, frozen=True):
    """An invitation for phones. `code` is the `url` as a QR code: a row of 0 and 1 (dark) a string, with its margin."""

    url: str
    code: tuple[str, ...]
    lines: tuple[str, ...]


class Chat(Struct, frozen=True):
    name: str
    text: str


class Notice(Struct, frozen=True):
    """News, or the answer to a command."""

    text: str
    kind: NoticeKind = "notice"


class Problem(Struct, frozen=True):
    """A `refusal` answers a line that the player has typed, and means nothing once another is typed."""

    text: str
    refusal: bool = False


Event: TypeAlias = (
    TableOpened
    | Started
    | Reseated
    | Standings
    | DealBegun
    | TrumpsSet
    | Moved
    | TrickTaken
    | DealOver
    | YourTurn
    | MatchOver
    | Review
    | Analysed
    | History
    | Stats
    | Asked
    | Acted
    | Invited
    | Chat
    | Notice
    | Problem
)
Emit: TypeAlias = Callable[[Event], object]


def ignore(event: Event) -> None:
    """An `Emit` for what has been told before, or has no audience."""
