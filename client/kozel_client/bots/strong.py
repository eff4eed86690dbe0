"""The bot that looks ahead, with the table's own rules."""

from collections.abc import Sequence
from random import Random

from kozel_plugins.engine import Meaning, Move, RuleError, View, points
from kozel_plugins.families.bura import FALSE_CLAIM_COST

from .effort import Effort
from .habits import shown_or_folded
from .search import Candidate, Gap, MoveSearch
from .signals import announce, as_promised
from .simple import Easy, sure_claim

GIFT = 7
"""The card points by which a losing answer looks like a gift."""
_ERRORS = 1.5


class Strong:
    def __init__(self, random: Random, effort: Effort) -> None:
        self.random, self.effort = random, effort

    def choose(self, view: View) -> Move:
        try:
            return self.think(view)
        except RuleError:  # a drop-in that fails in an imagined deal must not stop the real one
            return Easy(self.random).choose(view)

    def think(self, view: View) -> Move:
        moves = worth_trying(view)
        return announce(view, moves[0] if len(moves) == 1 else self.best_of(view, moves))

    def best_of(self, view: View, moves: Sequence[Move]) -> Move:
        ranked = MoveSearch(view, self.random, self.effort).rank(moves)
        return _without_an_idle_gift(ranked) if _no_partner_can_win(view) else ranked[0].move


def _no_partner_can_win(view: View) -> bool:
    deal = view.deal
    partners = {seat for seat in deal.round_from(view.seat)[1:] if deal.side(seat) == deal.side(view.seat)}
    return bool(deal.trick) and deal.best.seat not in partners and partners <= {play.seat for play in deal.trick}


def _without_an_idle_gift(ranked: Sequence[Candidate]) -> Move:
    """The best move. A rich fold must clearly lead the best cheap one, or luck may have chosen it."""
    best, folds = ranked[0], [each for each in ranked if each.move.verb.plays and each.move.verb.shape.hidden]
    if best not in folds:
        return best.move
    least = min(points(each.move.cards) for each in folds)
    thrifty = next(each for each in folds if points(each.move.cards) < least + GIFT)
    gap = Gap.between(best.values, thrifty.values)
    return best.move if gap.mean > _ERRORS * gap.error else thrifty.move


def honest_moves(view: View) -> list[Move]:
    """The legal moves, less talk and breaches of duty: those on which a search can put a value."""
    return [move for move in view.legal if move.verb.means is not Meaning.TALK and not view.breach(move)]


def worth_trying(view: View) -> Sequence[Move]:
    """The honest moves, less a hopeless claim, and the worse of a fold and the same cards face up."""
    if claim := sure_claim(view):
        return [claim]
    deal, side = view.deal, view.deal.side(view.seat)
    may_guess = deal.taken[side] and view.rules[FALSE_CLAIM_COST]  # a search cannot weigh a fine that is paid in chips
    moves = [move for move in honest_moves(view) if may_guess or move.verb.means is not Meaning.CLAIM]
    return as_promised(view, shown_or_folded(deal, side, moves)) or view.legal
