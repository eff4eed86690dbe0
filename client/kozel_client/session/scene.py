"""What a screen draws. A scene is immutable, so the screen's thread may read it at any time."""

from collections.abc import Mapping
from typing import NamedTuple, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from kozel_netcore.lan.beacon import Sighting
from kozel_plugins.engine import Chips

from ..evening.events import Matter
from ..evening.room import Device, Room
from ..table.events import DealOver, Review
from ..table.summary import Picture, Summary
from ..turns.picking import Choice as Choice
from ..wording.explaining import seat_name
from ..wording.forms import Form
from ..wording.house_rules import Option, RuleLine
from ..wording.labels import Difference, GameLine
from ..wording.terms import lobby_advice

REACTION = 0.5
"""The seconds that a person needs to notice that the scene has changed."""


class FoyerScene(Struct, frozen=True):
    """`tables` are numbered from 1 for `join`. Their text is not yet cleaned. `unfinished` names a record.

    `more_games` are the names of those that are shown only on request.
    """

    name: str
    tables: tuple[Sighting, ...]
    unfinished: str | None
    games: tuple[GameLine, ...]
    is_new: bool = False
    more_games: tuple[str, ...] = ()


class Backdrop(Struct, frozen=True):
    """The empty scene under an overlay. Closing the overlay quits."""


class WaitingScene(Struct, frozen=True):
    text: str


class PickerScene(Struct, frozen=True):
    """`rules` are those that the `search`, a topic or some words, has found. `counts` are of players.

    `tabs` lead to the picker's pages. Each but the list of rules is a `form`.
    """

    game: str
    players: int
    counts: tuple[int, ...]
    differences: tuple[Difference, ...]
    topics: tuple[str, ...]
    search: str
    rules: tuple[RuleLine, ...]
    may_change: bool
    may_start: bool
    tabs: tuple[Option, ...] = ()
    form: Form | None = None


class LobbyScene(Struct, frozen=True):
    """`seat` is None at the door, on the bench and for a watcher; the player's transport `key` tells which.

    `address` is None at a table with no network, and `differences` until the rules have arrived.
    """

    room: Room
    seat: int | None
    hosting: bool
    address: str | None
    games: tuple[GameLine, ...]
    differences: tuple[Difference, ...] | None
    key: bytes = b""

    @property
    def advice(self) -> str:
        """What the table waits for."""
        return lobby_advice(self.room, self.key, self.seat)


class Watchers(NamedTuple):
    """Who is `watching`, who is `at_the_door`, and who is `asking` for a bot's seat and lacks this player's yes."""

    watching: tuple[str, ...] = ()
    at_the_door: tuple[str, ...] = ()
    asking: tuple[str, ...] = ()
    devices: Mapping[str, Device] = {}


class Exercise(NamedTuple):
    """Practice or a lesson. `task` says what to do now, `commands` get buttons, and a lesson has a `text` to read."""

    title: str
    task: str = ""
    commands: tuple[str, ...] = ()
    is_over: bool = False
    heading: str = ""
    text: str = ""


class TableScene(Struct, frozen=True):
    """`picture` is None while the pack is shuffled.

    `trumps` runs from the highest down and `ranks` from the lowest up. `away` are seats.
    `duties` say what narrows the `choices`, and `matters` are about who is at the table.
    A rule may have a `prompt` for its question, and `meanings` explain the moves by their first words.
    Without an `open_count` the players keep count in their heads, and may not look through the tricks.
    A watcher is `watching` from behind the `seat`, and `for_a_seat` says how a wait for one stands.
    `runners` name, for each bot's seat, the player whose machine runs it. `seconds` are left for this turn.
    `devices` say, by seat, whose laptop serves a phone's guest and whether that guest is away.
    The `sheet` has the deals that are over.
    """

    game: str
    seat: int
    names: tuple[str, ...]
    side_of: tuple[int, ...]
    score: tuple[int, ...]
    number: int
    dealer: int
    picture: Picture | None
    trumps: tuple[int, ...]
    ranks: tuple[int, ...] = tuple(range(9))
    target: int | None = None
    high_wins: bool = False
    sixes: bool = False
    open_count: bool = True
    chips: Chips | None = None
    choices: tuple[Choice, ...] = ()
    hint: Choice | None = None
    duties: tuple[str, ...] = ()
    prompt: str | None = None
    meanings: Mapping[str, str] = {}
    away: tuple[int, ...] = ()
    matters: tuple[Matter, ...] = ()
    watching: bool = False
    watchers: Watchers = Watchers()
    for_a_seat: str = ""
    runners: Mapping[int, str] = {}
    devices: Mapping[int, Device] = {}
    hints: bool = True
    seconds: int | None = None
    over_time: bool = False
    goal: str = ""
    exercise: Exercise | None = None
    sheet: tuple[Summary, ...] = ()

    def is_mine(self, side: int) -> bool:
        return not self.watching and side == self.side_of[self.seat]

    def after(self, over: DealOver) -> Self:
        """The table as that deal left it, with the cards that were still held turned up."""
        ended = replace(self, picture=over.last_picture, score=over.summary.score, trumps=over.summary.trumps)
        sheet = self.sheet if over.summary in self.sheet else (*self.sheet, over.summary)
        return replace(ended, sheet=sheet, choices=(), matters=(), away=(), seconds=None, over_time=False)

    @classmethod
    def reviewed(cls, review: Review) -> Self:
        """The table at the move that a review stands at."""
        deal = review.deals[review.deal]
        return cls(
            game=review.game,
            seat=review.seat,
            names=tuple(map(seat_name, deal.places)),
            side_of=tuple(seat % len(deal.score) for seat in range(len(deal.places))),
            score=deal.score if review.is_at_the_end else deal.before,
            number=deal.number,
            dealer=deal.dealer,
            picture=deal.pictures[review.move].before_gathering() if deal.pictures else None,
            trumps=deal.trumps,
        )


PhaseScene: TypeAlias = FoyerScene | Backdrop | WaitingScene | PickerScene | LobbyScene | TableScene


class Scene(Struct, frozen=True):
    """`question` awaits a line, such as one of `answers`. `completions` are whole lines that make sense now.

    `meanings` explain some of those lines, or their first words. `progress` is of work in the background.
    """

    place: PhaseScene
    question: str | None = None
    answers: tuple[str, ...] = ()
    completions: tuple[str, ...] = ()
    meanings: Mapping[str, str] = {}
    progress: tuple[int, int] | None = None


class Selection(NamedTuple):
    """What the player has selected on the screen when a line is sent. A command that names nothing is about this.

    `cards` are picked from the hand, in order. `review` is the one that is open, at the move that it shows.
    """

    cards: tuple[int, ...] = ()
    review: Review | None = None
