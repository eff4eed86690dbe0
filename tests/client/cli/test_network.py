"""`kozel tables` and `kozel doctor`, on loopback."""

import json
import secrets
from contextlib import closing

import pytest
from msgspec.structs import replace

from kozel_client.cli.main import main
from kozel_netcore.lan import checks
from kozel_netcore.lan.node import Node
from tests.netcore.support import BEACON


@pytest.fixture
def announce():
    with closing(Node(secrets.token_bytes(32), "lo")) as node:

        def announce(**fields):
            node.announce(replace(BEACON, lobby=secrets.token_bytes(16), key=node.key, port=node.port, **fields))
            return f"127.0.0.1:{node.port}"

        yield announce


def test_tables_lists_what_is_announced_as_harmless_text(announce, capsys):
    address = announce(name="Yard\x1b[2J")
    assert main(["tables", "--json", "--wait", "1.2"]) == 0
    (table,) = [table for table in json.loads(capsys.readouterr().out) if table["address"] == address]
    assert (table["name"], table["game"], table["rules"], table["free"]) == ("Yard[2J", "kozel", ["stakes"], 2)


def test_the_doctor_finds_nothing_wrong_with_a_sound_table(announce, capsys):
    assert main(["doctor", announce(), "--wait", "0"]) == 0
    assert "beacons go out and come back" in capsys.readouterr().out


def test_the_doctor_says_who_must_upgrade(announce, capsys):
    address = announce(protocol=99)
    assert main(["doctor", address, "--wait", "0"]) == 1
    assert "you must upgrade" in capsys.readouterr().out


def test_the_doctor_says_how_to_get_curve(announce, capsys, monkeypatch):
    monkeypatch.setattr(checks, "has_curve", lambda: False)
    assert main(["doctor", announce(), "--wait", "0"]) == 1
    assert "pyzmq" in capsys.readouterr().out
