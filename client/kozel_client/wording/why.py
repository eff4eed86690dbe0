"""The answer to `why`, about a trick at the table or a move in a review."""

from collections.abc import Sequence

from kozel_plugins.engine import Ranking, card_name
from kozel_plugins.text import Text

from ..language.translation import joined
from ..table.events import DealOver, Review, TrickTaken
from ..table.summary import Pile
from .analysis import verdict
from .explaining import MOVES, pile_text, seat_name
from .results import account_lines, recorded_lines, verdict_text
from .speech import move_line


def why_trick(trick: TrickTaken, ranking: Ranking, names: Sequence[str]) -> list[str]:
    lines, best = [], None
    for pile in trick.piles:
        is_folded = pile.seat in trick.folded
        wins = best is None or (not is_folded and ranking.beats(pile.cards, best.cards))
        lines.append(_why_play(names[pile.seat], pile, best, is_folded, wins, ranking))
        best = pile if wins else best
    return [*lines, Text("{name} takes the trick.", name=names[trick.winner])]


def why_result(over: DealOver, seat: int | None) -> list[str]:
    return [verdict_text(over, seat), *account_lines(over)]


def why_reviewed(review: Review) -> list[str]:
    """About the move that the review stands at. It goes by the pictures, since a replay may lack the rules."""
    deal, lines = review.deals[review.deal], list[str]()
    if mark := review.mark_at(review.move):
        return [verdict(mark)]
    if review.move and (after := deal.pictures[review.move]).move:
        (seat, move), before, laid = after.move, deal.pictures[review.move - 1], after.before_gathering()
        word, names = move.partition(" ")[0], [seat_name(name) for name in deal.places]
        played = next((pile for pile in laid.trick if pile.seat == seat), None)
        if played and word in ("play", "fold"):
            best = next((pile for pile in before.trick if pile.seat == before.best), None)
            lines.append(_why_play(names[seat], played, best, word == "fold", laid.best == seat, None))
            if not after.trick and laid.best is not None:
                lines.append(Text("{name} takes the trick.", name=names[laid.best]))
        else:
            lines += filter(
                None, [move_line(names[seat], move, after=before.move[1] if before.move else ""), MOVES.get(word)]
            )
    return lines + recorded_lines(deal) if review.is_at_the_end else lines


def _why_play(name: str, pile: Pile, best: Pile | None, is_folded: bool, wins: bool, ranking: Ranking | None) -> str:
    cards = pile_text(pile)
    if is_folded:
        return Text("{name} folded {cards}, which never wins.", name=name, cards=cards)
    if best is None:
        return Text("{name} led {cards}.", name=name, cards=cards)
    if not wins:
        return Text("{name}: {cards} does not beat {best}", name=name, cards=cards, best=pile_text(best))
    if ranking is None:
        return Text("{name}: {cards} beats {best}", name=name, cards=cards, best=pile_text(best))
    return joined([name, joined([_beats(ranking, *pair) for pair in ranking.pairs(pile.cards, best.cards)])], ": ")


def _beats(ranking: Ranking, card: int, other: int) -> str:
    names = {"card": card_name(card), "other": card_name(other)}
    if ranking.trumps >> card & 1 and not ranking.trumps >> other & 1:
        return Text("{card} trumps {other}", **names)
    return Text("{card} is higher than {other}", **names)
