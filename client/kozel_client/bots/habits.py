"""How every seat plays in an imagined deal: quickly, and by rules of thumb that read only the table's ranking."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from kozel_plugins.engine.cards import cards, members, points
from kozel_plugins.engine.moves import Move
from kozel_plugins.engine.open_deal import OpenDeal
from kozel_plugins.engine.rules import Rules
from kozel_plugins.families.bura import RACE
from kozel_plugins.families.kozel import FOLLOW

EAGER = ("declare", "give")
_POINTS = tuple(points(1 << card) for card in range(36))
_QUEEN = cards("QC")
_CATCH = 60.0


class Weights(NamedTuple):
    """All in card points, except the shares."""

    trump: float = 4.0
    power: float = 8.0
    master: float = 4.0
    points_kept: float = -0.3
    points_powered: float = 1.0
    seat_to_come: float = 3.0
    lead: float = 0.0
    lead_trump: float = 0.0
    length: float = 0.0
    crowd: float = 0.6
    rescue: float = 0.8
    ruff: float = 1.0
    tempo: float = 0.0
    peek: float = float(os.environ.get("PEEK", 0))


FOLLOWING, FREE = Weights(), Weights()


class Habits:
    def __init__(self, rules: Rules, weights: Weights | None = None) -> None:
        self.follows = FOLLOW in rules.offers
        self.weights = weights or (FOLLOWING if self.follows else FREE)
        self.catcher = 1 << rules.top_cards[0] if rules.has("catch") else 0
        self.race = rules[RACE]
        self.plays = frozenset(verb for verb in rules.offer if verb.plays)
        self.hidden = frozenset(verb for verb in rules.offer if verb.shape.hidden)
        self.mixed = frozenset(verb.question for verb in rules.offer if not verb.plays)
        self.later = [
            [
                (
                    [s for s in seats[place + 1 :] if rules.side_of[s] != rules.side_of[seat]],
                    [s for s in seats[place + 1 :] if rules.side_of[s] == rules.side_of[seat]],
                )
                for place, seat in enumerate(seats)
            ]
            for seats in rules.rounds
        ]

    def choose(self, deal: OpenDeal) -> Move:
        moves = deal.legal()
        if len(moves) > 1:
            moves = self.sensible(deal, moves)
        if len(moves) == 1:
            return moves[0]
        scores = self.scores(deal, moves)
        return moves[scores.index(max(scores))]

    def sensible(self, deal: OpenDeal, moves: Sequence[Move]) -> Sequence[Move]:
        """The moves worth comparing: no claim that the seat could not count, no signal, accusation or breach."""
        ask = deal.ask
        assert ask is not None
        if ask.question in self.mixed:
            plays = []
            for move in moves:
                if move.verb in self.plays:
                    plays.append(move)
                elif move.verb.word == "claim" and self._has_counted(deal, ask.seat):
                    return [move]
            moves = (
                plays
                or [m for m in moves if m.verb.word in EAGER]
                or [m for m in moves if m.verb.word == "pass"]
                or moves
            )
        if deal.rules.lenient:
            hand, offer = deal.hands[ask.seat], deal.rules.offer
            moves = [move for move in moves if not offer[move.verb].breach(deal, ask, move, hand)] or moves
        return moves

    def _has_counted(self, deal: OpenDeal, seat: int) -> bool:
        side = deal.side(seat)
        taken = deal.taken[side]
        if points(taken) < self.race:
            return False
        unseen = sum(
            play.slots for trick in deal.tricks for play in trick.plays if not play.cards and play.seat != seat
        )
        return points(taken & ~unseen) + (taken & unseen).bit_count() // 2 >= self.race

    def scores(self, deal: OpenDeal, moves: Sequence[Move]) -> list[float]:
        """What each move should bring from this trick, less what its cards would have brought later."""
        assert deal.ask is not None
        w, seat, hands, trick, rules = self.weights, deal.ask.seat, deal.hands, deal.trick, deal.rules
        ranking = deal.ranking
        beaters, trumps, suits = ranking.beaters, ranking.trumps, ranking.suits
        hand, table = hands[seat], 0
        for play in trick:
            table |= play.slots
        out = rules.pack & ~(hand | table | sum(deal.taken))
        size = out.bit_count() or 1
        foes, friends = self.later[trick[0].seat if trick else seat][len(trick) % rules.players]
        pot = points(table) + w.tempo
        to_come = w.seat_to_come * (len(foes) + len(friends))
        miss = max(0.0, 1 - hand.bit_count() / size)
        follows, peek = self.follows, w.peek
        led = suits[trick[0].cards.bit_length() - 1] if trick else 0

        def beaten(best: int, seats: list[int], led: int) -> float:
            """The chance that one of these seats can beat the cards."""
            if peek:
                for s in seats:
                    pool = hands[s] & led or hands[s] if follows else hands[s]
                    if ranking.beats(pool, best):
                        return peek
                return (1 - peek) * w.ruff
            if best & best - 1:
                each = 1.0
                for card in members(best):
                    each *= (1 - miss ** (beaters[card] & out).bit_count()) * w.crowd
                return 1 - (1 - min(1.0, each / w.crowd)) ** len(seats)
            above = beaters[best.bit_length() - 1] & out
            if not follows:
                return 1 - miss ** (above.bit_count() * len(seats))
            safe = 1.0
            for s in seats:
                safe *= miss ** (above & (led if hands[s] & led else ~led)).bit_count()
            return 1 - safe

        best = deal.best.cards if trick else 0
        standing = 0.5
        if best:
            if rules.side_of[deal.best.seat] == rules.side_of[seat]:
                standing = 1 - beaten(best, foes, led) if foes else 1.0
                if friends:
                    standing += (1 - standing) * w.rescue * 0.5 * beaten(best, friends, led)
            else:
                standing = w.rescue * beaten(best, friends, led) if friends else 0.0

        scores, kept = [], {}
        for move in moves:
            laid, count, worth, cost = move.cards, 0, 0, 0.0
            rest = laid
            while rest:
                card = rest.bit_length() - 1
                rest ^= 1 << card
                if card not in kept:
                    above = (beaters[card] & out).bit_count()
                    power = (1 - above / size) ** 3
                    keep = power * w.power + _POINTS[card] * (w.points_kept + power * w.points_powered)
                    if trumps >> card & 1:
                        keep += w.trump + (0 if trick else w.lead_trump)
                    else:
                        keep += w.length * (hand & suits[card]).bit_count()
                    kept[card] = keep if above else keep + w.master
                count, worth, cost = count + 1, worth + _POINTS[card], cost + kept[card]
            if move.verb not in self.plays or not laid:
                scores.append(-cost)
                continue
            ours = standing
            if move.verb in self.hidden:
                cost -= 0.01
            elif not trick or (best and ranking.beats(laid, best)):
                suit = led or suits[card]
                ours = 1 - beaten(laid, foes, suit) if foes else 1.0
                if friends and ours < 1:
                    ours += (1 - ours) * w.rescue * 0.5 * beaten(laid, friends, suit)
            if not trick:
                cost -= w.lead * count
            if self.catcher and laid & (self.catcher | _QUEEN):
                cost -= self._catch(deal, seat, laid, foes)
            scores.append((2 * ours - 1) * (pot + worth + to_come * count) - cost)
        return scores

    def _catch(self, deal: OpenDeal, seat: int, card: int, foes: list[int]) -> float:
        """The top club pounces on QC, and QC keeps out of its way."""
        other = (self.catcher | _QUEEN) ^ card
        met = any(play.cards == other and deal.side(play.seat) != deal.side(seat) for play in deal.trick)
        lurking = any(deal.hands[foe] & other for foe in foes)
        if card == self.catcher:
            return _CATCH if met else 0.0
        if met or lurking:
            return -_CATCH
        return (
            _CATCH / 4
            if any(hand & other for s, hand in enumerate(deal.hands) if deal.side(s) != deal.side(seat))
            else 0.0
        )
