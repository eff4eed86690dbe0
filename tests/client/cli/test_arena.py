import json
import multiprocessing
import sys

import pexpect
import pytest

from kozel_client.cli.main import main

FAILS = '''"""Fails."""
from kozel_plugins import Bonus, hookimpl

@hookimpl
def kozel_scoring():
    return [Bonus(lambda deal, side: 1 // 0)]
'''


@pytest.fixture
def arena(home, capsys):
    """Runs the command, in this process unless --jobs says otherwise."""

    def run(arguments, status=0):
        assert main(["arena", "--jobs", "1", *arguments.split()]) == status
        out, err = capsys.readouterr()
        assert not (out if status else err)
        return err if status else json.loads(out) if "--json" in arguments else out

    return run


def test_json_counts_wins_in_the_order_of_the_levels(arena):
    report = arena("kozel --levels blind,easy --matches 10 --seed 1 --json")
    assert (report["matches"], report["levels"], report["seed"]) == (10, ["blind", "easy"], 1)
    assert sum(report["wins"]) == 10 and report["wins"][0] < report["wins"][1]
    for won, (low, high) in zip(report["wins"], report["intervals"], strict=True):
        assert low <= won / 10 <= high


def test_equal_bots_split_mirrored_deals_evenly(arena):
    assert arena("kozel --levels easy,easy --matches 4 --seed 7").splitlines() == [
        "kozel, 4 players. Matches: 4. Seed: 7. Thinking: 20 ms a move.",
        *["easy    2   50.0%   95% interval 15.0% to 85.0%"] * 2,
    ]


def test_a_seed_gives_the_same_result_in_any_number_of_processes(arena):
    call = "kozel-draw --players 3 --levels blind,easy --matches 20 --json"
    alone = arena(call)
    assert arena(f"{call} --seed {alone['seed']} --jobs 2") == alone
    assert not multiprocessing.active_children()


def test_strong_plays_under_house_rules_and_drop_ins(arena, tmp_path):
    (tmp_path / "quiet.py").write_text(FAILS.replace("1 // 0", "0"))
    table = f"bura --with quiet --without molodka --plugins-dir {tmp_path}"
    report = arena(f"{table} --deals 1 --matches 2 --think 1 --json")
    assert "quiet" in report["rules"] and "molodka=stop" not in report["rules"]
    assert report["levels"] == ["strong", "easy"] and sum(report["wins"]) + report["drawn"] == 2


def test_a_match_that_is_cut_short_may_be_drawn(arena):
    assert "Drawn: " in arena("kozel-halves --levels blind,blind --deals 1 --matches 6 --seed 1")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failing_drop_in_is_named(arena, tmp_path, jobs):
    (tmp_path / "fails.py").write_text(FAILS)
    error = arena(f"kozel --with fails --plugins-dir {tmp_path} --levels easy,easy --jobs {jobs}", status=1)
    assert "fails.py, line 6: ZeroDivisionError" in error and error.count("\n") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_ends_it_cleanly(home):
    call = "-m kozel_client arena kozel-draw --levels easy,blind --matches 99999 --jobs 2"
    with pexpect.spawn(sys.executable, call.split(), encoding="utf-8", timeout=120) as terminal:
        terminal.expect(r"[1-9]\d*/99999")
        terminal.sendintr()
        assert "Traceback" not in terminal.read()
        assert terminal.wait() == 130


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("--levels strong", "--levels strong,easy"),
        ("--levels easy,easy,easy", "takes two levels"),
        ("--levels stronk,easy", "did you mean strong?"),
        ("--levels x,easy", "choose from blind, easy, medium, strong"),
        ("--matches 0", "give a number from 1"),
        ("--think 0", "give a number from 1"),
        ("kozl", "did you mean kozel?"),
        ("bura --with save", "drop --with save"),
    ],
)
def test_bad_input_gets_its_cure(arena, arguments, cure):
    assert cure in arena(arguments, status=2)


def test_an_idle_rule_is_mentioned_and_an_endless_table_refused(arena, capsys):
    assert "would never end" in arena("bura --with race=121 --without bura --without moscow", 2)
    assert main(["arena", "bura", "--with", "max-lead=3", "--levels", "easy,easy", "--matches", "1"]) == 0
    assert "max-lead has no effect" in capsys.readouterr().err
