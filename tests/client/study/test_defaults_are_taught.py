"""A player who has done the lessons meets no rule unprepared, and the exchange of trumps explains itself."""

from random import Random

import pytest

from kozel_client.session.commands.exercises import practice_of
from kozel_client.study import TAUGHT
from kozel_client.study.syllabus import every_lesson
from kozel_client.table.events import Moved, Started
from kozel_client.wording.narrator import Narrator
from kozel_client.wording.talk import Talk
from kozel_plugins.engine import Croupier, Mix, build_rules, referee
from tests.client.study.pupil import CATALOG, Pupil
from tests.plugins.support import written

WORDS = {
    "kozel": {
        "catch": "caught queen",
        "lone-trump": "give it to your partner",
        "merged": "takes every trick",
        "redeal-four-queens": "four queens",
        "save": "under 30",
        "teams": "partner",
        "top-club": "top club",
        "trump-leads": "may lead trumps",
    },
    "bura": {
        "bura": "are a bura",
        "discards": "face down",
        "little-moscow": "little Moscow",
        "molodka": "molodka",
        "moscow": "aces a Moscow",
        "redeal-combination": "redeal",
    },
    "burkozel": {
        "bura": "a bura",
        "discards": "face up",
        "molodka": "molodka",
        "moscow": "Moscow",
        "svara": "svara",
        "teams": "partner",
    },
}
HANDS = "JD 7S 9S KS 7H 8H 7D KD|8C 9C QH JC 8S 10H 9H 8D|7C QC QS KC JS AS KH 9D|10C AC QD JH 10S AH 10D AD"


@pytest.mark.parametrize("game", TAUGHT)
def test_the_lessons_of_a_game_tell_of_every_rule_that_is_on_by_default(game):
    lessons = [lesson for lesson in every_lesson() if lesson.game == game]
    text = " ".join(words.en for each in lessons for words in (each.moral, *(step.say for step in each.steps)))
    rules = [chosen.plugin.name for chosen in build_rules(CATALOG, Mix(game)).house]
    assert [rule for rule in rules if WORDS[game][rule] not in text] == []


def test_the_exchange_says_to_whom_and_why():
    course = referee(CATALOG, written("kozel", HANDS, "1 give JD;3 return AS", headers="deal: 2;dealer: 4")).course
    given = [move.verb.word for move in course.moves].index("give")
    offer, answer = (Croupier.at(course.until(given + later), Random(0)).view(seat) for later, seat in ((0, 0), (1, 2)))
    assert "to your partner, who can use them better" in offer.prompt
    assert "Your partner has given you" in answer.prompt


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("exchange", "stronger in one hand"),
        ("обмен", "stronger in one hand"),
        ("partner", "opposite"),
        ("give", "to your partner"),
        ("return", "in exchange for the trumps"),
        ("refuse", "exactly two plain cards"),
    ],
)
def test_help_knows_the_words_of_the_exchange(tmp_path, word, said):
    pupil = Pupil(tmp_path, practice_of(CATALOG, written("kozel", HANDS, "", headers="deal: 2;dealer: 4")))
    assert said in pupil.type(f"help {word}").told


@pytest.mark.parametrize(
    ("before", "line", "bubble"),
    [
        ("give ?? ??", "Cat cannot exchange, since that takes exactly two plain cards.", "cannot exchange"),
        ("redeal", "Cat: I refuse!", "I refuse!"),
    ],
)
def test_a_forced_refusal_is_not_put_in_the_partners_mouth(before, line, bubble):
    narrator, talk = Narrator(), Talk()
    narrator.tell(Started(0, ("Ann", "Bob", "Cat", "Dan")))
    for seat, move in ((0, before), (2, "refuse")):
        told = narrator.tell(Moved(seat, move, 0))
        talk.move(narrator.names[seat], move)
    assert (told[0].text, talk.said["Cat"].text) == (line, bubble)
