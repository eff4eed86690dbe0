"""The Bura family: leads of several cards, answered card for card, and drawing from a stock."""

from typing import NamedTuple

from kozel_plugins import (
    COUNTED,
    START,
    SUITS,
    Alike,
    Ask,
    Deal,
    Declarations,
    Derived,
    Family,
    Memo,
    Moment,
    Move,
    Question,
    Result,
    Rules,
    Setting,
    Step,
    Text,
    Verb,
    face_up,
    hookimpl,
)

from ._combinations import (
    COMBINATION_COST,
    COMBINATION_PRICE,
    COMBINATIONS,
    STANDING,
    STOP,
    Combination,
    declarable,
    settle_declaration,
    stop_verbs,
)
from ._stock import TRUMP_TURNED, draw_up, needs_a_stock, turn_trump

__all__ = [
    "BURA_FAMILY",
    "CLAIMING",
    "COMBINATIONS",
    "COMBINATION_COST",
    "DEALT",
    "FALSE_CLAIM_COST",
    "LEAD",
    "LEAD_GROUPS",
    "PLAYED_OUT",
    "RACE",
    "REPLY",
    "STOP",
    "TRICK_TAKEN",
    "TRUMP_CHANGED",
    "TRUMP_TURNED",
    "Combination",
    "declarable",
    "free_lead",
    "lay",
    "turn_trump",
    "winner_deals",
]

LEAD = Question("lead")
"""Its `count` is 0 for a free lead, and otherwise the number of cards to which the leader is bound."""
REPLY = Question("reply")

DEALT = Moment("dealt hands and a turned trump")
TRICK_TAKEN = Moment("the end of a trick, before drawing")
PLAYED_OUT = Moment("the end of the last trick")

LEAD_GROUPS = Setting[tuple[int, ...]]("the cards that may be led together", SUITS)
TRUMP_CHANGED = Memo("trump-changed", False)

# Only a game with claims offers these.
CLAIMING = Question("claiming")
RACE = Setting("claims", 31)
FALSE_CLAIM_COST = Setting("false claims", 2)


class _Trick(NamedTuple):
    """The steps of a trick that one seat leads, built once for a table."""

    stop: tuple[Step, ...]
    free_lead: Ask
    after_lead: list[tuple[Step, ...]]  # by the number of cards led


@Derived
def _tricks(rules: Rules) -> list[_Trick]:
    one_suit = Alike(rules[LEAD_GROUPS], Text("a lead must be of one suit"))
    ending = (Deal.take_trick, *rules[TRICK_TAKEN], draw_up, _next_trick)
    return [
        _Trick(
            stop=(*(Ask(seat, STOP) for seat in (*others, leader) if rules[COMBINATIONS]), _ask_for_lead),
            free_lead=Ask(leader, LEAD, 0, one_suit),
            after_lead=[(*(Ask(seat, REPLY, count) for seat in others), *ending) for count in range(rules.hand + 1)],
        )
        for leader, *others in rules.rounds
    ]


def free_lead(deal: Deal) -> Ask:
    """The question to a leader who is bound to nothing."""
    return deal.rules[_tricks][deal.leader].free_lead


def lay(deal: Deal, ask: Ask, move: Move) -> None:
    """The effect of a reply, face up or face down."""
    deal.lay(ask.seat, move.slots, 0 if move.verb.shape.hidden else move.cards)


def winner_deals(deal: Deal, result: Result) -> int:
    """For `NEXT_DEALER`: whoever won the deal, or else the same dealer."""
    if not result.decided or result.bluffer is not None:
        return deal.dealer
    if deal.outcome and deal.outcome.seat is not None:
        return deal.outcome.seat
    return result.winners[0] if len(result.winners) == 1 else deal.dealer


def _next_trick(deal: Deal) -> None:
    held = deal.hands[deal.leader].bit_count()
    if not held:
        deal.then(*deal.rules[PLAYED_OUT], lambda deal: deal.end(COUNTED))
    elif held == deal.rules.hand:
        deal.then(*deal.rules[_tricks][deal.leader].stop)
    else:
        deal.then(free_lead(deal))


def _ask_for_lead(deal: Deal) -> None:
    if standing := deal[STANDING]:
        settle_declaration(deal, standing)
        deal.then(Ask(deal.leader, LEAD, deal.rules.hand))
    else:
        deal.then(free_lead(deal))


def _lead(deal: Deal, ask: Ask, move: Move) -> None:
    deal.lay(ask.seat, move.slots, move.cards)
    deal.then(*deal.rules[_tricks][ask.seat].after_lead[move.slots.bit_count()])


class _Flow:
    @hookimpl
    def kozel_objection(self, rules: Rules) -> str | None:
        return needs_a_stock(rules)

    @hookimpl
    def kozel_steps(self) -> Declarations:
        steps = (Deal.deal_hands, turn_trump, lambda deal: deal.then(*deal.rules[DEALT]), _next_trick)
        return [START.add(step) for step in steps]

    @hookimpl
    def kozel_moves(self, rules: Rules) -> Declarations:
        plays = [Verb(LEAD, "play", face_up(), _lead), Verb(REPLY, "play", face_up(), lay)]
        return plays + stop_verbs(rules)

    @hookimpl
    def kozel_scoring(self) -> Declarations:
        return [COMBINATION_PRICE]


BURA_FAMILY = Family(
    "bura-family",
    Text(
        "A card is turned up for trumps; it lies under the stock and is drawn last. The leader plays one or "
        "more cards of one suit, and each other seat as many, any it likes. A reply is the best so far if each "
        "of its cards beats one of the best: a higher card of the suit, or a trump on a plain card. The best "
        "cards take the trick†, and all draw back to a full hand, the winner first. Before every lead† a seat "
        "whose whole hand is one of the table's combinations may declare it. A declaration must outrank the one "
        "that stands, though the leader's need only be of the same kind."
    ),
    _Flow(),
    (LEAD, REPLY, STOP, DEALT, TRUMP_TURNED, TRICK_TAKEN, PLAYED_OUT, LEAD_GROUPS, COMBINATIONS, COMBINATION_COST),
)
