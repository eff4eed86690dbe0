"""The request that shows where the unseen cards probably are."""

import re
from random import Random

import pytest
from msgspec.structs import replace

from kozel_client.language.translation import use_language
from kozel_client.session.commands.exercises import practice_of
from kozel_client.study.coach.unseen import chances, unseen_lines
from kozel_plugins.engine import Croupier, referee
from tests.client.study.pupil import CATALOG, Pupil
from tests.client.study.test_coach import GIFT, kozel
from tests.client.ui.screens import text_of
from tests.plugins.support import bura, written

VOID = "AH 7H 8H 7S 8S 7D 8D JD|9H KH 9S KS 9D QC QS KC|10H 10S KD 7C QH 10C JS JC|AS 10D AD 8C 9C QD JH AC"
NO_HEARTS = written("kozel", VOID, "1 AH;2 9H;3 10H;4 10D", headers="deal: 2;dealer: 4")


def view_of(text):
    judgement = referee(CATALOG, text)
    return Croupier.at(judgement.course, Random(0)).view(judgement.deal.ask.seat)


def test_what_is_proved_is_told_apart_from_what_is_likely():
    first, *hands = unseen_lines(view_of(NO_HEARTS), Random(0), ("Ann", "Bob", "Cat (bot)", "Dan"))
    assert first == "Not seen yet: 9S KS 10S AS KH 9D KD AD; trumps: 7C QC QS QH QD JC JS JH AC 10C KC 9C 8C."
    assert [line.partition(":")[0] for line in hands] == ["Bob", "Cat", "Dan"]
    assert hands[2].startswith("Dan: no hearts") and "no " not in hands[0] + hands[1]
    assert all(re.search(r"may well hold [^;]*KH", hand) for hand in hands[:2])


def test_each_hand_adds_up_to_its_size():
    assert [round(sum(hand.values()), 6) for hand in chances(view_of(NO_HEARTS), Random(0), 50)] == [7] * 4


def test_a_card_that_was_given_to_a_partner_is_known_to_be_there():
    hands = "JD 7S 9S KS 7H 8H 7D KD|8C 9C QH JC 8S 10H 9H 8D|7C QC QS KC JS AS KH 9D|10C AC QD JH 10S AH 10D AD"
    text = written("kozel", hands, "1 give JD;3 return AS", headers="deal: 2;dealer: 4")
    assert re.match(r"Seat 3: (probably )?holds JD", unseen_lines(view_of(text), Random(0))[2])


def test_with_nothing_to_go_on_no_card_is_called_likely():
    assert unseen_lines(view_of(bura("7H AH 9S|10H 8D JS", "", top="6D")), Random(0))[1:] == [
        "Seat 2: nothing is known yet."
    ]


@pytest.mark.parametrize(
    ("language", "typed", "shown"), [("en", "unseen", "no hearts"), ("ru", "расклад", "без червей")]
)
def test_it_is_asked_for_at_the_table_and_fits_the_screen(tmp_path, language, typed, shown):
    use_language(language)
    try:
        pupil = Pupil(tmp_path, practice_of(CATALOG, NO_HEARTS))
        assert shown in text_of(pupil.ask(typed).screen)
    finally:
        use_language("en")


def test_it_is_a_hint_and_is_off_when_hints_are(tmp_path):
    pupil = Pupil(tmp_path, practice_of(CATALOG, kozel(GIFT, "2 7S;3 AS;4 8S")))
    table = pupil.loop.phase._table
    table.terms = replace(table.terms, hints=False)
    assert pupil.type("unseen").told == "hints are off at this table"
