"""What a page shows besides the scene. It is kept in the client, so that a reload loses nothing."""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kozel_plugins.text import Text

from ..evening.events import Nudged, SeatReady
from ..home.config import Config
from ..language.translation import say
from ..session.scene import Scene, Selection, TableScene, WaitingScene
from ..table import events as e
from ..table.stats import Stats
from ..table.summary import History
from ..wording.analysis import report_lines
from ..wording.events import AnyEvent
from ..wording.narrator import Line, Narrator
from ..wording.results import result_lines
from ..wording.talk import Talk

LOG_LINES = 60
LONGEST_MESSAGE = 200
"""An answer with more characters than this, or more than two lines, gets a sheet."""
_STEPS = {"first": (0, 0), "previous": (-1, 0), "next": (1, 0), "last": (0, 0), "earlier": (0, -1), "later": (0, 1)}


class Shown(NamedTuple):
    """A table as it is drawn. The `caption` takes the place of whose turn it is."""

    scene: TableScene
    said: Mapping[str, Line] = {}
    caption: str = ""
    result: tuple[str, ...] = ()


class Ending(NamedTuple):
    over: e.MatchOver
    table: TableScene


class Reading(NamedTuple):
    title: str
    lines: Sequence[Line]


class ScoreSheet:
    """It is drawn from the scene, so it stays current while it is open."""


class State:
    """`message` is shown for a moment whenever its `serial` rises, and the phone buzzes when `buzz` does.

    With `is_quiet` the next answer is not shown: a setting that was changed by a button shows for itself.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self.scene, self.config = Scene(WaitingScene("")), Config()
        self.log: deque[Line] = deque(maxlen=LOG_LINES)
        self.message: Sequence[Line] = ()
        self.serial = self.buzz = self.chats = 0
        self.is_quiet = False
        self.parting: str = Text("You have left the table.")
        self.sheet: Reading | ScoreSheet | e.Invited | Stats | None = None
        self.review: e.Review | None = None
        self.history: History | None = None
        self.ending: Ending | None = None
        self.last_table: TableScene | None = None
        self._held: e.TrickTaken | Shown | None = None
        self._held_until = 0.0
        self._talk, self._narrator = Talk(), Narrator("table")

    @property
    def alarms(self) -> set[float]:
        """When the page changes with no news."""
        return {self._held_until, self._talk.quiet_at}

    @property
    def selection(self) -> Selection:
        return Selection(review=self.review)

    @property
    def table(self) -> Shown | None:
        """A finished trick or deal stays for a moment, while the scene goes on."""
        place, held = self.scene.place, self._held if time.monotonic() < self._held_until else None
        if isinstance(held, Shown):
            return held._replace(said=self._talk.said)
        if not isinstance(place, TableScene):
            return None
        if held is None or place.picture is None:
            return Shown(place, self._talk.said)
        is_led = bool(place.picture.trick)
        picture = replace(place.picture, trick=held.piles, best=held.winner, turn=held.winner)
        caption = Text("{name} takes the trick.", name=place.names[held.winner])
        return Shown(replace(place, picture=picture, choices=() if is_led else place.choices), self._talk.said, caption)

    def hear(self, events: Sequence[AnyEvent], scene: Scene, config: Config) -> None:
        if type(scene.place) is not type(self.scene.place):
            self.review = self.history = None
            if isinstance(scene.place, TableScene) or not isinstance(self.sheet, e.Invited):
                self.sheet = None
        if scene.question != self.scene.question:
            self.sheet = None
        self.scene, self.config = scene, config
        answer: list[Line] = []
        news: list[Line] = []
        for event in events:
            self._note(event)
            for line in self._narrator.tell(event):
                if line.is_answer:
                    answer.append(line)
                if line.is_logged:
                    self.log.append(line)
                if line.kind in ("adjourned", "left"):
                    self.parting = line.text
                is_on_the_table = line.is_hold_up or (line.kind == "chat" and self._is_seated(event))
                if (line.is_urgent or line.kind == "chat") and not is_on_the_table:
                    news.append(line)
        if len(answer) > 2 or sum(len(line.text) for line in answer) > LONGEST_MESSAGE:
            self.sheet = Reading("", answer)
        elif not self.is_quiet:
            news += answer
        if news:
            self.message, self.serial = news[-3:], self.serial + 1
        self.is_quiet &= not answer
        if isinstance(scene.place, TableScene):
            self.last_table = scene.place

    def show(self, what: str) -> None:
        """The page asks for the score sheet, for a step through a review, or to close whatever is uppermost."""
        if what == "score":
            self.sheet = ScoreSheet()
        elif self.review and what in _STEPS:
            ends = {"first": 0, "last": max(0, len(self.review.deals[self.review.deal].pictures) - 1)}
            self.review = replace(self.review, move=ends[what]) if what in ends else self.review.stepped(*_STEPS[what])
        elif what == "close" and self.sheet:
            self.sheet = self.sheet if self.scene.question else None
        elif what == "close" and self.review:
            self.review = None
        elif what == "close" and self.history:
            self.history = None
        elif what == "go on":
            self._held_until = 0.0
        elif what == "lobby":
            self.ending = None

    def _is_seated(self, event: AnyEvent) -> bool:
        place = self.scene.place
        return isinstance(event, e.Chat) and isinstance(place, TableScene) and event.name in place.names

    def _note(self, event: AnyEvent) -> None:
        table, place = self.last_table, self.scene.place
        exercise = place.exercise if isinstance(place, TableScene) else None
        match event:
            case e.Moved(seat, move):
                self._talk.move(self._narrator.names[seat], move)
            case e.Acted():
                self.sheet = self.sheet if self.scene.question else None
                self.review = self.history = self.ending = None
                self._held_until, self.message = 0.0, ()
            case e.Chat(name, text):
                self.chats += name != self._name
                self._talk.chat(name, text)
            case e.YourTurn(legal=legal, seconds=seconds):
                self.buzz += self.config.bell
                self.history = None
                if seconds is not None and "declare" in " ".join(legal):  # nothing may hide so short a turn
                    self.sheet = self.review = None
                    self._held_until = 0.0 if isinstance(self._held, Shown) else self._held_until
            case Nudged() | SeatReady():
                self.buzz += 1
            case e.TrickTaken():
                self._talk.forget_moves()
                self._hold(event, self.config.pauses.trick)
            case e.DealOver() if table:
                self._talk.forget_moves()
                self.last_table = replace(table.after(event), exercise=exercise)
                result = tuple(result_lines(event, self._narrator.seat))
                self._hold(Shown(self.last_table, result=result), self.config.pauses.deal)
            case e.Started() | e.Notice(kind="undo"):
                self._talk.forget_moves()
                self.ending = None
                if exercise:
                    self.sheet, self.review, self._held_until = None, None, 0.0
            case e.MatchOver() if table:
                self.ending = Ending(event, table)
            case History():
                self.history, self.review, self.sheet = event, None, None
            case e.Review():
                self.review, self.sheet = event, None
            case e.Invited() | Stats():
                self.sheet = event
            case e.Analysed(review):
                lines = [Line("notice", say(text)) for text in report_lines(review.marks)]
                self.review, self.sheet = review, Reading(Text("Analysis"), lines)

    def _hold(self, held: e.TrickTaken | Shown, seconds: float) -> None:
        self._held, self._held_until = held, time.monotonic() + seconds
