"""Hands that may be shown for a redeal, in any family, and tables that would hardly ever play a deal."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random

from kozel_plugins import (
    REDEAL,
    REDEALS,
    TRUMP_SUIT,
    WHOLE_HAND,
    Ask,
    Count,
    Deal,
    Holds,
    Meaning,
    Move,
    Pattern,
    Question,
    Rules,
    Step,
    Text,
    Verb,
    ask_round,
    members,
    passing,
    suit_of,
)

REDEALING = Question("redealing")
PLAYED_WITH_PATTERNS = 10
"""A table with a pattern must play one deal in so many."""
_SAMPLE = 500


def redeal_verbs(pattern: Pattern) -> list[Verb]:
    """The answers to `REDEALING` that show a hand which fits: one for each alternative, with a duty for each count."""
    reason = Text("this redeal needs a hand with {hand}", hand=pattern.words)

    @cache
    def holding(count: Count, trumps: int) -> Holds:
        cards = count.cards(trumps)
        return Holds(cards, tuple(range(count.number, cards.bit_count() + 1)) if count.number else (0,), reason)

    def demand(count: Count, deal: Deal, ask: Ask) -> Holds:
        return holding(count, deal.trumps)

    duties = [tuple(partial(demand, count) for count in counts) for counts in pattern.alternatives]
    return [Verb(REDEALING, "redeal", WHOLE_HAND, redeal, each, means=Meaning.WELCOME) for each in duties]


def redeal(deal: Deal, ask: Ask, move: Move) -> None:
    deal.end(REDEAL, ask.seat)


def table_redeals(rules: Rules) -> list[Verb]:
    return [verb for pattern in rules[REDEALS] for verb in redeal_verbs(pattern)]


def redeal_answers(rules: Rules) -> list[Verb]:
    """For a family that has the round only at a table with `REDEALS`."""
    return [*table_redeals(rules), passing(REDEALING)] if rules[REDEALS] else []


def redeal_round(rules: Rules) -> list[Step]:
    return [ask_round(REDEALING)] if rules[REDEALS] else []


def trump_suits(rules: Rules) -> Sequence[int]:
    """The suits that may be trumps when hands are shown. In Kozel it is one, unless a rule or a game chooses."""
    is_fixed = rules.game.as_game.family.name == "kozel-family" and rules.game.name != "belka"
    return [rules[TRUMP_SUIT]] if is_fixed and not ("trumps=called" in rules.names or rules.drop_ins) else range(4)


def is_seldom_played(rules: Rules, redeals: Callable[[int], Callable[[int], object]], one_in: int) -> bool:
    """Whether fewer than one deal in so many would be played, judged from a fixed sample of them.

    `redeals(trump)` is the test of a hand that is thrown in.
    """
    tests, suits = cache(redeals), trump_suits(rules)
    random, pack, size, played = Random(0), members(rules.pack), rules.hand, 0
    for _ in range(_SAMPLE):
        random.shuffle(pack)
        hands = [sum(1 << card for card in pack[seat * size :][:size]) for seat in range(rules.players)]
        played += not any(map(tests(suits[suit_of(pack[-1]) % len(suits)]), hands))
        if played * one_in >= _SAMPLE:
            return False
    return True


def fits_a_redeal(rules: Rules, trump: int) -> Callable[[int], bool]:
    tests = [pattern.test(rules.trumps_under(trump)) for pattern in rules[REDEALS]]
    return lambda hand: any(test(hand) for test in tests)


def why_always_redealt(rules: Rules) -> str | None:
    if rules[REDEALS] and is_seldom_played(rules, partial(fits_a_redeal, rules), PLAYED_WITH_PATTERNS):
        either = Pattern(tuple(counts for pattern in rules[REDEALS] for counts in pattern.alternatives))
        return Text("nearly every deal would be dealt again for a hand with {hand}", hand=either.words)
    return None
