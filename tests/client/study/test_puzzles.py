"""Puzzles: how they are proven, in what order they come, and how they are played."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from kozel_client.bots.effort import Effort
from kozel_client.bots.search import MoveSearch
from kozel_client.bots.strong import honest_moves
from kozel_client.cli.main import main
from kozel_client.home.folders import Home
from kozel_client.language.translation import say, use_language
from kozel_client.session.destinations import FirstScreen, Solve
from kozel_client.session.scene import FoyerScene, LobbyScene
from kozel_client.study import puzzles as finding
from kozel_client.study.coach.comparison import DEAL
from kozel_client.study.coach.hints import view_at_the_end
from kozel_client.study.notebook import Done, Missed, Notebook, Tally
from kozel_client.study.puzzles import LATER, SOON, Puzzles
from kozel_client.study.solving import MARGIN, likely_best, proven_costs
from kozel_client.wording.narrator import Narrator
from kozel_plugins.engine import BadInput, card_names, referee
from tests.client.study.pupil import CATALOG, Pupil
from tests.client.test_no_latin import latin, seen, try_every_command
from tests.client.ui.screens import rules_of, text_of

RECORDS = Path(__file__).parents[1] / "stored" / "format-3" / "records"
CATCH = """game: kozel
deal: 2
hand 1: QC 7H 8S 9S 7D AH JD 8C
hand 2: 10H 8H AS 7S 8D 7C JH 9C
hand 3: KH 9H 10S KS AD QS JS AC
hand 4: 10D KD 9D QH QD JC 10C KC
1 QC
"""
"""Seat 2 can catch the queen with 7C."""


def view_of(deal):
    judgement = referee(CATALOG, deal)
    return view_at_the_end(judgement.course, judgement.deal.ask.seat, Random(0))


def moves_of(view, *names):
    return [move for name in names for move in view.legal if str(move) == name]


def sitting(folder, rules="bura", seed=1):
    return Puzzles(Home(folder), CATALOG, rules and rules_of(rules), seed)


@cache
def some_puzzles():
    puzzles = sitting(Path(os.devnull))
    return [puzzles.find() for _ in range(2)]


def with_records(folder):
    shutil.copytree(RECORDS, folder / "records")
    return folder


def listed(capsys, *arguments):
    assert main(["puzzle", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def wrong_move(puzzle):
    return next(move for move, cost in puzzle.costs.items() if cost)


def test_catching_the_queen_is_proven_and_a_lesser_move_is_not():
    view = view_of(CATCH)
    catch, slip = moves_of(view, "play 7C", "play 9C")
    assert likely_best(view, slip, Random(1)) == [catch]
    assert likely_best(view, catch, Random(1)) == []
    costs = proven_costs(view, [catch], Random(1))
    assert costs["play 7C"] == 0 and min(costs["play 9C"], costs["play JH"]) >= MARGIN / DEAL
    assert proven_costs(view, [slip], Random(1)) is None
    assert proven_costs(view, [catch, slip], Random(1)) is None


def test_a_choice_between_near_equals_is_no_puzzle():
    view = view_of(
        CATCH.replace("1 QC", "1 9S\n2 AS\n3 KS\n4 9D\n2 7S\n3 10S\n4 KD\n1 8S\n3 AD\n4 10D\n1 7D\n2 8D\n3 9H\n4 KC")
    )
    assert all(proven_costs(view, [move], Random(1)) is None for move in view.legal)


def test_the_proof_knows_no_hidden_card():
    other = view_of(CATCH.replace("hand 3: KH", "hand 3: 10D").replace("hand 4: 10D", "hand 4: KH"))
    costs = [proven_costs(view, moves_of(view, "play 7C"), Random(1)) for view in (view_of(CATCH), other)]
    assert costs[0] and costs[0] == costs[1]


@pytest.mark.parametrize("rules", ["kozel", "bura", "burkozel --with pack=24 --players 3"])
def test_a_listed_puzzle_stops_at_its_choice_and_wins_in_fresh_worlds(capsys, rules):
    for puzzle in listed(capsys, *rules.split(), "--list", "2", "--seed", "4"):
        summary, view = referee(CATALOG, puzzle["deal"]).summary(), view_of(puzzle["deal"])
        assert (summary["turn"], puzzle["source"], view.rules.mix.game) == (puzzle["seat"], "new", rules.split()[0])
        assert set(puzzle["best"]) < set(summary["legal"]) and puzzle["why"]
        assert ("pack=24" in view.rules.names) == ("pack=24" in rules)
        moves = honest_moves(view)
        endings = MoveSearch(view, Random(99), Effort(0, 200)).endings(moves)
        values = {str(move): fmean(each.value for each in ends) for move, ends in zip(moves, endings, strict=True)}
        best = [values.pop(move) for move in puzzle["best"]]
        assert min(best) - max(values.values()) > MARGIN / 3 and len(best) <= len(values)


def test_a_seed_gives_the_same_list_in_any_process_and_nothing_is_written(tmp_path):
    folder = with_records(tmp_path / "own")
    before = sorted(folder.rglob("*"))

    def run(seed, hashes):
        command = [sys.executable, "-m", "kozel_client", "puzzle", "bura", "--list", "3", "--seed", seed, "--json"]
        environment = os.environ | {"KOZEL_HOME": str(folder), "PYTHONHASHSEED": hashes}
        return subprocess.run(command, env=environment, capture_output=True, check=True, timeout=300).stdout

    assert run("7", "1") == run("7", "2") != run("8", "1")
    assert sorted(folder.rglob("*")) == before


def test_the_search_does_not_go_by_the_clock(tmp_path, monkeypatch):
    first = some_puzzles()[0]
    begin, ticks = Effort.begin, iter(range(0, 10**12, 1000))
    monkeypatch.setattr(Effort, "begin", lambda effort: begin(Effort(effort.think_ms, effort.worlds, ticks.__next__)))
    again = sitting(tmp_path).find()
    assert (again.deal, again.costs) == (first.deal, first.costs)


def test_own_mistakes_come_first_and_only_once(tmp_path):
    puzzles, own = sitting(with_records(tmp_path), "burkozel"), []
    while (puzzle := puzzles.find()).origin:
        own.append(puzzle)
        puzzles.note(puzzle, is_solved=True)
    assert own and len({each.deal for each in own}) == len(own)
    for each in own:
        assert each.course.rules.mix.game == "burkozel" and each.costs[each.slip] >= MARGIN / DEAL
        assert not each.origin.names[each.view.seat].endswith("(bot)")
    assert not sitting(tmp_path, "burkozel").find().is_yours


def test_house_rules_take_only_the_mistakes_made_under_them(tmp_path):
    with_records(tmp_path)
    assert sitting(tmp_path, None).find().origin
    assert not sitting(tmp_path, "burkozel to=7").find().origin


def test_a_missed_puzzle_comes_back_soon_and_once_more_later(tmp_path):
    (hard, filler), puzzles, met = some_puzzles(), sitting(tmp_path), []
    puzzles._search = iter([hard, *[filler] * 100])
    for _ in range(SOON + 2 * LATER + 5):
        met.append(puzzle := puzzles.find())
        puzzles.note(puzzle, is_solved=len(met) > 1)
    assert [n for n, each in enumerate(met) if each.deal == hard.deal] == [0, SOON + 1, SOON + LATER + 2]
    assert Notebook(Home(tmp_path)).every(Missed) == []


def test_a_missed_puzzle_opens_the_next_sitting_of_its_game(tmp_path):
    hard = some_puzzles()[0]
    sitting(tmp_path).note(hard, is_solved=False)
    again = sitting(tmp_path, seed=2).find()
    assert (again.deal, again.costs, again.is_yours) == (hard.deal, hard.costs, True)
    assert not sitting(tmp_path, "burkozel").find().is_yours


@pytest.mark.parametrize(
    "change", [{"key": "game: gone"}, {"costs": {"play AS": 0.0}}, {"slip": "dance"}], ids=["deal", "moves", "slip"]
)
def test_a_note_that_does_not_fit_its_deal_is_passed_over(tmp_path, change):
    sitting(tmp_path).note(some_puzzles()[1], is_solved=False)
    path = Home(tmp_path).notebook
    notes = [json.loads(line) for line in path.read_text().splitlines()]
    path.write_text("\n".join(json.dumps(note | change if note["type"] == "missed" else note) for note in notes))
    assert not sitting(tmp_path).find().is_yours


@pytest.mark.parametrize(
    "damage", [b"\xff\xfe\x00", b'{"type":"tally","key":"bura","tried":-1}', b'{"type":"later"}', b"[" * 100_000]
)
def test_damage_costs_only_its_line_and_is_not_overwritten(tmp_path, damage):
    home = Home(tmp_path)
    Notebook(home).write(Done("a"), Done("b"))
    first, second = home.notebook.read_bytes().splitlines()
    home.notebook.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([first, damage, second, second[:9]]))
    Notebook(home).write(Done("c"))
    assert Notebook(home).every(Done) == [Done("a"), Done("b"), Done("c")]
    assert damage in home.notebook.read_bytes()


def test_two_terminals_keep_each_others_notes(tmp_path):
    one, other = Notebook(Home(tmp_path)), Notebook(Home(tmp_path))
    one.write(Done("a"))
    other.write(Done("b"))
    assert Notebook(Home(tmp_path)).every(Done) == [Done("a"), Done("b")]


def test_the_search_gives_up_under_rules_that_have_no_puzzles(tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "likely_best", lambda *_, **__: [])
    monkeypatch.setattr(finding, "MOST_NEW_DEALS", 2)
    with pytest.raises(BadInput, match="try other rules"):
        sitting(tmp_path).find()
    pupil = Pupil(tmp_path, FirstScreen()).type("puzzle bura")
    assert "try other rules" in pupil.told and isinstance(pupil.scene, FoyerScene)


def solving(folder):
    puzzle = some_puzzles()[0]
    return Pupil(folder, Solve(sitting(folder), puzzle)), puzzle


def test_a_right_move_is_explained_and_counted(tmp_path):
    pupil, puzzle = solving(tmp_path)
    hands = pupil.scene.picture.hands
    assert [hand.cards for hand in hands] == [puzzle.view.hand * (hand.seat == puzzle.view.seat) for hand in hands]
    assert "Find the best move." in text_of(pupil.screen) and "The best move:" not in pupil.type("why").told
    assert f"Right at the first try. The best move: {puzzle.best[0]}." in pupil.type(puzzle.best[0]).told
    assert "1 of 1" in text_of(pupil.screen) and "The best move:" in pupil.type("why").told
    assert pupil.type("again").scene.exercise.title == "puzzle 1"
    pupil.type(wrong_move(puzzle))
    notebook = Notebook(Home(tmp_path))
    assert (notebook.every(Tally), notebook.every(Missed)) == ([Tally("bura", 1, 1)], [])


@pytest.mark.parametrize("line", ["wrong", "hint", "next"])
def test_a_wrong_move_a_hint_and_a_skip_are_misses(tmp_path, line):
    pupil, puzzle = solving(tmp_path)
    before = pupil.scene.picture
    told = pupil.type(wrong_move(puzzle) if line == "wrong" else line).told
    for _ in range(10_000):
        if line == "hint" and not pupil.scene.hint:
            told += pupil.type("").told
    assert "will come back" in told
    if line != "next":
        assert pupil.scene.picture == before and {"wrong": "Not the best", "hint": puzzle.best[0]}[line] in told
        assert "Right. The best move" in pupil.type(puzzle.best[0]).told
    notebook = Notebook(Home(tmp_path))
    assert (notebook.every(Tally), notebook.every(Missed)[0].key) == ([Tally("bura", 1, 0)], puzzle.deal)


def test_nobody_is_told_to_wait_when_the_puzzle_is_solved(tmp_path):
    pupil, puzzle = solving(tmp_path)
    pupil.type(puzzle.best[0])
    for line in (wrong_move(puzzle), "hint", "unseen"):
        assert pupil.type(line).told == "this puzzle is solved; type next, again or leave"
    assert Notebook(Home(tmp_path)).every(Missed) == []


def test_the_reason_never_doubts_the_answer(monkeypatch):
    puzzle = some_puzzles()[0]
    monkeypatch.setattr(finding, "_EXPLAINING", (2, 400))
    why = puzzle.why(puzzle.best[0], puzzle.slip)
    assert "too little time" not in why and "as good" not in why and puzzle.slip in why


def test_the_trumps_are_told_before_the_tricks(tmp_path):
    pupil, _ = solving(tmp_path)
    narrator = Narrator()
    told = "\n".join(say(line.text) for event in pupil.heard for line in narrator.tell(event))
    assert told.index("Trumps:") < told.index("takes the trick") < told.index("Find the best move.")


def test_a_mistyped_move_is_no_miss(tmp_path):
    pupil, puzzle = solving(tmp_path)
    foreign = card_names(puzzle.view.rules.pack & ~puzzle.view.hand).split()[0]
    assert "at the first try" in pupil.type("nonsense").type(foreign).type(puzzle.best[0]).told


def test_the_tricks_are_told_as_the_seat_saw_them(tmp_path):
    pupil, puzzle = solving(tmp_path)
    told = pupil.type("tricks").told
    assert told.count("takes the trick") == len(puzzle.view.deal.tricks) > 0
    hidden = puzzle.view.rules.pack & ~sum(1 << card for card in set(puzzle.view.faces.values()))
    assert not [card for card in card_names(hidden).split() if f" {card}" in told]


def test_puzzles_go_on_when_the_notebook_cannot_be_written(tmp_path):
    Home(tmp_path).notebook.mkdir()
    pupil, puzzle = solving(tmp_path)
    assert "notebook.jsonl: it is not a file" in pupil.type(puzzle.best[0]).told
    assert pupil.type("next").scene.exercise.title == "puzzle 2"


def test_from_the_first_screen_and_from_a_lobby_and_back(tmp_path):
    pupil = Pupil(tmp_path, FirstScreen())
    assert "[puzzles] [stats]" in text_of(pupil.screen)
    assert pupil.type("puzzle bura").scene.game == "bura" and isinstance(pupil.type("leave").scene, FoyerScene)
    assert pupil.type("host burkozel").type("puzzle").type("next").scene.game == "burkozel"
    assert isinstance(pupil.type("leave").scene, LobbyScene)
    pupil.loop.close()


def test_stats_and_another_game_are_at_hand_in_a_puzzle(tmp_path):
    pupil, puzzle = solving(tmp_path)
    assert "Puzzles solved at the first try: 1 of 1" in text_of(pupil.type(puzzle.best[0]).type("stats").screen)
    pupil.screen.overlay = None
    assert pupil.type("puzzle burkozel").scene.game == "burkozel"


def test_a_program_solves_a_puzzle_over_json(home, capsys):
    (puzzle,) = listed(capsys, "bura", "--list", "1", "--seed", "1")
    wrong = next(move for move, cost in puzzle["costs"].items() if cost)
    command = [sys.executable, "-m", "kozel_client", "puzzle", "bura", "--seed", "1", "--json"]
    typed = f"{wrong}\n{puzzle['best'][0]}\nnext\n"
    out = subprocess.run(command, input=typed, capture_output=True, check=True, text=True, timeout=300).stdout
    kinds = [json.loads(line)["event"] for line in out.splitlines()]
    told = [kind for kind in kinds if kind in ("turn", "missed", "error", "solved")]
    assert told == ["turn", "missed", "error", "solved", "turn"]


def test_a_puzzle_in_russian_has_no_latin(tmp_path):
    use_language("ru")
    try:
        pupil, puzzle = solving(tmp_path)
        first = Pupil(tmp_path, FirstScreen())
        assert [latin(seen(first.type(line))) for line in ("помощь задача", "задача чепуха")] == [[], []]
        assert latin(seen(pupil.type(wrong_move(puzzle)))) == []
        try_every_command(pupil, "leave next again puzzle")
        assert latin(seen(pupil.type(puzzle.best[0]))) == [] and "Верно" in pupil.told
    finally:
        use_language("en")
