"""The round of "Stop!" before every lead in the Bura family, and the combinations that it is about."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kozel_plugins import (
    RANK_ORDER,
    VOID,
    WHOLE_HAND,
    Ask,
    Condition,
    Deal,
    Derived,
    HandIs,
    Listing,
    Memo,
    Move,
    Question,
    Rules,
    Text,
    Verb,
    members,
    passing,
    rank_of,
)

__all__ = ["COMBINATION", "COMBINATIONS", "STOP", "Combination", "declarable", "winning_combination"]


@dataclass(frozen=True)
class Combination:
    """A whole hand that may be declared.

    `hands(rules, trump)` lists the hands that make it. One that `wins` the deal outranks any that takes the
    lead, and otherwise the higher `rank` does. With `by_top_card` two of the kind are compared by their top
    cards, and if `cancels(rules)` they void the deal instead. It can be declared only `when(deal)`.
    """

    name: str
    rank: int
    hands: Callable[[Rules, int], Iterable[int]]
    wins: bool = False
    cost: int = 2
    by_top_card: bool = False
    cancels: Callable[[Rules], bool] = lambda rules: False
    when: Callable[[Deal], bool] | None = None


class _Declaration(NamedTuple):
    seat: int
    hand: int


COMBINATIONS = Listing[Combination]("combinations")
STOP = Question("stop")
COMBINATION = "combination"
STANDING = Memo[_Declaration | None]("declaration", None)


def _height(combination: Combination) -> tuple[bool, int]:
    return combination.wins, combination.rank


@Derived
def _by_hand(rules: Rules) -> list[dict[int, Combination]]:
    """For each trump suit, the highest combination that each hand is."""
    rising = sorted(rules[COMBINATIONS], key=_height)
    return [{hand: kind for kind in rising for hand in kind.hands(rules, trump)} for trump in range(4)]


def declarable(deal: Deal, hand: int) -> Combination | None:
    """The combination that a hand could declare if none stood."""
    combination = deal.rules[_by_hand][deal.ranking.suit].get(hand)
    return combination if combination and (combination.when is None or combination.when(deal)) else None


def winning_combination(deal: Deal) -> Combination:
    """The combination that ended a deal with the outcome `COMBINATION`."""
    assert deal.outcome is not None
    return deal.rules[_by_hand][deal.ranking.suit][deal.outcome.data]


def stop_verbs(rules: Rules) -> list[Verb]:
    nothing = Text("the hand is no combination that can be declared")
    unconditional = [HandIs(table.get, nothing) for table in rules[_by_hand]]
    conditions = [kind.when for kind in rules[COMBINATIONS] if kind.when]

    def outranks(deal: Deal, ask: Ask) -> Condition:
        if deal[STANDING] is None and not conditions:
            return unconditional[deal.ranking.suit]
        now = deal.copy()  # a condition must not change as the deal goes on
        reason = Text("the hand does not outrank the declaration that stands") if deal[STANDING] else nothing
        return HandIs(lambda hand: _outranks(now, ask.seat, hand), reason)

    return [Verb(STOP, "declare", WHOLE_HAND, _declare, (outranks,)), passing(STOP)]


def _outranks(deal: Deal, seat: int, hand: int) -> bool:
    mine, standing = declarable(deal, hand), deal[STANDING]
    if mine is None or standing is None:
        return mine is not None
    theirs = declarable(deal, standing.hand)
    assert theirs is not None
    if mine is not theirs:
        return _height(mine) > _height(theirs)
    if mine.cancels(deal.rules):
        return True
    return _top(deal, hand) > _top(deal, standing.hand) if mine.by_top_card else seat == deal.leader


def _top(deal: Deal, hand: int) -> int:
    return max(deal.rules[RANK_ORDER].index(rank_of(card)) for card in members(hand))


def _declare(deal: Deal, ask: Ask, move: Move) -> None:
    mine, standing = declarable(deal, move.cards), deal[STANDING]
    assert mine is not None
    if standing and mine is declarable(deal, standing.hand) and mine.cancels(deal.rules):
        deal.end(VOID)
    deal[STANDING] = _Declaration(ask.seat, move.cards)


def settle_declaration(deal: Deal) -> None:
    """The declaration left standing wins the deal or takes the lead."""
    standing = deal[STANDING]
    assert standing is not None
    deal[STANDING] = None
    combination = declarable(deal, standing.hand)
    if combination and combination.wins:
        deal.end(COMBINATION, standing.seat, standing.hand)
    deal.leader = standing.seat
