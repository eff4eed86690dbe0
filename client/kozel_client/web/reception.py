"""Who may come in from a phone, and the process that each guest gets."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from aiohttp import web

from kozel_netcore.errors import StorageError
from kozel_plugins.text import Text

from ..evening.saved import Saved
from ..language.cleaning import clean_name
from ..language.translation import explain
from ..ports.seat_file import unfinished
from ..session.session import Session
from ..table.events import Problem
from . import limits
from .feed import Feed
from .guestbook import Guest, Guestbook
from .messages import Entry, Setup
from .processes import GuestProcess

COOKIE = "__Host-kozel"
_YEAR = 365 * 24 * 3600


def new_secret() -> str:
    return secrets.token_urlsafe(16)


def is_same(secret: str | None, given: str) -> bool:
    return secret is not None and secrets.compare_digest(secret.encode(), given.encode(errors="replace"))


def refusal(problem: str, status: int) -> web.Response:
    """The `problem` is a key of the door's words."""
    return web.json_response({"state": "out", "problem": problem}, status=status)


class Reception:
    """Used on the server's thread.

    The `invitation` lets anybody in. Each of the `passes` lets one phone take over one guest's home, once.
    A guest who is `_expected` has lost only the process, and needs neither.
    """

    def __init__(self, session: Session, book: Guestbook, plugins: Sequence[Path]) -> None:
        self._session, self._book, self._plugins = session, book, plugins
        self.invitation: str | None = None
        self.passes: dict[str, str] = {}
        self._running: dict[str, GuestProcess] = {}
        self._expected = {guest.id for guest in book.guests if guest.table and guest.table == self._table}
        self._deaths: Counter[str] = Counter()
        self._entries = limits.Rate(*limits.ENTRIES)
        self._one_at_a_time = asyncio.Lock()
        self._is_closing = False

    def serves(self, guest: Guest) -> bool:
        """May be asked from any thread."""
        return guest.id in self._running

    def feed_of(self, request: web.Request) -> Feed | None:
        guest = self._holder(request)
        return self._running[guest.id].feed if guest and guest.id in self._running else None

    async def enter(self, request: web.Request, entry: Entry) -> web.Response:
        """A page that hangs up must not leave a process half started."""
        return await asyncio.shield(self._enter_in_turn(request, entry))

    async def bring_back(self) -> None:
        """Those with a seat are started now, since their table cannot go on without them."""
        async with self._one_at_a_time:
            for guest in self._book.guests:
                if guest.table is not None and guest.table == self._table and guest.id not in self._running:
                    self._expected.add(guest.id)
                    if self._seat_of(guest):
                        await self._start(guest, None)

    async def close(self) -> None:
        async with self._one_at_a_time:
            self._is_closing = True
            await asyncio.gather(*(process.stop() for process in self._running.values()))

    @property
    def _table(self) -> str | None:
        membership = self._session.membership
        return membership.path.name if membership else None

    def _holder(self, request: web.Request) -> Guest | None:
        return self._book.holder_of(request.cookies.get(COOKIE, ""))

    async def _enter_in_turn(self, request: web.Request, entry: Entry) -> web.Response:
        async with self._one_at_a_time:
            try:
                return await self._enter(request, entry)
            except (StorageError, OSError) as error:
                self._tell(explain(error))
                return refusal("failed", 500)

    async def _enter(self, request: web.Request, entry: Entry) -> web.Response:
        guest = self._holder(request)
        passing = next((each for each in self._book.guests if is_same(self.passes.get(each.id), entry.secret)), None)
        if guest and guest.id in self._running and not passing:
            return web.json_response({"state": "in"})
        if self._is_closing or not self._entries.allows(request.remote):
            return refusal("hurry", 429)
        if known := passing or (guest if guest and guest.id in self._expected else None):
            return await self._seat(known, known.name, None, is_a_new_phone=passing is not None)
        if not is_same(self.invitation, entry.secret):
            return refusal("uninvited", 403)
        name = clean_name(entry.name) if entry.name and entry.name.strip() else ""
        problem = "nameless" if name in ("", "?") else "taken" if self._book.called(name) not in (None, guest) else ""
        if problem:
            asked = {"state": "name", "owner": self._session.name, "name": name or (guest.name if guest else "")}
            return web.json_response(asked | ({} if entry.name is None else {"problem": problem}))
        return await self._seat(guest, name, entry.lang, is_a_new_phone=guest is None)

    async def _seat(self, guest: Guest | None, name: str, lang: str | None, *, is_a_new_phone: bool) -> web.Response:
        book, response = self._book, web.json_response({"state": "in"})
        if guest is None or guest.id not in self._running:
            if len(self._running) >= limits.MAX_GUESTS or (guest is None and len(book.guests) >= limits.MAX_HOMES):
                return refusal("full", 503)
            if self._session.table_address is None and not (guest and self._seat_of(guest)):
                return refusal("no_table", 503)
            guest = guest or book.add(name)
            guest.name = name
            await self._start(guest, lang)
        if is_a_new_phone:
            self.passes.pop(guest.id, None)
            token = book.new_token(guest)
            self._running[guest.id].feed.end_streams()
            book.save()
            response.set_cookie(COOKIE, token, max_age=_YEAR, secure=True, httponly=True, samesite="Strict")
        return response

    async def _start(self, guest: Guest, lang: str | None) -> None:
        session = self._session
        seat = self._seat_of(guest)
        if seat is None or not self._is_at_this_table(guest, seat):
            seat, guest.since = None, time.time()
        guest.table = self._table or guest.table
        self._book.save()
        setup = Setup(
            home=str(self._book.home_of(guest).folder),
            name=guest.name,
            lang=lang,
            owner=session.name,
            owners_home=str(session.home.folder),
            plugins=tuple(map(str, self._plugins)),
            interface=session.options.interface,
            think=session.options.think or session.config.think,
            address=session.table_address,
            record=(seat.record or "") if seat else None,
        )
        self._running[guest.id] = await GuestProcess.start(setup, partial(self._ended, guest))
        self._expected.discard(guest.id)

    def _is_at_this_table(self, guest: Guest, seat: Saved) -> bool:
        """An owner who only watches keeps no seat file, and comes back to the same lobby with a new one."""
        membership = self._session.membership
        if membership is None or membership.path.name == guest.table:
            return True
        ours, theirs = membership.saved.lobby, seat.lobby
        return ours is not None and theirs is not None and ours.lobby == theirs.lobby

    def _seat_of(self, guest: Guest) -> Saved | None:
        """The guest's latest unfinished seat. `resume` can name only a record, or else takes the first seat."""
        seats = unfinished(self._book.home_of(guest)).seats
        recent = (saved for path, saved in seats if path.stat().st_mtime >= guest.since)
        return next((saved for saved in recent if saved.record or saved is seats[0][1]), None)

    def _ended(self, guest: Guest, status: int) -> None:
        del self._running[guest.id]
        if self._is_closing:
            return
        if status:
            self._deaths[guest.id] += 1
            file = str(self._book.home_of(guest).folder / "errors.log")
            self._tell(
                Text("the program for {name}'s phone has stopped; {file} may say why", name=guest.name, file=file)
            )
            if self._deaths[guest.id] <= limits.MAX_RESTARTS:
                self._expected.add(guest.id)
        elif self._seat_of(guest) is None:
            guest.table = None
            self._book.save()

    def _tell(self, problem: str) -> None:
        self._session.inbox.put(partial(self._session.emit, Problem(problem)))
