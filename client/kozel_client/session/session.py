"""What every phase of an evening shares: the player, the place at a table, and the ways to tell and to ask."""

import getpass
import queue
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from kozel_netcore.errors import LanError
from kozel_netcore.lan import events as lan
from kozel_plugins.engine import BadInput, Catalog, Rules, build_rules
from kozel_plugins.text import Text

from ..evening.chat import OwnChat
from ..evening.events import EveningEvent
from ..evening.room import Device
from ..evening.user import User
from ..home.config import Config
from ..home.folders import Home
from ..home.presets import mix_named_first
from ..language.cleaning import clean_name
from ..language.mixes import amended
from ..language.words import yes_or_no
from ..ports.seat_file import StoredMembership
from ..study.review import Study
from ..table.events import Asked, Chat, MatchOver, Notice, Problem
from ..wording.events import AnyEvent
from .destinations import Destination
from .line_timing import LineTiming
from .scene import Selection

T = TypeVar("T")
MAX_INBOX = 4096
"""Frames beyond this many unread ones are dropped; their senders repeat what matters."""


@dataclass(frozen=True)
class Options:
    """How the player sits. A `scripted` seat is always ready, confirms nothing and ends after its `matches`.

    `live` means a person at a terminal, for whom bots pause. A phone's guest is `served_by` the owner of a laptop,
    runs only the drop-ins that are in the `approvals` of that owner's home, and has only the `allowed` commands.
    """

    reload_catalog: Callable[[], Catalog]
    interface: str | None = None
    name: str | None = None
    level: str | None = None
    auto: str | None = None
    think: int | None = None
    port: int = 0
    scripted: bool = False
    live: bool = False
    matches: int | None = None
    served_by: str | None = None
    approvals: Home | None = None
    allowed: frozenset[str] | None = None


class OpenQuestion(NamedTuple):
    """It is `about` the subject of the line that raised it, if a line did."""

    text: str
    answered: Callable[[str], object]
    answers: tuple[str, ...]
    about: str | None


class Arrival(NamedTuple):
    """Something from the network, for the table that the player was at then."""

    membership: StoredMembership
    event: lan.Event


class Session:
    """The `Loop` takes what gathers here: work in the `inbox`, `events` for the player, and the next `destination`.

    The loop sets `now` before each piece of work, and `selection` with each line.
    `progress` is how much of how much work in the background is done. Every phase has the commands of the `parts`.
    `table_address` is the HOST:PORT at which a newcomer finds this player's table, and may be read from any thread.
    `phone_guests` gives the names of those who play through this laptop now.
    """

    def __init__(self, home: Home, config: Config, catalog: Catalog, options: Options) -> None:
        self.home, self.config, self.catalog, self.options = home, config, catalog, options
        self.membership: StoredMembership | None = None
        self.study: Study | None = None
        self.progress: tuple[int, int] | None = None
        self.inbox: queue.SimpleQueue[Callable[[], object] | Arrival] = queue.SimpleQueue()
        self.events: list[AnyEvent] = []
        self.destination: Destination | None = None
        self.question: OpenQuestion | None = None
        self._waiting_questions: deque[OpenQuestion] = deque()
        self.timing = LineTiming(is_a_person=not options.scripted)
        self.chat = OwnChat(self.emit)
        self.finished = self.is_asked_to_stop = False
        device = Device(options.served_by and clean_name(options.served_by))
        self.user = User(self.tell, self.go, options.scripted, bool(options.auto), options.matches, device)
        self.selection = Selection()
        self.now = 0.0
        self.parts: list[object] = []
        self.table_address: str | None = None
        self.on_resume: Callable[[], object] = lambda: None
        self.phone_guests: Callable[[], list[str]] = list
        self.is_aside = False
        self._phases = 0

    @property
    def name(self) -> str:
        with suppress(OSError, KeyError, ImportError):
            return clean_name(self.options.name or self.config.name or getpass.getuser())
        return "Player"

    @property
    def seated(self) -> StoredMembership:
        """The membership, where the player must have one."""
        assert self.membership is not None
        return self.membership

    def emit(self, event: AnyEvent) -> None:
        self.events.append(event)
        if isinstance(event, Chat):
            self.chat.heard(event.text, self.now)

    def tell(self, event: AnyEvent) -> None:
        """Emit the evening's news. While the player `is_aside` at a lesson or a try, the table's play is left out."""
        if not self.is_aside or isinstance(event, Chat | Problem | EveningEvent):
            self.emit(event)
            if isinstance(event, MatchOver) and self.study:
                self.study.whole = True

    def say(self, text: str) -> None:
        """The loop passes the line on when the table can take it."""
        if self.membership is None:
            raise BadInput(Text("there is nobody to hear it; join a table first"))
        self.chat.say(text)

    def answer(self, *lines: str) -> None:
        for line in lines:
            self.emit(Notice(line, "info"))

    def go(self, destination: Destination) -> None:
        """The player goes there as soon as the phase has done what it is doing."""
        self.destination = destination

    def moved_on(self) -> None:
        """What the last phase asked, or had begun in the background, is of no more use."""
        self._phases += 1
        self.question = self.progress = None
        self._waiting_questions.clear()
        self.wake()

    def stop(self) -> None:
        """Finish as soon as the phase owes the others nothing. From any thread, or from a signal handler."""
        self.is_asked_to_stop = True
        self.wake()

    def finish(self) -> None:
        self.finished = True

    def wake(self) -> None:
        self.inbox.put(lambda: None)

    def ask(self, question: str, answered: Callable[[str], object], answers: tuple[str, ...] = ()) -> None:
        """Without `answers` to choose from, the answer has to be typed. It waits while another question is open."""
        asked = OpenQuestion(question, answered, answers, self.timing.subject)
        if self.question:
            self._waiting_questions.append(asked)
        else:
            self._open(asked)

    def ask_next(self) -> None:
        if self._waiting_questions and not self.question:
            self._open(self._waiting_questions.popleft())

    def withdraw_question(self) -> None:
        self.question = None
        if self._waiting_questions:
            self.wake()

    def confirm(
        self, question: str, action: Callable[[], object], otherwise: Callable[[], object] | None = None
    ) -> None:
        def answered(line: str) -> None:
            agrees = yes_or_no(line) if line else False
            if agrees is None:
                self.confirm(question, action, otherwise)
            elif agrees:
                action()
            elif otherwise:
                otherwise()

        if self.options.scripted:
            action()
        else:
            self.ask(Text("{question} Type yes or no.", question=question), answered, ("yes", "no"))

    def in_background(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """`done` runs on the session's thread, unless the phase has changed. So does whatever `work` raises."""
        phase = self._phases

        def job() -> None:
            try:
                outcome: Callable[[], object] = partial(done, work())
            except Exception as error:
                outcome = partial(self._fail, error)
            self.inbox.put(lambda: outcome() if self._phases == phase else None)

        threading.Thread(target=job, name="kozel-work", daemon=True).start()

    def sit(self, membership: StoredMembership, *, networked: bool) -> StoredMembership:
        self.get_up()
        self.membership = membership
        if networked:
            self.connect()
        return membership

    def connect(self) -> None:
        membership, options = self.seated, self.options
        try:
            membership.connect(options.interface, options.port, partial(self._deliver, membership))
        except LanError:
            self.get_up()
            raise

    def get_up(self) -> None:
        if self.membership:
            self.membership.release()
        self.membership = None

    def rules_from(self, text: str) -> Rules:
        """A game or a preset, and perhaps a number of players and house rules, as typed at the prompt."""
        mix, rest = mix_named_first(self.home, self.catalog, text.lower().split() or ["kozel"])
        return build_rules(self.catalog, amended(self.catalog, mix, rest))

    def _open(self, question: OpenQuestion) -> None:
        self.question = question
        self.emit(Asked(question.text))

    def _deliver(self, membership: StoredMembership, event: lan.Event) -> None:
        if not isinstance(event, lan.Received) or self.inbox.qsize() < MAX_INBOX:
            self.inbox.put(Arrival(membership, event))

    def _fail(self, error: Exception) -> None:
        self.progress = None
        raise error
