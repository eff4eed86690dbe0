"""How the members who go on come to one successor table: they propose it, they enter it, and then it begins.

A proposal binds nobody. A machine enters a roster only when all its members have proposed that very roster, and
from then on it signs nothing in the old table. The successor begins when all its members have entered it.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kozel_netcore.keys import SigningKey, verify
from kozel_netcore.log.frames import Draft, Entry, Proposal, Succession, Successor
from kozel_netcore.log.lineage import ENTRY_TAG, Lineage
from kozel_netcore.wire import pack

_PROPOSAL_TAG, _CONSENT_TAG = "kozel/log/proposal", "kozel/log/consent"


class Choices(Struct, frozen=True):
    """The `tables` that a machine has entered or chosen to follow after the first, in order, and its last `entry`.

    They are kept apart from the record, so that a machine that loses its record still knows where it may sign.
    """

    tables: tuple[bytes, ...] = ()
    entry: Entry | None = None


class Agreement:
    """`save` puts the choices on the disk, or raises StorageError. `count` gives this machine's next counter."""

    def __init__(
        self,
        me: int,
        key: SigningKey,
        lineage: Lineage[Any],
        choices: Choices,
        save: Callable[[Choices], object],
        count: Callable[[], int],
    ) -> None:
        self._me, self._key, self._lineage, self._save, self._count = me, key, lineage, save, count
        self.choices = choices
        self._proposals: dict[bytes, Proposal] = {}
        self._serials: dict[int, set[int]] = defaultdict(set)
        self._has_news = False

    @property
    def proposals(self) -> tuple[Proposal, ...]:
        """Each machine's latest. They all go into each status, and so reach those who cannot hear the sender."""
        return tuple(self._proposals[key] for key in self._keys if key in self._proposals)

    @property
    def chosen(self) -> bytes:
        """The last table that this machine has chosen and knows to have begun."""
        begun = (table for table in reversed(self.choices.tables) if table in self._lineage.tables)
        return next(begun, self._lineage.match)

    @property
    def has_left(self) -> bool:
        """Whether this machine has chosen another table since it first came to the current one."""
        *earlier, last = self._lineage.match, *self.choices.tables
        return last != self._lineage.current.table or last in earlier

    @property
    def is_quiet(self) -> bool:
        """Whether no machine proposes or has entered a successor of the current table. That is so nearly always."""
        table = self._lineage.current.table
        return not any(
            (each.roster and each.roster.draft.base == table) or (each.entry and each.entry.roster.draft.base == table)
            for each in self._proposals.values()
        )

    def proposal_of(self, machine: int) -> Proposal | None:
        return self._proposals.get(self._keys[machine]) if machine < len(self._keys) else None

    def roster_of(self, machine: int) -> Successor | None:
        """What a machine proposes as the successor of the current table."""
        proposal = self.proposal_of(machine)
        roster = proposal.roster if proposal else None
        return roster if roster and roster.draft.base == self._lineage.current.table else None

    def entry_of(self, machine: int) -> Entry | None:
        """A machine's entry into a successor of the current table, if it proves what it says."""
        proposal = self.proposal_of(machine)
        entry = proposal.entry if proposal else None
        if entry is None or entry.roster.draft.base != self._lineage.current.table:
            return None
        return entry if _is_proved(entry, machine, tuple(self._keys)) else None

    @property
    def dissenters(self) -> list[int]:
        """The members of this machine's proposal who do not propose the same.

        An honest member raises its serial only after entering a table that all had proposed. If some raise theirs
        more often than this machine does, only they are named: the others differ just because they try to follow.
        """
        if (mine := self.roster_of(self._me)) is None:
            return []
        members = mine.draft.members
        unsteady = [each for each in members if len(self._serials[each]) > len(self._serials[self._me]) + 1]
        return unsteady or [each for each in members if self.roster_of(each) != mine]

    def take(self, proposal: Proposal) -> None:
        """If a cheat signs two proposals with one counter, every machine keeps the one with the greater bytes."""
        held = self._proposals.get(proposal.key)
        if proposal == held or proposal.key not in self._keys or proposal.key == self._key.public:
            return
        is_later = held is None or (proposal.counter, pack(proposal)) > (held.counter, pack(held))
        if is_later and _is_genuine(proposal):
            self._proposals[proposal.key] = proposal
            self._has_news = True

    def choose(self, table: bytes) -> None:
        """Leave the current table for another that has begun. Raises StorageError."""
        self._keep(Choices((*self.choices.tables, table)))

    def propose(self, draft: Draft | None, remarks: bytes) -> None:
        """Say what this machine wants now, and enter it if all its members want the same. Raises StorageError."""
        roster, before = self._roster_for(draft) if draft else None, self.roster_of(self._me)
        if before is None or before.draft != draft:
            self._serials.clear()
        for member in draft.members if draft else ():
            if (theirs := roster if member == self._me else self.roster_of(member)) and theirs.draft == draft:
                self._serials[member].add(theirs.serial_of(member))
        self._publish(roster, remarks)
        entered = self.choices.entry and self.choices.entry.roster
        if roster and roster != entered and (entry := self._entry_for(roster)):
            self._keep(Choices((*self.choices.tables, entry.roster.table), entry))
            self._publish(entry.roster, remarks)

    def succession(self) -> Succession | None:
        """The successor that this machine has entered, once all its members have."""
        mine = self.entry_of(self._me)
        if mine is None or mine.roster.table in self._lineage.tables:
            return None
        entries = [self.entry_of(member) for member in mine.roster.draft.members]
        signatures = tuple(entry.signature for entry in entries if entry and entry.roster == mine.roster)
        return Succession(mine.roster, signatures) if len(signatures) == len(entries) else None

    def pop_news(self) -> bool:
        """Whether any proposal has changed since this was last asked."""
        has_news, self._has_news = self._has_news, False
        return has_news

    @property
    def _keys(self) -> list[bytes]:
        return list(self._lineage.current.driven.keys)

    @property
    def _serial(self) -> int:
        return len(self.choices.tables)

    def _keep(self, choices: Choices) -> None:
        self._save(choices)
        self.choices = choices

    def _roster_for(self, draft: Draft) -> Successor:
        """Takes each member's serial from that member's proposal. Keeps an entered roster while it still fits."""
        entered = self.choices.entry.roster if self.choices.entry else None
        rosters = {member: self.roster_of(member) or entered for member in draft.members if member != self._me}
        serials = {member: roster.serial_of(member) if roster else 0 for member, roster in rosters.items()}
        if entered and entered.draft == draft and all(entered.serial_of(m) == serials[m] for m in serials):
            return entered
        return Successor(draft, tuple(serials.get(member, self._serial) for member in draft.members))

    def _entry_for(self, roster: Successor) -> Entry | None:
        """The consents are in the members' proposals, or in the entry of a member who has seen them all."""
        members = roster.draft.members
        proposals = [self.proposal_of(member) for member in members]
        consents = tuple(proposal.consent for proposal in proposals if proposal and proposal.roster == roster)
        candidates = [(entry.roster, entry.consents) for entry in filter(None, map(self.entry_of, members))]
        for proposed, signatures in [*candidates, (roster, consents)]:
            is_mine = proposed.draft == roster.draft and proposed.serial_of(self._me) == self._serial
            if is_mine and _all_consent(proposed, signatures, tuple(self._keys)):
                return Entry(proposed, signatures, self._key.sign(ENTRY_TAG, proposed.table))
        return None

    def _publish(self, roster: Successor | None, remarks: bytes) -> None:
        key, entry, held = self._key, self.choices.entry, self._proposals.get(self._key.public)
        if entry and entry.roster.table in self._lineage.tables:
            entry = None
        if held is None or (held.roster, held.entry, held.remarks) != (roster, entry, remarks):
            consent = key.sign(_CONSENT_TAG, roster.table) if roster else b""
            proposal = Proposal(key.public, self._count(), roster, consent, entry, remarks)
            self._proposals[key.public] = replace(proposal, signature=key.sign(_PROPOSAL_TAG, _unsigned(proposal)))
            self._has_news = True


def _unsigned(proposal: Proposal) -> bytes:
    return pack(replace(proposal, signature=b""))


def _is_genuine(proposal: Proposal) -> bool:
    """Checks the consent too: a proposal with a false one would look agreed and yet block the successor."""
    roster = proposal.roster
    if roster and len(roster.serials) != len(roster.draft.members):
        return False
    consents = roster is None or verify(proposal.key, _CONSENT_TAG, roster.table, proposal.consent)
    return consents and verify(proposal.key, _PROPOSAL_TAG, _unsigned(proposal), proposal.signature)


@lru_cache(maxsize=64)
def _all_consent(roster: Successor, consents: tuple[bytes, ...], keys: tuple[bytes, ...]) -> bool:
    members = roster.draft.members
    return len(consents) == len(members) and all(
        member < len(keys) and verify(keys[member], _CONSENT_TAG, roster.table, consent)
        for member, consent in zip(members, consents, strict=True)
    )


@lru_cache(maxsize=64)
def _is_proved(entry: Entry, machine: int, keys: tuple[bytes, ...]) -> bool:
    is_signed = machine in entry.roster.draft.members and verify(
        keys[machine], ENTRY_TAG, entry.roster.table, entry.signature
    )
    return is_signed and _all_consent(entry.roster, entry.consents, keys)
