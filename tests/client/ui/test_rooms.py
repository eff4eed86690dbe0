"""The first screen and the lobby, at 80 by 24."""

import pytest
from msgspec.structs import replace

from kozel_client.evening.room import PROTOCOL_NUMBER, Chair, Device, Room, Tally
from kozel_client.language.translation import tr, use_language
from kozel_client.session.scene import Difference, FoyerScene, LobbyScene, Scene
from kozel_client.table.events import MatchOver
from kozel_client.table.roster import Terms
from kozel_client.ui.screens.frame import compose
from kozel_client.wording.explaining import game_lines
from kozel_netcore.lan.beacon import Beacon, Sighting
from kozel_plugins.engine import Catalog
from kozel_plugins.text import Text
from tests.client.ui.screens import buttons_of, lines_of, rules_of, showing, table, text_of

GAMES = game_lines(Catalog.built_in())
TWELVE = ["Anya", "Borya", "Vera", "Gena", "Dima", "Lena", "Zhenya", "Zoya", "Ilya", "Katya", "Maxim", "Nastya"]
RULES = tuple(Difference(f"rule{n}", True, "What it does.") for n in range(20))


@pytest.fixture(params=["en", "ru"])
def language(request):
    use_language(request.param)
    yield
    use_language("en")


def key_of(name):
    return name.encode().ljust(32)


def lobby(me, game="kozel", host="Anya", **changes):
    terms = replace(Terms.of(rules_of(game), None, "strong"), door="ask", clock=30)
    people = tuple(Chair(name, key_of(name)) for name in TWELVE)
    room = Room(bytes(16), "yard", key_of(host), terms, people[: terms.players], False, matches=3)
    standings = tuple(Tally(bytes(32), name, name, 3, 1) for name in TWELVE)
    room = replace(
        room, **{"bench": people[terms.players : 10], "watchers": people[10:], "standings": standings} | changes
    )
    return LobbyScene(room, room.seat_of(key_of(me)), me == host, "10.0.0.1:4000", GAMES, RULES, key_of(me))


def foyer(*beacons):
    return FoyerScene("Ann", tuple(Sighting(beacon, ("127.0.0.1", beacon.port)) for beacon in beacons), None, GAMES)


def beacon(port, playing=False):
    return Beacon(PROTOCOL_NUMBER, bytes(16), bytes([port]) * 32, port, "yard", "kozel", (), 4, 1, playing, True)


def test_the_focus_goes_to_a_table_that_appears_unless_the_player_has_moved_it():
    state = showing(foyer())
    assert compose(state, 80, 24).focused.action == "play kozel"
    state.hear([], Scene(foyer(beacon(1), beacon(2, playing=True))))
    assert compose(state, 80, 24).focused.action == "join 127.0.0.1:1"
    assert [line for line in buttons_of(state) if line.endswith(":2")] == ["join 127.0.0.1:2", "watch 127.0.0.1:2"]
    state.focus = "host bura"
    assert compose(state, 80, 24).focused.action == "host bura"


def test_the_game_in_focus_is_described_in_full(language):
    state = showing(foyer(beacon(1), beacon(2)))
    for game in GAMES:
        state.focus = f"play {game.name}"
        shown = " ".join(" ".join(line[21:] for line in lines_of(state)).split())
        assert tr(game.text).replace("†", "") in shown


def test_phones_are_offered_while_a_seat_is_free_at_a_table_on_the_lan():
    short = lobby("Borya", chairs=(*lobby("Anya").room.chairs[:3], None), bench=())
    assert "phones" in buttons_of(showing(short))
    assert "phones" not in buttons_of(showing(replace(short, address=None))) + buttons_of(showing(lobby("Borya")))


@pytest.mark.parametrize("game", ["bura", "kozel", "bura 6"])
@pytest.mark.parametrize("me", ["Anya", "Katya"])
def test_twelve_people_fit_with_the_terms_and_a_rule(language, game, me):
    lines = lines_of(showing(lobby(me, game)))
    assert all(words in "\n".join(lines[1:20]) for words in (*TWELVE, "30", "rule0"))


def test_everyone_sees_the_terms_and_only_the_host_can_change_them():
    changes = {"door open", "clock 60", "hints off", "rotate all"}
    assert changes <= {*buttons_of(showing(lobby("Anya")))}
    guest = showing(lobby("Borya"))
    assert "[door: ask] [clock: 30 s] [hints: on] [winners stay]" in text_of(guest)
    assert changes.isdisjoint(buttons_of(guest)) and "Anya (host)" in text_of(guest)


@pytest.mark.parametrize(
    ("me", "words", "buttons"),
    [
        ("Dima", "Dima (you) (host)", {"ready", "watch"}),
        ("Lena", "You are on the bench", {"watch"}),
        ("Maxim", "You are watching", {"sit"}),
        ("Stranger", "You are at the door", set()),
    ],
)
def test_one_with_no_seat_is_told_where_he_stands(me, words, buttons):
    state = showing(lobby(me, host="Dima"))
    state.focus = "leave"
    assert words in text_of(state)
    assert {"ready", "watch", "sit"} & {*buttons_of(state)} == buttons


def test_each_bot_shows_its_level():
    chairs = (Chair("Anya", key_of("Anya")), Chair("Misha", None, level="blind"), Chair("Dunya", None), None)
    text = text_of(showing(lobby("Anya", chairs=chairs)))
    assert "Misha (bot) blind" in text and "Dunya (bot) strong" in text


def test_a_watcher_neither_wins_a_match_nor_has_its_record():
    state = showing(table(watching=True))
    state.hear([MatchOver((0, 12), bytes(32), None, (0, 2), (1, 3), ())], Scene(lobby("Maxim")))
    assert "The match goes to Ann, Vera (bot)." in text_of(state)
    assert "record" not in text_of(state) and "rematch" not in buttons_of(state)


def test_the_last_screen_tells_a_loser_of_the_evening_and_that_he_sits_out():
    state = showing(table())
    state.hear([MatchOver((12, 0), bytes(32), "a.kozel", (1, 3), (0, 2), ())], Scene(lobby("Lena")))
    for words in ("You lose. The match goes to Bob, Gena.", "this evening: Anya 1, ", "You are on the bench"):
        assert words in text_of(state)


@pytest.mark.parametrize("me", ["Anya", "Vera"])
def test_a_lobby_says_whose_laptop_serves_a_guest_and_who_is_away(language, me):
    anya, borya, *others = lobby(me).room.chairs
    borya = replace(borya, ready=True, device=Device("Anya", True))
    text = " ".join(text_of(showing(lobby(me, chairs=(anya, borya, *others), teams=True))).split())
    guest = f"Borya {tr(Text('(away)'))}"
    assert tr(Text("On {owner}'s laptop: {names}", owner="Anya", names=guest)) in text
