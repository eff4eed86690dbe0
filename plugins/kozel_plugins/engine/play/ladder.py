"""The ladder of prices: what the losers of a deal pay by its card points."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from ...text import Text
from .prospects import least_points, may_trail, most_points
from .scoring import COUNTED, Price, Result, leaders
from .settings import DEALER_LOSS, HEAVY_LOSS, LOSS, NO_POINTS, NO_TRICK, SAVE, SCOREBOOK, TIE
from .wording import sentences

if TYPE_CHECKING:
    from .deal import Deal
    from .handles import Setting
    from .rules import Rules

_WITHOUT_THE_SAVE = 4
"""What a heavy loss costs at a table that has given a save to a game with none."""
_TIED = Text("a tie for most points")
_FIELDS: dict[str, tuple[Setting[Any], str]] = {
    "no_trick": (NO_TRICK, Text("No trick")),
    "no_points": (NO_POINTS, Text("No card points")),
    "heavy_loss": (HEAVY_LOSS, Text("Under the save")),
    "save": (SAVE, Text("Points for the save")),
    "dealer_loss": (DEALER_LOSS, Text("The dealer loses")),
    "loss": (LOSS, Text("Any other loss")),
    "tie": (TIE, Text("A tie, for each")),
}
"""Each number of a ladder, with the setting that overrules it and its title. Its house rule has the field's name."""
PRICE_RULES = tuple(name.replace("_", "-") for name in _FIELDS)


@dataclass(frozen=True)
class Rate:
    """A price with its own reason, `why(deal, side)`. A `cost(deal, side)` that varies needs a `ceiling` too."""

    cost: int | Callable[[Deal, int], int]
    why: Callable[[Deal, int], str]
    ceiling: Callable[[Deal, int], int] | None = None

    def __post_init__(self) -> None:
        if callable(self.cost) and self.ceiling is None:
            raise TypeError(Text("a Rate whose cost is a function needs a ceiling"))


def tie_for_most(deal: Deal, points: Sequence[int]) -> Result | None:
    return Result("tied", _TIED, tied=ahead) if len(ahead := leaders(points)) > 1 else None


@dataclass(frozen=True, kw_only=True)
class Ladder:
    """Prices a counted deal: each side with fewer points than another pays the first step that applies to it.

    A step with no price is skipped. `special(deal, points)` first gives the result of a deal that has no such losers,
    or None. The `note` follows the prices in the rule book of a table that has changed them.
    """

    no_trick: int | Rate | None = None
    no_points: int | Rate | None = None
    heavy_loss: int | Rate | None = None
    save: int = 0
    dealer_loss: int | Rate | None = None
    loss: int | Rate = 2
    tie: int | None = None
    special: Callable[[Deal, Sequence[int]], Result | None] = tie_for_most
    sides: int | None = None
    note: str = ""

    def at(self, rules: Rules) -> Ladder:
        """With the prices that a table's settings give."""
        given = {name: rules[setting] for name, (setting, _) in _FIELDS.items() if setting in rules.given}
        given = {name: value for name, value in given.items() if value or (value == 0 and name != "no_trick")}
        if given.get("save") and self.heavy_loss is None:
            given.setdefault("heavy_loss", _WITHOUT_THE_SAVE)
        if rules[SCOREBOOK].high_wins:
            given["tie"] = None
        return replace(self, **given)

    @property
    def price(self) -> Price:
        return Price(COUNTED, self._judge, self._ceiling, self.sides)

    @property
    def saves(self) -> bool:
        """Whether a loss is sure to cost less with the save than without it."""
        if not self.save or self.heavy_loss is None:
            return False
        heavy, light = _number(self.heavy_loss), [_number(self.loss), _number(self.dealer_loss) or 0]
        return light == [None, 0] if heavy is None else all(cost is not None and cost < heavy for cost in light)

    def step(self, deal: Deal, side: int, points: int) -> tuple[str, int | Rate]:
        """The step that applies to a side which has lost with so many points, and its price."""
        if self.no_trick is not None and not deal.taken[side]:
            return "no_trick", self.no_trick
        if self.no_points is not None and points == 0:
            return "no_points", self.no_points
        if self.heavy_loss is not None and points < self.save:
            return "heavy_loss", self.heavy_loss
        return self._lightest(deal, side)

    def _lightest(self, deal: Deal, side: int) -> tuple[str, int | Rate]:
        if self.dealer_loss is not None and deal.side(deal.dealer) == side:
            return "dealer_loss", self.dealer_loss
        return "loss", self.loss

    def _judge(self, deal: Deal) -> Result:
        points = deal.points()
        if result := self.special(deal, points):
            return self._with_a_price(deal, result, self.tie) if self.tie and result.tied else result
        ahead = leaders(points)
        steps = {side: self.step(deal, side, points[side]) for side in deal.sides if side not in ahead}
        shared = (self.tie or 0) if len(ahead) > 1 else 0
        costs = tuple(_cost(steps[side][1], deal, side) if side in steps else shared for side in deal.sides)
        worst = max(steps, key=lambda side: (costs[side], -points[side]))
        name, price = steps[worst]
        why = price.why(deal, worst) if isinstance(price, Rate) else self._why(name, points[worst], price)
        return Result("won", why, ahead, costs)

    def _with_a_price(self, deal: Deal, tie: Result, cost: int) -> Result:
        """A tie that is paid for is never void."""
        why = Text("{why}: {cost}", why=tie.why if tie.verdict == "tied" else _TIED, cost=cost)
        return replace(tie, verdict="tied", why=why, costs=tuple(cost * (side in tie.tied) for side in deal.sides))

    def _why(self, step: str, points: int, cost: int) -> str:
        if step == "no_trick":
            return Text("no trick: {cost}", cost=cost)
        if step == "heavy_loss":
            return Text("{points} points, under {save}: {cost}", points=points, save=self.save, cost=cost)
        if step == "dealer_loss":
            return Text("the dealer's side has {points} points: {cost}", points=points, cost=cost)
        return Text("{points} points: {cost}", points=points, cost=cost)

    def _ceiling(self, deal: Deal, side: int) -> int:
        least = least_points(deal, side)
        costs = [_most(price, deal, side) for price in self._still_open(deal, side, least) if price is not None]
        may_tie = self.tie and any(most_points(deal, other) >= least for other in deal.sides if other != side)
        return max([*costs, self.tie or 0] if may_tie else costs, default=0)

    def _still_open(self, deal: Deal, side: int, least: float) -> Iterator[int | Rate | None]:
        if may_trail(deal, side):
            yield None if deal.taken[side] else self.no_trick
            yield self.no_points if least <= 0 else None
            yield self.heavy_loss if least < self.save else None
            yield self._lightest(deal, side)[1]

    @property
    def wording(self) -> dict[str, str]:
        """The sentences of the rule book that say these prices, in place of the game's."""
        steps = [
            (self.no_trick, Text("{cost} with no trick", cost=_in_words(self.no_trick))),
            (self.no_points, Text("{cost} with no card points", cost=_in_words(self.no_points))),
            (
                self.heavy_loss if self.save else None,
                Text("{cost} with under {save} points", cost=_in_words(self.heavy_loss), save=self.save),
            ),
            (self.dealer_loss, Text("{cost} if it dealt", cost=_in_words(self.dealer_loss))),
        ]
        price = Text("A side that loses on card points scores {cost}.", cost=_in_words(self.loss))
        if listed := [text for cost, text in steps if cost is not None]:
            price = Text(
                "A side that loses on card points scores the first of these that applies: {steps}; otherwise {cost}.",
                steps=reduce(lambda one, other: Text("{one}; {other}", one=one, other=other), listed),
                cost=_in_words(self.loss),
            )
        wording: dict[str, str] = {"price": sentences(steps=price, note=self.note), "sweep": ""}
        if self.tie:
            wording["tie"] = Text("In a tie for most points each side that shares them scores {cost}.", cost=self.tie)
        return wording


def _cost(price: int | Rate, deal: Deal, side: int) -> int:
    cost = price.cost if isinstance(price, Rate) else price
    return cost(deal, side) if callable(cost) else cost


def _most(price: int | Rate, deal: Deal, side: int) -> int:
    return price.ceiling(deal, side) if isinstance(price, Rate) and price.ceiling else _cost(price, deal, side)


def _number(price: int | Rate | None) -> int | None:
    cost = price.cost if isinstance(price, Rate) else price
    return None if callable(cost) else cost


def _in_words(price: int | Rate | None) -> int | str:
    number = _number(price)
    return Text("the game's own price") if number is None else number


class PriceRow(NamedTuple):
    """A number of the ladder, and the house `rule` that sets it.

    `value` is this table's and `own` the usual game's. Each is None if the step is skipped or its price `varies`.
    """

    rule: str
    title: str
    value: int | None
    own: int | None
    varies: bool


def price_rows(ladder: Ladder, usual: Ladder) -> tuple[PriceRow, ...]:
    def shown(ladder: Ladder, name: str) -> int | Rate | None:
        price: int | Rate | None = getattr(ladder, name)
        return None if name == "save" and not price else price

    rows = []
    for rule, (name, (_, title)) in zip(PRICE_RULES, _FIELDS.items(), strict=True):
        price = shown(ladder, name)
        varies = price is not None and _number(price) is None
        rows.append(PriceRow(rule, title, _number(price), _number(shown(usual, name)), varies))
    return tuple(rows)
