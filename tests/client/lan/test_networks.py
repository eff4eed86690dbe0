"""Finding and reaching a table on the networks that laptops have, and what the doctor says of them."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.client.lan.programs import Program, agreed
from tests.client.ui.terminal import Terminal

pytestmark = pytest.mark.namespaces
AUTO = ("--auto", "easy", "--json")
SHORT = ("bura", "--with", "pack=24", "--deals", 1)
HOLDER = """
import socket, sys
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("", 28517))
print("held", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def hold_the_port():
    with ExitStack() as stack:

        def hold(on):
            holder = Program([*on, sys.executable, "-c", HOLDER], os.environ)
            stack.callback(holder.kill)
            holder.expect("line", "held")

        yield hold


def open_table(kozel, on, *flags):
    return kozel.host("p0", "bura", "--json", *flags, on=on).expect("table")["address"]


def found_at(kozel, on, *flags):
    """The address at which a guest finds the table by its name, and is let in."""
    return kozel.join("p1", "--json", *flags, on=on).expect("table")["address"]


def faults(kozel, on, *arguments):
    findings = json.loads(kozel.output("p1", "doctor", "--json", *arguments, status=1, on=on))
    return [f"{found['name']}. {found['cure']}" for found in findings if not found["ok"]]


def test_tcp_alone_serves_to_join_watch_and_resume(kozel, network):
    hosts = network.add(3)
    for n in range(3):
        network.block_udp(n)
    host = kozel.host("p0", *SHORT, "--door", "open", "--json", on=hosts[0])
    table = host.expect("table")
    guest = kozel.start("p1", "join", table["address"], "--wait", 60, *AUTO, on=hosts[1])
    assert guest.expect("table")["code"] == table["code"]
    host.expect("turn")
    watcher = kozel.start("p2", "watch", table["address"], "--wait", 60, "--json", on=hosts[2])
    assert watcher.expect("table")["code"] == table["code"]
    guest.kill()
    network.readdress(0, 50)
    network.readdress(1, 51)
    moved = table["address"].replace("10.77.0.1:", "10.77.0.50:")
    agreed(host.play_on(), kozel.start("p1", "resume", moved, *AUTO, on=hosts[1]))


def test_a_host_that_drops_incoming_broadcasts_is_listed(kozel, network):
    first, second = network.add(2)
    network.block_incoming_broadcasts(0)
    assert open_table(kozel, first) in kozel.output("p1", "tables", "--wait", 2.5, on=second)


@pytest.mark.parametrize(("mask", "flags"), [(16, ()), (32, ("--interface", "eth0"))])
def test_a_table_is_found_across_unequal_masks(kozel, network, mask, flags):
    first, second = network.add(2)
    network.set_addresses(0, f"10.77.0.1/{mask}")
    network.run(first, "ip route add 10.77.0.2 dev eth0")
    assert open_table(kozel, first, *flags) == found_at(kozel, second, *flags)


def test_among_several_adapters_and_addresses_the_lobby_shows_the_lans(kozel, network):
    first, second = network.add(2)
    network.rename(0, "eth0", "wg0")
    network.set_addresses(1, "10.77.0.2/24", "10.78.0.2/24")
    network.run(first, "ip addr flush dev wg0", "ip addr add 10.78.0.1/24 dev wg0")
    network.add_adapter(0, "docker0", "172.17.0.1/16")
    network.add_adapter(0, "wlan0", "192.168.1.5/24")
    address = open_table(kozel, first)
    assert address.startswith("192.168.1.5:")
    assert found_at(kozel, second) == address.replace("192.168.1.5", "10.78.0.1")


def test_a_match_by_address_through_a_tunnel_of_single_addresses(kozel, network):
    hosts, only = network.add(2), ("--interface", "tailscale0")
    for n in range(2):
        network.set_addresses(n, f"100.64.0.{n + 1}/32")
        network.rename(n, "eth0", "tailscale0")
        network.run(hosts[n], "ip route add 100.64.0.0/10 dev tailscale0")
    host = kozel.host("p0", *SHORT, *AUTO, *only, on=hosts[0])
    agreed(host, kozel.start("p1", "join", host.expect("table")["address"], *AUTO, *only, on=hosts[1]))


def test_loopback_alone_sends_nothing_on_the_lan(kozel, network):
    (host,) = network.add(1)
    network.run(
        host,
        "ip route add default dev eth0",
        "nft add table ip sent",
        "nft add chain ip sent c { type filter hook output priority 0 ; }",
        "nft add rule ip sent c oifname eth0 counter",
    )
    address = open_table(kozel, host, "--interface", "lo")
    assert address in kozel.output("p1", "doctor", address, "--interface", "lo", on=host)
    assert "outside" in kozel.output("p1", "join", "10.77.0.2:4000", "--interface", "lo", status=2, on=host)
    assert Program([*host, "nft", "list", "ruleset"], os.environ).expect("line", "counter packets 0 ")


def test_a_held_discovery_port_is_named_and_hides_no_table(kozel, network, hold_the_port):
    first, second = network.add(2)
    hold_the_port(second)
    assert open_table(kozel, first) == found_at(kozel, second)
    (fault,) = faults(kozel, second, "--wait", 0)
    assert "another program holds UDP port 28517" in fault and "firewall" not in fault


def test_the_doctor_names_a_docker_bridge_that_overlaps_the_lan(kozel, network):
    first, second = network.add(2)
    address = open_table(kozel, first)
    network.add_adapter(1, "docker0", "10.77.0.100/25")
    report = kozel.output("p1", "doctor", "--wait", 2.5, status=1, on=second)
    assert "FAULT: docker0 10.77.0.100/25 takes the traffic of eth0 10.77.0.2/24" in report
    assert address in report and report.count("Give Docker another subnet") == 2
    assert "firewall" not in report and "ok: eth0" not in report


def test_a_wider_bridge_that_loses_the_route_is_no_fault(kozel, network):
    (host,) = network.add(1)
    network.add_adapter(0, "docker0", "10.77.9.1/16")
    assert "docker0" not in kozel.output("p1", "doctor", "--wait", 0, on=host)


def test_the_doctor_names_a_mask_that_leaves_the_host_out(kozel, network):
    first, second = network.add(2)
    network.set_addresses(0, "10.77.5.1/16")
    open_table(kozel, first)
    (fault,) = faults(kozel, second, "--wait", 3)
    assert "outside this machine's subnet" in fault and "firewall" not in fault


@pytest.mark.parametrize("switched_off", [True, False], ids=["off", "unplugged"])
def test_a_dead_cables_address_is_not_shown_and_the_doctor_names_it(kozel, network, switched_off):
    (host,) = network.add(1)
    network.add_adapter(0, "wlan0", "192.168.1.5/24")
    network.run(host, "ip link set eth0 down") if switched_off else network.plug(0, False)
    network.wait_for_link(0, "eth0", up=False)
    assert open_table(kozel, host).startswith("192.168.1.5:")
    assert "note: eth0 10.77.0.1/24 is switched off or unplugged" in kozel.output("p1", "doctor", on=host)


def test_an_open_lobby_and_the_phones_link_leave_the_address_of_a_cable_that_is_pulled_out(network, home):
    (host,) = network.add(1)
    network.add_adapter(0, "wlan0", "192.168.1.5/24")
    network.run(host, "ip route add default via 10.77.0.254")
    with Terminal(home, "host", "kozel", shell=[*host, "env", "-u", "KOZEL_INTERFACE"]) as terminal:
        terminal.see("kozel join 10.77.0.1")
        network.plug(0, False)
        terminal.see("kozel join 192.168.1.5")
        terminal.type("phones")
        terminal.see("http://192.168.1.5:")


@pytest.mark.parametrize(
    ("command", "flags", "is_told"),
    [
        ("ip addr flush dev eth0", (), True),
        ("ip link set eth0 down", (), True),
        ("ip link set eth0 down", ("--interface", "eth0"), True),
        ("ip link set eth0 down", ("--interface", "lo"), False),
        ("ip link set eth0 up", (), False),
    ],
)
def test_a_host_who_is_on_no_network_is_told_so(kozel, network, command, flags, is_told):
    (on,) = network.add(1)
    network.run(on, command)
    host = kozel.host("p0", "--phones", "--plain", *flags, on=on)
    host.expect("line", "http://")
    said = " ".join(event["text"] for event in host.events)
    assert ("so friends cannot join" in said, "type phones again" in said) == (is_told, is_told)


def test_the_doctor_names_a_dead_cable_that_keeps_the_route(kozel, network):
    (host,) = network.add(1)
    network.add_adapter(0, "cable0", "10.77.0.9/25")
    network.run(host, "ip link set end-cable0 down")
    network.wait_for_link(0, "cable0", up=False)
    (fault,) = faults(kozel, host, "--wait", 0)
    assert fault.startswith("cable0 10.77.0.9/25 takes the traffic of eth0")


def test_of_two_lans_the_lobby_shows_the_one_with_the_default_route(kozel, network):
    (host,) = network.add(1)
    network.add_adapter(0, "wlan0", "192.168.1.5/24")
    network.run(host, "ip route add default via 192.168.1.1")
    assert open_table(kozel, host).startswith("192.168.1.5:")


@pytest.mark.parametrize(("dead", "alive"), [("10.77.0.1", "10.78.0.1"), ("10.78.0.1", "10.77.0.1")])
def test_of_two_addresses_the_one_that_takes_calls_is_listed(kozel, network, dead, alive):
    hosts = network.add(2)
    for n in range(2):
        network.set_addresses(n, f"10.77.0.{n + 1}/24", f"10.78.0.{n + 1}/24")
    network.drop_calls_to(0, dead)
    open_table(kozel, hosts[0])
    (table,) = json.loads(kozel.output("p1", "tables", "--json", "--wait", 3, on=hosts[1]))
    assert table["address"].startswith(f"{alive}:")


@pytest.mark.parametrize(("name", "route"), [("bridge0", "10.0.0.0/8"), ("vmbr0", "10.0.0.0/8"), ("lxdbr0", "default")])
def test_a_lan_on_a_bridge_is_a_network(kozel, network, name, route):
    (host,) = network.add(1)
    network.rename(0, "eth0", name)
    network.run(host, f"ip route add {route} via 10.77.0.254")
    assert f"ok: {name} 10.77.0.1/24" in kozel.output("p1", "doctor", "--wait", 0, on=host)


@pytest.mark.parametrize(
    ("addresses", "cause"),
    [(["fd00::1/64"], "eth0 has only IPv6"), (["fe80::1/64"], "given no IPv4 address"), ([], "plug in a cable")],
)
def test_the_doctor_says_why_there_is_no_network(kozel, network, addresses, cause):
    (host,) = network.add(1)
    try:
        network.set_addresses(0, *addresses)
    except subprocess.CalledProcessError:
        pytest.skip("this kernel has no IPv6")
    network.plug(0, bool(addresses))
    network.wait_for_link(0, "eth0", up=bool(addresses))
    (fault,) = faults(kozel, host, "--wait", 0)
    assert cause in fault
