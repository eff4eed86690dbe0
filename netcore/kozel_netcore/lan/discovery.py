"""Finding tables: all on the LAN, or one at a known address."""

import select
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing

from kozel_netcore.errors import LanError
from kozel_netcore.files import reason
from kozel_netcore.lan.beacon import QUERY, Beacon, Query, Sighting
from kozel_netcore.lan.events import Address
from kozel_netcore.lan.interfaces import Reach
from kozel_netcore.lan.loop import Loop
from kozel_netcore.lan.udp import Radio, Udp

EXPIRY = 4.0
MAX_SIGHTINGS = 1024
MAX_SIGHTINGS_PER_HOST = 256  # so that one machine cannot fill the list
RETRY = 0.2


class Sightings:
    """Who has been heard lately. No I/O."""

    def __init__(self) -> None:
        self._heard: dict[tuple[str, bytes, bytes], tuple[Sighting, float]] = {}
        self._per_host: Counter[str] = Counter()

    def add(self, sighting: Sighting, now: float) -> bool:
        """Whether this was news."""
        host = sighting.address[0]
        sender = host, sighting.beacon.lobby, sighting.beacon.key
        known = self._heard.get(sender)
        if known is None:
            if len(self._heard) >= MAX_SIGHTINGS or self._per_host[host] >= MAX_SIGHTINGS_PER_HOST:
                return False
            self._per_host[host] += 1
        self._heard[sender] = sighting, now
        return known is None or known[0] != sighting

    def expire(self, now: float) -> None:
        self._heard = {sender: last for sender, last in self._heard.items() if now - last[1] < EXPIRY}
        self._per_host = Counter(host for host, _, _ in self._heard)

    def tables(self) -> list[Sighting]:
        """One for each lobby, oldest first: its host if heard, and at an address that others could use."""
        lobbies: dict[bytes, list[Sighting]] = {}
        for sighting, _ in self._heard.values():
            lobbies.setdefault(sighting.beacon.lobby, []).append(sighting)
        return [
            max(senders, key=lambda each: (each.beacon.host, not each.address[0].startswith("127.")))
            for senders in lobbies.values()
        ]


class Browser:
    """A live list of tables. `changed` is called on the browser's own thread."""

    def __init__(self, interface: str | None, changed: Callable[[], None] | None = None) -> None:
        reach = Reach(interface)
        own = open_udp(reach)
        self._changed = changed
        self._sightings = Sightings()
        self._tables: list[Sighting] = []
        self._next_query = 0.0
        self._loop = Loop()
        self._radio = Radio(self._loop, reach, own, self._heard)
        self._loop.start("kozel-browser", self._tick, self._radio.close)

    def tables(self) -> list[Sighting]:
        return list(self._tables)

    def close(self) -> None:
        self._loop.stop()

    def _heard(self, datagram: Beacon | Query, source: Address) -> None:
        now = time.monotonic()
        if isinstance(datagram, Beacon) and self._sightings.add(Sighting(datagram, (source[0], datagram.port)), now):
            self._loop.tick_by(now)

    def _tick(self, now: float) -> None:
        if now >= self._next_query:
            self._next_query = now + 1
            self._radio.refresh()
            self._radio.own.broadcast(QUERY)
        self._loop.tick_by(self._next_query)
        self._sightings.expire(now)
        tables = self._sightings.tables()
        if tables != self._tables:
            self._tables = tables
            if self._changed:
                self._changed()


def probe(address: Address, interface: str | None, timeout: float) -> Sighting:
    """Ask one address for its beacon, which works where broadcasts are blocked."""
    reach = Reach(interface)
    reach.require(address[0])
    with closing(open_udp(reach)) as udp:
        for _ in retries(udp, timeout, lambda: udp.send(QUERY, address)):
            for datagram, source in udp.datagrams():
                # A machine with several addresses may answer from another one.
                if isinstance(datagram, Beacon) and source[1] == address[1]:
                    return Sighting(datagram, source)
    raise LanError(
        "No table answers at {host}:{port}. Check the address, and that the host's firewall lets in "
        "TCP and UDP on that port.",
        host=address[0],
        port=address[1],
    )


def retries(udp: Udp, timeout: float, ask: Callable[[], None]) -> Iterator[None]:
    """Keep asking until the time is up, and yield whenever there is something to read."""
    deadline, next_try = time.monotonic() + timeout, 0.0
    while (now := time.monotonic()) < deadline:
        if now >= next_try:
            next_try = now + RETRY
            ask()
        if select.select([udp.socket], [], [], min(next_try, deadline) - now)[0]:
            yield


def open_udp(reach: Reach) -> Udp:
    try:
        return Udp(reach, (reach.host, 0))
    except OSError as error:
        raise LanError(
            "Cannot open a UDP socket: {reason}. Allow kozel to use the network.", reason=reason(error)
        ) from error
