"""Hints with their reasons, analysis, and trying a deal again."""

import json
import re
from random import Random

import pytest

from kozel_client.bots import make_bot
from kozel_client.bots.effort import Effort
from kozel_client.bots.search import Gap
from kozel_client.cli.main import main
from kozel_client.session.commands.exercises import practice_of
from kozel_client.session.destinations import NewTable
from kozel_client.study.coach.analysis import choices_in, judge
from kozel_client.study.coach.comparison import Comparison
from kozel_client.study.coach.hints import hint_for
from kozel_client.study.coach.reasons import why_better
from kozel_client.table.events import Analysed, Review
from kozel_plugins.engine import Croupier, referee
from tests.client.study.pupil import CATALOG, Pupil
from tests.client.ui.screens import rules_of, text_of
from tests.plugins.support import MIXED, bura, written

EFFORT = Effort(0, worlds=100)
CATCH = "7C JD KC AH 7S 8S 7D 8D|8C AC QS JC 7H 9S 9D KS|9C QH JS KH 10H 10S KD 8H|QC 10C QD JH 9H AS 10D AD"
GIFT = "10S 9S 10D 8D 7H 8C 9C JD|7S KD AH 8H QC QS KC JC|AS 7D KH 9H 7C QH 10C JS|8S KS AD 9D 10H QD JH AC"


def kozel(hands, moves):
    return written("kozel", hands, moves, headers="deal: 2;dealer: 1")


def hint(text):
    judgement = referee(CATALOG, text)
    return hint_for(Croupier.at(judgement.course, Random(0)).view(judgement.deal.ask.seat), Random(0), EFFORT)


@pytest.mark.parametrize(
    ("text", "move", "reason"),
    [
        (
            kozel(CATCH, "2 8C;3 9C;4 QC"),
            "play 7C",
            "It catches the queen. Your chance to win the deal is about 95-100%, and ",
        ),
        (kozel(GIFT, "2 7S;3 AS;4 8S"), "play 10S", "Your partner has this trick, so add 10S to it."),
        (kozel(GIFT, "2 7S;3 AS;4 8S;1 10S;3 7D;4 AD"), "play 8D", "You cannot beat AD, and this gives the least."),
        (kozel(GIFT, "2 AH;3 9H;4 10H"), "play 7H", "It is your only heart, and you must follow suit."),
        (bura(MIXED, "1 AH;2 10H", add="race=21"), "claim", "You have seen 21 points"),
    ],
    ids=["catch", "gift", "least", "only", "claim"],
)
def test_a_hint_gives_a_fact_that_the_seat_knows(text, move, reason):
    found = hint(text)
    assert str(found.move) == move
    assert found.why.startswith(reason)


def test_moves_that_are_equal_are_said_to_be():
    equal = "8S 9S 10D 8D 7H 8C 9C JD|AS KD AH 8H QC QS KC JC|7S 7D KH 9H 7C QH 10C JS|10S KS AD 9D 10H QD JH AC"
    view = Croupier.at(referee(CATALOG, kozel(equal, "2 AS;3 7S;4 10S")).course, Random(0)).view(0)
    many, few = (why_better(Comparison(view, *view.legal, Random(0), Effort(0, worlds))) for worlds in (100, 12))
    assert "8S and 9S are equally strong" in many and many.endswith('"play 9S" is about equal.')
    assert "about equal" not in few


@pytest.mark.parametrize(
    ("gap", "worlds", "ending"),
    [
        (Gap(0.01, 0.02), 200, 'and "play 8D" is about equal.'),
        (Gap(0.01, 0.2), 200, 'and "play 8D" may be as good.'),
        (Gap(-0.3, 0.2), 200, 'and "play 8D" may be as good.'),
        (Gap(0.0, 0.0), 15, 'and "play 8D" may be as good.'),
        (Gap(0.0, 0.0), 5, 'too little time to compare it with "play 8D".'),
    ],
)
def test_a_gap_that_was_not_found_is_not_called_no_gap(gap, worlds, ending):
    view = Croupier.at(
        referee(CATALOG, written("kozel", GIFT, "", headers="deal: 2;dealer: 4")).course, Random(0)
    ).view(0)
    moves = {str(move): move for move in view.legal}
    comparison = Comparison(view, moves["play 7H"], moves["play 8D"], Random(0), EFFORT)
    comparison.gap, comparison.worlds = gap, worlds
    assert why_better(comparison).endswith(ending)


@pytest.mark.parametrize(("worlds", "figure"), [(20, r"about \d+-\d+%"), (60, r"about \d+%")])
def test_a_chance_from_few_worlds_is_given_as_a_range(worlds, figure):
    course = referee(CATALOG, written("kozel", GIFT, "", headers="deal: 2;dealer: 4")).course
    view = Croupier.at(course, Random(0)).view(0)
    assert re.search(figure, why_better(Comparison(view, *view.legal[:2], Random(0), Effort(0, worlds=worlds))))


def test_a_move_that_the_figures_are_against_is_not_called_equal():
    view = Croupier.at(referee(CATALOG, kozel(CATCH, "2 8C;3 9C;4 QC")).course, Random(0)).view(0)
    moves = {str(move): move for move in view.legal}
    why = why_better(Comparison(view, moves["play KC"], moves["play 7C"], Random(0), EFFORT))
    assert "play 7C" not in why and "equal" not in why


def test_a_partners_trick_that_may_yet_be_lost_is_not_called_his():
    found = hint(written("kozel", GIFT, "3 AS;4 8S", headers="deal: 2;dealer: 2"))
    assert "partner has" not in found.why


def printed_hint(capsys, tmp_path, text):
    (tmp_path / "deal").write_text(text)
    assert main(["hint", str(tmp_path / "deal"), "--json", "--seed", "7"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            kozel(CATCH, "2 8C;3 9C;4 JH"),
            kozel("7C JD KC AH 7S 8S 7D 8D|8C QC 10C QD 9H AS 10D AD|9C AC QS JC 7H 9S 9D KS|JH", "2 8C;3 9C;4 JH"),
        ),
        (
            bura("7H AH 9S|10H 8D JS", "1 AH;2 fold 8D", top="6D"),
            bura("7H AH 9S|AC KS 6H", "1 AH;2 fold KS", top="6D AS"),
        ),
    ],
    ids=["kozel", "bura"],
)
def test_a_hint_does_not_change_with_the_cards_that_its_seat_cannot_see(home, capsys, tmp_path, one, other):
    found = printed_hint(capsys, tmp_path, one)
    assert found == printed_hint(capsys, tmp_path, other)
    values = [option["value"] for option in found["options"]]
    assert (found["seat"], found["move"], values) == (1, found["options"][0]["move"], sorted(values, reverse=True))
    assert {option["move"] for option in found["options"]} == set(referee(CATALOG, one).summary()["legal"])


def test_a_deal_that_is_over_has_no_hint(home, capsys, tmp_path):
    (tmp_path / "deal").write_text(bura(MIXED, "1 claim"))
    assert main(["hint", str(tmp_path / "deal")]) == 2
    assert "this deal is over" in capsys.readouterr().err


class Deal:
    attempt, number = 0, 2


def last_mark(text):
    *_, choice = choices_in(referee(CATALOG, text).course, 0)
    return judge(Deal, choice, Random(0), EFFORT)


def test_a_missed_catch_is_a_mistake_and_the_catch_is_not():
    missed, caught = (last_mark(kozel(CATCH, f"2 8C;3 9C;4 QC;1 {card}")) for card in ("KC", "7C"))
    assert (missed.mistake, missed.best, missed.picture) == (True, "play 7C", 4)
    assert missed.loss > 0.5 and missed.why.startswith("It catches the queen.")
    assert (caught.mistake, caught.best, caught.loss) == (False, "play 7C", 0)


def test_a_choice_is_judged_by_what_could_be_known():
    """In the second deal the ace is trumped, and it was no worse a lead for that."""
    hands = ("AH 7S 8D|7H 9S JD", "AH 7S 8D|6C 9S JD")
    lucky, unlucky = (last_mark(bura(each, f"1 AH;2 {reply}")) for each, reply in zip(hands, ("7H", "6C"), strict=True))
    assert lucky == unlucky


def test_analysis_of_a_record_judges_its_owners_choices(home, capsys):
    assert main(["play", "bura", "--auto", "blind", "--level", "easy", "--deals", "2", "--json"]) == 0
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    seat = next(event["seat"] for event in events if event["event"] == "start")
    for flags, judged in ((["analyse"], seat), (["analyze", "--seat", str(3 - seat)], 3 - seat)):
        assert main([*flags, "--json", "--think", "20"]) == 0
        marks = json.loads(capsys.readouterr().out)
        assert {mark["seat"] for mark in marks} == {judged}
        assert all(
            mark["loss"] >= 0 and mark["why"] and mark["mistake"] <= (mark["best"] != mark["move"]) for mark in marks
        )
    assert main(["analyse", "--seat", "3"]) == 2


def test_the_costliest_choice_comes_first_and_can_be_tried_again(tmp_path, monkeypatch):
    """The search counts worlds and not time, and all luck is seeded."""
    monkeypatch.setattr("kozel_client.study.coach.analysis.Effort", lambda think_ms: Effort(0, worlds=120))
    monkeypatch.setattr("kozel_client.study.coach.analysis.Random", lambda seed=0: Random(seed))
    monkeypatch.setattr("kozel_client.turns.turns.make_bot", lambda level, think_ms: make_bot(level, Random(0)))
    pupil = Pupil(tmp_path, practice_of(CATALOG, kozel(CATCH, "2 8C;3 9C;4 QC"))).type("kc")
    for _ in range(7):
        pupil.type(pupil.legal[0])
    assert any(isinstance(event, Analysed) for event in pupil.type("analyse").heard)
    assert "Deal 2, trick 1: play K♣. That is a mistake" in text_of(pupil.screen)
    pupil.screen.close()
    assert isinstance(pupil.screen.view, Review) and "Better: play 7♣. It catches" in text_of(pupil.screen)
    assert "play 7C" in pupil.type("try").legal
    assert pupil.type("7c").scene.score == (0, 4)
    assert pupil.type("leave").session.study.marks
    assert list(tmp_path.iterdir()) == []


def test_a_match_waits_while_its_last_deal_is_tried_and_records_none_of_it(tmp_path):
    pupil = Pupil(tmp_path, NewTable(rules_of("burkozel 2"), networked=False))
    while pupil.session.study is None:
        pupil.type(pupil.legal[-1])
    (record,) = (tmp_path / "records").iterdir()
    before, written_so_far = pupil.scene, record.read_bytes()
    assert pupil.type("try 0").scene.exercise
    assert pupil.type(pupil.legal[-1]).type("leave").scene == before
    assert record.read_bytes() == written_so_far
    pupil.loop.close()


@pytest.mark.parametrize(
    "line",
    ["try x", "try 1 2 3", "try -1", "try ²", "try " + "9" * 5000, "analyse 1 2", "analyse me"],
    ids=lambda line: line[:12],
)
def test_a_review_s_commands_take_only_small_numbers(tmp_path, line):
    pupil = Pupil(tmp_path, practice_of(CATALOG, kozel(CATCH, "2 8C;3 9C;4 QC"))).type("7c")
    assert pupil.session.study and pupil.type(line).told.startswith("write it so: ")


def test_medium_plays_the_same_whatever_its_time():
    view = Croupier.at(referee(CATALOG, kozel(CATCH, "2 8C;3 9C;4 QC")).course, Random(0)).view(0)
    assert {str(make_bot("medium", Random(seed), think_ms=1).choose(view)) for seed in range(10)} == {"play 7C"}
