"""The phases of an evening. Each gives commands and a scene to one of the evening's roles, which does the work."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from kozel_plugins.engine import BadInput
from kozel_plugins.text import Text

from ...evening.room import Device
from ...evening.user import Leave, Step
from ...language.words import yes_or_no
from ...study import TAUGHT
from ...table.events import Standings
from ..commands.declaring import command
from ..commands.exercises import ExerciseCommands
from ..commands.progress import ProgressCommands
from ..destinations import Destination
from ..phase import Phase, how_to_talk
from ..scene import TableScene, Watchers
from ..session import Session

if TYPE_CHECKING:
    from ...evening.in_lobby import InLobby
    from ...evening.in_match import InMatch
    from ...evening.role import Role
    from ...evening.watcher import Watcher


class AtTable(Phase):
    role: "Role"
    may_leave = True
    needs_network_when_suspended = True
    """Whether the role goes on while the player tries a deal again or takes a lesson."""

    def tick(self, now: float) -> float:
        return self.role.tick(now)

    def close(self, going: Destination | None) -> None:
        self.role.close(going if isinstance(going, Step) else None)

    def leave(self, rest: str) -> None:
        self.role.membership.give_up()
        self.session.go(Leave())

    @command(
        "standings",
        Text("who has played and won how many matches"),
        when=lambda self: self.session.table_address,
        only_asks=True,
    )
    def standings(self, rest: str) -> None:
        self.emit(Standings(self.role.room.standings if self.role.room else (), asked=True))


class BesideTheMatch(AtTable):
    """In a lobby or among the watchers, where the player may be without a seat."""

    role: "InLobby | Watcher"

    def __init__(self, session: Session, *parts: object) -> None:
        super().__init__(session, *parts, ProgressCommands(session, lambda: self.rules))

    def come_back(self) -> None:
        self.role.tell_the_terms()

    def unknown(self, line: str) -> None:
        """A person is asked whether he meant to say it. Any answer but yes or no is a new line."""

        def answered(answer: str) -> None:
            if agrees := yes_or_no(answer):
                self.session.say(line)
            elif answer and agrees is None:
                self.obey(answer)

        try:
            super().unknown(line)
        except BadInput as error:
            if not self.may_be_talk(line):
                raise
            if not self.session.options.live:
                raise BadInput(how_to_talk(error.text)) from error
            self.session.ask(Text("Say it to the table?"), answered, ("yes", "no"))
            raise

    @command(
        "watch",
        Text("give up your seat, and only watch"),
        when=lambda self: self.role.address and not self.role.membership.saved.watching,
    )
    def watch(self, rest: str) -> None:
        self.role.watch()

    @command("learn GAME", Text("take lessons while you wait"), "learn", when=lambda self: not self.role.has_a_seat)
    def learn(self, rest: str) -> None:
        if self.role.has_a_seat:
            raise BadInput(Text("you have a seat, and the others would wait; lessons are for those on the bench"))
        game = self.rules.mix.game if self.rules else ""
        ExerciseCommands(self.session).learn(rest or (game if game in TAUGHT else ""))


def with_people(scene: TableScene, role: "InMatch", now: float) -> TableScene:
    """With the watchers, and with the devices that people are at."""
    here = role.watchers_here(now)
    watchers = Watchers(
        watching=tuple(entry.name for entry in here if entry.admitted),
        at_the_door=tuple(entry.name for entry in here if not entry.admitted),
        asking=tuple(entry.name for entry in role.asking_for_seats(now)),
        devices={entry.name: entry.device for entry in here if entry.device != Device()},
    )
    return replace(scene, watchers=watchers, devices=role.seat_devices)
