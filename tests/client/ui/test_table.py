"""What the table shows and takes, apart from results."""

import re

import pytest
from msgspec.structs import replace

from kozel_client.evening.events import Matter, Offer
from kozel_client.evening.room import Tally
from kozel_client.session.scene import Scene, Watchers
from kozel_client.table.events import Chat, Moved, Notice, Problem, Reseated, Standings, TrickTaken
from kozel_client.ui.prompt import Transcript
from kozel_client.wording.talk import CHAT_SECONDS
from tests.client.ui.screens import buttons_of, choices, lines_of, news_of_a_match, showing, table, text_of


def felt_of(state):
    return "\n".join(line[:54] for line in lines_of(state)[1:20])


@pytest.mark.parametrize("speaker", ["Ann", "Bob", "Gena"])
def test_chat_is_beside_its_speaker_for_a_few_seconds(monkeypatch, speaker):
    state = showing(table())
    monkeypatch.setattr("time.monotonic", lambda: 100.0)
    state.hear([Chat(speaker, "first"), Chat(speaker, "well done")], state.scene)
    lines = felt_of(state).splitlines()
    (x, y), (name_x, name_y) = (
        next((line.index(words), y) for y, line in enumerate(lines) if words in line)
        for words in ('"well done"', speaker)
    )
    assert abs(x - name_x) < 9 and y - name_y in (0, 1)
    assert "first" not in felt_of(state) and 100 + CHAT_SECONDS in state.alarms
    monkeypatch.setattr("time.monotonic", lambda: 100 + CHAT_SECONDS)
    assert "well done" not in felt_of(state)


@pytest.mark.parametrize(("move", "words"), [("declare", "Stop!"), ("signal last", "My last!"), ("contra", "Contra!")])
def test_a_move_of_words_is_shown_as_said(move, words):
    state = showing(table())
    state.hear([Moved(1, move, 0)], state.scene)
    assert words in felt_of(state) and state.log[-1].text == f"Bob: {words}"


def test_one_key_plays_the_only_set():
    state = showing(table(choices=choices("fold 7H KH 9S", "play 7H KH 9S", "claim")))
    state.enter(None)
    assert state.sent == ["play 9S 7H KH"]


def test_one_key_gives_no_card_away():
    state = showing(table(choices=choices("give 7H", "pass")))
    state.enter(None)
    assert state.sent == []


@pytest.mark.parametrize(("moves", "status"), [((), "Waiting for Bob"), (("play 7H", "play KH", "claim"), "Your turn")])
def test_a_vote_hides_neither_the_turn_nor_the_moves(moves, status):
    offers = Offer("vote forfeit", "", "Gena forfeits"), Offer("vote wait", "", "wait")
    vote = Matter("vote", "A vote is open.", "A vote is open: Gena forfeits this deal.", offers)
    state = showing(table(choices=choices(*moves), matters=(vote,)))
    state.hear([Notice("Waiting for Gena.", "waiting"), Notice(vote.text, "vote")], state.scene)
    assert status in felt_of(state) and "[Gena forfeits]" in text_of(state)
    assert "Gena forfeits this deal" in text_of(state)
    assert buttons_of(state) == [*moves[2:], "vote forfeit", "vote wait"]


def test_a_refusal_goes_with_the_next_line_and_a_problem_stays_in_the_log():
    state = showing(table())
    state.hear([Problem("disk full"), Problem("no card", refusal=True)], state.scene)
    assert "no card" in text_of(state)
    state.submit("7h")
    assert "no card" not in text_of(state) and "disk full" in text_of(state)


@pytest.mark.parametrize(("game", "readable"), [("bura", False), ("burkozel", True)])
def test_plain_lines_keep_old_tricks_only_where_the_count_is_open(home, game, readable):
    transcript, printed, tricks = Transcript(), [], 0
    for events, scene in news_of_a_match(home, game, deals=4):
        printed += [line.text for line in transcript.hear(events, scene) if not line.text.startswith("Trumps")]
        if any(isinstance(event, TrickTaken) for event in events):
            tricks += 1
            assert sum("takes the trick" in line.text for line in transcript.fleeting) <= 1
            assert bool(transcript.echo("7h")) == readable or not hasattr(scene.place, "open_count")
    undeclared = [text for text in printed if "Stop!" not in text]  # a combination is shown to all, and is no trick
    assert tricks and bool(re.search(r"\b(10|[6-9JQKA])[CSHD]\b", " ".join(undeclared))) == readable


def test_the_time_left_and_a_player_over_time():
    assert "Your turn · 12 s" in text_of(showing(table(choices=choices("play 7H"), seconds=12)))
    offers = Offer("vote void", "", "redeal without Bob"), Offer("vote forfeit", "", "Bob forfeits")
    late = showing(table(seconds=0, over_time=True, matters=(Matter("over_time", "Held up.", "", offers),)))
    assert "Waiting for Bob · over time" in text_of(late) and buttons_of(late) == ["vote void", "vote forfeit"]


def test_the_key_for_a_hint_is_offered_only_with_hints_on():
    assert ["F3" in lines_of(showing(table(hints=hints)))[-1] for hints in (True, False)] == [True, False]


def test_the_players_see_who_watches_knocks_and_asks_for_a_seat():
    state = showing(table(watchers=Watchers(("Dima", "Lena"), ("Olya",), ("Dima",)), runners={2: "Ann"}))
    for words in ("Watching (2): Dima, Lena", "Olya is at the door", "Dima asks for a seat", "run by Ann"):
        assert words in text_of(state)
    assert buttons_of(state) == ["admit Dima", "admit Olya"]


def test_a_watcher_sees_backs_and_waits_for_the_nearest_seat_like_any_other():
    state = showing(table(hand="", turn=0, watching=True))
    assert felt_of(state).count("│░░░│") == 6 and "Waiting for Ann" in felt_of(state)
    assert buttons_of(state) == ["sit"]
    assert buttons_of(showing(table(watching=True, for_a_seat="You wait for a seat."))) == ["learn", "watch"]


def test_a_bot_that_takes_a_seat_is_marked_however_long_the_name():
    names = ("Ann", "Bartholomew the Youngest (bot)", "Vera", "Gena")
    state = showing(table())
    state.hear([Reseated(names, "A bot sits down."), Moved(1, "claim", 0)], Scene(table(names=names)))
    assert text_of(state).count("… (bot)") == 2
    assert state.log[-1].text.startswith(names[1])


def test_standings_cover_the_table_only_when_asked_for():
    state, standings = showing(table()), Standings(tuple(Tally(bytes(32), name, name, 2, 1) for name in "AB"))
    state.hear([standings], state.scene)
    assert state.overlay is None
    state.hear([replace(standings, asked=True)], state.scene)
    assert state.overlay.lines[-1].text == "B: played 2, won 1"
