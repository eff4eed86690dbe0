"""What each of the coach's sentences claims, as a check on a deal with all cards up. It uses none of the coach's code.

What is said for certain is checked on the hands. What "may" be is checked on what the seat has seen, and what is
"probable" on the deals that were played out.
"""

from statistics import fmean

from kozel_plugins.engine import COUNTED, Meaning, cards, members, points
from kozel_plugins.families.bura import RACE, declarable

SUIT_WORDS = ("club", "spade", "heart", "diamond")
QUEEN = cards("QC")


class Position:
    """`deal` has all cards up. `ends` and `rival_ends` are finished deals, after the move and after its rival."""

    def __init__(self, deal, view, move, rival, ends=(), rival_ends=()):
        self.deal, self.view, self.move, self.rival = deal, view, move, rival
        self.ends, self.rival_ends = ends, rival_ends
        self.seat, self.side, self.hand, self.trumps = view.seat, deal.side(view.seat), view.hand, deal.trumps
        self.laid, self.left, self.kept = move.cards, view.hand & ~move.cards, rival.cards & ~move.cards
        self.best, self.beats = deal.best.cards if deal.trick else 0, deal.ranking.beats
        self.others = [seat for seat in range(deal.rules.players) if seat != self.seat]
        self.later = [seat for seat in self.others if seat not in [play.seat for play in deal.trick]]
        self.foes = [seat for seat in self.later if deal.side(seat) != self.side]
        self.out = sum(deal.hands[seat] for seat in self.others) | sum(1 << card for card in deal.stock)
        self.seen = view.hand | view.known(sum(view.deal.taken) | sum(play.slots for play in view.deal.trick))
        self.unseen = deal.rules.pack & ~self.seen
        self.pot = sum(points(view.known(play.slots)) for play in view.deal.trick)
        self.plays = [move for move in view.legal if move.verb.plays and not view.breach(move)]
        self.top = sum(1 << card for card in deal.ranking.trump_order[:1])
        self.partner_is_best = bool(self.best) and deal.side(deal.best.seat) == self.side

    def heads(self, move):
        return move.verb.plays and move.verb.shape.shown and (not self.deal.trick or self.beats(move.cards, self.best))

    def stands(self, laid):
        return not any(self.beats(self.deal.hands[seat], laid) for seat in self.foes)

    def suit(self, card):
        return self.deal.ranking.suits[card.bit_length() - 1]

    def suit_in(self, words):
        if "trump" in words:
            return self.trumps
        (number,) = [number for number, word in enumerate(SUIT_WORDS) if word in words]
        return 0x1FF << 9 * number & ~self.trumps

    def lacks(self, seat, words, led):
        return led & self.suit_in(words) and not self.deal.hands[seat] & self.suit_in(words)

    def is_highest(self, card, words):
        return card & self.suit_in(words) and not self.beats((self.out | self.hand) & self.suit_in(words), card)

    def often(self, happens, after_the_rival=False):
        return fmean(bool(happens(end)) for end in (self.rival_ends if after_the_rival else self.ends))

    def more_often(self, happens):
        return self.often(happens) - self.often(happens, after_the_rival=True)

    def taker(self, end):
        return next((trick.winner for trick in end.tricks[len(self.deal.tricks) :]), None)

    def is_ours(self, end):
        return self.taker(end) is not None and end.side(self.taker(end)) == self.side

    def is_partners(self, end):
        return self.is_ours(end) and self.taker(end) != self.seat

    def may_take_the_rival(self, seat, laid):
        is_about_the_rival = laid == self.rival.cards and self.heads(self.rival) and seat in self.foes
        return is_about_the_rival and self.often(lambda end: self.taker(end) == seat, after_the_rival=True) >= 0.25

    def rival_is_lost(self):
        if not self.heads(self.rival) and not self.partner_is_best and self.later == self.foes:
            return True
        return self.often(self.is_ours, after_the_rival=True) <= 0.4

    def takers_points(self, given):
        return points(self.deal.taken[self.deal.side(self.deal.best.seat)]) + self.pot + given

    def counted(self):
        return points(self.deal.taken[self.side] & self.seen)

    def wins_later_with(self, card, end):
        won = [trick for trick in end.tricks[len(self.deal.tricks) + 1 :] if trick.winner == self.seat]
        return any(play.seat == self.seat and play.cards & card for trick in won for play in trick.plays)

    def is_one_short(self, held, name):
        wanted = [
            whole ^ held for whole, kind in declarable(self.deal).items() if kind.name == name and whole & held == held
        ]
        return any(card.bit_count() == 1 and not card & self.seen for card in wanted)

    def trump_order(self):
        return self.ends[0].ranking.trump_order if self.ends and not self.trumps else self.deal.ranking.trump_order

    def their_trumps(self, end):
        plays = [*(play for trick in end.tricks[len(self.deal.tricks) :] for play in trick.plays), *end.trick]
        ours = sum(play.cards for play in plays if end.side(play.seat) == self.side)
        ours |= sum(hand for seat, hand in enumerate(end.hands) if end.side(seat) == self.side)
        return ((sum(play.cards for play in plays) | sum(end.hands)) & ~ours & self.trumps).bit_count()

    def own_trumps(self):
        return [1 << card for card in self.trump_order() if self.hand >> card & 1]


def read(sentence):
    """A sentence's fields, with cards as sets and a seat as its number."""

    def value(name, text):
        if name == "name":
            return text.values["seat"] - 1
        return cards(text) if name in ("card", "cards", "queen", "ten", "ace", "other") else text

    return type("Said", (), {name: value(name, text) for name, text in sentence.values.items()})


TRUTHS = {
    # Forced moves
    "You have no other cards.": lambda p, s: p.laid == p.hand,
    "It is {only}, and you must follow suit.": lambda p, s: (
        p.laid == p.hand & p.suit_in(s.only) and p.deal.trick[0].cards & p.suit_in(s.only) and p.plays == [p.move]
    ),
    "It is your only move: {duty}.": lambda p, s: p.plays == [p.move] and s.duty in p.view.duties,
    # What a move takes and gives
    "It catches the queen.": lambda p, s: (
        p.laid == p.top and any(x.cards == QUEEN and p.deal.side(x.seat) != p.side for x in p.deal.trick)
    ),
    "{card} is still out, so get rid of {queen} now, while it cannot be caught.": lambda p, s: (
        (s.card, s.queen, p.laid) == (p.top, QUEEN, QUEEN) and p.out & p.top and p.stands(QUEEN)
    ),
    "It takes this trick and brings you to {points} points, enough to claim.": lambda p, s: (
        p.heads(p.move) and p.stands(p.laid) and p.counted() + p.pot + points(p.laid) == s.points >= p.deal.rules[RACE]
    ),
    "It takes this trick, and with it the lead.": lambda p, s: p.heads(p.move) and p.stands(p.laid),
    "It takes this trick, with {points} points in sight.": lambda p, s: (
        p.heads(p.move) and p.stands(p.laid) and s.points == p.pot + points(p.laid) > 0
    ),
    "No opponent can beat {cards}, and it draws their trumps.": lambda p, s: (
        s.cards == p.laid and p.laid & p.trumps and p.stands(p.laid) and not p.deal.trick
    ),
    "No opponent can beat {cards}.": lambda p, s: s.cards == p.laid and p.stands(p.laid) and not p.deal.trick,
    "An opponent may beat your partner's {cards}, and this is higher.": lambda p, s: (
        s.cards == p.best and p.partner_is_best and p.heads(p.move) and p.foes and p.beats(p.unseen, p.best)
    ),
    "It beats {cards}, and will probably win {points} points or more.": lambda p, s: (
        s.cards == p.best and p.heads(p.move) and s.points == p.pot + points(p.laid) and p.often(p.is_ours) >= 0.6
    ),
    "It beats {cards}, and keeps you in the fight for this trick.": lambda p, s: (
        s.cards == p.best and p.heads(p.move) and not p.partner_is_best
    ),
    "Your partner has this trick, so add {cards} to it.": lambda p, s: (
        s.cards == p.laid and points(p.laid) and p.partner_is_best and p.stands(p.best)
    ),
    "Your partner will probably take this trick, so add {cards} to it.": lambda p, s: (
        s.cards == p.laid and points(p.laid) and p.often(p.is_partners) >= 0.6
    ),
    "Your partner may take this trick, and then {cards} will count for you.": lambda p, s: (
        s.cards == p.laid and points(p.laid) and p.often(p.is_partners) >= 0.25
    ),
    "It takes over your partner's trick, and with it the lead.": lambda p, s: (
        p.partner_is_best and p.heads(p.move) and p.stands(p.laid)
    ),
    "An opponent may still beat your partner's {cards}, so put little into this trick.": lambda p, s: (
        s.cards == p.best and p.partner_is_best and p.foes and points(p.laid) < 10 and p.often(p.is_ours) <= 0.75
    ),
    "Your partner has this trick already.": lambda p, s: p.partner_is_best and p.stands(p.best),
    "Your partner will probably take this trick without your help.": lambda p, s: p.often(p.is_partners) >= 0.6,
    "{name} takes this trick, and has at least {points} points whatever you give.": lambda p, s: (
        s.name == p.deal.best.seat
        and not (p.later or any(map(p.heads, p.plays)))
        and all(p.takers_points(points(move.cards)) >= s.points >= p.deal.rules[RACE] for move in p.plays)
    ),
    "You cannot beat {cards}, and this gives the least.": lambda p, s: (
        s.cards == p.best and all(not p.heads(move) and points(move.cards) >= points(p.laid) for move in p.plays)
    ),
    "You cannot beat {cards}.": lambda p, s: s.cards == p.best and not any(map(p.heads, p.plays)),
    "There is little in this trick so far, so you can let it go.": lambda p, s: (
        sum(points(play.slots) for play in p.deal.trick) + points(p.laid) < 10 and not p.heads(p.move)
    ),
    "{card} is {highest}, so only a trump can beat it.": lambda p, s: (
        s.card == p.laid and p.is_highest(p.laid, s.highest) and not p.beats(p.out & ~p.trumps, p.laid)
    ),
    "Only a trump can beat {card}, since you hold what is higher in its suit.": lambda p, s: (
        s.card == p.laid and p.beats(p.hand & p.suit(p.laid), p.laid) and not p.beats(p.out & ~p.trumps, p.laid)
    ),
    "{name} has {lacking}, and may trump this trick for you.": lambda p, s: (
        p.deal.side(s.name) == p.side and p.lacks(s.name, s.lacking, p.laid)
    ),
    "{name} has {lacking}, and must spend a trump to take this trick.": lambda p, s: (
        s.name in p.foes
        and p.lacks(s.name, s.lacking, p.laid)
        and not p.beats(p.deal.hands[s.name] & ~p.trumps, p.laid)
    ),
    "To take this lead, an opponent must beat each of its {count} cards.": lambda p, s: (
        s.count == p.laid.bit_count() > 1 and not p.deal.trick
    ),
    "It draws trumps: you hold {held}, and the others have {out} between them.": lambda p, s: (
        p.laid & p.trumps and (s.held, s.out) == ((p.hand & p.trumps).bit_count(), (p.out & p.trumps).bit_count())
    ),
    "The opponents probably cannot beat {cards}, which brings you {points} points.": lambda p, s: (
        s.cards == p.laid and s.points == points(p.laid) and p.often(p.is_ours) >= 0.6
    ),
    "Your partner will probably take this trick.": lambda p, s: p.often(p.is_partners) >= 0.6,
    "This lead risks only {points} points, and no trump.": lambda p, s: (
        s.points == points(p.laid) < 10 and not (p.deal.trick or p.laid & p.trumps)
    ),
    "It is your lowest trump, and an opponent must spend a higher one to take it.": lambda p, s: (
        p.laid & p.trumps
        and not p.beats(p.out & ~p.trumps, p.laid)
        and all(p.beats(1 << card, p.laid) for card in members(p.left & p.trumps))
    ),
    "This lead risks no points and no trump.": lambda p, s: not (p.deal.trick or points(p.laid) or p.laid & p.trumps),
    # What the other move risks, and what this one keeps
    "{card} is on the table, and would catch {queen}.": lambda p, s: (
        (s.card, s.queen, p.rival.cards, p.best) == (p.top, QUEEN, QUEEN, p.top) and not p.partner_is_best
    ),
    "{card} is still out, and an opponent may catch {queen} with it.": lambda p, s: (
        (s.card, s.queen, p.rival.cards) == (p.top, QUEEN, QUEEN) and p.out & p.top and p.foes
    ),
    "{queen} is still out, so keep {card} to catch it.": lambda p, s: (
        (s.card, s.queen) == (p.top, QUEEN) and p.left & p.top and p.out & QUEEN
    ),
    "{name} would reach {points} points with your {cards}.": lambda p, s: (
        (s.name, s.cards) == (p.deal.best.seat, p.rival.cards)
        and not (p.later or p.heads(p.rival))
        and p.takers_points(points(s.cards)) >= s.points >= p.deal.rules[RACE]
    ),
    "If you play {cards} instead, {name} may overtrump it.": lambda p, s: (
        p.may_take_the_rival(s.name, s.cards) and s.cards & p.trumps and not p.deal.trick[0].cards & p.trumps
    ),
    "{name} has {lacking}, and may trump {cards} if you play that instead.": lambda p, s: (
        p.may_take_the_rival(s.name, s.cards) and p.lacks(s.name, s.lacking, s.cards)
    ),
    "If you play {cards} instead, {name} may trump it.": lambda p, s: (
        p.may_take_the_rival(s.name, s.cards) and not p.beats(p.deal.hands[s.name] & ~p.trumps, s.cards)
    ),
    "If you play {cards} instead, {name} may beat it with {card}.": lambda p, s: (
        p.may_take_the_rival(s.name, s.cards) and p.beats(s.card, s.cards) and not s.card & p.seen
    ),
    "If you play {cards} instead, {name} may take the trick.": lambda p, s: p.may_take_the_rival(s.name, s.cards),
    "With {cards} you would give away {points} points, not {few}.": lambda p, s: (
        s.cards == p.rival.cards
        and s.points == points(s.cards) > s.few == points(p.laid)
        and p.later == p.foes
        and not (p.partner_is_best or p.heads(p.rival))
    ),
    "If you play {cards} instead, the opponents will probably get those {points} points.": lambda p, s: (
        s.cards == p.rival.cards and s.points == points(s.cards) > points(p.laid) and p.rival_is_lost()
    ),
    "It keeps {cards}, one card short of {combination}.": lambda p, s: (
        s.cards & p.left == s.cards and s.cards & p.kept and p.deal.stock and p.is_one_short(s.cards, s.combination)
    ),
    "It keeps {cards}, since your last hope is to draw {combination}.": lambda p, s: (
        s.cards == p.left
        and all(p.takers_points(points(move.cards)) >= p.deal.rules[RACE] for move in p.plays)
        and any(kind.name == s.combination and whole & p.seen == p.left for whole, kind in declarable(p.deal).items())
    ),
    "It is high enough, and keeps {card} for later.": lambda p, s: (
        s.card & p.kept and p.heads(p.move) and (p.stands(p.laid) or p.often(p.is_ours) >= 0.6)
    ),
    "It keeps {card}, {highest}.": lambda p, s: s.card & p.kept and p.is_highest(s.card, s.highest),
    "It keeps the trump {card} for later.": lambda p, s: s.card & p.kept & p.trumps,
    "It leaves you with {lacking}, so you can trump that suit.": lambda p, s: (
        p.laid & p.suit_in(s.lacking) and not p.left & p.suit_in(s.lacking) and p.left & p.trumps
    ),
    "It keeps {card} to guard {ten}, since {ace} is still out.": lambda p, s: (
        s.card & p.kept and p.left & p.suit(s.ten) == s.card | s.ten and p.beats(s.ace, s.ten) and not s.ace & p.seen
    ),
    'After "{move}" you are more likely to lose early ({why}).': lambda p, s: (
        s.move == str(p.rival) and p.often(lambda end: end.outcome.kind != COUNTED, after_the_rival=True) >= 0.1
    ),
    "It makes you more likely to get this table's bonus points.": lambda p, s: (
        p.more_often(lambda end: end.points_of(p.side) > points(end.taken[p.side])) > 0.09
    ),
    "If you keep {card}, the opponents are more likely to get it.": lambda p, s: (
        s.card & p.laid & ~p.rival.cards
        and p.more_often(lambda end: s.card & sum(end.taken) & ~end.taken[p.side]) < -0.09
    ),
    "It keeps {card}, which will probably take a trick later.": lambda p, s: (
        s.card & p.kept and p.often(lambda end: p.wins_later_with(s.card, end)) >= 0.6
    ),
    "It does not risk {card}, which is worth {points} points.": lambda p, s: (
        s.card & p.kept and s.points == points(s.card) > 0
    ),
    "It keeps {cards}, which you can lead together.": lambda p, s: (
        s.cards.bit_count() > 1 and s.cards == p.left & p.suit(s.cards) and s.cards & p.kept
    ),
    "It makes you more likely to reach {points} points, so that a loss costs less.": lambda p, s: (
        s.points == p.deal.rules.ladder.save and p.more_often(lambda end: end.points_of(p.side) >= s.points) > 0.09
    ),
    "It keeps {card}, the higher card.": lambda p, s: s.card == p.kept and p.beats(s.card, p.laid & ~p.rival.cards),
    "{card} and {other} are equally strong now, and worth the same.": lambda p, s: (
        (s.card, s.other, points(s.card)) == (p.laid, p.rival.cards, points(s.other))
        and all(p.beats(1 << card, s.card) == p.beats(1 << card, s.other) for card in members(p.out))
        and all(p.beats(s.card, 1 << card) == p.beats(s.other, 1 << card) for card in members(p.out | p.best))
    ),
    "The opponents do not see the cards that you fold.": lambda p, s: (
        p.move.verb.word == "fold" and "discards=winner" not in map(str, p.deal.rules.house)
    ),
    "It makes {card} more likely to end up in your tricks.": lambda p, s: (
        p.more_often(lambda end: s.card & end.taken[p.side]) > 0.09
    ),
    "You have no weaker card than {card}.": lambda p, s: s.card == p.laid and not any(
        p.beats(s.card, 1 << card) for card in members(p.left)
    ),
    # Claims, declarations, exchanges and bids
    "You have seen {points} points go into your tricks.": lambda p, s: (
        p.move.verb.means is Meaning.CLAIM and s.points == p.counted() >= p.deal.rules[RACE]
    ),
    "A claim needs {race} points, and you have seen {points} go into your tricks.": lambda p, s: (
        p.counted() == s.points < s.race == p.deal.rules[RACE]
    ),
    "You have seen {points} points in your tricks, and the cards face down may make up the rest.": lambda p, s: (
        s.points == p.counted() < p.deal.rules[RACE] and p.deal.taken[p.side] & ~p.seen
    ),
    "You hold {combination}, and if it stands, it wins the deal.": lambda p, s: (
        declarable(p.deal)[p.laid].name == s.combination and declarable(p.deal)[p.laid].wins
    ),
    "You hold {combination}, and if it stands, you lead.": lambda p, s: (
        declarable(p.deal)[p.laid].name == s.combination and not declarable(p.deal)[p.laid].wins
    ),
    "If you declare, you must lead {cards} at once.": lambda p, s: (
        s.cards == p.rival.cards and not declarable(p.deal)[s.cards].wins
    ),
    "You have no trumps but {cards}, and trumps do more together in your partner's hand.": lambda p, s: (
        s.cards == p.laid == p.hand & p.trumps and p.move.verb.question in ("lone-trump", "swap")
    ),
    "You keep {cards}, and the opponents do not learn that you are short of trumps.": lambda p, s: (
        s.cards == p.hand & p.trumps and p.move.verb.word == "pass"
    ),
    "The opponents probably hold no more than {count} of the trumps.": lambda p, s: (
        p.often(lambda end: p.their_trumps(end) <= s.count) >= 0.6
    ),
    "The opponents probably hold at least {count} of the trumps.": lambda p, s: (
        p.often(lambda end: p.their_trumps(end) >= s.count) >= 0.6
    ),
    "You hold no trumps.": lambda p, s: not p.own_trumps(),
    "You hold {held} of the {count} trumps, and your best is {card}.": lambda p, s: (
        (s.held, s.count, s.card) == (len(p.own_trumps()), len(p.trump_order()), p.own_trumps()[0])
    ),
}  # fmt: skip
