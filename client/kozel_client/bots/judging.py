"""What an imagined deal is worth to one side, played out by habit or, near its end, exactly."""

from math import exp, inf, sqrt

from kozel_plugins.engine.match import book, winning_sides
from kozel_plugins.engine.open_deal import OpenDeal
from kozel_plugins.engine.rules import Rules
from kozel_plugins.engine.scoring import COUNTED, Standing
from kozel_plugins.engine.settings import SCOREBOOK, TARGET

from .habits import Habits

_MOST_MOVES = 400
_MOST_NODES = 600
MARGIN = 1.0


class Judge:
    """Values are chances of winning the match, scaled so that an ordinary deal is worth about 1 either way."""

    def __init__(self, rules: Rules, standing: Standing, side: int, habits: Habits) -> None:
        self.rules, self.side, self.habits = rules, side, habits
        self.sign = 1 if rules[SCOREBOOK].high_wins else -1
        self.stake = 1 if rules[SCOREBOOK].high_wins else 2
        self.nodes = 0
        score = standing.score
        ahead, behind = (
            self._chance(tuple(old + self.stake * ((other == side) == mine) for other, old in enumerate(score)))
            for mine in (self.sign > 0, self.sign < 0)
        )
        self.now, self.scale = self._chance(score), 2 / max(ahead - behind, 0.02)

    def play_out(self, deal: OpenDeal) -> float:
        choose = self.habits.choose
        for _ in range(_MOST_MOVES):
            if deal.ask is None:
                break
            deal.apply(choose(deal))
        return self.value(deal)

    def solve(self, deal: OpenDeal) -> float:
        """Minimax, with every other side against ours. A tree that proves too large is finished by habit."""
        self.nodes = 0
        return self._search(deal, -inf, inf)

    def value(self, deal: OpenDeal) -> float:
        """Card points count a little too: they tell moves apart in far fewer worlds than wins do."""
        if deal.outcome is None:
            return MARGIN * self._margin(deal)
        result, _, after = book(deal)
        if after.over:
            winners = winning_sides(self.rules, after.score)
            chance = (self.side in winners) / len(winners)
        else:
            chance = self._chance(after.score)
        if deal.outcome.kind == COUNTED:
            margin = self._margin(deal)
        else:
            margin = (0.5 if self.side in result.winners else -0.5) * result.decided
        if result.bluffer is not None and self.side not in result.winners:
            margin -= 0.2  # or a lost deal would be thrown away with a false claim
        return (chance - self.now) * self.scale + MARGIN * margin

    def _search(self, deal: OpenDeal, floor: float, ceiling: float) -> float:
        while deal.ask is not None:
            self.nodes += 1
            if self.nodes > _MOST_NODES:
                return self.play_out(deal)
            moves = self.habits.sensible(deal, deal.legal())
            if len(moves) > 1:
                break
            deal.apply(moves[0])
        else:
            return self.value(deal)
        ours = deal.side(deal.ask.seat) == self.side
        for move in moves:
            after = deal.copy()
            after.apply(move)
            value = self._search(after, floor, ceiling)
            floor, ceiling = (max(floor, value), ceiling) if ours else (floor, min(ceiling, value))
            if floor >= ceiling or self.nodes > _MOST_NODES:
                break
        return floor if ours else ceiling

    def _margin(self, deal: OpenDeal) -> float:
        points = deal.points()
        return (points.pop(self.side) - max(points)) / 60

    def _chance(self, score: tuple[int, ...]) -> float:
        """A lead counts for more the fewer deals are left to lose it in."""
        deals_left = max(1.0, (2 * self.rules[TARGET] - max(score) - min(score)) / self.stake - 1)
        slope = self.sign * 1.4 / self.stake / sqrt(deals_left)
        return 1 / sum(exp(min(50.0, slope * (other - score[self.side]))) for other in score)
