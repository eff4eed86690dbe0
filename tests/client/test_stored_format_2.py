"""What was stored under protocol 2. These files are never made again: each release must open them as they are."""

import json
import shutil
from pathlib import Path

import pytest

from kozel_client.cli.main import main
from kozel_client.table.events import YourTurn
from tests.client.session.evening import Evening

STORED = Path(__file__).parent / "stored" / "format-2"
RESULTS = json.loads((STORED / "results.json").read_text())


@pytest.fixture
def run(capsys, home):
    shutil.copytree(STORED / "plugins", home / "plugins")

    def run(*arguments):
        assert main([str(argument) for argument in arguments]) == 0
        output = capsys.readouterr()
        assert not output.err
        return output.out

    return run


@pytest.mark.parametrize("name", RESULTS)
def test_a_record_verifies_replays_and_exports_to_its_score(run, tmp_path, name):
    record, expected = STORED / "records" / f"{name}.kozel", RESULTS[name]
    assert json.loads(run("verify", record, "--json")).items() >= expected.items()
    last = json.loads(run("replay", record, "--json"))[-1]
    assert (last["score"], last["hash"]) == (expected["score"], expected["hash"])
    exported = run("export", record)
    assert exported == (STORED / "printed" / f"{name}.export").read_text(encoding="utf-8")
    (tmp_path / "deals").write_text(exported, encoding="utf-8")
    assert json.loads(run("referee", tmp_path / "deals", "--json"))["score"] == expected["score"]


def test_the_test_vector_is_a_true_record(run):
    vector = json.loads((STORED / "vector.json").read_text())
    assert json.loads(run("verify", STORED / "vector.kozel", "--json"))["hash"] == vector["hash"]


def test_two_homes_killed_in_mid_deal_resume_and_finish(tmp_path):
    facts = json.loads((shutil.copytree(STORED / "mid-deal", tmp_path / "homes") / "facts.json").read_text())
    with Evening(tmp_path / "homes").seed(1) as evening:
        asked, other = evening.player(facts["asked"], auto=None).resume(), evening.player("Borya").resume()
        evening.run(lambda: asked.told(YourTurn))
        assert list(asked.told(YourTurn)[0].legal) == facts["legal"]
        asked.kill()
        evening.finish(evening.player(facts["asked"]).resume(), other)
