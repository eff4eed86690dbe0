"""What one player wants of the table, and the successor that follows from it.

An intent comes from the player's own command, or from a cause that needs no vote, such as a fork or a goodbye.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, TypeAlias, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from kozel_netcore.errors import Malformed
from kozel_netcore.log.frames import Draft, Entry, Successor
from kozel_netcore.log.ledger import Ledger
from kozel_netcore.log.messages import Index
from kozel_netcore.log.replica import Replica
from kozel_netcore.wire import Hash, Packed, pack, unpack

from .changes import Change, signers_of
from .match import Match
from .roster import MAX_SEATS, Claim, Credentials

HOLD = 4.0
"""How long a machine stops signing, once all who stay want the same people, so that they come to name one round."""
MOST_REOPENINGS = 3
"""Before the cards are dealt a new table costs nothing, and is agreed to unasked this often in a deal."""

Word: TypeAlias = Literal["void", "forfeit", "redeal"]


class Vote(NamedTuple):
    """To go on without the `named`. A redeal names nobody."""

    word: Word
    named: tuple[int, ...] = ()


class Remarks(Packed, frozen=True):
    """What rides with a proposal. `welcome` are the seats that its sender would give, each with a person's key.

    A player who was dropped sends a `claim` to the old seat.
    """

    vote: Word | None = None
    welcome: Annotated[tuple[tuple[Index, Hash], ...], Meta(max_length=MAX_SEATS)] = ()
    claim: Claim | None = None


Said = TypeVar("Said", Remarks, Change)


class _Cast(NamedTuple):
    """A vote, with what was so when the player cast it."""

    vote: Vote
    position: tuple[bytes, int, int]
    away: frozenset[int]
    last_signed: dict[int, int]


class Intent:
    """The owner keeps the `queue` of newcomers who ask for a seat, and the seats that the player has `granted` by key.

    `draft` is the successor that was last proposed.
    """

    def __init__(self, log: Replica, credentials: Credentials) -> None:
        self._log, self._credentials = log, credentials
        self.queue: list[Claim] = []
        self.granted: dict[bytes, int] = {}
        self.is_leaving = self.is_holding = False
        self.draft: Draft | None = None
        self._cast: _Cast | None = None
        self._held: tuple[tuple[int, ...], float] | None = None
        self._claim: tuple[tuple[bytes, int], Claim] | None = None
        self._reopenings: Counter[int] = Counter()
        self._last_table = log.lineage.current.table

    @property
    def vote(self) -> Vote | None:
        """Leaving a table cannot be taken back, so the vote is then for the table entered, or for a new deal."""
        if self._cast or not self._log.agreement.has_left:
            return self._cast.vote if self._cast else None
        entry = self._log.agreement.entry_of(self._log.me)
        return self.vote_in(entry.roster.draft) if entry else Vote("redeal")

    @property
    def away(self) -> list[int]:
        """The members who cannot be heard, or who are heard at a table that is no part of this match's path."""
        gossip, path = self._log.gossip, self._log.lineage.path_to(self._ledger.table)
        elsewhere = {machine for machine, status in gossip.statuses.items() if status.at.table not in path}
        return sorted({*self._match.members} - (gossip.online - elsewhere) - {*self.unasked})

    @property
    def unasked(self) -> tuple[int, ...]:
        """The members who go without a vote."""
        return *self._match.departing, *self._log.cheats

    @property
    def moved_on(self) -> list[int]:
        """The members who have entered a successor that a majority had proposed. They cannot be blamed for it."""
        if self.is_quiet:
            return []
        ledger, entries = self._ledger, {m: self._log.agreement.entry_of(m) for m in self._match.members}
        drafts = {machine: entry.roster.draft for machine, entry in entries.items() if entry}
        return [
            machine
            for machine, draft in drafts.items()
            if self.is_majority(draft.members) and ledger.last_signed.get(machine, 0) <= draft.round
        ]

    @property
    def returning(self) -> dict[int, Claim]:
        """The players who were dropped, can be heard again and ask for their seats."""
        stage, online = self._match.stage, self._log.gossip.online
        claims = {machine: self.remarks_of(machine).claim for machine in online - {*stage.members}}
        return {
            machine: replace(claim, seat=stage.seat_of(machine))
            for machine, claim in sorted(claims.items())
            if claim and claim.member == stage.people[machine] and self._fits(machine, claim)
        }

    @property
    def has_left(self) -> bool:
        """Whether this machine has entered a successor, and so signs nothing more at this table."""
        return self._log.agreement.has_left

    @property
    def is_quiet(self) -> bool:
        return self._log.agreement.is_quiet

    @property
    def dissenters(self) -> list[int]:
        return self._log.agreement.dissenters

    def entry_of(self, machine: int) -> Entry | None:
        return self._log.agreement.entry_of(machine)

    def roster_of(self, machine: int) -> Successor | None:
        return self._log.agreement.roster_of(machine)

    def is_majority(self, staying: Collection[int]) -> bool:
        return signers_of(self._match, staying, self._log.cheats) != "few"

    def remarks_of(self, machine: int) -> Remarks:
        proposal = self._log.agreement.proposal_of(machine)
        return _read(proposal.remarks, Remarks) if proposal else Remarks()

    def vote_in(self, draft: Draft) -> Vote:
        named = tuple(m for m in self._match.members if m not in (*draft.members, *self.unasked))
        return Vote("redeal" if not named else "void" if change_in(draft).charged is None else "forfeit", named)

    def cast(self, vote: Vote) -> None:
        away = frozenset(self.away) & {*vote.named}
        self._cast, self._held = _Cast(vote, self._position, away, dict(self._ledger.last_signed)), None

    def withdraw(self) -> None:
        self._cast = None

    def draft_for(self, vote: Vote | None) -> Draft:
        """The successor that this vote gives now, with whatever else is due."""
        ledger, cheats, named = self._ledger, self._log.cheats, vote.named if vote else ()
        staying = tuple(machine for machine in self._match.members if machine not in (*named, *self.unasked))
        number, head = self._round_after_a_fork(staying) if cheats else (ledger.chain.round, ledger.chain.head)
        is_redeal = vote is not None and staying == self._match.members
        change = Change(
            cheats=cheats,
            charged=self._to_charge(named, staying) if vote and vote.word == "forfeit" and not cheats else None,
            annul=is_redeal and self._may_annul,
            claims=() if cheats else self._claims(vote, staying),
        )
        return Draft(ledger.table, number, head, staying, pack(change))

    def proposal(self, now: float) -> tuple[Draft | None, bytes]:
        match, me = self._match, self._log.me
        self._forget_what_is_over()
        self.draft, vote = None, self.vote
        if me not in match.members:
            remarks = Remarks(claim=self._own_claim())
        else:
            remarks = Remarks(vote.word if vote else None, tuple(self._welcome(vote)))
            if match.kind not in (None, "roster") and me not in self.unasked and self._wants_a_successor(vote):
                self.draft = self.draft_for(vote)
        self._hold(now)
        return self.draft, pack(remarks)

    @property
    def _ledger(self) -> Ledger[Match]:
        return self._log.lineage.current

    @property
    def _match(self) -> Match:
        return self._ledger.driven

    @property
    def _position(self) -> tuple[bytes, int, int]:
        return self._ledger.table, self._match.stage.attempt, self._match.moves

    @property
    def _may_annul(self) -> bool:
        """A verdict is given up only if the members have come to different ones."""
        return self._match.deal is not None and (bool(self._log.astray) or self._match.plain_verdict() is None)

    def _forget_what_is_over(self) -> None:
        stage = self._match.stage
        if self._last_table != self._ledger.table:
            self._last_table, self._cast, self._held = self._ledger.table, None, None
            self._reopenings[stage.standing.number] += 1
        for machine in stage.members:
            self.granted.pop(stage.keys[machine], None)  # a welcome is for one return
        if self._cast and self._has_lapsed(self._cast):
            self._cast = None

    def _has_lapsed(self, cast: _Cast) -> bool:
        """A vote lapses when its cause is gone, unless somebody has already left the table because of it."""
        if self._log.agreement.has_left or self.moved_on:
            return False
        if not cast.vote.named:
            return cast.position != self._position
        last_signed = self._ledger.last_signed
        have_signed = {
            machine for machine in cast.vote.named if last_signed.get(machine) != cast.last_signed.get(machine)
        }
        return bool((cast.away | have_signed) - {*self.away})

    def _wants_a_successor(self, vote: Vote | None) -> bool:
        match = self._match
        if vote or match.is_closed or self._log.cheats:
            return True
        if match.is_between_deals and self._claims(None, match.members):
            return True
        is_undealt = match.kind == "commit" or (match.kind == "reveal" and match.stage.settled)
        if not is_undealt or self._reopenings[match.stage.standing.number] > MOST_REOPENINGS:
            return False
        rosters = (self._log.agreement.roster_of(m) for m in match.members if self.remarks_of(m).vote == "redeal")
        return any(roster and roster.draft.members == match.members for roster in rosters)

    def _hold(self, now: float) -> None:
        """If all have promised a seat, signing stops at once, since the round in which it can be given is short."""
        draft = self.draft
        if draft is None:
            self._held, self.is_holding = None, False
            return
        rosters = [self._log.agreement.roster_of(machine) for machine in draft.members if machine != self._log.me]
        is_agreed = self.vote is None or all(roster and roster.draft.members == draft.members for roster in rosters)
        if is_agreed and (self._held is None or self._held[0] != draft.members):
            self._held = draft.members, now
        self.is_holding = is_agreed and self._held is not None and now < self._held[1] + HOLD

    def _to_charge(self, named: tuple[int, ...], staying: tuple[int, ...]) -> int | None:
        liable = [machine for machine in sorted(named) if machine not in (*self.moved_on, *self.unasked)]
        awaited = [machine for machine in liable if machine in self._ledger.awaited]
        return next(iter(awaited or liable), None) if self.is_majority(staying) else None

    def _round_after_a_fork(self, staying: tuple[int, ...]) -> tuple[int, bytes]:
        """A verdict that all who stay have reached stands. Otherwise they go back to the attempt's start or its lot."""
        ledger, log = self._ledger, self._log
        places = {m: status.at for m, status in log.gossip.statuses.items() if m in staying}
        apart = [m for m, at in places.items() if at.table == ledger.table and not ledger.has_passed(at.round, at.head)]
        if self._match.pending and not apart:
            return ledger.chain.round, ledger.chain.head
        start = ledger.last_checkpoint(ledger.chain.round)
        with_the_lot = start + self._match.rounds_to_lot
        lacks_the_lot = any(
            roster and roster.draft.round < with_the_lot for roster in map(log.agreement.roster_of, apart)
        )
        first = int(ledger is log.lineage.first)  # nothing can succeed the round that signs the roster
        return max(first, start if lacks_the_lot else with_the_lot), b""

    def _claims(self, vote: Vote | None, staying: tuple[int, ...]) -> tuple[Claim, ...]:
        """A seat goes to a person only if all who stay name the same one. A member who has not voted is not counted."""
        others = [self.remarks_of(machine) for machine in staying if machine != self._log.me]
        welcomes = [remarks.welcome for remarks in others if remarks.vote or not vote]
        return tuple(claim for place, claim in self._welcome(vote).items() if all(place in each for each in welcomes))

    def _welcome(self, vote: Vote | None) -> dict[tuple[int, bytes], Claim]:
        """A player who is leaving promises no seat, or the others would wait for a proposal that never comes."""
        claims = () if self.is_leaving else self._claims_welcomed(vote.named if vote else ())
        return {(claim.seat, claim.member.key): claim for claim in claims}

    def _claims_welcomed(self, named: tuple[int, ...]) -> Iterator[Claim]:
        """Those whom the player has agreed to, and then the first in the queue for each seat that the vote frees."""
        if not (self.granted or named):
            return
        stage = self._match.stage.without(*named)
        waiting = [*self.returning.values(), *self.queue]
        agreed = [
            replace(claim, seat=self.granted[claim.member.key]) for claim in waiting if claim.member.key in self.granted
        ]
        next_up = [replace(claim, seat=stage.seat_of(machine)) for machine in sorted(named) for claim in self.queue]
        for claim in [*sorted(agreed, key=lambda claim: (claim.seat, claim.member.key)), *next_up]:
            if stage.settled and stage.has_room_for(claim.member, claim.seat) and self._is_current(claim):
                stage = stage.seating(claim.member, claim.seat)
                yield claim

    def _is_current(self, claim: Claim) -> bool:
        return claim.is_for(self._ledger.table, self._match.next_attempt)

    def _fits(self, machine: int, claim: Claim) -> bool:
        """A claim is renewed after every shuffle, so the previous attempt's claim still counts as a request."""
        table, attempt, stage = self._ledger.table, self._match.next_attempt, self._match.stage
        is_recent = self._is_current(claim) or claim.is_for(table, attempt - 1)
        is_honest = claim.member.key not in self._log.lineage.cheats
        return is_recent and is_honest and stage.has_room_for(claim.member, stage.seat_of(machine))

    def _own_claim(self) -> Claim | None:
        match = self._match
        if self.is_leaving or match.round is None:
            return None
        if self._claim is None or self._claim[0] != (match.table, match.next_attempt):
            claim = Claim.made(self._credentials, match.table, match.next_attempt)
            self._claim = (match.table, match.next_attempt), claim
        return self._claim[1]


def change_in(draft: Draft) -> Change:
    change: Change = _read(draft.change, Change)
    return change


@lru_cache(maxsize=64)
def _read(data: bytes, kind: type[Said]) -> Said:
    """What cannot be read says nothing."""
    with suppress(Malformed):
        return unpack(data, kind)
    return kind()
