"""Where the cards that a seat has not seen probably are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from kozel_plugins.engine import View, card_name, members
from kozel_plugins.text import Text

from ...bots.reading import hunches
from ...bots.sampling import Sampler
from ...language.translation import joined
from .knowledge import LACKING, Knowledge

WORLDS = 400
_NOTABLE = 0.12
"""How much likelier than by blind chance a card must be in a hand. In so many worlds luck makes a fifth of that."""
_PROBABLE = 0.7


def chances(view: View, random: Random, worlds: int = WORLDS) -> list[dict[int, float]]:
    """For each seat, the share of the imagined deals in which it holds each card."""
    from ...bots.likelihood import likely_worlds  # it loads numpy

    imagined = likely_worlds(Sampler(view, random, hunches(view), eager=True))
    counts: list[Counter[int]] = [Counter() for _ in view.deal.hands]
    for world in islice(imagined, worlds):
        for count, hand in zip(counts, world.hands, strict=True):
            count.update(members(hand))
    return [{card: times / worlds for card, times in count.items()} for count in counts]


def unseen_lines(view: View, random: Random, names: Sequence[str] = ()) -> list[str]:
    known, held = Knowledge(view, names), chances(view, random)
    plain, trumps = (_listed(known, known.out & cards) for cards in (~view.deal.trumps, view.deal.trumps))
    lines: list[str] = [Text("Not seen yet: {plain}; trumps: {trumps}.", plain=plain, trumps=trumps)]
    for seat in known.others:
        facts = list(_about_a_hand(known, seat, held[seat])) or [Text("nothing is known yet")]
        lines.append(Text("{name}: {facts}.", name=known.name(seat), facts=joined(facts, "; ")))
    return lines


def _about_a_hand(known: Knowledge, seat: int, held: dict[int, float]) -> Iterator[str]:
    hand, sure = known.deal.hands[seat], known.surely_with(seat)
    if not hand:
        yield Text("no cards")
        return
    if sure:
        yield Text("holds {cards}", cards=_listed(known, sure))
    if sure.bit_count() == hand.bit_count():
        return
    suits = dict.fromkeys(known.suit(1 << card) for card in members(known.out))
    yield from (LACKING[known.suit_number(suit)] for suit in suits if not suit & known.may_hold[seat])
    by_chance = (hand.bit_count() - sure.bit_count()) / ((known.out | known.face_down) & ~sure).bit_count()
    shares = {1 << card: held.get(card, 0.0) for card in members(known.may_hold[seat] & ~sure)}
    likelier = {card: share for card, share in shares.items() if share >= by_chance + _NOTABLE}
    if probable := sum(card for card, share in likelier.items() if share >= _PROBABLE):
        yield Text("probably holds {cards}", cards=_listed(known, probable))
    if possible := sum(likelier) - probable:
        yield Text("may well hold {cards}", cards=_listed(known, possible))
    if unlikely := sum(card for card, share in shares.items() if share <= by_chance / 3):
        yield Text("probably not {cards}", cards=_listed(known, unlikely))


def _listed(known: Knowledge, cards: int) -> str:
    """The plain cards by suit, and then the trumps from the top."""
    trumps = [card for card in known.deal.ranking.trump_order if cards >> card & 1]
    return " ".join(map(card_name, [*members(cards & ~known.deal.trumps), *trumps])) or "-"
