"""When a machine that has been restarted may sign again."""

from typing import Any

from kozel_netcore.log.gossip import Gossip
from kozel_netcore.log.lineage import Lineage

PATIENCE = 3.0
"""How long a machine with an intact store waits for more news."""


class CatchingUp:
    """An intact store holds all that this machine has signed, unless it is a backup. So the wait is short.

    A machine that has `lost` part of its store could sign a round twice, which is a fork. It waits for every member.
    A member who is at another table does not count, because a status does not say what that member holds of this one.
    """

    def __init__(self, me: int, lineage: Lineage[Any], gossip: Gossip, *, lost: bool) -> None:
        self._me, self._lineage, self._gossip, self.lost = me, lineage, gossip, lost
        self._quiet_since: tuple[object, float] | None = None

    def is_done(self, now: float) -> bool:
        ledger, gossip = self._lineage.current, self._gossip
        others = {*ledger.driven.members} - {self._me}
        has_heard_all = others <= gossip.online and others & gossip.links <= gossip.statuses.keys()
        if self.lost and any(gossip.statuses[m].at.table != ledger.table for m in others & gossip.statuses.keys()):
            return False
        heeded = [status for machine, status in gossip.statuses.items() if self.lost or machine in others]
        if not others or (has_heard_all and not any(map(gossip.is_ahead, heeded))):
            return True
        if self.lost or not gossip.statuses:
            return False
        if self._quiet_since is None or self._quiet_since[0] != ledger.position:
            self._quiet_since = ledger.position, now
        return now > self._quiet_since[1] + PATIENCE
