"""What a move does in the trick that is being played: what it takes, and what it gives."""

from kozel_plugins.engine import card_names, points
from kozel_plugins.families.kozel import CAUGHT, catcher
from kozel_plugins.text import Text

from .case import MAYBE, PROBABLY, RICH, Case, Reason
from .knowledge import LACKING

HIGHEST = (
    Text("the highest club left"),
    Text("the highest spade left"),
    Text("the highest heart left"),
    Text("the highest diamond left"),
    Text("the highest trump left"),
)


def _catches_the_queen(case: Case) -> Text | None:
    known, rules = case.known, case.known.view.rules
    theirs = [play.cards for play in known.deal.trick if not known.is_ours(play.seat)]
    return Text("It catches the queen.") if case.move.cards == catcher(rules) and rules[CAUGHT] in theirs else None


def _saves_the_queen(case: Case) -> Text | None:
    known, top = case.known, catcher(case.known.view.rules)
    if case.move.cards != known.view.rules[CAUGHT] or not top & known.held_by(known.opponents) or not case.left:
        return None
    if top & known.held_by(known.to_fear):
        return None
    card, queen = card_names(top), card_names(case.move.cards)
    return Text("{card} is still out, so get rid of {queen} now, while it cannot be caught.", card=card, queen=queen)


def _reaches_a_claim(case: Case) -> Text | None:
    known = case.known
    total = known.view.counted(known.side) + known.pot + case.given
    if not (known.race and total >= known.race and known.heads(case.move) and known.is_safe(case.move.cards)):
        return None
    return Text("It takes this trick and brings you to {points} points, enough to claim.", points=total)


def _takes_the_trick(case: Case) -> Text | None:
    known, cards = case.known, case.move.cards
    if not (known.heads(case.move) and known.is_safe(cards)):
        return None
    worth = known.pot + case.given
    if known.partner_has_it and case.given >= RICH:
        return Text("Your partner has this trick, so add {cards} to it.", cards=card_names(cards))
    if known.partner_has_it:
        return Text("It takes over your partner's trick, and with it the lead.")
    if known.best and not worth:
        return Text("It takes this trick, and with it the lead.")
    if known.best:
        return Text("It takes this trick, with {points} points in sight.", points=worth)
    if known.must_follow and cards & known.deal.trumps and known.held_by(known.opponents) & known.deal.trumps:
        return Text("No opponent can beat {cards}, and it draws their trumps.", cards=card_names(cards))
    return Text("No opponent can beat {cards}.", cards=card_names(cards))


def _beats_the_best(case: Case) -> Text | None:
    known = case.known
    if not (known.best and known.heads(case.move)):
        return None
    best, worth = card_names(known.best), known.pot + case.given
    if known.is_ours(known.deal.best.seat):
        covers = Text("An opponent may beat your partner's {cards}, and this is higher.", cards=best)
        return None if known.is_safe(known.best) else covers
    if case.holds >= PROBABLY and worth:
        return Text("It beats {cards}, and will probably win {points} points or more.", cards=best, points=worth)
    return Text("It beats {cards}, and keeps you in the fight for this trick.", cards=best)


def _adds_to_a_partners_trick(case: Case) -> Text | None:
    known, cards = case.known, card_names(case.move.cards)
    if not known.best or known.heads(case.move) or not case.given:
        return None
    if case.given < RICH and case.given <= points(case.rival.cards):
        return None
    if known.partner_has_it:
        return Text("Your partner has this trick, so add {cards} to it.", cards=cards)
    if case.holds >= PROBABLY:
        return Text("Your partner will probably take this trick, so add {cards} to it.", cards=cards)
    if case.holds >= MAYBE and case.given > points(case.rival.cards):
        return Text("Your partner may take this trick, and then {cards} will count for you.", cards=cards)
    return None


def _leaves_it_to_a_partner(case: Case) -> Text | None:
    known = case.known
    if not known.best or known.heads(case.move):
        return None
    if known.partner_has_it:
        return Text("Your partner has this trick already.")
    if known.can_beat and case.holds >= PROBABLY:
        return Text("Your partner will probably take this trick without your help.")
    is_at_risk = known.is_ours(known.deal.best.seat) and case.loses >= MAYBE
    if is_at_risk and case.given < RICH and case.given <= points(case.rival.cards):
        best = card_names(known.best)
        return Text("An opponent may still beat your partner's {cards}, so put little into this trick.", cards=best)
    return None


def _cannot_beat(case: Case) -> Text | None:
    known = case.known
    if not known.best or known.is_ours(known.deal.best.seat) or known.can_beat:
        return None
    best, taker, gifts = card_names(known.best), known.deal.best.seat, [points(move.cards) for move in known.plays]
    if known.race and not known.later and (total := known.least_for_the_taker) >= known.race:
        name = known.name(taker)
        return Text(
            "{name} takes this trick, and has at least {points} points whatever you give.", name=name, points=total
        )
    if case.given == min(gifts) < max(gifts):
        return Text("You cannot beat {cards}, and this gives the least.", cards=best)
    return Text("You cannot beat {cards}.", cards=best)


def _lets_it_go(case: Case) -> Text | None:
    known = case.known
    if not known.can_beat or known.heads(case.move) or known.pot + case.given >= RICH:
        return None
    if known.is_ours(known.deal.best.seat) or not all(play.cards for play in known.deal.trick):
        return None
    return Text("There is little in this trick so far, so you can let it go.")


def _leads_the_top_of_a_suit(case: Case) -> Text | None:
    known, card = case.known, case.move.cards
    if known.deal.trick or card.bit_count() != 1 or card & known.deal.trumps:
        return None
    if known.above(card) & known.out & ~known.deal.trumps:
        return None
    if not known.is_top(card):
        return Text("Only a trump can beat {card}, since you hold what is higher in its suit.", card=card_names(card))
    highest = HIGHEST[known.suit_number(card)]
    return Text("{card} is {highest}, so only a trump can beat it.", card=card_names(card), highest=highest)


def _leads_into_a_void(case: Case) -> Text | None:
    known, card = case.known, case.move.cards
    if known.deal.trick or not known.must_follow or card & known.deal.trumps:
        return None
    void = [seat for seat in known.later if not known.may_hold[seat] & known.suit(card)]
    lacking = LACKING[known.suit_number(card)]
    for seat in sorted(void, key=known.is_ours, reverse=True):
        name, may_trump = known.name(seat), known.may_hold[seat] & known.deal.trumps
        if may_trump and known.is_ours(seat) and case.takes(seat) >= MAYBE:
            return Text("{name} has {lacking}, and may trump this trick for you.", name=name, lacking=lacking)
        needs_a_trump = not known.may_hold[seat] & known.above(card) & ~known.deal.trumps
        if may_trump and needs_a_trump and not known.is_ours(seat) and case.given < RICH:
            return Text("{name} has {lacking}, and must spend a trump to take this trick.", name=name, lacking=lacking)
    return None


def _leads_several(case: Case) -> Text | None:
    count = case.move.cards.bit_count()
    if case.known.deal.trick or count < 2 or (case.futures and case.holds < MAYBE):
        return None
    return Text("To take this lead, an opponent must beat each of its {count} cards.", count=count)


def _draws_trumps(case: Case) -> Text | None:
    known, trumps = case.known, case.known.deal.trumps
    if known.deal.trick or known.deal.stock or known.face_down or not (known.must_follow and case.move.cards & trumps):
        return None
    held, out = (known.hand & trumps).bit_count(), (known.out & trumps).bit_count()
    if not known.held_by(known.opponents) & trumps or 2 * held < out or case.rival.cards & trumps:
        return None
    return Text("It draws trumps: you hold {held}, and the others have {out} between them.", held=held, out=out)


def _leads_a_likely_winner(case: Case) -> Text | None:
    known = case.known
    if known.deal.trick or not case.given or case.takes(known.view.seat) < PROBABLY:
        return None
    cards = card_names(case.move.cards)
    return Text(
        "The opponents probably cannot beat {cards}, which brings you {points} points.", cards=cards, points=case.given
    )


def _leads_to_a_partner(case: Case) -> Text | None:
    known = case.known
    partners = [seat for seat in known.later if known.is_ours(seat) and case.takes(seat) >= PROBABLY]
    return Text("Your partner will probably take this trick.") if partners and not known.deal.trick else None


def _leads_cheaply(case: Case) -> Text | None:
    known = case.known
    if known.deal.trick or case.given >= RICH or case.move.cards & known.deal.trumps:
        return None
    if case.given:
        return Text("This lead risks only {points} points, and no trump.", points=case.given)
    return Text("This lead risks no points and no trump.")


def _leads_the_lowest_trump(case: Case) -> Text | None:
    known, card = case.known, case.move.cards
    if known.deal.trick or card.bit_count() != 1 or not card & known.deal.trumps or case.given >= RICH:
        return None
    others = case.left & known.deal.trumps
    if not others or others & ~known.above(card) or known.above(card) & ~known.deal.trumps:
        return None
    return Text("It is your lowest trump, and an opponent must spend a higher one to take it.")


DECISIVE: tuple[Reason, ...] = (_catches_the_queen, _saves_the_queen, _reaches_a_claim)
"""After one of these, no more needs to be said."""
MERITS: tuple[Reason, ...] = (
    *(_takes_the_trick, _beats_the_best),
    *(_adds_to_a_partners_trick, _leaves_it_to_a_partner, _cannot_beat, _lets_it_go),
    *(_leads_the_top_of_a_suit, _leads_into_a_void, _leads_several, _draws_trumps),
    *(_leads_a_likely_winner, _leads_to_a_partner, _leads_cheaply, _leads_the_lowest_trump),
)
"""For a move that plays cards. The first that is true is said."""
