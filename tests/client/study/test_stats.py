"""A player's stats: the counts, the judging and the chart."""

import json
import shutil
from functools import partial
from random import Random

import pytest

from kozel_client.cli import puzzles as commands
from kozel_client.cli.main import main
from kozel_client.home.folders import Home
from kozel_client.language.translation import say, use_language
from kozel_client.ports.dropins import trusted_rules
from kozel_client.session.destinations import FirstScreen
from kozel_client.study import own_deals
from kozel_client.study import stats as reckoning
from kozel_client.study.coach.analysis import PastChoice
from kozel_client.study.notebook import Judged, Notebook
from kozel_client.study.stats import COLUMNS, SAMPLE, Reckoning
from kozel_client.table.stats import GameStats, Stats, Stretch
from kozel_client.wording.jsonl import as_json
from kozel_client.wording.stats import stats_lines
from tests.client.study.pupil import CATALOG, Pupil
from tests.client.study.test_puzzles import CATCH, RECORDS, moves_of, view_of, with_records
from tests.client.test_no_latin import latin, seen
from tests.client.ui.screens import text_of

EARLIER = RECORDS.parents[1] / "format-2" / "records"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KOZEL_HOME", str(tmp_path / "own"))
    return tmp_path / "own"


def printed(capsys, *arguments):
    assert main([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def reckoning_in(folder):
    return Reckoning(Home(folder), CATALOG, partial(trusted_rules, Home(folder), CATALOG))


def with_a_match(folder):
    (folder / "records").mkdir(parents=True)
    shutil.copy(RECORDS / "vote.kozel", folder / "records")


def test_the_counts_are_those_of_the_history(folder, capsys, monkeypatch):
    monkeypatch.setattr(commands, "JUDGING_SECONDS", 0)
    with_records(folder)
    matches, games = printed(capsys, "history"), printed(capsys, "stats")
    assert {game["game"] for game in games} == {match["game"] for match in matches}
    for game in games:
        results = [match["result"] for match in matches if match["game"] == game["game"]]
        assert (game["matches"], game["wins"]) == (len(results), results.count("won"))
    assert sum(game["judged"] for game in games) == 1
    assert [game["game"] for game in printed(capsys, "stats", "Буркозёл")] == ["burkozel"]


@pytest.mark.parametrize(("record", "goat"), [("resignation", 1), ("newcomer", 0), ("plain", 0)])
def test_one_of_three_who_loses_below_the_target_is_no_goat(tmp_path, record, goat):
    (tmp_path / "records").mkdir()
    shutil.copy(EARLIER / f"{record}.kozel", tmp_path / "records")
    (game,) = reckoning_in(tmp_path).stats().games
    assert (game.wins, game.goat) == (record == "plain", goat)


def test_a_blunder_costs_and_the_best_move_does_not():
    view = view_of(CATCH)
    best, blunder = (reckoning._loss(PastChoice(view, m, 1), Random(1)) for m in moves_of(view, "play 7C", "play 9C"))
    assert best == 0 and blunder > 0.5


def test_a_deal_is_judged_once_and_then_no_record_is_read(folder, capsys, monkeypatch):
    with_a_match(folder)
    (game,) = printed(capsys, "stats", "--all")
    assert game["judged"] == game["deals"] == len(game["chart"]) and game["choices"] > 0 and game["loss"] > 0
    monkeypatch.setattr(own_deals, "load_record", None)
    assert printed(capsys, "stats") == [game]
    monkeypatch.undo()
    monkeypatch.setenv("KOZEL_HOME", str(folder))
    Home(folder).notebook.write_bytes(b"\x00" * 100)
    assert printed(capsys, "stats", "--all") == [game]


def test_a_long_history_is_sampled_evenly_and_the_judging_ends(tmp_path, monkeypatch):
    with_a_match(tmp_path)
    ((path, outline),), _ = reckoning.outlines(Home(tmp_path))
    monkeypatch.setattr(reckoning, "outlines", lambda _: ([(path.with_stem(str(n)), outline) for n in range(200)], []))
    waiting = reckoning_in(tmp_path).waiting()
    assert len(waiting) == COLUMNS * SAMPLE
    Notebook(Home(tmp_path)).write(*(Judged(deal.key, 4, 1.0) for deal in waiting[:COLUMNS]))
    stats = reckoning_in(tmp_path).stats()
    assert [(each.judged, each.loss) for each in stats.games[0].chart] == [(1, 0.25)] * COLUMNS and stats.more_to_judge
    Notebook(Home(tmp_path)).write(*(Judged(deal.key, 4, 1.0) for deal in waiting))
    assert not reckoning_in(tmp_path).stats().more_to_judge


def test_a_damaged_record_is_named_and_the_others_count(folder, capsys):
    with_a_match(folder)
    (folder / "records" / "torn.kozel").write_bytes(b"nonsense")
    assert main(["stats"]) == 0
    out, err = capsys.readouterr()
    assert "matches 1," in out and "torn.kozel" in err


def test_no_matches_and_an_unknown_game(folder, capsys):
    assert printed(capsys, "stats") == printed(capsys, "stats", "bura") == []
    assert main(["stats"]) == 0 and "No match has been played" in capsys.readouterr().out
    assert main(["stats", "burra"]) == 2 and "did you mean bura" in capsys.readouterr().err
    assert not Home(folder).notebook.exists()


def test_the_chart():
    chart = tuple(Stretch(0, 0, 1, 1, 5, loss) for loss in (0.4, 0.15, None, 0.0))
    lines = stats_lines(Stats((GameStats("bura", 3, 1, 2, 0, 0, Stretch(0, 0, 4, 3, 15, 0.18), chart),), False))
    assert list(map(say, lines[:-1])) == [
        "bura: matches 3, wins 1, times the goat 2.",
        "A choice costs you 0.18 of a deal on average. Lower is better.",
        "  ████",
        "  ████",
        "  ████ ▄▄▄▄",
        "  ████ ████",
        "  ──── ──── ──── ────",
        "  0.40 0.15  ·   0.00",
    ]


@pytest.mark.parametrize(("language", "words"), [("en", "times the goat"), ("ru", "в козлах")])
def test_at_the_prompt(tmp_path, language, words):
    with_a_match(tmp_path)
    use_language(language)
    try:
        pupil = Pupil(tmp_path, FirstScreen()).type("stats")
        assert words in text_of(pupil.screen) and "████" in text_of(pupil.screen)
        assert language == "en" or latin(seen(pupil)) == []
        assert [as_json(event)["games"][0]["matches"] for event in pupil.heard if isinstance(event, Stats)] == [1]
    finally:
        use_language("en")
