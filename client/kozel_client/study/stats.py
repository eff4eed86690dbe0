"""A player's results in each game, and what a choice has cost over time.

Judging takes time, so a chart rests on a sample of the deals, and each deal is judged only once.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import zip_longest
from random import Random

from kozel_plugins.engine import Booking, Catalog, Result, RuleError, Rules, Standing, goats

from ..bots.effort import Effort
from ..bots.search import Gap, MoveSearch
from ..bots.strong import worth_trying
from ..home.folders import Home
from ..records.archive import outcome, outlines
from ..table.roster import Terms
from ..table.stats import GameStats, Stats, Stretch
from .coach.analysis import PastChoice, choices_in
from .coach.comparison import DEAL
from .notebook import Judged, Notebook, Tally
from .own_deals import OwnDeal, OwnMatch

COLUMNS, SAMPLE = 10, 12
"""A chart has so many stretches at most, and so many judged deals are enough for one."""
JUDGING_SECONDS = 2.5
"""How long one look at the stats may spend on judging."""
_EFFORT = Effort(0, worlds=16)


class Reckoning:
    """`rules_of` gives None for a table whose drop-ins may not run. `problems` tell of records that cannot be read."""

    def __init__(self, home: Home, catalog: Catalog, rules_of: Callable[[Terms], Rules | None], game: str = "") -> None:
        self._notebook, self._catalog, self._rules_of = Notebook(home), catalog, cache(rules_of)
        records, self._problems = outlines(home)
        matches = [OwnMatch(*each) for each in records]
        games = [*(match.terms.game for match in reversed(matches)), *(n.key for n in self._notebook.every(Tally))]
        self._matches = {
            name: [match for match in matches if match.terms.game == name]
            for name in dict.fromkeys(games)
            if game in ("", name)
        }

    @property
    def games(self) -> list[str]:
        return list(self._matches)

    @property
    def problems(self) -> list[str]:
        return [*self._problems, *filter(None, [self._notebook.problem])]

    def waiting(self, sample: int | None = SAMPLE) -> list[OwnDeal]:
        """The deals to judge, the most needed first. With no `sample`, all that are left."""
        queues = []
        for stretch in (each for matches in self._matches.values() for each in reversed(_stretches(matches))):
            left = [deal for deal in reversed(stretch) if not self._notebook.get(Judged, deal.key)]
            places_taken: list[OwnDeal | None] = [None] * (len(stretch) - len(left))
            queues.append((places_taken + left)[:sample])
        return [deal for turn in zip_longest(*queues) for deal in turn if deal and self._rules_of(deal.match.terms)]

    def judge(self, deal: OwnDeal) -> None:
        rules, losses = self._rules_of(deal.match.terms), []
        if rules and (played := deal.played(self._catalog.plus(*rules.plugins))):
            summary, course = played
            random = Random(summary.hash)
            try:
                losses = [_loss(choice, random) for choice in choices_in(course, deal.seat)]
            except RuleError:  # a drop-in has failed in an imagined deal
                losses = []
        self._notebook.write(Judged(deal.key, len(losses), round(sum(losses), 4)))

    def stats(self) -> Stats:
        return Stats(tuple(map(self._of_game, self.games)), bool(self.waiting()))

    def _of_game(self, game: str) -> GameStats:
        matches, tally = self._matches[game], self._notebook.get(Tally, game) or Tally(game)
        return GameStats(
            game=game,
            matches=len(matches),
            wins=sum(outcome(match.outline) == "won" for match in matches),
            goat=sum(map(self._was_the_goat, matches)),
            puzzles=tally.tried,
            solved=tally.solved,
            whole=self._summed(_deals(matches)),
            chart=tuple(map(self._summed, _stretches(matches))),
        )

    def _was_the_goat(self, match: OwnMatch) -> bool:
        """Among more than two sides, only the rules can tell which of the losers are goats."""
        ending = match.outline.ending
        if ending is None or outcome(match.outline) != "lost":
            return False
        if len(ending.score) == 2:
            return True
        if not (rules := self._rules_of(match.terms)) or len(ending.score) != len(rules.sides):
            return False
        sides, _ = goats(rules, Booking(Result("void", ""), (), Standing(0, ending.score)))
        return ending.seat in sides

    def _summed(self, deals: Sequence[OwnDeal]) -> Stretch:
        notes = [note for deal in deals if (note := self._notebook.get(Judged, deal.key))]
        choices, times = sum(note.choices for note in notes), [deal.match.outline.header.started for deal in deals]
        loss = max(0.0, sum(note.loss for note in notes) / choices) if choices else None
        return Stretch(min(times, default=0), max(times, default=0), len(deals), len(notes), choices, loss)


def _deals(matches: Iterable[OwnMatch]) -> list[OwnDeal]:
    return [deal for match in matches for deal in match.deals]


def _stretches(matches: Iterable[OwnMatch]) -> list[list[OwnDeal]]:
    deals = _deals(matches)
    size, parts = len(deals), min(COLUMNS, len(deals))
    return [deals[size * part // parts : size * (part + 1) // parts] for part in range(parts)]


def _loss(choice: PastChoice, random: Random) -> float:
    """Beside the strong bot's move, in fresh worlds. It may be below zero, so that luck cancels out over many."""
    view, moves = choice.view, worth_trying(choice.view)
    best = moves[0] if len(moves) == 1 else MoveSearch(view, random, _EFFORT).rank(moves)[0].move
    if best == choice.move:
        return 0.0
    endings = MoveSearch(view, random, _EFFORT).endings([best, choice.move])
    return Gap.between(*([ending.value for ending in each] for each in endings)).mean / DEAL
