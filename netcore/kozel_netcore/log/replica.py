"""One machine's part in writing a match's logs. Call `receive`, then `step`."""

import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

from kozel_netcore.errors import Malformed, StorageError
from kozel_netcore.keys import SigningKey
from kozel_netcore.log.agreement import Agreement, Choices
from kozel_netcore.log.catching_up import CatchingUp
from kozel_netcore.log.frames import Batch, Draft, Follow, Fork, LogFrame, Note, Status
from kozel_netcore.log.gossip import Gossip
from kozel_netcore.log.lineage import Checked, Lineage, stored_form
from kozel_netcore.log.messages import Body, Message, sign
from kozel_netcore.log.notes import Notes
from kozel_netcore.log.store import Store
from kozel_netcore.wire import pack

Send = Callable[[list[tuple[int, LogFrame]]], object]
"""Takes frames, each with the machine that it is for."""

DISK_RETRIES = 5.0
"""A write that is still needed is tried again within this time, so a disk that has not failed since is not at fault."""
MAX_EARLY = 64
"""Messages from one neighbour that may wait for their round."""
MAX_ELSEWHERE = 16 * 2**20
"""The bytes that one neighbour may add to the store for tables that this machine is not at."""
MAX_BRANCHES_FROM_ONE = 2
"""The other versions of a forked log that one neighbour may bring, so that a cheat cannot crowd out an honest one."""


class Owner(Protocol):
    """The player's side of a replica."""

    def payload(self, kind: str) -> bytes | None:
        """This machine's message for the open round, or None while it awaits a choice."""

    def proposal(self, now: float) -> tuple[Draft | None, bytes]:
        """The successor that the player wants now, if any, and the player's remarks."""

    def save(self, choices: Choices) -> None:
        """Put them on the disk. Raises StorageError."""

    def hear(self, news: Note | Fork | StorageError) -> None:
        """A note's text is as its sender wrote it. A failure of the disk is told once, until a write succeeds."""


class Replica:
    """`run` counts the starts of this machine's program. The owner sets `closed` when it closes the store."""

    def __init__(
        self, lineage: Lineage[Any], me: int, key: SigningKey, store: Store, owner: Owner, choices: Choices, run: int
    ) -> None:
        self.lineage, self.me, self._key, self._store, self._owner = lineage, me, key, store, owner
        count = itertools.count(run << 26).__next__
        self.gossip = Gossip(me, lineage)
        self.notes = Notes(me, key, lineage, self.gossip, count, owner.hear)
        self.agreement = Agreement(me, key, lineage, choices, self._save, count)
        self.closed = self.disk_failed = False
        self._failed_at = 0.0
        self.catching_up: CatchingUp | None = None
        self._choices_at_restart = choices
        self._astray: dict[int, bytes] = {}
        self._early: dict[int, deque[Message]] = defaultdict(lambda: deque(maxlen=MAX_EARLY))
        self._elsewhere: Counter[int] = Counter()
        self._branched: Counter[int] = Counter()

    def catch_up(self, *, lost: bool) -> None:
        """After a restart: sign nothing until the others have been heard."""
        self.catching_up = CatchingUp(self.me, self.lineage, self.gossip, lost=lost)

    @property
    def is_known(self) -> bool:
        """Whether the current table has this machine's key. A newcomer with a lost record must catch up first."""
        return self._key.public in self.lineage.current.driven.keys[self.me : self.me + 1]

    @property
    def cheats(self) -> tuple[int, ...]:
        """The members who are proved to have forked. While there is one, the table cannot go on."""
        if not self.lineage.cheats:
            return ()
        driven = self.lineage.current.driven
        return tuple(member for member in driven.members if driven.keys[member] in self.lineage.cheats)

    @property
    def may_sign(self) -> bool:
        """Whether the open round awaits this machine, and nothing holds it back."""
        is_held = self.catching_up or self.closed or self.notes.stopping or self.agreement.has_left or self.cheats
        return self.me in self.lineage.current.awaited and not is_held

    @property
    def astray(self) -> list[int]:
        """The machines whose message for the open round shows another state. That counts as silence."""
        ledger = self.lineage.current
        return [machine for machine in ledger.awaited if self._astray.get(machine) == ledger.chain.head]

    def receive(self, machine: int, frame: LogFrame, now: float) -> None:
        if frame.match != self.lineage.match:
            return
        try:
            if isinstance(frame, Status):
                self._take_status(machine, frame, now)
            elif isinstance(frame, Note):
                self.notes.take(frame, machine, now)
            elif not self.closed:
                self._take_batch(machine, frame)
        except Malformed:
            pass  # it has no valid signature, so nobody can be charged with it
        except StorageError as error:
            self._fail(error, now)

    def step(self, now: float, send: Send) -> None:
        """Sign and send what is due. Nothing leaves before the log is on the disk."""
        self.disk_failed &= now < self._failed_at + DISK_RETRIES
        try:
            has_signed = False
            while not self.closed:
                if self._take_early() or self._change_table(now) or self._finish_catching_up(now):
                    continue
                if not self._sign_open_round(send):
                    break
                has_signed = True
            if has_signed:
                self._store.sync()  # a machine that plays alone sends nothing, so `_flush` would not sync
            if self.agreement.pop_news():
                self.gossip.hurry()
            self.gossip.tick(now, self.agreement.proposals)
            self.notes.tick(now)
            self._flush(send)
        except StorageError as error:
            self._fail(error, now)
            self.gossip.outbox.clear()

    def sign(self, payload: bytes) -> Message:
        """A message for the open round."""
        ledger = self.lineage.current
        due, chain = ledger.due, ledger.chain
        return sign(
            self._key, Body(ledger.version, ledger.table, chain.round, chain.head, due.kind, due.state, payload)
        )

    def _save(self, choices: Choices) -> None:
        self._store.sync()  # the round that an entry cites must reach the disk first
        self._owner.save(choices)

    def _change_table(self, now: float) -> bool:
        """Take one step towards the table that the player has chosen or wants, if there is one to take."""
        lineage, agreement = self.lineage, self.agreement
        if agreement.chosen != lineage.current.table:
            self._move_to(agreement.chosen)
            return True
        if not self.is_known:
            return False
        if agreement.succession() is None:
            agreement.propose(*self._owner.proposal(now))
        succession = agreement.succession()
        with suppress(Malformed):  # after a lost record, the round that it cites must be fetched first
            return succession is not None and self._accept(lineage.check(succession), None)
        return False

    def _move_to(self, table: bytes) -> None:
        """Forgets what is known of each machine number that stands for another key at the new table."""
        before = self.lineage.current.driven.keys
        self.lineage.take(Follow(table))
        for machine, key in enumerate(before):
            if key not in self.lineage.current.driven.keys[machine : machine + 1]:
                self.gossip.link(machine, False)
                self.notes.heard.pop(machine, None)
        self.gossip.hurry()

    def _finish_catching_up(self, now: float) -> bool:
        """Nothing can have been signed at a table that was first chosen after the restart."""
        if self.catching_up is None or self.agreement.has_left:
            return False
        if self.agreement.choices != self._choices_at_restart or self.catching_up.is_done(now):
            self.catching_up = None
        return self.catching_up is None

    def _sign_open_round(self, send: Send) -> bool:
        """Sign the open round. The message leaves before it can close the round, so that all check it at once."""
        if not self.may_sign or (payload := self._owner.payload(self.lineage.current.due.kind)) is None:
            return False
        return self._accept(self.sign(payload), None, send)

    def _flush(self, send: Send) -> None:
        if self.gossip.outbox:
            self._store.sync()
            frames, self.gossip.outbox = self.gossip.outbox, []
            send(frames)

    def _take_status(self, machine: int, status: Status, now: float) -> None:
        for proposal in status.proposals:
            self.agreement.take(proposal)
        self.gossip.heard(machine, status, now)
        for early in self._early.values():
            # A machine that lost its store signs these rounds again, and the two versions would look like a fork.
            for message in [each for each in early if self.lineage.current.sender_of(each) == machine]:
                if message.body.round > status.at.round:
                    early.remove(message)

    def _take_batch(self, machine: int, batch: Batch) -> None:
        lineage, asked = self.lineage, self.gossip.status(machine) if batch.more else None
        for item in batch.items:
            if lineage.current.holds(item):
                continue
            checked = lineage.check(item)
            if isinstance(checked, Message) and self._is_early(checked):
                self._early[machine].append(checked)
            else:
                self._accept(checked, machine)
            if (table := lineage.table_of(checked)) in lineage.tables:
                self.gossip.fed[machine] = table
        if batch.more and self.gossip.status(machine) != asked:
            self.gossip.hurry()

    def _is_early(self, message: Message) -> bool:
        body, ledger = message.body, self.lineage.current
        return body.table == ledger.table and body.round > ledger.chain.round and not self.lineage.wants(message)

    def _take_early(self) -> bool:
        """Take one early message whose round has now opened, if there is any."""
        for machine, early in self._early.items():
            for message in [message for message in early if not self._is_early(message)]:
                early.remove(message)
                if self._accept(message, machine):
                    return True
        return False

    def _accept(self, checked: Checked, via: int | None, send_first: Send | None = None) -> bool:
        lineage, ledger = self.lineage, self.lineage.current
        checked = lineage.or_its_fork(checked)
        sender = ledger.sender_of(checked) if isinstance(checked, Message) else None
        if not lineage.wants(checked):
            if sender is not None and isinstance(checked, Message) and ledger.is_due(checked):
                self._astray[sender] = ledger.chain.head
            return False
        item, is_here = stored_form(checked), lineage.table_of(checked) == ledger.table
        assert not isinstance(item, Follow)
        if via is not None and not self._has_room(via, checked):
            return False
        offset = self._store.write(item)
        self.disk_failed = False
        if isinstance(item, Fork):
            self.gossip.spread(self.gossip.batch_of(item), None)  # to all, since its author will not relay it
        elif is_here or via is None:
            self.gossip.spread(self.gossip.batch_of(item), sender, via)
        try:
            if send_first:
                self._flush(send_first)
        finally:  # what the store holds must not be signed again
            lineage.add(checked, offset)
            self.gossip.progressed()
        if isinstance(item, Fork):
            self._owner.hear(item)
        return True

    def _has_room(self, neighbour: int, checked: Checked) -> bool:
        """Limits what a neighbour may store here, since a cheat could send an endless match of its own."""
        if isinstance(checked, Message) and self.lineage.branches_off(checked):
            self._branched[neighbour] += 1
            return self._branched[neighbour] <= MAX_BRANCHES_FROM_ONE
        if self.lineage.table_of(checked) in (None, self.lineage.current.table, *self.agreement.choices.tables):
            return True
        self._elsewhere[neighbour] += len(pack(stored_form(checked)))
        return self._elsewhere[neighbour] <= MAX_ELSEWHERE

    def _fail(self, error: StorageError, now: float) -> None:
        self._failed_at = now
        if not self.disk_failed:
            self.disk_failed = True
            self._owner.hear(error)
