"""Inviting phones through this laptop. The server is given from outside, and is made only when it is first needed."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from kozel_netcore.lan.interfaces import is_offline
from kozel_plugins.engine import BadInput
from kozel_plugins.text import Text

from ...language.words import english
from ...table.events import Invited
from ..session import Session
from .declaring import command


class Invitation(NamedTuple):
    """`code` is the QR code of the `url`. One that has a `name` brings that guest back, once."""

    url: str
    code: tuple[str, ...]
    name: str


class Phones(Protocol):
    def invite(self, name: str) -> Invitation: ...

    def withdraw(self) -> None: ...


class PhoneCommands:
    def __init__(self, session: Session, server: Callable[[], Phones]) -> None:
        self._session, self._server = session, server
        self._has_invited = False

    @command(
        "phones off",
        Text("show a code for phones; off takes it back, and a name instead moves that guest to a new phone"),
        "phones",
        "phones off",
        when=lambda self: self._session.table_address,
        only_asks=True,
    )
    def phones(self, rest: str) -> None:
        if english(rest) == "off":
            if self._has_invited:
                self._server().withdraw()
            self._session.answer(Text("No new phone can come in now. Those that are here stay."))
        elif self._session.table_address is None:
            raise BadInput(Text("phones need a table on the LAN; host one or join one first"))
        else:
            self.invite(rest)

    def invite(self, name: str = "") -> None:
        url, code, name = self._server().invite(name)
        self._has_invited = True
        if is_offline(self._session.options.interface):
            advice = Text("This laptop is on no network. Connect to the Wi-Fi, and type phones again.")
        elif name:
            advice = Text("This code gives {name}'s seat to the first phone that scans it.", name=name)
        else:
            advice = Text("Scan this with a phone that is on the same Wi-Fi.")
        lines = (
            advice,
            Text("This laptop plays for the phones and holds their cards, so keep it open."),
            Text("Type phones off to take the invitation back."),
        )
        self._session.emit(Invited(url, code, lines))
