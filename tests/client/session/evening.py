"""Whole programs with real homes, from the lobby on, on a network and a clock that exist only in memory."""

import errno
import heapq
import itertools
import os
import shutil
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from kozel_client.evening.events import EveningEvent
from kozel_client.evening.role import Frame
from kozel_client.home.config import Config
from kozel_client.home.folders import Home
from kozel_client.ports import dropins
from kozel_client.records.archive import load_record, records
from kozel_client.records.verify import verify_record
from kozel_client.session.destinations import NewTable, Resume, Visit
from kozel_client.session.loop import Loop
from kozel_client.session.phases.in_lobby import LobbyPhase
from kozel_client.session.session import Options, Session
from kozel_client.table.events import MatchOver, Notice, Problem
from kozel_client.wording.evening import news
from kozel_netcore.lan.beacon import Sighting
from kozel_netcore.lan.events import LinkDown, LinkUp, Received
from kozel_netcore.lan.node import transport_key_of
from kozel_netcore.log.journal import FileStorage
from kozel_netcore.wire import pack, unpack
from kozel_plugins.engine import BadInput
from tests.client.table.simulation import catalog

TICK = 0.05
NOWHERE = ("127.0.0.1", 1)


def readable_records(home):
    """A crash may leave one that has not even its header."""
    for path in records(home):
        with suppress(BadInput):
            yield load_record(path)


class Node:
    """Stands in for the real one. It is linked to every other that admits it, once either has dialled."""

    port = NOWHERE[1]

    def __init__(self, evening, secret, deliver):
        self.evening, self.key, self.deliver = evening, transport_key_of(secret), deliver
        self.dialled, self.links, self.admitted, self.beacon = set(), set(), None, None
        evening.nodes[self.key] = self

    def addresses(self):
        return [NOWHERE]

    def dial(self, key, *addresses):
        self.dialled.add(key)

    def admit(self, keys):
        self.admitted = keys

    def announce(self, beacon):
        self.beacon = beacon

    def send(self, key, data):
        self.evening.post(self.key, key, unpack(data, Frame))

    def close(self):
        self.evening.nodes.pop(self.key, None)

    def admits(self, other):
        return self.admitted is None or other.key in self.admitted


class Player:
    """A home and, while it runs, a program. `events` is all that it has told its player since it started."""

    def __init__(self, evening, name, **options):
        self.evening, self.name, self.home = evening, name, Home(evening.folder / name)
        self.options = {"interface": "lo", "level": "blind", "auto": "blind", **options}
        self.loop, self.key, self.events = None, None, []
        self.disk_full, self.wake = False, 0.0

    def start(self, destination):
        own = self.home.catalog() if self.home.plugins.exists() else catalog()
        session = Session(self.home, Config(), own, Options(lambda: own, name=self.name, **self.options))
        self.loop, self.events = Loop(session, destination), []
        self.key = session.membership.transport_key
        return self

    def host(self, rules, **table):
        self.start(NewTable(rules, **table))
        return self.evening.run(lambda: self.evening.nodes[self.key].beacon) and self

    def join(self, host):
        return self.start(Visit(Sighting(self.evening.nodes[host.key].beacon, NOWHERE)))

    def resume(self):
        return self.start(Resume(None))

    def type(self, line):
        self.loop.send(line)
        self.evening.tick()

    def step(self):
        for _ in range(200):
            self.wake = self.loop.turn_over(0.0)
            self.events += self.session.events
            self.session.events = []
            if self.session.finished or (self.wake > self.evening.now and self.session.inbox.empty()):
                break
        if self.session.finished:
            self.quit()

    def quit(self):
        loop, self.loop = self.loop, None
        loop.close()
        self.failure = loop.failure
        self.events += loop.session.events

    def kill(self):
        """The program says nothing more, and its home stays as it was."""
        kept = shutil.copytree(self.home.folder, self.evening.folder / "killed")
        self.evening.cut.add(self.key)
        self.loop.close()
        self.loop = None
        self.evening.cut.discard(self.key)
        shutil.rmtree(self.home.folder)
        kept.rename(self.home.folder)

    def verify(self, record):
        def rules_of(header):
            return dropins.rules_for(self.home, catalog(), header.roster.terms, header.sources)

        return verify_record(Path(record).read_bytes(), rules_of)

    def told(self, kind):
        """The evening's events count as notices too, in the words that the player reads."""
        worded = (
            Notice(*news(e)[::-1]) if isinstance(e, EveningEvent) and not isinstance(e, kind) else e
            for e in self.events
        )
        return [event for event in worded if isinstance(event, kind)]

    def heard(self, words):
        return any(words in event.text for event in self.told(Notice | Problem))

    @property
    def session(self):
        return self.loop.session

    @property
    def phase(self):
        """The name of its class; None if the program is not running."""
        return self.loop and type(self.loop.phase).__name__

    @property
    def room(self):
        """The lobby on the screen."""
        return self.loop and (self.loop.phase.role.room if isinstance(self.loop.phase, LobbyPhase) else None)

    @property
    def peer(self):
        return self.loop and getattr(self.loop.phase, "peer", None)


class Evening(ExitStack):
    """`tamper(sender, to, frame)` gives the frames that arrive in place of one. The keys in `cut` are unplugged."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.now = folder, 1000.0
        self.players, self.nodes, self.cut = [], {}, set()
        self.sent = []
        self.tamper = lambda sender, to, frame: [frame]
        self._flying, self._order = [], itertools.count()
        at_once = SimpleNamespace(Thread=lambda target, **_: SimpleNamespace(start=target))
        self.enter_context(patch("time.monotonic", lambda: self.now))
        self.enter_context(patch("kozel_client.session.session.threading", at_once))
        self.enter_context(patch("kozel_client.ports.seat_file.Node", self._node))
        self.callback(lambda: [player.quit() for player in self.players if player.loop])

    def seed(self, seed):
        """From now on, secrets and the bots' choices follow from this seed, and the date from the evening's clock."""
        random = Random(seed)
        self.enter_context(patch("secrets.token_bytes", random.randbytes))
        self.enter_context(patch("secrets.randbelow", random.randrange))
        self.enter_context(patch("kozel_client.bots.Random", lambda: random))
        self.enter_context(patch("time.time", lambda: 1_700_000_000 + self.now))
        return self

    def watch_disks(self):
        """From now on, nothing can be written in the home of a player whose `disk_full` is set."""
        append, mkstemp = FileStorage.append, tempfile.mkstemp

        def need_room(path):
            if any(player.disk_full and path.is_relative_to(player.home.folder) for player in self.players):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        def append_in_halves(storage, data):
            append(storage, data[: len(data) // 2])
            need_room(storage.path)
            append(storage, data[len(data) // 2 :])

        def make_draft(dir, prefix):
            need_room(dir)
            return mkstemp(dir=dir, prefix=prefix)

        self.enter_context(patch.object(FileStorage, "append", append_in_halves))
        self.enter_context(patch("kozel_netcore.files.tempfile", SimpleNamespace(mkstemp=make_draft)))
        return self

    def player(self, name, **options):
        self.players.append(Player(self, name, **options))
        return self.players[-1]

    def post(self, sender, to, frame):
        if not {sender, to} & self.cut:
            self.sent.append((sender, to, frame))
            for arriving in self.tamper(sender, to, frame):
                self.inject(sender, to, arriving)

    def inject(self, sender, to, frame, delay=0.0):
        heapq.heappush(self._flying, (self.now + delay, next(self._order), sender, to, pack(frame)))

    def linked(self, one, other):
        dialled = other.key in one.dialled or one.key in other.dialled
        return one is not other and dialled and one.admits(other) and other.admits(one) and self.reach(one, other)

    def reach(self, one, other):
        return not {one.key, other.key} & self.cut

    def tick(self):
        self.now += TICK
        for node in self.nodes.values():
            links = {other.key for other in self.nodes.values() if self.linked(node, other)}
            for key in sorted(links ^ node.links):
                node.deliver(LinkUp(key, NOWHERE) if key in links else LinkDown(key))
            node.links = links
        while self._flying and self._flying[0][0] <= self.now:
            *_, sender, to, data = heapq.heappop(self._flying)
            if to in self.nodes and (sender in self.nodes[to].links or sender not in self.nodes):
                self.nodes[to].deliver(Received(sender, data))
        for player in self.players:
            if player.loop:
                player.step()

    def run(self, until, seconds=60):
        for _ in range(round(seconds / TICK)):
            if until():
                return self
            self.tick()
        raise AssertionError(f"the evening is stuck: {[(each.phase, each.events[-3:]) for each in self.players]}")

    def wait(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.tick()

    def all_in(self, *phases):
        return all(player.phase in phases for player in self.players if player.loop)

    def seat(self, rules, *names, **table):
        """The first of these players hosts, and the others sit down in his lobby."""
        host, *guests = (self.player(name) if isinstance(name, str) else name for name in names)
        host.host(rules, **table)
        for guest in guests:
            guest.join(host)
            self.run(lambda guest=guest: guest.room)
        return host, *guests

    def agree(self, *guests):
        """Until the host knows that they are ready."""
        for guest in guests:
            self.run(lambda guest=guest: guest.room)
            guest.type("ready")
            self.run(lambda guest=guest: not guest.room or guest.room.chairs[guest.room.seat_of(guest.key)].ready)

    def begin(self, host, *guests):
        self.run(lambda: host.room)
        self.agree(*guests)
        host.type("ready")
        return self.run(lambda: all(player.peer for player in (host, *guests)))

    def finish(self, *players):
        """The match must end alike for all, in records that verify and that name no cheat."""
        self.run(lambda: all(player.told(MatchOver) for player in players), seconds=120)
        ends = [player.told(MatchOver)[-1] for player in players]
        assert len({(end.score, end.hash) for end in ends}) == 1, ends
        for player, end in zip(players, ends, strict=True):
            verified = player.verify(end.record)
            assert (verified.ending.hash, verified.offences, verified.warnings) == (end.hash, [], [])

    def _node(self, secret, interface, port, deliver):
        return Node(self, secret, deliver)
