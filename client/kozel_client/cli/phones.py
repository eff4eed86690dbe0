"""Joins a session to the server for phones, whose libraries are imported only when it is asked for."""

import atexit
from functools import cache
from typing import TYPE_CHECKING

from ..session.commands.phones import PhoneCommands
from ..session.session import Session
from .invocation import Invocation

if TYPE_CHECKING:
    from ..web.phones import PhoneServer


def offer_phones(invocation: Invocation, session: Session) -> None:
    """Gives the session its `phones` command, and has `resume` bring back the guests of the resumed table."""

    @cache
    def server() -> "PhoneServer":
        from ..web.phones import PhoneServer

        made = PhoneServer(
            session, [folder.absolute() for folder in session.home.plugin_folders(invocation.plugins_dir)]
        )
        atexit.register(made.close)
        session.phone_guests = made.guests
        return made

    def bring_back() -> None:
        from ..web.guestbook import Guestbook

        if any(guest.table == session.seated.path.name for guest in Guestbook(session.home).guests):
            server().bring_back()

    commands = PhoneCommands(session, server)
    session.parts.append(commands)
    session.on_resume = lambda: session.inbox.put(bring_back)  # there a failure is told, and the owner plays on
    if invocation.phones:
        session.inbox.put(commands.invite)
