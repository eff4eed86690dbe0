"""A session driven a line at a time, on the test's own thread."""

import time

from kozel_client.home.config import Config
from kozel_client.home.folders import Home
from kozel_client.language.translation import say
from kozel_client.session.loop import Loop
from kozel_client.session.scene import LobbyScene, PickerScene
from kozel_client.session.session import Options, Session
from kozel_client.table.events import Notice, Problem
from kozel_client.ui.state import State
from kozel_client.wording.events import worded
from kozel_plugins.engine import Catalog

CATALOG = Catalog.built_in()
CONFIG = Config(name="Ann", level="easy", think=10, trick_pause=0)
PATIENCE = 30


class Pupil:
    """`screen` is told everything, and `heard` are the events since the last line."""

    def __init__(self, folder, start, config=CONFIG, think=None, **options):
        options = Options(lambda: CATALOG, interface="lo", think=think, **options)
        self.session = Session(Home(folder), config, CATALOG, options)
        self.loop = Loop(self.session, start)
        self.screen = State(lambda line, selection: self.loop.send(line, None, selection), config)
        self._settle()

    @property
    def scene(self):
        return self.screen.scene.place

    @property
    def legal(self):
        return [choice.text for choice in self.scene.choices]

    @property
    def told(self):
        return "\n".join(say(event.text) for event in map(worded, self.heard) if isinstance(event, Notice | Problem))

    def type(self, line):
        """A warning is answered with yes."""
        self.screen.submit(line)
        self._settle()
        if self.session.question:
            self.type("yes")
        return self

    def ask(self, line):
        """For a command that answers from another thread."""
        deadline = time.monotonic() + PATIENCE
        self.type(line)
        while not self.told:
            assert time.monotonic() < deadline
            self._settle()
        return self

    def _settle(self):
        """Until the player is needed again."""
        session, deadline, self.heard = self.session, time.monotonic() + PATIENCE, []
        for turns in range(100_000):
            self.loop.turn_over(time.monotonic() + 0.001)
            events, session.events = session.events, []
            self.heard += events
            if session.finished:
                return
            self.screen.hear(events, self.loop.draw())
            in_lobby = isinstance(self.scene, LobbyScene | PickerScene)
            is_needed = session.question or self.loop.phase.needs_input or in_lobby
            if turns > 2 and not events and not session.progress and is_needed:
                return
            assert time.monotonic() < deadline
