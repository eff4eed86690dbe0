"""How soon new puzzles are found, and how well they hold. Run: python -m tests.benchmarks.puzzles

Each is tried again in worlds that its proof never saw, and is put to `kozel hint`. Time is the processor's.
"""

import argparse
import os
import time
from pathlib import Path
from random import Random
from statistics import fmean, median

from kozel_client.bots import DEFAULT_THINK_MS
from kozel_client.bots.effort import Effort
from kozel_client.bots.search import MoveSearch
from kozel_client.bots.strong import honest_moves
from kozel_client.home.folders import Home
from kozel_client.study.coach.comparison import DEAL
from kozel_client.study.coach.hints import hint_for
from kozel_client.study.puzzles import Puzzles
from kozel_plugins.engine import Catalog, Mix, build_rules


def margin_of(puzzle, worlds):
    moves = honest_moves(puzzle.view)
    endings = MoveSearch(puzzle.view, Random(1), Effort(0, worlds)).endings(moves)
    values = {str(move): fmean(each.value for each in ends) for move, ends in zip(moves, endings, strict=True)}
    best = [values.pop(move) for move in puzzle.best]
    return (min(best) - max(values.values())) / DEAL


def is_hinted(puzzle):
    return str(hint_for(puzzle.view, Random(2), Effort(DEFAULT_THINK_MS, clock=time.thread_time)).move) in puzzle.best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["kozel", "bura", "burkozel"])
    parser.add_argument("--puzzles", type=int, default=20)
    parser.add_argument("--worlds", type=int, default=400)
    parser.add_argument("--seed", type=int, default=11)
    options, catalog = parser.parse_args(), Catalog.built_in()
    for game in options.games:
        search = Puzzles(Home(Path(os.devnull)), catalog, build_rules(catalog, Mix(game)), options.seed, is_noted=False)
        begun = time.thread_time()
        puzzles = [search.find() for _ in range(options.puzzles)]
        seconds = (time.thread_time() - begun) / options.puzzles
        margins = [margin_of(puzzle, options.worlds) for puzzle in puzzles]
        print(
            f"{game}: {seconds:.2f} s each; margin in deals: least {min(margins):.2f}, median {median(margins):.2f};",
            f"the hint agrees in {sum(map(is_hinted, puzzles))} of {len(puzzles)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
