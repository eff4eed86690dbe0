"""Puzzles and stats on the owner's page and on a guest's phone."""

import pytest

from tests.client.study.test_puzzles import sitting, some_puzzles
from tests.client.study.test_stats import with_a_match
from tests.client.web.browser import CHROMIUM, Page, chromium
from tests.client.web.phone import home_of, prepare


def missed_in(home):
    """A puzzle that will open the next sitting there."""
    puzzle = some_puzzles()[0]
    sitting(home).note(puzzle, is_solved=False)
    return puzzle


def test_a_guest_solves_a_puzzle_of_his_own_in_the_lobby_and_sees_his_own_stats(laptop):
    anya = laptop("bura")
    with_a_match(anya.home)
    borya = anya.phone().sit("Borya")
    borya.view("lobby")
    assert {"puzzle", "stats"} <= {button.get("line") for button in borya.frames[-1]["menu"][0]["buttons"]}
    puzzle = missed_in(home_of(anya.home, "Borya"))
    borya.tap("puzzle")
    borya.see("A second chance")
    borya.turn()
    borya.tap(puzzle.best[0])
    if borya.see(lambda frame: frame["question"] or not frame["view"]["turn"])["question"]:
        borya.tap("yes")
    borya.see("The best move")
    borya.tap("leave")
    borya.view("lobby")
    borya.tap("stats")
    (game,) = borya.see(lambda frame: frame["sheet"])["sheet"]["games"]
    assert (game["title"], game["counts"][0], game["chart"]) == ("bura", ["matches", 0], None)
    assert game["lines"] == ["Puzzles solved at the first try: 1 of 2."]
    assert not (anya.home / "notebook.jsonl").exists()


@pytest.mark.skipif(CHROMIUM is None, reason="the browser tests need chromium on the PATH")
def test_the_owner_sees_a_chart_and_goes_on_to_a_puzzle(kozel):
    home = kozel.folder / "Anya"
    prepare(home, 'name = "Anya"\n')
    with_a_match(home)
    missed_in(home)
    with chromium() as browser:
        page = Page(browser)
        page.page.goto(kozel.start("Anya", "web", "--json").expect("web")["url"])
        page.press("stats")
        page.page.locator("#panel .chart").wait_for()
        columns = page.frame["sheet"]["games"][0]["chart"]["columns"]
        assert page.page.locator("#panel .chart rect").count() == len(columns) > 1
        page.press("puzzles", "#panel")
        page.see(lambda frame: frame["view"].get("turn"))
        assert "A second chance" in page.page.locator(".teaching").inner_text()
        assert page.errors == []
