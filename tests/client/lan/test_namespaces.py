"""Whole matches between hosts of a private LAN, through the faults of real networks."""

import time

import pytest

from tests.client.lan.programs import agreed

pytestmark = pytest.mark.namespaces
AUTO = ("--auto", "easy", "--json")


def seat_all(kozel, hosts, *game):
    """The host's seat is the test's, so the match stands still until the test plays on."""
    host = kozel.host("p0", *game, "--players", len(hosts), "--json", on=hosts[0])
    guests = [kozel.join(f"p{n}", *AUTO, on=hosts[n]) for n in range(1, len(hosts))]
    return host, *guests


@pytest.mark.parametrize(("game", "players"), [("kozel", 4), ("bura", 2), ("bura", 6)])
def test_players_find_the_table_with_no_address_and_finish_together(kozel, network, game, players):
    first, *others = network.add(players)
    host = kozel.start("p0", "host", game, "--players", players, "--with", "to=4", *AUTO, on=first)
    guests = [kozel.start(f"p{n}", "join", "--wait", 60, *AUTO, on=on) for n, on in enumerate(others, 1)]
    assert max(agreed(host, *guests)["score"]) >= 4
    assert host.of_kind("table")[0]["address"].startswith("10.77.0.1:")


def test_a_fifth_of_all_packets_lost(kozel, network):
    hosts = network.add(3)
    for n in range(3):
        network.lose(n, 20)
    host, *guests = seat_all(kozel, hosts, "bura", "--with", "pack=24", "--deals", 1)
    agreed(host.play_on(), *guests)


def test_a_host_unplugged_for_fifteen_seconds(kozel, network):
    host, *guests = seat_all(kozel, network.add(3), "burkozel", "--deals", 1)
    host.expect("turn")
    network.plug(2, False)
    host.play_on()
    time.sleep(15)
    assert "p2" in host.expect("waiting")["message"] and not host.of_kind("deal_over")
    network.plug(2, True)
    agreed(host, *guests)


def test_kill_and_resume_at_a_new_address(kozel, network):
    hosts = network.add(3)
    host, stayer, victim = seat_all(kozel, hosts, "burkozel", "--deals", 2)
    host.expect("turn")
    victim.kill()
    host.play_on().expect("waiting", "p2")
    network.readdress(2, 99)
    agreed(host, stayer, kozel.start("p2", "resume", *AUTO, on=hosts[2]))


def test_a_new_address_in_the_middle_of_a_deal(kozel, network):
    host, guest = seat_all(kozel, network.add(2), "burkozel", "--deals", 1)
    host.expect("turn")
    network.readdress(0, 98)
    agreed(host.play_on(), guest)


def test_blocked_broadcasts_leave_joining_by_address(kozel, network):
    first, *others = network.add(3)
    network.block_broadcasts()
    host = kozel.host("p0", "bura", "--players", 3, "--deals", 1, *AUTO, on=first)
    address = host.expect("table")["address"]
    advice = kozel.output("p1", "join", "--wait", 1, *AUTO, status=1, on=others[0])
    assert "no open table was heard" in advice and "HOST:PORT" in advice
    agreed(host, *(kozel.start(f"p{n}", "join", address, *AUTO, on=on) for n, on in enumerate(others, 1)))


def test_two_guests_cut_off_from_each_other(kozel, network):
    hosts = network.add(3)
    network.isolate(1, 2)
    host, *guests = seat_all(kozel, hosts, "burkozel", "--deals", 1)
    agreed(host.play_on(), *guests)


def test_guests_whose_firewalls_block_incoming_connections(kozel, network):
    hosts = network.add(3)
    network.block_incoming_calls(1)
    network.block_incoming_calls(2)
    host, *guests = seat_all(kozel, hosts, "burkozel", "--deals", 1)
    agreed(host.play_on(), *guests)


def test_the_doctor_finds_a_table_that_is_heard_but_firewalled(kozel, network):
    first, second = network.add(2)
    kozel.host("p0", "bura", "--json", on=first).expect("table")
    assert "eth0 10.77.0.2/24: beacons go out and come back" in kozel.output("p1", "doctor", on=second)
    network.block_incoming_calls(0)
    report = kozel.output("p1", "doctor", status=1, on=second)
    assert "heard but not reachable" in report and "firewall" in report
