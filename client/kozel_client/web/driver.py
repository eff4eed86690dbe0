"""Runs a loop for a page: a frame goes out after each change, and a tap comes in as a line."""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from kozel_plugins.text import Text

from ..language.translation import explain
from ..language.words import english
from ..session.loop import Loop
from ..session.scene import LobbyScene, Scene, TableScene
from ..table.events import Problem
from ..wording.events import AnyEvent
from .frames import farewell, frame_of
from .messages import Presence, Tap
from .state import State

REMEMBERED_TAPS = 256
_ANSWER_NOTHING = frozenset(
    "say set help rules hand score last why hint review analyse history replay standings phones".split()  # noqa: SIM905
    + "unseen find prices hands examples".split()  # noqa: SIM905
)
"""These do no harm if the table has moved on since they were tapped."""
_PASTIMES = frozenset({"learn", "puzzle", "stats"})
"""These answer nothing either, but a second tap on one must not begin it again."""


class Driver:
    """All but `take` runs on the loop's thread. A phone's guest is served by an `owner`.

    The cue is a number that changes with whatever a tap could answer, and once a tap has answered it.
    It starts anywhere, so that a tap from before a restart fits nothing.
    """

    def __init__(self, loop: Loop, owner: str | None = None) -> None:
        self._loop, self._owner = loop, owner
        self._state = State(loop.name)
        self._publish: Callable[[bytes], object] = lambda frame: None
        self._taps: deque[str] = deque(maxlen=REMEMBERED_TAPS)
        self._cue, self._answered = secrets.randbits(48), 0
        self._asked: object = None
        self._drawn_at = 0.0
        self._frame = b""
        self._alarms: set[float] = set()

    def run(self, publish: Callable[[bytes], object]) -> None:
        loop, self._publish = self._loop, publish
        loop.run(self._hear, scenes=True)
        if not (self._owner and loop.session.is_asked_to_stop):  # then the page waits for the laptop to come back
            why = explain(loop.failure) if loop.failure else self._state.parting
            publish(farewell(why, may_return=self._owner is not None))

    def take(self, message: Tap | Presence) -> bool:
        if isinstance(message, Tap):
            self._loop.session.inbox.put(partial(self._tap, message))
        elif self._owner:
            self._loop.set_away(message.away)
        return True

    def _hear(self, events: list[AnyEvent]) -> None:
        if scene := self._loop.scene:
            self._state.hear(events, scene, self._loop.config)
            self._draw()

    def _tap(self, tap: Tap) -> None:
        if tap.id in self._taps:
            return
        self._taps.append(tap.id)
        state, word = self._state, english(tap.line.strip().partition(" ")[0])
        is_current, is_repeated = tap.cue == self._cue, tap.cue == self._answered
        if tap.show:
            state.show(tap.show)
            self._draw()
        elif word in _ANSWER_NOTHING and state.scene.question is None:
            state.is_quiet = word == "set" and " " in tap.line.strip()
            self._loop.send(tap.line, self._drawn_at, state.selection)
        elif is_current or (word in _PASTIMES and state.scene.question is None and not is_repeated):
            self._answered, self._cue = tap.cue, self._cue + 1
            self._loop.send(tap.line, self._drawn_at, state.selection)
        elif word == "say":
            self._loop.send(tap.line, 0.0)  # begun before the question, so it is no answer
        elif is_repeated:
            self._draw()  # a second tap on one button needs no rebuke
        else:
            late = Text("that tap came too late: the table had moved on; look, and tap again")
            self._loop.session.emit(Problem(late, refusal=True))

    def _draw(self) -> None:
        loop, state = self._loop, self._state
        if loop.is_finished:
            return
        if (asked := _asked_in(state.scene)) != self._asked:
            self._asked, self._cue = asked, self._cue + 1
        self._drawn_at = now = time.monotonic()
        if (frame := frame_of(state, self._cue, self._owner)) != self._frame:
            self._frame = frame
            self._publish(frame)
        alarms = {alarm for alarm in state.alarms if alarm > now}
        for alarm in alarms - self._alarms:
            timer = threading.Timer(alarm - now + 0.02, loop.session.inbox.put, [self._draw])
            timer.daemon = True
            timer.start()
        self._alarms = alarms


def _asked_in(scene: Scene) -> object:
    match scene.place:
        case TableScene() as table:
            turn = (table.choices, table.picture) if table.choices else None
            return scene.question, table.number, turn, [matter.offers for matter in table.matters]
        case LobbyScene(room):
            return scene.question, room.host, room.version
    return scene.question, type(scene.place)
