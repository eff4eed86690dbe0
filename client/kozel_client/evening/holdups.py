"""Works out who holds the table up, for how long, and which votes are open."""

import math

from kozel_plugins.text import Text

from ..table.intent import Vote
from ..table.peer import Peer

UNHEARD, SLOW = 1.0, 5.0
"""The seconds after which a player is blamed: one who cannot be heard, and one who can."""
ARRIVING = 15.0
"""And a newcomer who has just been seated, but may have to ask several players before one sends the new table."""
THINKING = 60.0
"""And one who is choosing a move that no clock times, such as a bot's."""
REMEMBERED = 10.0
"""How long a vote with no names may still be meant for those whom the screen named last."""


class HoldUps:
    """`blamed` are the players who hold the table up, which has been `stalled` for so many seconds.

    This player has said no to the votes in `declined`, each with the machine that cast it.
    """

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self.blamed: tuple[int, ...] = ()
        self.declined: set[tuple[int, Vote]] = set()
        self.away_since: dict[int, float] = {}
        self._late_since: dict[int, float] = {}
        self.stalled = self.vote_has_waited = 0.0
        self.is_over_time = False
        self._head, self._since = b"", 0.0
        self._voted_at = 0.0
        self._blamed_last: tuple[tuple[int, ...], float] = (), -math.inf

    @property
    def votes(self) -> dict[int, Vote]:
        """What the other members have voted for. What a machine proposes by itself is no vote."""
        peer, intent = self._peer, self._peer.intent
        if intent.is_quiet:
            return {}
        others = [machine for machine in peer.match.members if machine != peer.me]
        entered = {machine: entry.roster for machine in intent.moved_on if (entry := intent.entry_of(machine))}
        proposed = {machine: intent.roster_of(machine) for machine in others if intent.remarks_of(machine).vote}
        rosters = {machine: proposed.get(machine) or entered.get(machine) for machine in others}
        votes = {machine: intent.vote_in(roster.draft) for machine, roster in rosters.items() if roster}
        return {machine: vote for machine, vote in votes.items() if vote.named or self.redeal_needs_a_vote}

    def meant(self, now: float) -> tuple[int, ...]:
        """Whom a vote with no names is for. Never another player than the one whom the screen has just named."""
        late, (last, when) = tuple(self._peer.holding_up), self._blamed_last
        return self.blamed or (late if late == last or now > when + REMEMBERED else ())

    def update(self, now: float, *, is_over_time: bool) -> None:
        peer, self.is_over_time = self._peer, is_over_time
        if self._head != peer.head:
            self._head, self._since, self._late_since = peer.head, now, {}
        self.stalled = now - self._since
        earlier = {machine: since for machine, since in self._late_since.items() if machine not in self.away_since}
        self.away_since = {machine: self.away_since.get(machine, now) for machine in peer.intent.away}
        self._late_since = {machine: earlier.get(machine, now) for machine in peer.holding_up}
        self.blamed = tuple(machine for machine in self._late_since if self._is_late(machine, now) and not peer.how)
        if self.blamed:
            self._blamed_last = self.blamed, now
        if peer.intent.vote is None or not self._voted_at:
            self._voted_at = now
        self.vote_has_waited = now - self._voted_at  # a change of vote does not begin the wait again
        self.declined &= {*self.votes.items()}

    def deadlock(self) -> str | None:
        """The drop-ins have gone different ways, and no majority could go on. Bots alone would wait for ever."""
        peer, astray = self._peer, self._peer.astray
        hopeless = astray and peer.drop_ins and 2 * len(astray) >= len(peer.match.members)
        return self.disagreement(astray) if hopeless and self.stalled > SLOW else None

    @property
    def redeal_needs_a_vote(self) -> bool:
        """Before the cards are dealt the machines agree to a redeal by themselves, unless the table has stalled."""
        match = self._peer.match
        return match.deal is not None or (self.stalled > SLOW and not match.is_closed)

    def _is_late(self, machine: int, now: float) -> bool:
        peer = self._peer
        if machine in self.away_since:
            is_on_the_way = machine >= len(peer.pact.roster.members) and peer.ledger.chain.round == 0
            return now > self.away_since[machine] + (ARRIVING if is_on_the_way else UNHEARD)
        if machine in peer.astray:
            return self.stalled > UNHEARD
        if peer.is_choosing and not peer.intent.moved_on and not peer.cheats:
            return self.is_over_time or now > self._late_since[machine] + THINKING + (peer.terms.clock or 0)
        return now > self._late_since[machine] + SLOW and not peer.intent.is_holding

    def can_work(self, vote: Vote) -> bool:
        """All who stay must be there to agree, and a forfeit needs somebody who can be charged."""
        intent = self._peer.intent
        can_be_charged = intent.vote_in(intent.draft_for(vote)) == vote
        return can_be_charged and {*self.away_since} <= {*vote.named}

    def disagreement(self, astray: list[int]) -> str:
        names, drop_ins = ", ".join(map(self._peer.name_of, astray)), ", ".join(self._peer.drop_ins)
        if self._peer.match.pending:
            problem = Text("the table has stopped: {names} scored this deal differently", names=names)
        else:
            problem = Text("the table has stopped: the rules have gone another way for {names}", names=names)
        if not drop_ins:
            return problem
        return Text("{problem}; suspect the drop-ins {plugins}", problem=problem, plugins=drop_ins)
