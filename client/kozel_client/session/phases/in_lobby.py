"""The lobby as every player in it sees it, host or guest."""

from collections.abc import Callable

from kozel_plugins.engine import Rules
from kozel_plugins.text import Text

from ...evening.in_lobby import InLobby
from ...language.cleaning import MAX_CHAT
from ...wording.explaining import game_lines
from ..captions import Caption
from ..commands.declaring import command
from ..commands.picker import Picker
from ..scene import LobbyScene, PickerScene, WaitingScene
from ..session import Session
from .at_table import BesideTheMatch


class LobbyPhase(BesideTheMatch):
    role: InLobby
    hosting = False

    def __init__(
        self, session: Session, role: InLobby, *parts: object, use: Callable[[Rules], object] | None = None
    ) -> None:
        """A host has a way to `use` other rules."""
        self.role, self.picker = role, Picker(session, lambda: self.rules, use)
        super().__init__(session, *parts, self.picker)

    @property
    def rules(self) -> Rules | None:
        return self.role.rules

    def tick(self, now: float) -> float:
        wake = super().tick(now)
        self.picker.follow()
        return wake

    def captions(self) -> list[Caption]:
        return [*self.picker.captions(), *super().captions()]

    def obey(self, line: str) -> None:
        self.picker.guard_the_draft(self.in_commands(line))
        super().obey(line)

    def unknown(self, line: str) -> None:
        if not self.picker.hear(line):
            super().unknown(line)

    def scene(self) -> LobbyScene | PickerScene | WaitingScene:
        role, games = self.role, game_lines(self.session.catalog)
        if picking := self.picker.scene():
            return picking
        if role.room is None:
            return WaitingScene(Text("Knocking..."))
        differences = self.picker.differences if self.rules else None
        return LobbyScene(
            role.room, role.seat, self.hosting, role.address, games, differences, role.membership.transport_key
        )

    def completions(self) -> list[str]:
        chairs = self.role.room.chairs if self.role.room else ()
        partners = [f"partner {chair.name}" for seat, chair in enumerate(chairs) if chair and seat != self.role.seat]
        return [*super().completions(), *(f"sit {seat + 1}" for seat in range(len(chairs))), *partners]

    def advice(self) -> list[str]:
        return [Text("The match starts when every seat is taken and everyone is ready.")]

    def _offer(self) -> object:
        """Changes with the rules and the seats."""
        return self.role.room and self.role.room.version

    @command("ready", Text("agree to the rules and the seats"), about=_offer)
    def ready(self, rest: str) -> None:
        self.role.set_ready()

    @command("rematch", Text("play again"), when=lambda self: self.role.room and self.role.room.matches, about=_offer)
    def rematch(self, rest: str) -> None:
        self.role.set_ready()

    @command("sit N", Text("take another seat, or ask for one"))
    def sit(self, rest: str) -> None:
        self.role.sit(rest[:MAX_CHAT])

    @command(
        "partner NAME", Text("sit opposite this player"), when=lambda self: self.role.room and self.role.room.teams
    )
    def partner(self, rest: str) -> None:
        self.role.partner(rest[:MAX_CHAT])
