"""What a seat can work out for certain from its view, in the terms that a player would use."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from random import Random

from kozel_plugins.engine import Meaning, Move, View, members, points, suit_of
from kozel_plugins.families.bura import RACE
from kozel_plugins.families.kozel import FOLLOW
from kozel_plugins.text import Text

from ...bots.sampling import Sampler
from ...table.roster import BOT_MARKS

TRUMPS = 4
"""The place of the trumps in a list of words, after those of the four suits."""
LACKING = (Text("no clubs"), Text("no spades"), Text("no hearts"), Text("no diamonds"), Text("no trumps"))


class Knowledge:
    """`out` are the cards that another seat may hold or anybody may draw. `later` seats have yet to play to this
    trick, and `to_fear` are the opponents among them. Without `names`, a seat is called by its number.
    """

    def __init__(self, view: View, names: Sequence[str] = ()) -> None:
        deal, seat = view.deal, view.seat
        self.view, self.deal, self.hand, self.side = view, deal, view.hand, deal.side(seat)
        self._names, sampler = names, Sampler(view, Random(0))
        self.may_hold = [sampler.may_hold(hand) for hand in deal.hands]
        self.in_the_stock = sampler.may_hold(sum(1 << slot for slot in deal.stock))
        self.face_down = sampler.may_hold(self._laid | deal.aside) & ~view.known(self._laid | deal.aside)
        self.others = deal.round_from(seat)[1:]
        self.opponents = [other for other in self.others if not self.is_ours(other)]
        self.out = self.held_by(self.others) | self.in_the_stock
        self.later = [other for other in self.others if all(play.seat != other for play in deal.trick)]
        self.to_fear = [other for other in self.later if not self.is_ours(other)]
        self.pot = sum(points(view.known(play.slots)) for play in deal.trick)
        self.best = deal.best.cards if deal.trick else 0
        self.plays = [move for move in view.legal if move.verb.plays and not view.breach(move)]
        self.must_follow = FOLLOW in view.rules.offers
        self.race = view.rules[RACE] if any(verb.means is Meaning.CLAIM for verb in view.rules.offer) else None

    @property
    def _laid(self) -> int:
        return sum(self.deal.taken) | sum(play.slots for play in self.deal.trick)

    def name(self, seat: int) -> str:
        if not self._names:
            return Text("Seat {seat}", seat=seat + 1)
        return reduce(str.removesuffix, BOT_MARKS, self._names[seat])

    def is_ours(self, seat: int) -> bool:
        return self.deal.side(seat) == self.side

    def held_by(self, seats: Sequence[int]) -> int:
        """The cards that one of these seats may hold."""
        return reduce(or_, (self.may_hold[seat] for seat in seats), 0)

    def surely_with(self, seat: int) -> int:
        """The cards that this seat was seen to get, and those that can be nowhere else."""
        elsewhere = self.held_by([other for other in self.others if other != seat]) | self.in_the_stock | self.face_down
        return self.view.known(self.deal.hands[seat]) | self.may_hold[seat] & ~elsewhere

    def suit(self, cards: int) -> int:
        """The cards that are of one suit in play with the highest of these. All trumps are one suit."""
        return self.deal.ranking.suits[cards.bit_length() - 1]

    def suit_number(self, cards: int) -> int:
        return TRUMPS if cards & self.deal.trumps else suit_of(cards.bit_length() - 1)

    def above(self, card: int) -> int:
        """The cards that beat one, which is given as a set."""
        return self.deal.ranking.beaters[card.bit_length() - 1]

    def is_top(self, card: int) -> bool:
        """Whether no card of its suit that is still in play is higher, in this hand or out."""
        return not self.above(card) & self.suit(card) & (self.out | self.hand)

    def heads(self, move: Move) -> bool:
        """Whether the move's cards would be the best in the trick so far."""
        if not (move.verb.plays and move.verb.shape.shown):
            return False
        return not self.deal.trick or (self.best != 0 and self.deal.ranking.beats(move.cards, self.best))

    @property
    def can_beat(self) -> bool:
        return self.best != 0 and any(map(self.heads, self.plays))

    def is_safe(self, cards: int) -> bool:
        """Whether no opponent who has yet to play can beat these cards."""
        return not any(self.deal.ranking.beats(self.may_hold[seat], cards) for seat in self.to_fear)

    def gives_up(self, move: Move) -> bool:
        """Whether the move leaves the trick to an opponent, with no partner still to play."""
        is_theirs = self.best != 0 and not self.is_ours(self.deal.best.seat)
        return is_theirs and move.verb.plays and not self.heads(move) and self.later == self.to_fear

    @property
    def least_for_the_taker(self) -> int:
        """The points that the side with the best cards is known to have if it takes this trick, whatever is given."""
        cheapest = min(points(move.cards) for move in self.plays)
        return self.view.counted(self.deal.side(self.deal.best.seat)) + self.pot + cheapest

    @property
    def partner_has_it(self) -> bool:
        return self.best != 0 and self.is_ours(self.deal.best.seat) and self.is_safe(self.best)

    def are_twins(self, one: Move, other: Move) -> bool:
        """Whether two cards of one suit are worth the same, and no card in play beats just one of them."""
        if one.verb is not other.verb or one.cards.bit_count() != 1 or other.cards.bit_count() != 1:
            return False
        if self.suit(one.cards) != self.suit(other.cards) or points(one.cards) != points(other.cards):
            return False
        both, beaters = one.cards | other.cards, self.deal.ranking.beaters
        in_play = self.out | self.best
        beats_one = (self.above(one.cards) ^ self.above(other.cards)) & in_play
        return not beats_one and all(beaters[card] & both in (0, both) for card in members(in_play))
