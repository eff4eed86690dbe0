"""What tells a move from its rival: what the rival would risk, and what the move keeps."""

from collections import Counter

from kozel_plugins.engine import RANKS, TEN, Move, card_names, members, points
from kozel_plugins.families.bura import STOP, declarable
from kozel_plugins.families.kozel import CAUGHT, catcher
from kozel_plugins.text import Text

from .case import MAYBE, PROBABLY, RICH, Case, Reason
from .comparison import Happening, more_often, share
from .knowledge import LACKING
from .merits import HIGHEST

_NOTABLE_POINTS = 4


def _queen_would_be_caught(case: Case) -> Text | None:
    known, top = case.known, catcher(case.known.view.rules)
    if not (top and case.rival.verb.plays and known.view.rules[CAUGHT] in case.kept):
        return None
    card, queen = card_names(top), card_names(case.rival.cards)
    if any(play.cards == top and not known.is_ours(play.seat) for play in known.deal.trick):
        return Text("{card} is on the table, and would catch {queen}.", card=card, queen=queen)
    if top & known.held_by(known.to_fear):
        return Text("{card} is still out, and an opponent may catch {queen} with it.", card=card, queen=queen)
    return None


def _keeps_the_catcher(case: Case) -> Text | None:
    known, rules = case.known, case.known.view.rules
    if catcher(rules) not in case.kept or not rules[CAUGHT] & known.held_by(known.opponents):
        return None
    card, queen = card_names(catcher(rules)), card_names(rules[CAUGHT])
    return Text("{queen} is still out, so keep {card} to catch it.", card=card, queen=queen)


def _would_let_them_claim(case: Case) -> Text | None:
    known, taker = case.known, case.known.deal.best.seat
    if not (known.race and known.best) or known.later or case.for_the_rival.loses < 1 or case.loses < 1:
        return None
    before = known.view.counted(known.deal.side(taker)) + known.pot
    if not before + case.given < known.race <= (total := before + points(case.rival.cards)):
        return None
    name, cards = known.name(taker), card_names(case.rival.cards)
    return Text("{name} would reach {points} points with your {cards}.", name=name, points=total, cards=cards)


def _would_be_beaten(case: Case) -> Text | None:
    """It is said of cards that would be lost for nothing, or of a trick that the move would hold."""
    known, rival, theirs = case.known, case.rival.cards, case.for_the_rival
    if not (known.heads(case.rival) and case.move.verb.plays and known.to_fear and case.kept):
        return None
    is_dear = points(rival) >= RICH > case.given or (rival & known.deal.trumps and not known.heads(case.move))
    seat = max(known.to_fear, key=theirs.takes)
    if theirs.takes(seat) < MAYBE or not (is_dear or theirs.loses >= case.loses + MAYBE):
        return None
    name, cards, held = known.name(seat), card_names(rival), known.may_hold[seat]
    if not known.deal.ranking.beats(held, rival):
        return None
    led = known.deal.trick[0].cards if known.deal.trick else rival
    if rival.bit_count() == 1 and not led & known.deal.trumps:
        if rival & known.deal.trumps:
            return Text("If you play {cards} instead, {name} may overtrump it.", name=name, cards=cards)
        if not held & known.suit(rival) and known.out & known.suit(rival):
            lacking = LACKING[known.suit_number(rival)]
            return Text(
                "{name} has {lacking}, and may trump {cards} if you play that instead.",
                name=name,
                lacking=lacking,
                cards=cards,
            )
        if not held & known.above(rival) & ~known.deal.trumps:
            return Text("If you play {cards} instead, {name} may trump it.", name=name, cards=cards)
    higher = held & known.above(rival) & known.suit(rival)
    if rival.bit_count() == 1 == higher.bit_count():
        return Text(
            "If you play {cards} instead, {name} may beat it with {card}.",
            name=name,
            card=card_names(higher),
            cards=cards,
        )
    return Text("If you play {cards} instead, {name} may take the trick.", name=name, cards=cards)


def _would_give_more(case: Case) -> Text | None:
    cards, worth = card_names(case.rival.cards), points(case.rival.cards)
    if not (case.move.verb.plays and case.rival.verb.plays and worth > case.given):
        return None
    if worth - case.given < _NOTABLE_POINTS and _keeps_a_trump(case):  # the trump matters more than the odd point
        return None
    if case.known.gives_up(case.move) and case.known.gives_up(case.rival):
        return Text(
            "With {cards} you would give away {points} points, not {few}.", cards=cards, points=worth, few=case.given
        )
    if case.for_the_rival.loses >= PROBABLY and worth - case.given >= _NOTABLE_POINTS:
        return Text(
            "If you play {cards} instead, the opponents will probably get those {points} points.",
            cards=cards,
            points=worth,
        )
    return None


def _keeps_a_combination(case: Case) -> Text | None:
    """Of the combinations that one more card would complete, it names the one that most cards would."""
    known = case.known
    if STOP not in known.view.rules.offers or not case.move.verb.plays or not known.deal.stock:
        return None
    left, spoiled = case.left, known.hand & ~case.rival.cards
    hopes: Counter[tuple[str, int]] = Counter()
    for cards, kind in declarable(known.deal).items():
        held, wanted = cards & left, cards & ~left
        is_in_reach = wanted.bit_count() == 1 and wanted & known.in_the_stock and held.bit_count() > 1
        if is_in_reach and held & ~spoiled and (cards & spoiled).bit_count() < held.bit_count():
            hopes[kind.name, held] += 1
    if not hopes:
        return None
    name, held = hopes.most_common(1)[0][0]
    return Text("It keeps {cards}, one card short of {combination}.", cards=card_names(held), combination=name)


def _hopes_for_a_combination(case: Case) -> Text | None:
    """When the taker of this trick can claim, a card is not kept for a later trick."""
    known, left = case.known, case.left
    if not (known.race and known.gives_up(case.move) and left & case.rival.cards) or known.later:
        return None
    if known.least_for_the_taker < known.race:
        return None
    hands = declarable(known.deal).items() if known.deal.stock else ()
    hopes = Counter(kind.name for cards, kind in hands if cards & ~known.in_the_stock == left and kind.wins)
    if not hopes:
        return None
    name = hopes.most_common(1)[0][0]
    return Text(
        "It keeps {cards}, since your last hope is to draw {combination}.", cards=card_names(left), combination=name
    )


def _wins_more_cheaply(case: Case) -> Text | None:
    known = case.known
    if not (known.best and known.heads(case.move) and known.heads(case.rival) and case.kept):
        return None
    spent, kept = case.move.cards & ~case.rival.cards, case.kept[0]
    is_enough = known.is_safe(case.move.cards) or case.holds >= PROBABLY
    if known.partner_has_it or not is_enough or spent.bit_count() != 1 or not known.above(spent) & kept:
        return None
    return Text("It is high enough, and keeps {card} for later.", card=card_names(kept))


def _keeps_a_top_card(case: Case) -> Text | None:
    known = case.known
    for card in case.kept:
        is_useful = card & known.deal.trumps or points(card) >= RICH
        if is_useful and known.is_top(card) and known.out & known.suit(card):
            return Text("It keeps {card}, {highest}.", card=card_names(card), highest=HIGHEST[known.suit_number(card)])
    return None


def _keeps_a_trump(case: Case) -> Text | None:
    trumps = case.known.deal.trumps
    kept = [card for card in case.kept if card & trumps]
    if not kept or (case.move.cards & trumps).bit_count() >= (case.rival.cards & trumps).bit_count():
        return None
    return Text("It keeps the trump {card} for later.", card=card_names(kept[0]))


def _makes_a_void(case: Case) -> Text | None:
    known, card = case.known, case.move.cards
    if not known.must_follow or card.bit_count() != 1 or card & known.deal.trumps or not case.left & known.deal.trumps:
        return None
    suit, rival = known.suit(card), case.rival.cards
    still_out = (known.out & suit).bit_count() - (len(known.later) if not known.deal.trick else 0)
    if case.left & suit or still_out <= 0 or (rival and not known.hand & ~rival & known.suit(rival)):
        return None
    return Text("It leaves you with {lacking}, so you can trump that suit.", lacking=LACKING[known.suit_number(card)])


def _guards_a_ten(case: Case) -> Text | None:
    known = case.known
    for card in case.kept if known.must_follow else ():
        ten = case.left & known.suit(card) & ~card
        if ten.bit_count() != 1 or not ten & RANKS[TEN] & known.above(card) & ~known.deal.trumps:
            continue
        ace = known.above(ten) & known.suit(ten) & known.held_by(known.opponents)
        if ace.bit_count() == 1:
            names = {"card": card_names(card), "ten": card_names(ten), "ace": card_names(ace)}
            return Text("It keeps {card} to guard {ten}, since {ace} is still out.", **names)
    return None


def _uses_it_or_loses_it(case: Case) -> Text | None:
    if any(points(card) >= RICH for card in case.kept):
        return None
    for card in members(case.move.cards & ~case.rival.cards):
        if points(1 << card) >= RICH and more_often(case.rival_futures, case.futures, _goes(card, to_us=False)):
            return Text("If you keep {card}, the opponents are more likely to get it.", card=card_names(1 << card))
    return None


def _ends_early(case: Case) -> Text | None:
    """Whatever a house rule ends a deal for, in that rule's own words."""
    for why in dict.fromkeys(filter(None, (future.early_loss for future in case.rival_futures))):
        if more_often(case.rival_futures, case.futures, _is_lost_for(why)):
            return Text('After "{move}" you are more likely to lose early ({why}).', move=str(case.rival), why=why)
    return None


def _earns_a_bonus(case: Case) -> Text | None:
    if case.known.view.rules.bonuses and more_often(case.futures, case.rival_futures, lambda future: future.bonus > 0):
        return Text("It makes you more likely to get this table's bonus points.")
    return None


def _keeps_a_winner(case: Case) -> Text | None:
    for card in case.kept:
        if share(case.futures, _wins_with(card)) >= PROBABLY:
            return Text("It keeps {card}, which will probably take a trick later.", card=card_names(card))
    return None


def _keeps_points(case: Case) -> Text | None:
    known, card = case.known, max(case.kept, key=points, default=0)
    would_win = (known.heads(case.rival) and known.is_safe(case.rival.cards)) or case.for_the_rival.holds > 1 - MAYBE
    if would_win or not case.rival.verb.plays or not card or points(case.rival.cards) <= case.given:
        return None
    if card & known.deal.trumps and points(card) < RICH:  # such a trump is kept for its strength
        return None
    return Text("It does not risk {card}, which is worth {points} points.", card=card_names(card), points=points(card))


def _keeps_a_suit_together(case: Case) -> Text | None:
    known = case.known
    for card in case.kept if STOP in known.view.rules.offers and case.move.verb.plays else ():
        together = case.left & known.suit(card)
        if together.bit_count() > _longest_suit(case, case.rival) and together != card:
            return Text("It keeps {cards}, which you can lead together.", cards=card_names(together))
    return None


def _reaches_the_save(case: Case) -> Text | None:
    ladder = case.known.view.rules.ladder
    save = ladder.save if ladder and ladder.saves else 0
    if save and more_often(case.futures, case.rival_futures, lambda future: future.points >= save):
        return Text("It makes you more likely to reach {points} points, so that a loss costs less.", points=save)
    return None


def _wins_a_rich_card(case: Case) -> Text | None:
    """A card that may be in the stock is left out, since where it goes is the luck of the draw."""
    known = case.known
    rich = [card for card in members(case.left | (known.out & ~known.in_the_stock)) if points(1 << card) >= RICH]
    gains = {card: more_often(case.futures, case.rival_futures, _goes(card, to_us=True)) for card in rich}
    if not any(gains.values()):
        return None
    card = card_names(1 << max(gains, key=gains.__getitem__))
    return Text("It makes {card} more likely to end up in your tricks.", card=card)


def _keeps_the_higher(case: Case) -> Text | None:
    known, spent = case.known, case.move.cards & ~case.rival.cards
    if len(case.kept) != 1 or spent.bit_count() != 1 or known.are_twins(case.move, case.rival):
        return None
    is_higher = known.above(spent) & case.kept[0]
    return Text("It keeps {card}, the higher card.", card=card_names(case.kept[0])) if is_higher else None


def _hides_the_cards(case: Case) -> Text | None:
    known, move = case.known, case.move
    if not (move.verb.plays and move.verb.shape.hidden) or known.heads(case.rival):
        return None
    is_the_point = move.cards == case.rival.cards or (known.race and case.given > points(case.rival.cards))
    is_unseen = is_the_point and "discards=winner" not in map(str, known.view.rules.house)
    return Text("The opponents do not see the cards that you fold.") if is_unseen else None


def _parts_with_the_weakest(case: Case) -> Text | None:
    known, card = case.known, case.move.cards
    if card.bit_count() != 1 or case.given or card & known.deal.trumps or not case.kept:
        return None
    heights = known.deal.ranking.heights
    if heights[card.bit_length() - 1] > min(heights[other] for other in members(known.hand)):
        return None
    return Text("You have no weaker card than {card}.", card=card_names(card))


def _is_a_twin(case: Case) -> Text | None:
    if not case.known.are_twins(case.move, case.rival):
        return None
    card, other = card_names(case.move.cards), card_names(case.rival.cards)
    return Text("{card} and {other} are equally strong now, and worth the same.", card=card, other=other)


def _goes(card: int, *, to_us: bool) -> Happening:
    return lambda future: (future.ours if to_us else future.theirs) >> card & 1


def _wins_with(card: int) -> Happening:
    return lambda future: future.winning_cards & card


def _is_lost_for(why: str) -> Happening:
    return lambda future: future.early_loss == why


def _longest_suit(case: Case, move: Move) -> int:
    left = case.known.hand & ~move.cards
    return max(((left & case.known.suit(1 << card)).bit_count() for card in members(left)), default=0)


CONTRASTS: tuple[Reason, ...] = (
    *(_queen_would_be_caught, _keeps_the_catcher, _would_let_them_claim, _would_be_beaten, _would_give_more),
    *(_keeps_a_combination, _hopes_for_a_combination, _wins_more_cheaply, _keeps_a_top_card, _keeps_a_trump),
    *(_makes_a_void, _guards_a_ten, _ends_early, _earns_a_bonus),
)
"""The first that is true is said."""
LESSER_CONTRASTS: tuple[Reason, ...] = (
    *(_uses_it_or_loses_it, _keeps_a_winner, _keeps_points, _keeps_a_suit_together, _reaches_the_save),
    *(_keeps_the_higher, _is_a_twin, _hides_the_cards, _wins_a_rich_card, _parts_with_the_weakest),
)
"""One of these is said only if nothing else tells the two moves apart."""
