"""The bot that looks ahead: it tries its moves in many imagined worlds, and drops the worse ones as it goes."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt
from random import Random

from kozel_plugins.engine.moves import Move
from kozel_plugins.engine.open_deal import OpenDeal
from kozel_plugins.engine.sampling import Sampler
from kozel_plugins.engine.view import View
from kozel_plugins.families.bura import RACE

from .habits import EAGER, Habits
from .judging import Judge
from .reading import hunches
from .signals import announce, as_promised

PRIOR = 0.15
_HABIT_EDGE = 10.0
_ENDGAME_CARDS = 8
_ENOUGH_WORLDS = 30
_MOST_WORLDS = 2000


@dataclass
class _Candidate:
    move: Move
    prior: float = 0.0
    values: list[float] = field(default_factory=list)
    total: float = 0.0

    @property
    def merit(self) -> float:
        """Habit decides while the worlds are few, and counts for less with each one."""
        return self.total + PRIOR * self.prior


class Strong:
    """Thinks for `think_ms` by `clock`, or through `samples` worlds if that is given, which makes it repeatable."""

    def __init__(
        self,
        random: Random,
        think_ms: float,
        samples: int | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.random, self.seconds, self.samples, self.clock = random, think_ms / 1000, samples, clock

    def choose(self, view: View) -> Move:
        started = self.clock()
        moves = _worth_trying(view)
        return announce(view, moves[0] if len(moves) == 1 else self._search(view, moves, started))

    def _search(self, view: View, moves: Sequence[Move], started: float) -> Move:
        def spent(worlds: int) -> float:
            return worlds / self.samples if self.samples else (self.clock() - started) / self.seconds

        deal, habits = view.deal, Habits(view.rules)
        sampler = Sampler(view, self.random, hunches(view), EAGER)
        judge = Judge(view.rules, deal.standing, deal.side(view.seat), habits)
        ending = not deal.stock and sum(deal.hands).bit_count() <= _ENDGAME_CARDS
        evaluate = judge.solve if ending else judge.play_out
        world = sampler.world()
        if not any(world.breached(side) for side in deal.sides if side != judge.side):
            moves = [move for move in moves if move.verb.word != "accuse"] or moves
        field = [_Candidate(move) for move in self.random.sample(moves, len(moves))]
        for worlds in range(1, (self.samples or _MOST_WORLDS) + 1):
            if worlds <= 8:
                _consult_habit(habits, world, field, worlds)
            values = []
            for candidate in field:
                if spent(worlds - 1) >= 1:
                    return max(field, key=lambda candidate: candidate.merit).move
                after = world.copy()
                after.apply(candidate.move)
                values.append(evaluate(after))
            for candidate, value in zip(field, values, strict=True):
                candidate.values.append(value)
                candidate.total += value
            field.sort(key=lambda candidate: -candidate.merit)
            del field[max(2, ceil(len(moves) ** (1 - spent(worlds)))) :]
            if worlds % _ENOUGH_WORLDS == 0:
                field[1:] = [rival for rival in field[1:] if not _outclassed(rival, field[0])]
            if len(field) == 1 or spent(worlds) >= 1:
                break
            world = sampler.world()
        return field[0].move


def _worth_trying(view: View) -> Sequence[Move]:
    """The legal moves, less signals, breaches of duty, and the worse of a fold and the same cards face up."""
    deal, side = view.deal, view.deal.side(view.seat)
    moves = [move for move in view.legal if not move.verb.word.startswith("signal") and not view.breach(move)]
    if view.counted(side) >= view.rules[RACE] and (claims := [move for move in moves if move.verb.word == "claim"]):
        return claims
    if not deal.taken[side]:
        moves = [move for move in moves if move.verb.word != "claim"] or moves
    if deal.trick and deal.best.cards:
        shown = {move.cards for move in moves if move.verb.word == "play"}
        folded = {move.cards for move in moves if move.verb.word == "fold"}
        losing = {cards for cards in shown & folded if not deal.ranking.beats(cards, deal.best.cards)}
        worse = "fold" if deal.side(deal.best.seat) == side else "play"  # a partner needs to count them
        moves = [move for move in moves if move.verb.word != worse or move.cards not in losing]
    return as_promised(view, moves) or view.legal


def _consult_habit(habits: Habits, world: OpenDeal, field: list[_Candidate], worlds: int) -> None:
    moves = [candidate.move for candidate in field]
    sensible = habits.sensible(world, moves)
    scores = dict(zip(sensible, habits.scores(world, sensible), strict=True))
    odd = max(scores.values()) - _HABIT_EDGE
    for candidate in field:
        candidate.prior += (scores.get(candidate.move, odd) - candidate.prior) / worlds


def _outclassed(rival: _Candidate, leader: _Candidate) -> bool:
    """Whether the rival trails by three standard errors, or has never made a difference."""
    gaps = [ahead - behind for ahead, behind in zip(leader.values, rival.values, strict=True)]
    mean = sum(gaps) / len(gaps)
    return mean >= 3 * sqrt(sum((gap - mean) ** 2 for gap in gaps)) / len(gaps)
