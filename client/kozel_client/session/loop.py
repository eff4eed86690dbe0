"""The loop that joins a player, the network and the bots. It runs on a thread of its own, beside the screen's."""

import queue
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from kozel_netcore.errors import LanError, NetError
from kozel_plugins.engine import BadInput, IllegalMove, KozelError
from kozel_plugins.text import Text

from ..evening.events import SeatReady
from ..evening.room import Device
from ..evening.user import Leave, Step, TableClosed, TakeSeat
from ..home.config import Config
from ..language.cleaning import without_surrogates
from ..language.translation import at_the_prompt, explain
from ..language.words import english
from ..study.review import Study
from ..table.events import Problem
from ..wording.events import AnyEvent
from . import transitions
from .destinations import Away, Destination, FirstScreen, Learn, Solve, Try
from .line_timing import QUESTION
from .phase import Phase
from .phases.at_table import AtTable
from .scene import Scene, Selection
from .session import Arrival, Session

T = TypeVar("T")
MAX_LINE, MAX_WAITING_LINES = 2000, 1000
RETRY = 2.0
"""The pause before work that failed, for want of disk space say, is tried again."""
_WORK_BETWEEN_TICKS = 64
_NOTHING_SELECTED = Selection()
_SHELL_LINE = re.compile(r"\bkozel(?:\.exe)? +(\S.*)")


class Loop:
    """Lines and their end may be sent from any thread, and `scene` read from any."""

    def __init__(self, session: Session, start: Destination, clock: Callable[[], float] | None = None) -> None:
        """Raises whatever keeps the player from the start."""
        self.session, self._clock = session, clock or time.monotonic
        self._look_at_the_clock()
        self.failure: KozelError | NetError | None = None
        self.scene: Scene | None = None
        self._has_first_screen = isinstance(start, FirstScreen)
        self._suspended: Phase | None = None
        self._study_aside: Study | None = None
        self._lines: deque[tuple[str, float | None, Selection]] = deque()
        self._input_ended = self._had_a_seat = self._came_from_a_review = False
        self._room_for_lines = threading.Semaphore(MAX_WAITING_LINES)
        try:
            self.phase = transitions.enter(session, start)
        except BaseException:
            session.get_up()
            raise

    @property
    def config(self) -> Config:
        return self.session.config

    @property
    def name(self) -> str:
        return self.session.name

    @property
    def is_finished(self) -> bool:
        return self.session.finished

    @property
    def reads_input(self) -> bool:
        return not self.session.options.auto

    def stop(self) -> None:
        self.session.stop()

    def send(self, line: str, begun: float | None = None, selection: Selection = _NOTHING_SELECTED) -> None:
        """`begun` is when the player began the line, on the monotonic clock. A pipe cannot tell, and gives none."""
        self.session.inbox.put(partial(self._lines.append, (without_surrogates(line[:MAX_LINE]), begun, selection)))

    def send_in_turn(self, line: str) -> None:
        """For a pipe, which may never end: waits while many lines have yet to be taken."""
        self._room_for_lines.acquire()
        self.send(line)

    def set_away(self, is_away: bool) -> None:
        """Tell the table whether the page of a phone's guest is closed."""
        user = self.session.user
        self.session.inbox.put(partial(setattr, user, "device", Device(user.device.served_by, is_away)))

    def end_of_input(self) -> None:
        self.session.inbox.put(partial(setattr, self, "_input_ended", True))

    def run(self, listener: Callable[[list[AnyEvent]], object], scenes: bool = False) -> None:
        """Until the player quits. `listener` is called on this thread after every change."""
        session = self.session
        try:
            wake = 0.0
            while not session.finished:
                wake = self.turn_over(wake)
                events, session.events = session.events, []
                before = self.scene
                if scenes and not session.finished:
                    self.scene = self.draw()
                if events or self.scene != before:
                    listener(events)
        finally:
            self.close()
            listener(session.events)

    def turn_over(self, wake: float) -> float:
        """Wait for work until `wake` at most, do all that is due, and say when to be called again."""
        self._take_work(wake)
        table = self._at_table
        if self.session.is_asked_to_stop and not (table and table.role.must_finish_deal(self.session.now)):
            self.session.finish()
        wake = self._tick()
        self._note_what_is_asked()
        if self._take_line() and not self.session.finished:
            wake = self._tick()  # or the scene would show half of what the line did
            self.session.timing.end_line(self._subjects())
            if self._lines or self._input_ended:
                return 0.0
        return wake

    def draw(self) -> Scene:
        phase = self.phase
        if asked := self.session.question:
            return Scene(phase.scene(), asked.text, asked.answers, asked.answers)
        completions, progress = tuple(phase.completions()), self.session.progress
        return Scene(phase.scene(), completions=completions, meanings=phase.meanings(), progress=progress)

    def close(self) -> None:
        self._switch(Phase(self.session), None)
        self.session.get_up()
        self.session.chat.close()

    def _look_at_the_clock(self) -> float:
        self.session.now = self._clock()
        return self.session.now

    def _tick(self) -> float:
        session, table, now = self.session, self._at_table, self._look_at_the_clock()
        say, gap = (table.role.say, table.role.chat_gap) if table else (session.say, 0.0)
        self._guarded(partial(session.chat.send, say, gap, now))
        due = self._guarded(lambda: self.phase.tick(self._look_at_the_clock()))
        table = self._at_table
        if due is not None and table and table is not self.phase and table.needs_network_when_suspended:
            due = min(due, self._guarded(partial(table.tick, self._look_at_the_clock())) or due)
            self._call_back_to_a_seat()
        session.table_address = table.role.address if table else None
        return min(session.now + RETRY if due is None else due, session.chat.due_at(gap))

    @property
    def _at_table(self) -> AtTable | None:
        """The phase of the evening, even if it is suspended."""
        phase = self._suspended or self.phase
        return phase if isinstance(phase, AtTable) else None

    def _call_back_to_a_seat(self) -> None:
        table, had_a_seat = self._at_table, self._had_a_seat
        self._had_a_seat = bool(table and table.role.has_a_seat)
        if self._suspended and self._had_a_seat and not had_a_seat:
            self._come_back()
            self.session.emit(SeatReady())

    def _take_work(self, wake: float) -> None:
        inbox = self.session.inbox
        timeout = min(1.0, max(0.0, wake - self._look_at_the_clock()))  # on Windows, Ctrl-C waits for this to return
        with suppress(queue.Empty):
            self._do(self._next_work(timeout))
            for _ in range(_WORK_BETWEEN_TICKS):
                self._do(inbox.get_nowait())

    def _next_work(self, timeout: float) -> Callable[[], object] | Arrival:
        """Python 3.11's SimpleQueue can miss a short timeout and wait for ever, unless it has just been found empty.

        A Queue cannot take its place, because signal handlers put work in the inbox.
        """
        try:
            return self.session.inbox.get_nowait()
        except queue.Empty:
            return self.session.inbox.get(timeout=timeout)

    def _do(self, work: Callable[[], object] | Arrival) -> None:
        self._look_at_the_clock()
        self._guarded(partial(self._from_network, work) if isinstance(work, Arrival) else work)

    def _subjects(self) -> dict[str, object]:
        return {**self.phase.subjects(), QUESTION: self.session.question}

    def _note_what_is_asked(self) -> None:
        """A question goes when what it asks about has changed, and one that has waited takes its place."""
        session, now = self.session, self._look_at_the_clock()
        changed = session.timing.look(self._subjects(), now)
        if session.question and session.question.about in changed:
            session.withdraw_question()
            session.emit(Problem(Text("the question is withdrawn: what it was about has changed"), refusal=True))
        session.ask_next()
        session.timing.look(self._subjects(), now)

    def _take_line(self) -> bool:
        session = self.session
        if session.finished:
            return False
        if (session.progress or session.chat.waiting) and not session.options.live:
            return False  # a script's next line may depend on the result, or may end the program
        if self._lines and (session.options.live or session.question or self.phase.takes_script_input):
            self._room_for_lines.release()
            line, begun, session.selection = self._lines.popleft()
            session.timing.begin_line(begun, self._look_at_the_clock())
            self._guarded(partial(self._obey, line.strip()))
            session.timing.subject = None
            return True
        if self._input_ended and not self._lines and (session.question or self.phase.needs_input):
            session.finish()
        return False

    def _obey(self, line: str) -> None:
        session, word = self.session, english(line.partition(" ")[0])
        pasted = None if word in self.phase.commands else self._pasted_command(line)
        asked = session.question
        if session.timing.is_late(QUESTION) and word == "say":
            asked = None  # chat answers nothing, so the question stands
        elif session.timing.is_late(QUESTION) and word != "quit":
            raise IllegalMove(
                Text("that was not obeyed: this question came after you had begun; answer it first")
                if asked
                else Text("that was not obeyed: the question that you were answering is gone")
            )
        if asked:
            session.withdraw_question()
            session.timing.subject = asked.about
            if word == "quit":
                session.finish()
            else:
                asked.answered("" if pasted else line)
        if pasted or (line and not asked):
            self.phase.obey(pasted or line)

    def _pasted_command(self, line: str) -> str | None:
        """What follows `kozel` in a line that was meant for a shell, if it can be done here."""
        found = _SHELL_LINE.search(line)
        return found[1] if found and english(found[1].split()[0]) in self.phase.commands else None

    def _from_network(self, arrival: Arrival) -> None:
        if arrival.membership is self.session.membership and (table := self._at_table):
            table.role.take(arrival.event, self.session.now)

    def _guarded(self, work: Callable[[], T]) -> T | None:
        """Do the work and go where it leads. What goes wrong is told to the player."""
        try:
            result = work()
            self._move_on()
            return result
        except TableClosed as error:
            if self._has_first_screen:
                self.session.emit(Problem(error.text))
            else:
                self.failure = error.__cause__ if isinstance(error.__cause__, BadInput | LanError) else error
            self._leave_table()
        except (KozelError, NetError, OSError) as error:
            is_refusal = isinstance(error, BadInput | IllegalMove)
            self.session.emit(Problem(at_the_prompt(explain(error)), refusal=is_refusal))
        return None

    def _move_on(self) -> None:
        session = self.session
        destination, session.destination = session.destination, None
        table = self._at_table
        if isinstance(destination, Away) and self._suspended:
            self._come_back()
        elif isinstance(destination, Away | Leave):
            self._leave_table()
        elif isinstance(destination, Try) or (isinstance(destination, Learn | Solve) and table):
            self._step_aside(transitions.enter(session, destination))
            self._came_from_a_review = isinstance(destination, Try)
        elif destination:
            try:
                self._enter(destination)
            except (KozelError, NetError) as error:
                self.phase.cannot_go(error)

    def _enter(self, destination: Destination) -> None:
        """A lesson goes on while the evening moves from one lobby or match to the next, until the player must play."""
        session, suspended = self.session, self._suspended
        if suspended and isinstance(destination, Step) and not transitions.is_to_play(session, destination):
            self._suspended = transitions.enter(session, destination)
            suspended.close(destination)
            return session.wake()
        session.is_aside = False
        try:
            self._switch(transitions.enter(session, destination), destination)
        finally:
            session.is_aside = self._suspended is not None
        if suspended and isinstance(destination, TakeSeat):
            session.emit(SeatReady())
        return None

    def _come_back(self) -> None:
        session, suspended, self._suspended = self.session, self._suspended, None
        assert suspended is not None
        self._switch(suspended, Away())
        suspended.come_back()
        session.study = self._study_aside
        if session.study and session.options.live and self._came_from_a_review:
            session.emit(session.study.review)

    def _leave_table(self) -> None:
        self._switch(Phase(self.session), Away())
        self.session.get_up()
        if self._has_first_screen:
            self._switch(transitions.enter(self.session, FirstScreen()), None)
        else:
            self.session.finish()

    def _step_aside(self, phase: Phase) -> None:
        """A try from within a try takes its place, so that one `leave` comes back from both."""
        if self._suspended:
            self.phase.close(None)
        else:
            self._suspended, self._study_aside = self.phase, self.session.study
        table = self._at_table
        self.phase, self.session.is_aside, self._had_a_seat = phase, True, bool(table and table.role.has_a_seat)
        self.session.moved_on()

    def _switch(self, phase: Phase, going: Destination | None) -> None:
        old, self.phase, self.session.is_aside = self.phase, phase, False
        self.session.moved_on()
        old.close(going)
        if waiting := self._suspended:
            self._suspended = None
            waiting.close(going)
