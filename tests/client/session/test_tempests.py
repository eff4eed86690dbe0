"""Stormy evenings with modified programs. `tests.benchmarks.storms` plays thousands; a seed that fails goes here."""

import pytest

from kozel_client.records.record import entries
from kozel_client.session.destinations import NewTable, Visit
from kozel_client.table.events import MatchOver
from kozel_netcore.lan.beacon import Sighting
from kozel_netcore.log.messages import Signed
from tests.client.session.evening import NOWHERE, readable_records
from tests.client.session.liars import Liar
from tests.client.session.people import Person
from tests.client.session.tempest import Tempest, tempest
from tests.client.table.simulation import rules_of

SEEDS = [1162, 1454, 1470, 5, 12, 21, 28, 38, 45, 49, 50, 74, 81, 111, 133, 233, 252, 299, 357, 408, 494, 541, 612, 782]
SEEDS += [1721]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_promise_is_broken(tmp_path, seed):
    tempest(seed, tmp_path)


def log_of_a_match(folder, *, hecklers, begins_at):
    """The bodies that two honest programs signed in one match, on a perfect network."""
    with Tempest(folder, seed=0) as evening:
        evening.heal()
        evening.now, evening.rules = begins_at, rules_of("kozel-24")
        evening.table = NewTable(evening.rules, deals=1, bots=2, door="open", clock=30)
        evening.players = host, guest = [Person(evening, name) for name in ("Anya", "Borya")]
        host.options["auto"] = guest.options["auto"] = "blind"
        host.start(evening.table)
        evening.run(lambda: host.room)
        guest.join(host)
        evening.run(lambda: guest.room and host.room.chairs == guest.room.chairs)
        guest.enter("ready")
        host.enter("ready")
        evening.run(lambda: host.peer and guest.peer)
        watchers = [Liar(evening, name, watches=True) for name in hecklers]
        for watcher in watchers:
            evening.players.append(watcher.start(Visit(Sighting(evening.nodes[host.key].beacon, NOWHERE), watch=True)))

        def heckle_to_the_end():
            for watcher in watchers:
                watcher.act()
            return host.told(MatchOver)

        evening.run(heckle_to_the_end)
        assert (evening.witness.happened["a watcher heckles"] > 20) == bool(hecklers)
        (record,) = readable_records(host.home)
        log = [entry.value for entry in entries(record.data, torn_ok=False)]
        return record.ending.hash, sorted(item.body for item in log if isinstance(item, Signed))


def test_a_match_is_the_same_at_any_hour_and_whoever_heckles(tmp_path):
    quiet = log_of_a_match(tmp_path / "quiet", hecklers=(), begins_at=1000.0)
    assert log_of_a_match(tmp_path / "loud", hecklers=("Zhora", "Zoya"), begins_at=98765.4) == quiet
