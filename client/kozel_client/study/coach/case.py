"""All that a reason may be drawn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from kozel_plugins.engine import Move, members, points
from kozel_plugins.text import Text

from .comparison import Future, share
from .knowledge import Knowledge

RICH = 10
"""The points of a card that is worth guarding, or giving to a partner."""
PROBABLY, MAYBE = 0.6, 0.25
"""The least shares of the imagined deals for which a sentence says "probably" and "may"."""


@dataclass(frozen=True)
class Case:
    """A move beside a rival. If the two were not played out they have no futures, and only the view gives reasons."""

    known: Knowledge
    move: Move
    rival: Move
    futures: Sequence[Future] = ()
    rival_futures: Sequence[Future] = ()

    @property
    def for_the_rival(self) -> "Case":
        return Case(self.known, self.rival, self.move, self.rival_futures, self.futures)

    @property
    def kept(self) -> list[int]:
        """The cards that the rival would use and the move does not, each as a set, the strongest first."""
        cards = members(self.rival.cards & ~self.move.cards) if self.rival.verb.shape.named else []
        return [1 << card for card in sorted(cards, key=lambda card: -self.known.deal.ranking.heights[card])]

    @property
    def left(self) -> int:
        """The hand after the move."""
        return self.known.hand & ~self.move.cards

    @property
    def given(self) -> int:
        return points(self.move.cards)

    @property
    def holds(self) -> float:
        """How often the move's side takes this trick."""
        return share(self.futures, lambda future: future.holds_the_trick)

    @property
    def loses(self) -> float:
        """How often another side does. It is 1 where that is plain without playing on."""
        if self.known.gives_up(self.move):
            return 1.0
        return share(self.futures, lambda future: future.loses_the_trick)

    def takes(self, seat: int) -> float:
        return share(self.futures, lambda future: future.taker == seat)


Reason: TypeAlias = Callable[[Case], Text | None]
"""It gives its sentence if that is true of the case."""
