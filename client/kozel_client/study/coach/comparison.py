"""Two moves, tried in the same imagined worlds."""

from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean
from typing import TypeAlias

from kozel_plugins.engine import COUNTED, Move, Result, Trick, View, points

from ...bots.effort import Effort
from ...bots.judging import Playout
from ...bots.search import Gap, MoveSearch

DEAL = 2.0
"""To the search a deal is worth 1 if won and -1 if lost, so this is one deal's worth of difference."""
LEAST_WORLDS = 10
"""Fewer say nothing of how much the worlds differ, and are not worth quoting."""
_WORLDS_FOR_EQUAL = 30
"""In fewer, a case that is rare and costly may well not have come up."""
_SLIGHT = 0.04 * DEAL
_OFTEN = 0.1
"""The least share of the worlds that is worth a sentence."""


class Future:
    """How one imagined deal went on from a view, for its seat."""

    def __init__(self, view: View, ending: Playout) -> None:
        now, self.deal, self._seat = view.deal, ending.deal, view.seat
        self._side = now.side(view.seat)
        self.result: Result | None = ending.result
        self.tricks: Sequence[Trick] = self.deal.tricks[len(now.tricks) :] if self.deal.restarts == now.restarts else ()

    @property
    def is_won(self) -> bool:
        return self.result is not None and self._side in self.result.winners

    @property
    def early_loss(self) -> str | None:
        """Why the deal was lost, if that was neither by the count nor by a claim."""
        outcome, result = self.deal.outcome, self.result
        is_early = outcome is not None and outcome.kind not in (COUNTED, "claim")
        return result.why if is_early and result and result.decided and not self.is_won else None

    @property
    def taker(self) -> int | None:
        """Who took the trick that was being played. Nobody did if the deal ended first."""
        return self.tricks[0].winner if self.tricks else None

    @property
    def holds_the_trick(self) -> bool:
        return self.taker is not None and self.deal.side(self.taker) == self._side

    @property
    def loses_the_trick(self) -> bool:
        return self.taker is not None and not self.holds_the_trick

    @property
    def ours(self) -> int:
        """The cards in the tricks of the seat's side."""
        return self.deal.taken[self._side]

    @property
    def theirs(self) -> int:
        return sum(self.deal.taken) & ~self.ours

    @property
    def points(self) -> int:
        return self.deal.points_of(self._side)

    @property
    def bonus(self) -> int:
        return self.points - points(self.ours)

    @property
    def winning_cards(self) -> int:
        """Those with which the seat took a later trick."""
        won = (trick for trick in self.tricks[1:] if trick.winner == self._seat)
        return sum(play.slots for trick in won for play in trick.plays if play.seat == self._seat)

    @property
    def their_cards(self) -> int:
        """Those that the opponents played from here on, or still held at the end."""
        plays = [*(play for trick in self.tricks for play in trick.plays), *self.deal.trick]
        held = [*((play.seat, play.slots) for play in plays), *enumerate(self.deal.hands)]
        return sum(cards for seat, cards in held if self.deal.side(seat) != self._side)

    def player_of(self, card: int) -> int | None:
        return next((play.seat for trick in self.tricks for play in trick.plays if play.slots & card), None)


Happening: TypeAlias = Callable[[Future], object]


def share(futures: Sequence[Future], happens: Happening) -> float:
    """It is 0 where too few worlds were tried, so nothing is called likely on a guess."""
    return fmean(bool(happens(future)) for future in futures) if len(futures) >= LEAST_WORLDS else 0.0


def more_often(these: Sequence[Future], those: Sequence[Future], happens: Happening) -> float:
    """By what share of the same worlds it happens more in these futures, or 0 if that is slight or may be luck."""
    gap = Gap.between(*([float(bool(happens(future))) for future in futures] for futures in (these, those)))
    return gap.mean if len(these) >= LEAST_WORLDS and gap.mean >= max(_OFTEN, 2 * gap.error) else 0.0


class Comparison:
    """The worlds are fresh ones, so the search that chose `move` cannot have flattered it."""

    def __init__(self, view: View, move: Move, rival: Move, random: Random, effort: Effort) -> None:
        self.view, self.move, self.rival = view, move, rival
        both = MoveSearch(view, random, effort).endings([move, rival])
        self.futures, self.rival_futures = ([Future(view, ending) for ending in endings] for endings in both)
        self.worlds = len(self.futures)
        self.gap = Gap.between(*([ending.value for ending in endings] for endings in both))

    def turn_round(self) -> None:
        """The rival becomes the move."""
        self.move, self.rival = self.rival, self.move
        self.futures, self.rival_futures = self.rival_futures, self.futures
        self.gap = Gap(-self.gap.mean, self.gap.error)

    def is_clear(self, errors: float = 2.0) -> bool:
        """Whether the move leads by more than so many standard errors, and by enough to matter."""
        return self.gap.mean > 0 and self.tells_them_apart(errors)

    def tells_them_apart(self, errors: float = 2.0) -> bool:
        return self.worlds >= LEAST_WORLDS and abs(self.gap.mean) > max(errors * self.gap.error, _SLIGHT)

    @property
    def is_equal(self) -> bool:
        """Whether the worlds show that the gap is slight. Failing to show a gap is not enough."""
        return self.worlds >= _WORLDS_FOR_EQUAL and abs(self.gap.mean) + 2 * self.gap.error <= _SLIGHT
