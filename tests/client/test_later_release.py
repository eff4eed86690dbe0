"""A copy of the source is changed as a later release might change it, and must open all that was stored."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import kozel_client
import kozel_plugins
from tests.client.lan.programs import Programs, agreed
from tests.client.test_stored import RESULTS, STORED, printed, restored

AUTO = ("--auto", "easy", "--json")
EDITS = [
    ("kozel_plugins/house/prices.py", "values=Number(30, least=0),", "revision=2, values=Number(30),"),
    ("kozel_plugins/house/prices.py", "[SAVE.to(value)]", "[SAVE.to(value + 60)]"),
    ("kozel_plugins/house/any_game.py", 'not_in={"bura"', 'revision=2, not_in={"bura"'),
    ("kozel_plugins/house/any_game.py", "lambda deal: 1 << ", "lambda deal: 3 << "),
    (
        "kozel_plugins/retired/__init__.py",
        "PLUGINS: tuple[type, ...] = (",
        "from .prices import Save\nfrom .any_game import Svara\nPLUGINS = (Save, Svara, ",
    ),
    ("kozel_client/table/roster.py", "\n    def check(self)", "    weather: str = 'fine'\n\n    def check(self)"),
    ("kozel_client/table/summary.py", "    hands: Piles\n", "    caption: str\n    hands: Piles\n"),
    ("kozel_client/table/summary.py", "    return Picture(\n", "    return Picture(\n        caption='redrawn',\n"),
]
ALL_AT_ONCE = """
import contextlib, io, json, sys
from kozel_client.cli.main import main
def run(*arguments):
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
        assert main(arguments) == 0
    return output.buffer.getvalue().decode()
print(json.dumps([[run("verify", r, "--json"), run("export", r), run("replay", r, "--json")] for r in sys.argv[1:]]))
"""


@pytest.fixture
def later(tmp_path, monkeypatch):
    source = tmp_path / "source"
    for package in (kozel_client, kozel_plugins):
        shutil.copytree(Path(package.__file__).parent, source / package.__name__)
    for module in ("prices.py", "any_game.py"):
        shutil.copy(source / "kozel_plugins" / "house" / module, source / "kozel_plugins" / "retired")
    for file, old, new in EDITS:
        text = (source / file).read_text(encoding="utf-8")
        assert old in text, f"{file} has changed; make the same kind of edit another way"
        (source / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(source), prepend=os.pathsep)
    with closing(Programs(tmp_path)) as programs:
        yield programs


def test_every_record_still_verifies_exports_and_replays(later):
    records = [STORED / "records" / f"{name}.kozel" for name in RESULTS]
    done = subprocess.run([sys.executable, "-c", ALL_AT_ONCE, *records], capture_output=True, check=True)
    for name, (verified, exported, replayed) in zip(RESULTS, json.loads(done.stdout), strict=True):
        assert json.loads(verified).items() >= RESULTS[name].items()
        assert exported == printed(f"{name}.export")
        moves = [deal["moves"] for deal in json.loads(printed(f"{name}.replay.json"))]
        assert [deal["moves"] for deal in json.loads(replayed)] == moves


def test_the_edits_change_a_new_table(later):
    (deal := later.folder / "deal.txt").write_text(printed("kozel-24.export"), encoding="utf-8")
    assert json.loads(later.output("Anya", "referee", deal, "--json"))["score"] != RESULTS["kozel-24"]["score"]


def test_unfinished_matches_still_resume(later):
    shutil.copytree(STORED / "home", later.folder / "Gleb")
    assert agreed(later.start("Gleb", "resume", *AUTO))["hash"] in later.output("Gleb", "verify")
    with restored("mid-deal", later.folder):
        end = agreed(*[later.start(name, "resume", *AUTO) for name in ("Anya", "Borya", "Vera")])
    assert end["hash"] in later.output("Vera", "verify")
