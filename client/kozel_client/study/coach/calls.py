"""Reasons for the moves that put no card into a trick: claims, declarations, exchanges and bids."""

from kozel_plugins.engine import Meaning, Move, card_names, is_a_pass
from kozel_plugins.families.bura import STOP, Combination, declarable
from kozel_plugins.text import Text

from .case import PROBABLY, Case, Reason
from .comparison import LEAST_WORLDS


def _counts_for_a_claim(case: Case) -> Text | None:
    known = case.known
    if not known.race or Meaning.CLAIM not in (case.move.verb.means, case.rival.verb.means):
        return None
    counted, taken = known.view.counted(known.side), known.deal.taken[known.side]
    if counted >= known.race:
        is_a_claim = case.move.verb.means is Meaning.CLAIM
        return Text("You have seen {points} points go into your tricks.", points=counted) if is_a_claim else None
    if case.move.verb.means is not Meaning.CLAIM:
        return Text(
            "A claim needs {race} points, and you have seen {points} go into your tricks.",
            points=counted,
            race=known.race,
        )
    if taken.bit_count() > known.view.known(taken).bit_count():
        return Text(
            "You have seen {points} points in your tricks, and the cards face down may make up the rest.",
            points=counted,
        )
    return None


def _declares(case: Case) -> Text | None:
    if kind := _combination(case, case.move):
        if kind.wins:
            return Text("You hold {combination}, and if it stands, it wins the deal.", combination=kind.name)
        return Text("You hold {combination}, and if it stands, you lead.", combination=kind.name)
    if (kind := _combination(case, case.rival)) and not kind.wins:
        return Text("If you declare, you must lead {cards} at once.", cards=card_names(case.rival.cards))
    return None


def _gives_the_trumps(case: Case) -> Text | None:
    """Who gets them is seen in the imagined deals, since a house rule may pass cards any way."""
    known, cards = case.known, case.move.cards
    if not _parts_with_all_trumps(case, case.move):
        return None
    players = {future.player_of(cards) for future in case.futures} - {None, known.view.seat}
    if not case.futures or not all(seat is not None and known.is_ours(seat) for seat in players):
        return None
    return Text(
        "You have no trumps but {cards}, and trumps do more together in your partner's hand.", cards=card_names(cards)
    )


def _keeps_the_trumps(case: Case) -> Text | None:
    if not (is_a_pass(case.move.verb) and _parts_with_all_trumps(case, case.rival)):
        return None
    cards = card_names(case.rival.cards)
    return Text("You keep {cards}, and the opponents do not learn that you are short of trumps.", cards=cards)


def _weighs_the_hand(case: Case) -> Text | None:
    """A move that names the trumps is judged by those that it names."""
    known = case.known
    if not known.hand or (case.move.verb.shape.named and not _parts_with_all_trumps(case, case.move)):
        return None
    rankings = {future.deal.ranking for future in case.futures}
    is_named = len(rankings) == 1 and not known.deal.trumps
    order = (rankings.pop() if is_named else known.deal.ranking).trump_order
    held = [card for card in order if known.hand >> card & 1]
    if not held:
        return Text("You hold no trumps.") if order else None
    best = card_names(1 << held[0])
    return Text(
        "You hold {held} of the {count} trumps, and your best is {card}.", held=len(held), count=len(order), card=best
    )


def their_trumps(case: Case) -> Text | None:
    """What a bid turns on besides the hand. The imagined deals allow for what the others have said and done."""
    known, is_bold = case.known, is_a_pass(case.rival.verb)
    is_a_bid = is_bold != is_a_pass(case.move.verb) and not case.move.cards | case.rival.cards
    if not is_a_bid or known.deal.stock or len(case.futures) < LEAST_WORLDS:
        return None
    counts = sorted(
        ((future.their_cards & known.deal.trumps).bit_count() for future in case.futures), reverse=not is_bold
    )
    if not (count := counts[int(PROBABLY * len(counts))]):
        return None
    if is_bold:
        return Text("The opponents probably hold no more than {count} of the trumps.", count=count)
    return Text("The opponents probably hold at least {count} of the trumps.", count=count)


def _combination(case: Case, move: Move) -> Combination | None:
    return declarable(case.known.deal).get(move.cards) if move.verb.question is STOP and move.cards else None


def _parts_with_all_trumps(case: Case, move: Move) -> bool:
    is_handed_over = move.verb.shape.hidden and not move.verb.plays
    return is_handed_over and move.cards == case.known.hand & case.known.deal.trumps


CALLS: tuple[Reason, ...] = (_counts_for_a_claim, _declares, _gives_the_trumps, _keeps_the_trumps, _weighs_the_hand)
"""The first that is true is said."""
