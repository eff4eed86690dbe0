"""Puzzles, one after another: the wait while one is found, and the puzzle at the table."""

import math
from itertools import takewhile

from kozel_plugins.engine import KozelError
from kozel_plugins.text import Text

from ...evening.user import TableClosed
from ...language.cleaning import clean_name
from ...language.translation import joined
from ...study.coach.hints import Hint
from ...study.practice import PracticeTable, since_the_last_trick
from ...study.puzzles import Puzzle, Puzzles
from ...table.events import Moved, Notice, Problem, TableOpened
from ...turns.puzzle import PuzzleTurns
from ...wording import puzzles as words
from ...wording.explaining import names_round
from ...wording.narrator import short_name
from ..commands.declaring import command
from ..commands.progress import ProgressCommands
from ..destinations import Away, Solve
from ..phase import Phase
from ..scene import Exercise, WaitingScene
from ..session import Session
from .seated import Exercising

_COMES_BACK = Text("This puzzle will come back later.")
_USUAL_STEPS = 8
"""Nobody knows how many steps a search will take. After so many its bar is half full."""


class FindingPuzzle(Phase):
    """The search goes a step at a time, so that it ends when the player goes elsewhere."""

    may_leave = True
    _TEXT = Text("Looking for a puzzle.")

    def __init__(self, session: Session, puzzles: Puzzles) -> None:
        super().__init__(session)
        self._puzzles, self._steps = puzzles, 0

    @property
    def takes_script_input(self) -> bool:
        return False

    @property
    def needs_input(self) -> bool:
        return False

    def tick(self, now: float) -> float:
        if not self._steps:
            self.emit(Notice(self._TEXT, "listing"))
            self._go_on(None)
        return math.inf

    def scene(self) -> WaitingScene:
        return WaitingScene(self._TEXT)

    def _search(self) -> Puzzle | KozelError | None:
        try:
            return self._puzzles.search()
        except KozelError as error:
            return error

    def _go_on(self, found: Puzzle | KozelError | None) -> None:
        session = self.session
        if isinstance(found, Puzzle):
            session.go(Solve(self._puzzles, found))
        elif found is None:
            self._steps += 1
            session.progress = self._steps, self._steps + _USUAL_STEPS
            session.in_background(self._search, self._go_on)
        elif session.is_aside:
            self.emit(Problem(found.text))
            session.go(Away())
        else:
            raise TableClosed(found.text) from found


class Puzzling(Exercising):
    """Only the first try counts, so a puzzle that is `repeated` counts for nothing."""

    def __init__(self, session: Session, puzzles: Puzzles, puzzle: Puzzle, repeated: bool) -> None:
        self._puzzles, self._puzzle, self._is_decided = puzzles, puzzle, repeated
        self._number = puzzles.tried + (not repeated)
        self._wrong: str | None = None
        self._comes_back = False
        self._verdict = self._solution = ""
        course, seat = puzzle.course, puzzle.view.seat
        names = puzzle.origin.names if puzzle.origin else names_round(session.name, seat, course.rules.players)
        names = [clean_name(short_name(name)) for name in names]
        self.table = PracticeTable(course, seat, names, "easy", self._heard)
        self.table.stop_after = len(course.moves) + 1
        turns = PuzzleTurns(session, self.table, self._objection, self._hint)
        super().__init__(session, self.table, turns, ProgressCommands(session, lambda: course.rules))
        self._past = self.table.set_up(course.moves)
        for event in self._past:
            self._answers.heard(event)
        self.emit(TableOpened(session.name, None, self.table.terms, ""))
        self._tell(Text("{lesson}: {title}", lesson=self._title, title=words.heading(puzzle)))
        opening = list(takewhile(lambda event: not isinstance(event, Moved), self._past))
        story = [Notice(text, "puzzle") for text in words.story(self._past)]
        for event in (*opening, *story, *since_the_last_trick(self._past[len(opening) :])):
            self.emit(event)
        self._tell(words.situation(puzzle), self._exercise().task)

    def tick(self, now: float) -> float:
        if self.table.trouble:
            raise TableClosed(self.table.trouble)
        if self.table.is_stopped and not self._solution:
            self._verdict = Text("Right") if self._is_decided else Text("Right at the first try")
            self._decide(is_solved=True)
            move = str(self.table.moves[-1])
            self._solution = words.solution(self._puzzle, move, self._why(move))
            self.emit(Notice(joined([self._verdict, self._solution], ". "), "solved"))
            self._tell(self._exercise().task)
        return self._turns.tick(now)

    def advice(self) -> list[str]:
        exercise = self._exercise()
        return [exercise.text, exercise.task, *(super().advice() if self._turns.asked else ())]

    @property
    def _title(self) -> str:
        return Text("puzzle {number}", number=self._number)

    def _exercise(self) -> Exercise:
        puzzle, puzzles = self._puzzle, self._puzzles
        if self._solution:
            tally = Text("Solved at the first try: {solved} of {tried}.", solved=puzzles.solved, tried=puzzles.tried)
            task = joined([_COMES_BACK if self._comes_back else tally, Text("Now next, again or leave.")], " ")
            return Exercise(self._title, task, ("next", "again", "leave"), True, self._verdict, self._solution)
        task, commands = Text("Find the best move."), ("tricks",) if puzzle.view.deal.tricks else ()
        return Exercise(self._title, task, commands, False, words.heading(puzzle), words.situation(puzzle))

    def _objection(self, move: str) -> str | None:
        if move in self._puzzle.best:
            return None
        if move in self._puzzle.costs:
            self._wrong = self._wrong or move
            self._decide(is_solved=False)
        return words.refusal(self._puzzle, move)

    def _hint(self) -> Hint:
        """Runs on a worker's thread. A puzzle whose answer is shown has been missed."""
        self.session.inbox.put(lambda: self._decide(is_solved=False))
        best = next(move for move in self._puzzle.view.legal if str(move) in self._puzzle.best)
        return Hint(best, self._why(str(best)))

    def _why(self, best: str) -> str:
        return self._puzzle.why(best, self._wrong or self._puzzle.slip, self.table.names)

    def _decide(self, *, is_solved: bool) -> None:
        if self._is_decided:
            return
        self._is_decided, self._comes_back = True, not is_solved
        self._puzzles.note(self._puzzle, is_solved=is_solved)
        if not is_solved:
            self.emit(Notice(_COMES_BACK, "missed"))
        if problem := self._puzzles.notebook.problem:
            self.emit(Problem(problem))

    def _tell(self, *texts: str) -> None:
        for text in texts:
            self.emit(Notice(text, "puzzle"))

    @command("next", Text("go on to the next puzzle; one that you skip comes back later"))
    def next_puzzle(self, rest: str) -> None:
        self._decide(is_solved=False)
        self.session.go(Solve(self._puzzles))

    @command("tricks", Text("who has played what in this deal"), only_asks=True)
    def tricks(self, rest: str) -> None:
        self.answer(*words.story(self._past) or [Text("No trick has been taken yet.")])

    @command("why", Text("why the best move is the best"), when=lambda self: self._solution, only_asks=True)
    def why(self, rest: str) -> None:
        self.answer(*[self._solution] if self._solution else self._answers.why_lines() or [self._exercise().task])

    def again(self, rest: str) -> None:
        self.session.go(Solve(self._puzzles, self._puzzle, repeated=self._is_decided))
