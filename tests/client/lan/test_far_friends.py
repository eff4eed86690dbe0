"""Friends who share only a VPN: a routed link, across which no broadcast goes."""

import json
import os

import pytest

from kozel_netcore.lan.addresses import USUAL_PORT
from tests.client.lan.programs import PATIENCE, Program, agreed

pytestmark = pytest.mark.namespaces
AUTO = ("--auto", "easy", "--json")
SHORT = ("bura", "--with", "pack=24", "--deals", 1)


@pytest.fixture
def flats(network):
    hosts = network.add(2)
    network.route_apart()
    return hosts


def knowing(names, host, folder):
    """The host, with a hosts file of its own."""
    (folder / "hosts").write_text("".join(f"{address} {name}\n" for name, address in names.items()))
    return [*host, "unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc/hosts && exec "$@"', folder / "hosts"]


def test_a_friend_joins_by_a_bare_address_once_and_the_next_evening_sees_the_table(kozel, flats):
    anya, borya = flats
    host = kozel.host("Anya", *SHORT, *AUTO, on=anya)
    assert host.expect("table")["address"] == f"100.64.0.1:{USUAL_PORT}"
    assert kozel.output("Borya", "tables", "--json", on=borya) == "[]\n"
    agreed(host, kozel.start("Borya", "join", "100.64.0.1", *AUTO, on=borya))

    first_screen = kozel.start("Borya", "--plain", on=borya)
    first_screen.expect("line", "Type play")
    host = kozel.host("Anya", *SHORT, *AUTO, on=anya)
    first_screen.expect("line", f"Table 1, {kozel.table}: bura")
    first_screen.send("join 1")
    first_screen.expect("line", "Anya")
    first_screen.kill()
    host.kill()

    # On the third evening it is Borya who hosts, and Anya has never typed his address.
    agreed(
        kozel.host("Borya", *SHORT, *AUTO, on=borya), kozel.start("Anya", "join", "--wait", PATIENCE, *AUTO, on=anya)
    )


def test_a_machines_name_will_do_unless_a_table_that_is_heard_has_it(kozel, flats, tmp_path):
    anya, borya = flats
    borya = knowing({"anya-laptop": "100.64.0.1"}, borya, tmp_path)
    far = kozel.host("Anya", "kozel", "--json", on=anya).expect("table")
    assert kozel.start("Borya", "join", "Anya-Laptop", "--json", on=borya).expect("table")["code"] == far["code"]
    near = kozel.start("Vera", "host", "--table", "anya-laptop", "--json", on=borya).expect("table")
    assert kozel.start("Gena", "join", "anya-laptop", "--json", on=borya).expect("table")["code"] == near["code"]


def test_a_second_table_takes_another_port_and_the_usual_one_is_free_again_at_once(kozel, flats):
    anya, borya = flats
    first = kozel.start("Anya", "--json", on=anya)
    for _ in range(2):
        first.send("host")
        assert first.expect("table")["address"] == f"100.64.0.1:{USUAL_PORT}"
        guest = kozel.start("Borya", "watch", "100.64.0.1", "--json", on=borya)
        guest.expect("table")
        guest.kill()
        first.send("leave")
    first.send("host")
    first.expect("table")
    assert kozel.host("Vera", "--json", on=anya).expect("table")["address"] != f"100.64.0.1:{USUAL_PORT}"


def test_a_host_on_a_lan_is_told_his_address_in_the_vpn(kozel, network, flats):
    network.add_adapter(0, "wlan0", "192.168.1.5/24")
    host = kozel.host("Anya", "--json", on=flats[0])
    assert host.expect("notice", "VPN")["message"] == "Friends on your VPN type: kozel join 100.64.0.1"
    assert host.expect("table")["address"] == f"192.168.1.5:{USUAL_PORT}"


def test_on_loopback_neither_a_remembered_address_nor_a_name_is_asked(kozel, network, flats, tmp_path):
    anya, borya = flats
    kozel.host("Anya", "--json", on=anya).expect("table")
    (tmp_path / "Borya").mkdir()
    (tmp_path / "Borya" / "addresses.txt").write_text("100.64.0.1\n")
    network.run(
        borya,
        "ip route add default via 100.100.100.100 dev tailscale0 onlink",
        "nft add table ip sent",
        "nft add chain ip sent c { type filter hook output priority 0 ; }",
        "nft add rule ip sent c oifname tailscale0 counter",
    )
    assert kozel.output("Borya", "tables", "--json", "--interface", "lo", on=borya) == "[]\n"
    assert "no table called" in kozel.output(
        "Borya", "join", "anya", "--wait", 2, "--interface", "lo", status=1, on=borya
    )
    Program([*borya, "nft", "list", "ruleset"], os.environ).expect("line", "counter packets 0 ")
    assert len(json.loads(kozel.output("Borya", "tables", "--json", "--wait", 3, on=borya))) == 1
