"""Whether a choice has one clearly best move, from what its seat can know.

All effort is counted in worlds and none in time, so a seed gives the same answer on any machine.
"""

from collections.abc import Sequence
from random import Random

from kozel_plugins.engine import Move, View, is_a_pass

from ..bots import DEFAULT_THINK_MS
from ..bots.effort import Effort
from ..bots.search import Gap, MoveSearch
from ..bots.strong import honest_moves, worth_trying
from .coach.comparison import DEAL

MARGIN = 0.15 * DEAL
"""By this much the best move must lead every other in fresh worlds."""
_SURE_MARGIN, _ERRORS = MARGIN / 2, 3.0
"""It must still lead by this much when so many standard errors are taken off."""
_SAME = 0.02 * DEAL
"""Moves that differ by less, as a seven and an eight of one suit do, are one answer."""
_SIFTING, _PROVING = (8, 12, 20), (40, 40, 60, 100)
"""The worlds of each round. A choice may be settled after any round."""
_BOTS_WORLDS = 24
_MOST_MOVES = 24


class _Trial:
    """What each move comes to, in the same worlds."""

    def __init__(self, view: View, random: Random) -> None:
        self._view, self._random = view, random
        self.values: dict[Move, list[float]] = {move: [] for move in honest_moves(view)}

    def add(self, moves: Sequence[Move], worlds: int) -> None:
        endings = MoveSearch(self._view, self._random, Effort(0, worlds)).endings(moves)
        for move, each in zip(moves, endings, strict=True):
            self.values[move] += [ending.value for ending in each]

    def gap(self, ahead: Move, behind: Move) -> Gap:
        return Gap.between(self.values[ahead], self.values[behind])


def likely_best(view: View, slip: Move, random: Random, *, is_hasty: bool = False) -> list[Move]:
    """The best move and its equals, if a quick look finds them well ahead of all others, the `slip` among those.

    A look that `is_hasty` gives no benefit of the doubt, since there are other choices to be had.
    A written deal cannot stop where a pass is legal, because the referee supplies passes.
    """
    trial, benefit = _Trial(view, random), 0 if is_hasty else 1
    moves = list(trial.values)
    if slip not in moves or len(moves) > _MOST_MOVES or any(is_a_pass(move.verb) for move in view.legal):
        return []
    for worlds in _SIFTING:
        trial.add(moves, worlds)
        top = max(moves, key=lambda move: sum(trial.values[move]))
        gaps = {move: trial.gap(top, move) for move in moves}
        best = [top, *(move for move, gap in gaps.items() if move != top and gap.mean + gap.error < _SAME)]
        others = {move: gap for move, gap in gaps.items() if move not in best}
        if slip in best or any(gap.mean + benefit * gap.error < MARGIN for gap in others.values()):
            return []
        moves = best + [move for move, gap in others.items() if not _is_clear(gap)]
        if moves == best:
            break
    return best if all(gap.mean - (1 - benefit) * gap.error >= MARGIN for gap in others.values()) else []


def proven_costs(view: View, best: Sequence[Move], random: Random) -> dict[str, float] | None:
    """What each move costs in deals, which is 0 for the `best`. None unless fresh worlds and the strong bot agree."""
    trial = _Trial(view, random)
    if not set(best) < set(trial.values):
        return None
    doubtful = [move for move in trial.values if move not in best]
    for worlds in _PROVING:
        trial.add([*best, *doubtful], worlds)
        gaps = {move: min(trial.gap(each, move) for each in best) for move in doubtful}
        if any(gap.mean + gap.error < MARGIN for gap in gaps.values()):
            return None
        if not (doubtful := [move for move, gap in gaps.items() if not _is_clear(gap)]):
            break
    if doubtful or any(abs(trial.gap(best[0], each).mean) > _SAME for each in best):
        return None
    if MoveSearch(view, random, Effort(DEFAULT_THINK_MS, _BOTS_WORLDS)).rank(worth_trying(view))[0].move not in best:
        return None
    return {str(move): 0.0 if move in best else round(trial.gap(best[0], move).mean / DEAL, 3) for move in trial.values}


def _is_clear(gap: Gap) -> bool:
    return gap.mean >= MARGIN and gap.mean - _ERRORS * gap.error >= _SURE_MARGIN
