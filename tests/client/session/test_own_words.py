"""Lines as a person would type them: names in any case, talk with no command, and a rule with its value."""

import pytest

from kozel_client.home.config import Config
from kozel_client.language.words import named_among
from kozel_client.session.destinations import FirstScreen
from kozel_client.table.events import Chat, Notice, Problem
from kozel_client.table.stats import Stats
from tests.client.study.pupil import Pupil
from tests.client.table.simulation import rules_of
from tests.client.ui.screens import buttons_of

PEOPLE = "Гена,Аня,Пётр,Павел,Лев,Андрей,Юрий,Мария,Игорь,Санёк,Серый,Дядя Вася,Глеб (бот),Александр,Александра,Bob"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *(("Гену", "Гена"), ("с Аней", "Аня"), ("к ане", "Аня"), ("Петра", "Пётр"), ("Павла", "Павел")),
        *(("Льва", "Лев"), ("Андрея", "Андрей"), ("Юрия", "Юрий"), ("Марию", "Мария"), ("Игоря", "Игорь")),
        *(("Санька", "Санёк"), ("Серого", "Серый"), ("дядю Васю", "Дядя Вася"), ("Глеба", "Глеб (бот)")),
        *(("Александра", "Александра"), ("Александром", "Александр"), ("с Bob", "Bob")),
        *(("Александру", None), ("Ген", None), ("Юлю", None), ("", None)),
    ],
)
def test_a_name_is_known_in_any_case_unless_it_could_be_either_of_two(typed, name):
    assert named_among(typed, PEOPLE.split(",")) == name


def test_people_are_paired_and_put_out_by_their_names_in_other_cases(evening):
    host, _, _ = evening.seat(rules_of("kozel"), "Аня", "Гена", "Павел")
    host.type("напарник с Геной")
    host.type("выгнать Павла")
    chairs = host.loop.draw().place.room.chairs
    assert sorted(chair.name for chair in chairs if chair) == ["Аня", "Гена"]
    assert len({seat % 2 for seat, chair in enumerate(chairs) if chair}) == 1


def lobby_of_two(evening, **options):
    host, guest = evening.seat(rules_of("kozel"), "Anya", "Borya")
    guest.session.options = type(guest.session.options)(**vars(guest.session.options) | options)
    return host, guest


def chat_heard_by(player):
    return [event.text for event in player.events if isinstance(event, Chat)]


@pytest.mark.parametrize("greeting", ["привет", "hello", "Все готовы?"])
def test_a_greeting_in_the_lobby_is_said_once_the_player_agrees(evening, greeting):
    host, guest = lobby_of_two(evening, live=True)
    guest.type(greeting)
    assert guest.session.question.text == "Say it to the table?" and chat_heard_by(host) == []
    guest.type("да")
    evening.run(lambda: chat_heard_by(host))
    assert chat_heard_by(host) == [greeting]


def test_the_offer_to_say_it_does_not_swallow_the_next_command(evening):
    _, guest = lobby_of_two(evening, live=True)
    guest.type("привет")
    guest.type("pick")
    assert guest.session.question is None and guest.loop.phase.picker.tab == "find" and not guest.session.chat.waiting


@pytest.mark.parametrize("slip", ["redy", "готоф", "hint"])
def test_a_slip_in_a_command_is_not_taken_for_talk(evening, slip):
    _, guest = lobby_of_two(evening, live=True)
    guest.type(slip)
    assert guest.session.question is None and isinstance(guest.events[-1], Problem)


def test_a_program_is_told_how_to_talk_and_is_asked_nothing(evening):
    _, guest = lobby_of_two(evening)
    guest.type("привет")
    assert guest.session.question is None and "type say and then your words" in guest.events[-1].text


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("до 6", "to=6"),
        ("Играем до шести!", "to=6"),
        ("до 6 очков", "to=6"),
        ("to 24", "to=24"),
        ("козырь буби", "trumps=diamonds"),
    ],
)
def test_a_rule_with_its_value_is_set_in_the_picker_and_in_the_lobby(tmp_path, typed, rule):
    pupil = Pupil(tmp_path, FirstScreen()).type("pick kozel").type(typed)
    assert rule in [each.rule for each in pupil.scene.differences]
    assert [(line.name, line.tick.on) for line in pupil.scene.rules] == [(rule.partition("=")[0], True)]
    assert rule in [each.rule for each in pupil.type("done").type("host kozel").type(typed).scene.differences]
    pupil.loop.close()


def test_a_search_for_a_value_changes_nothing_until_it_is_ticked(tmp_path):
    pupil = Pupil(tmp_path, FirstScreen()).type("pick kozel").type("find до 6")
    assert pupil.scene.differences == () and "with to=6" in buttons_of(pupil.screen)
    assert "takes a number from" in pupil.type("до 0").told


def test_the_first_screen_has_three_games_and_those_that_were_played_and_the_rest_on_request(tmp_path):
    pupil = Pupil(tmp_path, FirstScreen())
    assert [game.name for game in pupil.scene.games] == ["bura", "burkozel", "kozel"]
    assert "more" in buttons_of(pupil.screen) and "type play belka, host belka" in pupil.type("белка").told
    pupil.type("play belka").type("adjourn")
    pupil.loop.close()
    pupil = Pupil(tmp_path, FirstScreen())
    assert [game.name for game in pupil.scene.games] == ["bura", "burkozel", "kozel", "belka"]
    assert len(pupil.type("more games").scene.games) == 10 and "more" not in buttons_of(pupil.screen)


@pytest.mark.parametrize(("typed", "name"), [("Вера", "Вера"), ("статистика", ""), ("more games", ""), ("help to", "")])
def test_a_command_in_answer_to_the_first_question_is_obeyed_and_is_not_a_name(tmp_path, typed, name):
    pupil = Pupil(tmp_path, FirstScreen(), Config(), live=True)
    assert "What is your name" in pupil.session.question.text
    assert (pupil.type(typed).session.config.name or "") == name
    assert bool(name) != any(isinstance(event, Notice | Stats) for event in pupil.heard)
    pupil.loop.close()
