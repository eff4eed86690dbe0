"""The best move of the seat that is asked, and why."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from kozel_plugins.engine import Course, Croupier, Meaning, Move, View, is_a_pass, members, points
from kozel_plugins.text import Text

from ...bots.effort import Effort
from ...bots.search import Candidate, Gap, MoveSearch
from ...bots.strong import GIFT, honest_moves, worth_trying
from .comparison import DEAL, Comparison
from .knowledge import Knowledge
from .reasons import fact_about, why_better

CHOOSING = 0.7
"""The share of the effort that finds the move. The rest compares it with its rival."""


class Hint(NamedTuple):
    """`options` are the moves, best first, each with what it is worth in ordinary deals."""

    move: Move
    why: str
    options: tuple[tuple[Move, float], ...] = ()


def hint_for(
    view: View, random: Random, effort: Effort, *, every_option: bool = False, names: Sequence[str] = ()
) -> Hint:
    """Unless `every_option` is wanted, moves that cannot be the best get no thought. `names` are the seats'."""
    sensible = worth_trying(view)
    ranked = MoveSearch(view, random, effort.share(CHOOSING)).rank(sensible, honest_moves(view) if every_option else ())
    best, *rivals = [candidate for candidate in ranked if candidate.move in sensible] or ranked
    if not rivals:
        no_choice = Text("It is your only move.") if len(view.legal) == 1 else Text("No other move is worth trying.")
        return Hint(best.move, fact_about(view, best.move, names) or no_choice, _options(best, ranked))
    known = Knowledge(view)
    rival = _most_telling(known, best.move, rivals)
    comparison = Comparison(view, best.move, rival.move, random, effort.share(1 - CHOOSING))
    if _is_overturned(known, comparison, rival.misgiving - best.misgiving):
        comparison.turn_round()
        best = rival
    return Hint(best.move, why_better(comparison, names), _options(best, ranked))


def _most_telling(known: Knowledge, move: Move, rivals: Sequence[Candidate]) -> Candidate:
    """The move that a player would ask about: a far cheaper way to lose the trick, or the next best that differs."""
    if cheaper := [each for each in rivals if _looks_like_a_gift(known, move, each.move)]:
        return min(cheaper, key=lambda each: points(each.move.cards))
    return min(rivals, key=lambda each: (each.move.verb.means is Meaning.CLAIM, known.are_twins(move, each.move)))


def _looks_like_a_gift(known: Knowledge, move: Move, rival: Move) -> bool:
    if not known.best or known.is_ours(known.deal.best.seat):
        return False
    both_lose = all(each.verb.plays and not known.heads(each) for each in (move, rival))
    return both_lose and points(move.cards) - points(rival.cards) >= GIFT


def _wastes_a_higher_card(known: Knowledge, move: Move, rival: Move) -> bool:
    """Whether a lower card of the same suit and worth would lose the trick as well."""
    if move.verb is not rival.verb or move.cards.bit_count() != 1 or not known.best or known.heads(move):
        return False
    is_higher = move.cards & known.above(rival.cards) & known.suit(rival.cards)
    return bool(is_higher) and points(move.cards) == points(rival.cards)


def _is_overturned(known: Knowledge, comparison: Comparison, misgiving: float) -> bool:
    """Whether fresh worlds show the rival to be better, even allowing for the bot's greater misgiving about it.

    Three kinds of move have to prove themselves instead: a gift to a trick that no partner can save, the higher of
    two cards that both lose, and a bid that its own rule advises against.
    """
    move, rival, gap = comparison.move, comparison.rival, comparison.gap
    is_a_gift = known.gives_up(move) and _looks_like_a_gift(known, move, rival)
    is_a_rash_bid = is_a_pass(rival.verb) and known.view.wants(move) is False
    if is_a_gift or is_a_rash_bid or _wastes_a_higher_card(known, move, rival):
        return not comparison.is_clear()
    return gap.mean < 0 and comparison.tells_them_apart() and -gap.mean - misgiving > 2 * gap.error


def before_a_pass(course: Course, seat: int) -> Course:
    """A written deal leaves out passes, so it never stops at a bid. This cuts it short at a seat's last such choice."""
    for made in reversed(range(len(course.moves))):
        if not is_a_pass(course.moves[made].verb):
            break
        if len(Croupier.at(course.until(made), Random(0)).view(seat).legal) > 1:
            return course.until(made)
    return course


def view_at_the_end(course: Course, seat: int, random: Random) -> View:
    """A written hand may list its cards in any order. In one fixed order, the same knowledge gives the same hint."""
    deal, pack = Croupier.at(course, Random(0)).deal, list(course.pack)
    used = [card for move in course.moves for card in members(move.cards)]
    for hand in deal.dealt:
        slots = [slot for slot in members(hand) if slot != deal.turned]
        cards = sorted(pack[slot] for slot in slots)
        cards.sort(key=lambda card: used.index(card) if card in used else len(used))
        for slot, card in zip(slots, cards, strict=True):
            pack[slot] = card
    return Croupier.at(course._replace(pack=tuple(pack)), random).view(seat)


def _options(best: Candidate, ranked: list[Candidate]) -> tuple[tuple[Move, float], ...]:
    """A move is measured against the best in the worlds that both were tried in, and is never put above it."""
    top = fmean(best.values or [0.0])
    values = {each.move: top - max(0.0, Gap.between(best.values, each.values).mean) for each in (best, *ranked)}
    return tuple((move, values[move] / DEAL) for move in sorted(values, key=lambda move: -values[move]))
