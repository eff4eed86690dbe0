"""The other tables of this match that neighbours are at, and what following them would mean for a player."""

from typing import NamedTuple

from kozel_netcore.log.replica import Replica

from .match import Match
from .stage import Stage
from .summary import Summary


class Rival(NamedTuple):
    """A table that has begun, and lies off the player's own path. Those who are `heard` there play at it or follow it.

    It `goes_on` from the player's table if that is on its path, and it `is_agreed` if more than half of the players
    have signed each step from where the two paths part. It `loses_a_result` that the player has signed.
    """

    table: bytes
    stage: Stage
    heard: tuple[int, ...]
    goes_on: bool
    is_agreed: bool
    loses_a_result: bool
    is_offered: bool

    @property
    def needs_no_choice(self) -> bool:
        """A majority has gone on from the player's table, and following it loses no result."""
        return self.goes_on and self.is_agreed and not self.loses_a_result


def rivals_of(log: Replica) -> list[Rival]:
    """The best come first. Of two tables that have parted, only the players of the lesser are offered the other."""
    lineage, mine = log.lineage, log.lineage.current.driven
    if len(lineage.tables) == 1:
        return []
    path, heard = lineage.path_to(mine.table), dict[bytes, list[int]]()
    for machine in log.gossip.others:
        table = log.gossip.statuses[machine].at.table if machine in log.gossip.statuses else mine.table
        if table in lineage.tables and table not in path and mine.keys[machine] not in lineage.cheats:
            heard.setdefault(table, []).append(machine)
    rivals = []
    for theirs in sorted((lineage.tables[table].driven for table in heard), key=_rank, reverse=True):
        shared = len({*path} & {*lineage.path_to(theirs.table)})
        goes_on, is_agreed = shared == len(path), "few" not in theirs.stage.steps[shared - 1 :]
        loses = not _signed_results(log) <= {_outcome(result.summary) for result in theirs.stage.results}
        is_offered = goes_on or _rank(theirs) > _rank(mine)
        if theirs.my_machine == log.me:  # a newcomer at one table has no place at the other
            rivals.append(
                Rival(theirs.table, theirs.stage, tuple(heard[theirs.table]), goes_on, is_agreed, loses, is_offered)
            )
    return rivals


def _rank(match: Match) -> tuple[bool, int, int, bytes]:
    stage = match.stage
    return "few" not in stage.steps, stage.standing.number, len(stage.steps), match.table


def _outcome(summary: Summary) -> tuple[int, tuple[int, ...]]:
    return summary.number, summary.score


def _signed_results(log: Replica) -> set[tuple[int, tuple[int, ...]]]:
    """A deal that was annulled is no loss."""
    ledger = log.lineage.current
    match: Match = ledger.driven
    signed = {_outcome(result.summary) for result in match.stage.results if result.summary.verdict != "redeal"}
    if match.pending and log.me in ledger.messages and match.pending.booking.result.verdict != "redeal":
        signed.add((match.stage.standing.number, match.pending.booking.standing.score))
    return signed
