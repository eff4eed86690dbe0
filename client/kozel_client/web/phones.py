"""The server for phones. Nothing listens before one is made."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import segno

from kozel_netcore.lan.interfaces import Reach
from kozel_plugins.engine import BadInput
from kozel_plugins.text import Text

from ..language.words import named_among
from ..session.commands.phones import Invitation
from ..session.session import Session
from . import ports
from .certificate import server_context
from .guestbook import Guestbook, folder_of
from .reception import Reception, new_secret
from .server import Server
from .site import table_site, warning_site


class PhoneServer:
    """Used on the session's thread. `plugins` are the folders of the owner's drop-ins."""

    def __init__(self, session: Session, plugins: Sequence[Path]) -> None:
        self._reach, self._book = Reach(session.options.interface), Guestbook(session.home)
        addresses = [each.address for each in self._reach.served()]
        tls = server_context(folder_of(session.home) / "certificate.pem", addresses)
        with ExitStack() as undo:
            plain, secure = (undo.enter_context(ports.listen(self._reach.host, port)) for port in self._book.ports)
            self._book.ports = plain.getsockname()[1], secure.getsockname()[1]
            self._book.save()
            undo.pop_all()
        self._reception = Reception(session, self._book, plugins)
        self._server = Server(self._reach.allows)
        self._server.run(self._server.serve(warning_site(self._book.ports[1]), plain))
        self._server.run(self._server.serve(table_site(self._reception), secure, tls))

    def invite(self, name: str) -> Invitation:
        reception, guests = self._reception, {guest.name: guest for guest in self._book.guests}
        self._reach.refresh()
        if not (served := self._reach.served()):
            raise BadInput(Text("this laptop is on no network; connect to the Wi-Fi, and type phones again"))
        if not name:
            secret = reception.invitation = reception.invitation or new_secret()
        elif known := named_among(name, guests):
            name, secret = known, new_secret()
            reception.passes[guests[known].id] = secret
        else:
            raise BadInput(Text("no phone's guest is called {name} here; type phones alone to invite one", name=name))
        url = f"http://{served[0].address}:{self._book.ports[0]}/#{secret}"
        code = segno.make_qr(url, error="L").matrix_iter()
        return Invitation(url, tuple("".join(map(str, row)) for row in code), name)

    def withdraw(self) -> None:
        self._reception.invitation, self._reception.passes = None, {}

    def guests(self) -> list[str]:
        return [guest.name for guest in self._book.guests if self._reception.serves(guest)]

    def bring_back(self) -> None:
        self._server.run(self._reception.bring_back())

    def close(self) -> None:
        self._server.run(self._server.close())
        self._server.run(self._reception.close())
