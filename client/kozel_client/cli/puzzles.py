"""The commands about a player's progress: puzzles and stats."""

import time

from tqdm import tqdm

from kozel_plugins.engine import build_rules
from kozel_plugins.text import Text

from ..language.translation import say
from ..session.commands.progress import reckoning_of
from ..session.destinations import Solve
from ..study.puzzles import Puzzle, Puzzles
from ..study.stats import JUDGING_SECONDS, SAMPLE
from ..wording import stats as report
from .invocation import Invocation, show, show_json, warn


def puzzle(invocation: Invocation) -> int:
    names_rules = (
        invocation.operand or invocation.preset or invocation.added or invocation.dropped or invocation.players
    )
    rules = build_rules(invocation.catalog, invocation.mix) if names_rules else None
    puzzles = Puzzles(invocation.home, invocation.catalog, rules, invocation.seed, is_noted=not invocation.listed)
    if not invocation.listed:
        from .seat import begin  # a list needs no session

        return begin(invocation, Solve(puzzles))
    places = tqdm(range(invocation.listed), say(Text("Finding puzzles")), unit="", leave=False, disable=None)
    found = [_explained(puzzles.find()) for _ in places]
    if invocation.json:
        show_json([_as_json(each, why) for each, why in found])
        return 0
    for number, (each, why) in enumerate(found):
        answer = Text("Seat {seat}: {move}. {why}", seat=each.view.seat + 1, move=", ".join(each.best), why=why)
        for line in ([""] if number else []) + each.deal.splitlines() + [f"# {say(answer)}"]:
            show(line)
    return 0


def _explained(puzzle: Puzzle) -> tuple[Puzzle, str]:
    return puzzle, puzzle.why(puzzle.best[0], puzzle.slip)


def _as_json(puzzle: Puzzle, why: str) -> dict[str, object]:
    return {
        "deal": puzzle.deal,
        "seat": puzzle.view.seat + 1,
        "best": puzzle.best,
        "why": say(why),
        "source": "yours" if puzzle.is_yours else "new",
        "costs": puzzle.costs,
    }


def stats(invocation: Invocation) -> int:
    reckoning = reckoning_of(invocation.home, invocation.catalog, invocation.operand or "")
    deals, begun = reckoning.waiting(None if invocation.all else SAMPLE), time.monotonic()
    with tqdm(deals, say(Text("Analysing")), unit="", leave=False, disable=None, delay=0.5) as bar:
        for deal in bar:
            reckoning.judge(deal)
            if not invocation.all and time.monotonic() - begun > JUDGING_SECONDS:
                break
    for problem in reckoning.problems:
        warn(problem)
    if invocation.json:
        show_json(report.as_json(reckoning.stats()))
    else:
        for line in report.stats_lines(reckoning.stats()):
            show(line)
    return 0
