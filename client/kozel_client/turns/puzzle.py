"""The one turn of a puzzle: a wrong move is refused, and nobody moves after the right one."""

from collections.abc import Callable

from kozel_plugins.engine import IllegalMove, Move, View
from kozel_plugins.text import Text

from ..study.coach.hints import Hint
from ..study.practice import PracticeTable
from .player import Player
from .turns import Turns


class PuzzleTurns(Turns):
    """`objection` says why a move is wrong, if it is. `solution` is asked on a worker's thread."""

    out_of_turn = Text("this puzzle is solved; type next, again or leave")

    def __init__(
        self, player: Player, table: PracticeTable, objection: Callable[[str], str | None], solution: Callable[[], Hint]
    ) -> None:
        super().__init__(player, table)
        self._objection, self._solution = objection, solution

    def check(self, move: str) -> None:
        if why_not := self._objection(move):
            raise IllegalMove(why_not)

    def play(self, move: Move) -> None:
        self.check(str(move))
        super().play(move)

    def unasked(self, view: View) -> Move | None:
        """The player's own settings must not answer a puzzle."""
        return None

    def hint(self, view: View) -> Hint:
        return self._solution()
