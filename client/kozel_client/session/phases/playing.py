"""A player at the table, from the roster to the lobby after the match."""

from typing import Self

from msgspec.structs import replace

from kozel_plugins.engine import Rules
from kozel_plugins.text import Text

from ...evening.player import Player
from ...evening.user import TakeSeat
from ...language.translation import joined
from ...language.words import english, yes_or_no
from ...ports.resuming import RecordFile, begin_record
from ...records.record import Header
from ...records.recorder import Progress, unwatched
from ...table.events import Event, Notice, Started
from ...turns.turns import Turns
from ...wording.goal import goal_of
from ...wording.holdups import HoldUpReport
from ..commands.declaring import command
from ..commands.door import DoorCommands
from ..commands.leaving import Resigning
from ..commands.votes import OTHER_TABLE, VoteCommands
from ..scene import TableScene
from ..session import Session
from ..table_scene import match_scene
from .at_table import AtTable, with_people
from .seated import Seated


class Playing(Seated, AtTable):
    role: Player
    needs_network_when_suspended = False

    def __init__(self, session: Session, header: Header, rules: Rules) -> None:
        record = RecordFile.of(session.home, session.seated)
        self.role = player = Player(session.seated, session.user, header, rules, record, self._heard)
        self.peer = peer = player.peer
        self._report = HoldUpReport(peer, player.holdups, session.emit)
        turns = Turns(session, peer, player.clock)
        parts = VoteCommands(session, player), DoorCommands(session, player.doorway), Resigning(session, peer, turns)
        super().__init__(session, peer, turns, *parts)

    @classmethod
    def begin(cls, session: Session, header: Header, rules: Rules) -> Self:
        playing = cls(session, header, rules)
        playing.role.announce()
        return playing

    @classmethod
    def sit_down(cls, session: Session, seat: TakeSeat) -> Self:
        header = begin_record(session.home, session.seated, seat.pact, seat.rules, seat.machine, seat.table)
        playing = cls(session, header, seat.rules)
        if playing.role.adopt(seat.log):
            playing._answers.recall_score()
        return playing

    @classmethod
    def restore(cls, session: Session, header: Header, rules: Rules, progress: Progress | None) -> Self:
        playing = cls(session, header, rules)
        if playing.role.restore(progress or unwatched, session.connect):
            playing._answers.recall_score()
        return playing

    @property
    def takes_script_input(self) -> bool:
        return self.needs_input or not self.peer.is_alone or any(not each.admitted for each in self.role.doorway.here)

    @property
    def needs_input(self) -> bool:
        return self._turns.asked is not None or self.peer.trouble is not None

    @property
    def may_step_aside(self) -> bool:
        return self.role.membership.node is None

    def tick(self, now: float) -> float:
        wake = self.role.tick(now)
        if self.role.may_play:
            wake = min(wake, self._turns.tick(now))
        has_voted = self.role.review(now, report=self._report.update)
        return now if has_voted else wake

    def scene(self) -> TableScene:
        scene = replace(match_scene(self.peer, self._turns, self._moves), matters=self._report.matters)
        return with_people(scene, self.role, self.session.now)

    def subjects(self) -> dict[str, object]:
        return {**super().subjects(), OTHER_TABLE: self.role.voting.offered_table or b""}

    def leave(self, rest: str) -> None:
        if self.peer.is_alone:
            self.session.confirm(Text("This ends the match, with no result."), self._give_up_the_seat)
        else:
            self.session.confirm(Text("A bot will take your seat for the rest of the match."), self._give_up_the_seat)

    def _give_up_the_seat(self) -> None:
        self.role.give_up_the_seat()
        self._turns.reconsider()

    def _heard(self, event: Event) -> None:
        super()._heard(event)
        if isinstance(event, Started):
            self.emit(Notice(goal_of(self.rules), "goal"))

    @command("nudge", Text("ring for the player whose turn it is"), when=lambda self: not self.peer.is_alone)
    def nudge(self, rest: str) -> None:
        self.answer(Text("You have nudged {name}.", name=self.role.nudge()))

    @command("adjourn", Text("stop the match for all, to resume later"), when=lambda self: not self.peer.is_alone)
    def adjourn(self, rest: str) -> None:
        self.peer.require_a_place()
        warning = Text("You stop now, and the others are asked to.")
        self.session.confirm(warning, lambda: self.role.adjourn(self.session.now))

    def quit(self, rest: str) -> None:
        def answered(line: str) -> None:
            if english(line) == "leave":
                self._give_up_the_seat()
            elif line and yes_or_no(line) is None:
                self.quit(rest)
            elif yes_or_no(line):
                self.session.finish()

        if self.session.options.live and self.peer.is_member and len(self.peer.match.members) > 1:
            question = Text("The others will have to wait for you. Type yes or no, or leave to give a bot your seat.")
            warning = self.phones_warning()
            self.session.ask(
                joined([warning, question], " ") if warning else question, answered, ("yes", "no", "leave")
            )
        else:
            super().quit(rest)
