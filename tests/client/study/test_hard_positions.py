"""Positions in which a hint is easily empty, false or at odds with itself."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from kozel_client.bots.effort import Effort
from kozel_client.cli.main import main
from kozel_client.study.coach.analysis import choices_in, judge
from kozel_client.study.coach.case import Case
from kozel_client.study.coach.hints import hint_for, view_at_the_end
from kozel_client.study.coach.knowledge import Knowledge
from kozel_client.study.coach.reasons import reasons_for
from kozel_client.wording.analysis import verdict
from kozel_plugins.engine import referee
from tests.client.study.pupil import CATALOG
from tests.client.study.test_coach import Deal
from tests.plugins.support import bura, written

POSITIONS = Path(__file__).parent / "positions"


def hinted(capsys, name, *flags):
    assert main(["hint", str(POSITIONS / f"{name}.deal"), "--json", "--seed", "1", *flags]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["move"] == found["options"][0]["move"]
    return f"{found['move']}. {found['why']}"


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("top-diamond", r"play AD\. AD is the highest diamond left, so only a trump can beat it\. "),
        ("forced-card", r"play 10S\. It is your only spade, and you must follow suit\.$"),
        ("ace-or-nine", r"fold 9D\. You cannot beat AC, and this gives the least\. "),
        ("ten-or-molodka", r"play [67]S\. |play 10D\. .* It keeps 6S 7S QS, one card short of molodka\. "),
        (
            "all-but-lost",
            r"fold .*\. Seat 1 takes this trick, and has at least 48 points whatever you give\. .*all but lost",
        ),
    ],
)
def test_the_reason_is_the_one_that_a_player_would_give(home, capsys, name, pattern):
    assert re.match(pattern, hinted(capsys, name))


def test_a_bid_that_a_written_deal_passes_over_is_reached_by_its_seat(home, capsys):
    why = hinted(capsys, "contra", "--seat", "2")
    assert re.match(r"(pass|contra)\. You hold 3 of the 14 trumps, and your best is QD\. ", why)


@pytest.mark.parametrize(("seat", "complaint"), [("3", "seat 3 has no choice"), ("5", "name a seat from 1 to 4")])
def test_a_seat_with_no_choice_gets_no_hint(home, capsys, seat, complaint):
    assert main(["hint", str(POSITIONS / "forced-card.deal"), "--seat", seat]) == 2
    assert complaint in capsys.readouterr().err


def test_an_analysis_says_who_could_overtrump_and_keeps_to_one_unit():
    hands = "AC QS 7S 8S 7D 8D 9D KS|QC JH JD JC QH QD 9S AS|10H KH 8C 9C KC 10S KD 10D|AH 7H 8H 9H 7C JS 10C AD"
    moves = "4 7H;1 7D;2 9S;3 KH;3 10H;4 AH;1 AC"
    *_, choice = choices_in(referee(CATALOG, written("kozel", hands, moves, headers="deal: 2;dealer: 3")).course, 0)
    mark = judge(Deal, choice, Random(0), Effort(0, worlds=600), ("Ann", "Gleb (bot)", "Cat", "Dan"))
    assert mark.mistake and "If you play AC instead, Gleb may overtrump it." in mark.why
    assert "of a deal" not in verdict(mark) and "%" in verdict(mark)


def test_a_trump_on_a_partners_trick_is_said_to_add_points_and_not_to_win_it():
    view = view_at_the_end(
        referee(CATALOG, (POSITIONS / "partners-trick.deal").read_text("utf-8")).course, 3, Random(0)
    )
    moves = {str(move): move for move in view.legal}
    said = reasons_for(Case(Knowledge(view), moves["play AC"], moves["play QD"]))
    assert said[0] == "Your partner has this trick, so add AC to it." and "high enough" not in said[-1]


def test_of_two_worthless_cards_that_both_lose_the_lower_goes():
    view = view_at_the_end(referee(CATALOG, bura("AH 7C 8C|7S 9S 10D", "1 AH", top="6C")).course, 1, Random(0))
    hinted_moves = {str(hint_for(view, Random(seed), Effort(0, worlds=30)).move) for seed in range(8)}
    assert "fold 7S" in hinted_moves and "fold 9S" not in hinted_moves
