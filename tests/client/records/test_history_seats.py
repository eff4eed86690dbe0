"""A match in which a latecomer took a bot's seat, as each command that reads its record tells it."""

import json

import pytest
from msgspec.structs import replace

from kozel_client.cli.main import main
from kozel_client.records.friends import friends_in
from kozel_client.records.verify import verify_record
from kozel_client.table.roster import Credentials
from kozel_client.table.summary import Results, Summary
from kozel_netcore.errors import StorageError
from kozel_netcore.keys import SigningKey
from tests.client.records.test_verify import forged
from tests.client.table.simulation import Table, rules_of

DASHA = Credentials.issue(bytes(32), SigningKey(b"d" * 32), bytes(32), "Dasha")
CHANGE = "Seat 3: Vera (bot) in deal 1, Dasha in deals 2-3."


@pytest.fixture(scope="module")
def table():
    table = Table(rules_of("kozel-24", "to=99", without=("redeal-no-queens",)), machines=2, deals=3)
    table.run_to("move").admit(DASHA, 2, [0, 1])
    return table.run()


@pytest.fixture(params=[0, 2], ids=["a first player's", "the latecomer's"])
def run(request, table, home, capsys):
    (home / "records").mkdir(parents=True)
    (home / "records" / "late.kozel").write_bytes(table.machines[request.param].disk.read())

    def run(*arguments):
        assert main([str(argument) for argument in arguments]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("command", ["history", "verify", "replay", "export"])
def test_each_command_says_who_held_the_seat_in_which_deals(run, command):
    told = run(command)
    assert CHANGE in told and told.count("Seat ") == 1


def test_the_export_is_still_read_by_the_referee(run, table, tmp_path):
    (tmp_path / "deals").write_text(run("export"), encoding="utf-8")
    assert tuple(json.loads(run("referee", tmp_path / "deals", "--json"))["score"]) == table.agreed().score


def test_json_gives_the_seats_by_identity(run):
    [listed] = json.loads(run("history", "--json"))
    assert [tenure for tenure in listed["seats"] if tenure["seat"] == 3] == [
        {"seat": 3, "name": "Vera (bot)", "identity": None, "first": 1, "last": 1},
        {"seat": 3, "name": "Dasha", "identity": DASHA.member.identity.hex(), "first": 2, "last": 3},
    ]
    assert json.loads(run("verify", "--json"))["seats"] == listed["seats"]
    assert [deal["players"][2] for deal in json.loads(run("replay", "--json"))] == ["Vera (bot)", "Dasha", "Dasha"]


def test_the_latecomer_and_her_partner_count_each_other(table):
    for machine, partner in ((0, "Dasha"), (2, "Anya")):
        friends = friends_in([table.machines[machine].record])
        assert [friend.name for friend in friends if friend.together != Results()] == [partner]


@pytest.mark.parametrize("lie", [{"identity": bytes(32)}, {"first": 0}, {"name": "Egor"}], ids="".join)
def test_an_owner_cannot_lie_about_who_held_a_seat(table, lie):
    def edit(values):
        return [
            replace(value, tenures=(replace(value.tenures[0], **lie), *value.tenures[1:]))
            if isinstance(value, Summary)
            else value
            for value in values
        ]

    with pytest.raises(StorageError, match="summary is not"):
        verify_record(forged(table.machines[0], edit), lambda header: table.rules)
