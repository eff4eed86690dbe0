"""One deal against bots, from cards that this machine knows. It has no log and no record, so it can be wound back."""

from collections.abc import Callable, Sequence
from random import Random

from kozel_netcore.wire import digest
from kozel_plugins.engine import Course, Croupier, Move, RuleError, View, audit, book, write_deal

from ..language.phrase import Phrase
from ..table.commentary import Commentary
from ..table.events import DealBegun, Emit, Event, Moved, Started, TrickTaken
from ..table.peer import Turn
from ..table.roster import Level, Terms
from ..table.scored import ScoredDeal
from ..table.summary import Summary, frames_of


class PracticeTable:
    """The cards lie as in the `course`, and the `moves` are those made so far. `trouble` is a plugin's fault.

    A lesson has the table `stop_after` so many moves.
    """

    is_alone, is_leaving = True, False

    def __init__(self, course: Course, seat: int, names: Sequence[str], level: str, emit: Emit) -> None:
        self.rules, self.terms, self.standing = course.rules, Terms.of(course.rules, 1, level), course.standing
        self.seat, self.names, self._emit = seat, tuple(names), emit
        self.moves: list[Move] = []
        self.results: list[ScoredDeal] = []
        self.trouble: str | None = None
        self.stop_after: int | None = None
        self._undealt, self._luck = course.until(0), Random().random()
        self._untold: list[Event] = []
        self._croupier, self._commentary = self._deal_again(), Commentary(self._untold.append)
        self._changes = 0

    @property
    def own_view(self) -> View:
        return self.view(self.seat)

    @property
    def is_stopped(self) -> bool:
        return self.stop_after is not None and len(self.moves) >= self.stop_after

    @property
    def turn(self) -> Turn | None:
        ask = self._croupier.deal.ask
        return Turn(ask.seat, self._changes.to_bytes(8)) if ask and not self.trouble and not self.is_stopped else None

    def view(self, seat: int) -> View:
        return self._croupier.view(seat)

    def level_of(self, seat: int) -> Level:
        return self.terms.level

    def set_up(self, moves: Sequence[Move]) -> list[Event]:
        """Begin the deal, or begin it again, and make these moves. What there is to tell of that is returned."""
        self._croupier, self._commentary = self._deal_again(), Commentary(self._untold.append)
        self.standing, self.moves, self.results = self._undealt.standing, [], []
        self._changes += 1
        self._untold += [Started(self.seat, self.names), DealBegun(self.standing.number, self.standing.dealer)]
        self._commentary.report(self.own_view, None)
        for move in moves:
            self._make(move)
        return self._news()

    def before_last_choice(self, is_a_choice: Callable[[View], bool]) -> list[Move] | None:
        """The moves that led to the player's last choice, if there was one."""
        croupier, last = self._deal_again(), None
        for made, move in enumerate(self.moves):
            if croupier.deal.ask and croupier.deal.ask.seat == self.seat and is_a_choice(croupier.view(self.seat)):
                last = made
            croupier.play(move)
        return None if last is None else self.moves[:last]

    def play(self, turn: Turn, move: Move) -> None:
        try:
            self._make(move)
        except RuleError as error:
            self.halt(error.text)
        for event in self._news():
            self._emit(event)

    def halt(self, fault: str) -> None:
        self.trouble = fault

    def mention(self, kind: str) -> None:
        """Only bots are here to be told."""

    def _news(self) -> list[Event]:
        news = self._untold.copy()
        self._untold.clear()
        return news

    def _deal_again(self) -> Croupier:
        """The seed is fixed, so the same moves give the same cards even after a reshuffle that the course lacks."""
        return Croupier.at(self._undealt, Random(self._luck))

    def _make(self, move: Move) -> None:
        act = self._croupier.play(move)
        self.moves.append(move)
        self._changes += 1
        self._commentary.report(self.own_view, act)
        if self._croupier.deal.ask is None:
            scored = self._scored()
            self.standing, self.results = scored.booking.standing, [scored]
            self._untold.append(scored.over)

    def _scored(self) -> ScoredDeal:
        blind, faces, before = self._croupier.deal, self._croupier.faces, self.standing
        deal, _ = audit(blind, faces)
        booking, written = book(deal), tuple(write_deal(blind, faces))
        course = Course.of(blind, faces)
        summary = Summary(
            attempt=0,
            number=before.number,
            dealer=before.dealer,
            places=self.names,
            verdict=booking.result.verdict,
            why=Phrase.of(booking.why),
            before=before.score,
            score=booking.standing.score,
            hash=digest("kozel/practice", "\n".join(written).encode()),
            audited=False,
            offender=None,
            points=tuple(deal.points()),
            chips=booking.standing.chips,
            trumps=blind.ranking.trump_order,
            written=written,
            pictures=frames_of(course),
        )
        return ScoredDeal.of(summary, self.rules, booking, blind.outcome, course)


def since_the_last_trick(events: Sequence[Event]) -> list[Event]:
    """The news of a deal that has been set up, with only the trick on the table of all its play."""
    gathered = max((n for n, event in enumerate(events) if isinstance(event, TrickTaken)), default=-1)
    return [event for n, event in enumerate(events) if n > gathered or not isinstance(event, Moved | TrickTaken)]
