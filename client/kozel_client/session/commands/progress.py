"""The ways to puzzles and to the stats. What they need is imported when they are used, after the first screen."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from kozel_plugins.engine import BadInput, Catalog, Rules
from kozel_plugins.text import Text

from ...home.folders import Home
from ...ports.dropins import trusted_rules
from ...table.events import Problem
from ..destinations import Solve
from ..session import Session
from .declaring import command

if TYPE_CHECKING:
    from ...study.own_deals import OwnDeal
    from ...study.stats import Reckoning


def reckoning_of(home: Home, catalog: Catalog, typed_game: str) -> "Reckoning":
    """A game whose drop-in has gone is still known by its records."""
    from ...study.stats import Reckoning

    game = catalog.game_in(typed_game.strip().lower()) if typed_game.strip() else ""
    reckoning = Reckoning(home, catalog, partial(trusted_rules, home, catalog), game)
    if game and not reckoning.games:
        catalog.game(game)  # raises for a name that is unknown
    return reckoning


class ProgressCommands:
    """At a table, `rules` gives that table's, of which the puzzles are unless the player names others."""

    def __init__(self, session: Session, rules: Callable[[], Rules | None] = lambda: None) -> None:
        self._session, self._rules = session, rules

    @command("puzzle GAME", Text("find the best move: in your own mistakes first, and then in new deals"), "puzzle")
    def puzzle(self, rest: str) -> None:
        from ...study.puzzles import Puzzles

        session = self._session
        rules = session.rules_from(rest) if rest else self._rules()
        catalog = session.catalog.plus(*rules.plugins) if rules else session.catalog
        session.go(Solve(Puzzles(session.home, catalog, rules)))

    @command("stats GAME", Text("your matches and wins, and what your choices cost"), "stats", only_asks=True)
    def stats(self, rest: str) -> None:
        from ...study.stats import JUDGING_SECONDS

        session = self._session
        if session.progress:
            raise BadInput(Text("other work is under way; wait for it"))
        reckoning = reckoning_of(session.home, session.catalog, rest)
        self._judge(reckoning, reckoning.waiting(), time.monotonic(), JUDGING_SECONDS)

    def _judge(self, reckoning: "Reckoning", deals: "list[OwnDeal]", begun: float, seconds: float) -> None:
        """One deal at a time, so that the work ends when the player goes elsewhere."""
        session, spent = self._session, time.monotonic() - begun
        if deals and spent < seconds:
            session.progress = int(100 * spent / seconds), 100
            work = partial(reckoning.judge, deals[0])
            session.in_background(work, lambda _: self._judge(reckoning, deals[1:], begun, seconds))
            return
        session.progress = None
        session.emit(reckoning.stats())
        for problem in reckoning.problems:
            session.emit(Problem(problem))
