"""One deal against bots, with moves that can be taken back. Nothing of it is recorded."""

from collections.abc import Sequence
from typing import Self

from kozel_plugins.engine import Act, BadInput, Course, Move, View
from kozel_plugins.text import Text

from ...evening.user import TableClosed
from ...study.practice import PracticeTable, since_the_last_trick
from ...table.events import Event, Notice, TableOpened
from ...turns.turns import Turns
from ...wording.explaining import names_round
from ...wording.goal import goal_of
from ..commands.declaring import command
from ..destinations import Away, Practice, Try
from ..scene import Exercise
from ..session import Session
from .seated import Exercising


class Practising(Exercising):
    def __init__(self, session: Session, course: Course, seat: int, known: Sequence[str] = ()) -> None:
        names, level = names_round(session.name, seat, course.rules.players, known), session.options.level
        self.table = PracticeTable(course, seat, names, level or session.config.level, self._heard)
        self._start: Sequence[Move] = course.moves
        super().__init__(session, self.table, Turns(session, self.table))

    @classmethod
    def written(cls, session: Session, wanted: Practice) -> Self:
        """The moves that were written are told as if they had just been made."""
        practising = cls(session, wanted.course, wanted.seat)
        session.emit(TableOpened(session.name, None, practising.table.terms, ""))
        for event in practising._set_up(wanted.course.moves):
            session.emit(event)
        session.emit(Notice(goal_of(practising.rules), "goal"))
        session.emit(Notice(Text("This is practice, and is not recorded. Type undo to take a move back.")))
        return practising

    @classmethod
    def reviewed(cls, session: Session, wanted: Try) -> Self:
        """If the move shown is the player's own, or ends the deal, the player gets that choice again."""
        practising = cls(session, wanted.course, wanted.seat, wanted.names)
        table = practising.table
        table.set_up(wanted.course.moves)
        acts = [act for act in table.own_view.deal.history if isinstance(act, Act) and act.verb.word != "pass"]
        if table.results or (acts and acts[-1].ask.seat == table.seat):
            earlier = table.before_last_choice(practising._is_a_choice)
            practising._start = earlier if earlier is not None else () if table.results else table.moves
        practising._begin()
        session.emit(Notice(Text("You are trying this deal again. Type undo to take a move back, or leave to return.")))
        return practising

    @property
    def is_over(self) -> bool:
        return bool(self.table.results)

    def tick(self, now: float) -> float:
        """A program's seat ends with its deal, as it does with a match."""
        wake = self._turns.tick(now)
        if self.table.trouble:
            raise TableClosed(self.table.trouble)
        if self.is_over and self.session.options.scripted:
            self.session.go(Away())
        return wake

    def advice(self) -> list[str]:
        return [self._exercise().task] if self.is_over else super().advice()

    def _exercise(self) -> Exercise:
        if self.is_over:
            task = Text("The deal is over: undo goes back to your last move, and again to the start.")
            return Exercise(Text("practice"), task=task, commands=("again", "undo", "analyse", "leave"), is_over=True)
        return Exercise(Text("practice"), commands=("undo",) if self._turns.asked else ())

    def _is_a_choice(self, view: View) -> bool:
        return self._turns.unasked(view) is None

    def _set_up(self, moves: Sequence[Move]) -> list[Event]:
        events = self.table.set_up(moves)
        for event in events:
            self._answers.heard(event)
        self._turns.reconsider()
        return events

    def _begin(self) -> None:
        for event in since_the_last_trick(self._set_up(self._start)):
            self.emit(event)

    @command("undo", Text("take back your last move"))
    def undo(self, rest: str) -> None:
        made = self.table.moves
        if (earlier := self.table.before_last_choice(self._is_a_choice)) is None:
            raise BadInput(Text("you have made no move yet, so there is none to take back"))
        self._set_up(earlier)
        self.emit(Notice(Text("Taken back: {move}", move=str(made[len(earlier)])), "undo"))

    def again(self, rest: str) -> None:
        self._begin()
