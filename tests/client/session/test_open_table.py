"""Watchers, latecomers, the bench, and a lobby that outlives its host."""

import pytest

from kozel_client.evening.frames import Knock
from kozel_client.evening.room import PROTOCOL_NUMBER
from kozel_client.evening.user import TableClosed
from kozel_client.records.record import Record
from kozel_client.session.destinations import Visit
from kozel_client.table.events import Chat, DealOver, MatchOver, Moved, Reseated, Standings, Started, YourTurn
from kozel_netcore.lan.beacon import Sighting
from kozel_plugins.engine import KozelError
from tests.client.session.evening import NOWHERE
from tests.client.table.simulation import rules_of

PAIR = rules_of("burkozel", "pack=24", "to=99", players=2)
THREE = rules_of("burkozel", "pack=24", "to=99", players=3)
FOUR = rules_of("kozel-halves", "pack=24", "teams", "to=99")


def watch(evening, name, table, **options):
    beacon = evening.nodes[table.key].beacon
    return evening.player(name, **options).start(Visit(Sighting(beacon, NOWHERE), watch=True))


def held(evening, rules=THREE, **table):
    """A match with one bot, in which Anya has a choice to make and takes her time."""
    host = evening.player("Anya", auto=None)
    _, guest = evening.seat(rules, host, "Borya", bots=rules.players - 2, **table)
    evening.begin(host, guest).run(lambda: host.told(YourTurn))
    return host, guest


def play_on(evening, until, *people):
    """These people play their first harmless move whenever they are asked, and make none once `until` holds."""

    def step():
        if until():
            return True
        for person in people:
            if person.peer and person.loop.phase.needs_input:
                moves = (move for move in person.told(YourTurn)[-1].legal if not move.startswith(("claim", "accuse")))
                person.loop.send(next(moves))
        return False

    evening.run(step, seconds=120)


def results(player):
    return [(deal.summary.score, deal.summary.hash) for deal in player.told(DealOver)]


def rows(player):
    return {tally.name: (tally.played, tally.won) for tally in player.told(Standings)[-1].players}


def test_a_watcher_who_comes_in_mid_deal_gets_old_results_first_and_no_hidden_card(evening):
    host, _ = held(evening, rules_of("bura", "pack=24", "discards=forced", "race=120", players=3), deals=3, door="open")
    play_on(evening, lambda: sum(deal.summary.verdict != "redeal" for deal in host.told(DealOver)) == 1, host)
    seen_before = len(results(host))
    watcher = watch(evening, "Vera", host)
    evening.run(lambda: watcher.told(Moved) or watcher.told(DealOver))
    assert watcher.told(Started)[0].seat is None and host.heard("Vera is watching")
    assert watcher.loop.draw().place.picture is None or not any(
        p.cards for p in watcher.loop.draw().place.picture.hands
    )
    play_on(evening, lambda: watcher.told(MatchOver) and host.told(MatchOver), host)
    told = [type(event) for event in watcher.events if isinstance(event, Moved | DealOver)]
    assert told[:seen_before] == [DealOver] * seen_before and results(watcher) == results(host)
    folds = [event.move for event in watcher.told(Moved) if event.move.startswith("fold")]
    assert folds and all(set(move.split()[1:]) == {"??"} for move in folds)
    assert watcher.told(MatchOver)[0].hash == host.told(MatchOver)[0].hash and not watcher.told(YourTurn)
    evening.run(lambda: watcher.room and [chair.name for chair in watcher.room.watchers] == ["Vera"])
    assert not watcher.home.records.exists() and not watcher.heard("You are at its door")


def test_at_the_door_nobody_is_sent_the_log_until_any_player_admits_him(evening):
    host, guest = held(evening)
    watcher = watch(evening, "Vera", host)
    evening.run(lambda: guest.heard("Vera is at the door")).wait(2)
    assert watcher.phase == "Visiting" and watcher.heard("at its door")
    assert {type(frame).__name__ for _, to, frame in evening.sent if to == watcher.key} == {"VisitorList"}
    guest.type("admit Vera")
    evening.run(lambda: watcher.told(Started))
    watcher.type("say hello")
    host.type("say hush")
    evening.wait(0.5)
    for each in (host, guest, watcher):
        assert set(each.told(Chat)) == {Chat("Vera", "hello"), Chat("Anya", "hush")}


def test_a_closed_door_lets_nobody_in(evening):
    host, _ = held(evening, door="closed")
    with pytest.raises(KozelError, match="door is closed"):
        watch(evening, "Vera", host)
    assert evening.nodes[host.key].admitted is not None


def test_a_watcher_is_still_only_a_watcher_after_a_restart(evening):
    host, _ = held(evening, deals=2, door="open")
    watcher = watch(evening, "Vera", host)
    evening.run(lambda: watcher.told(Started))
    watcher.kill()
    watcher.resume()
    play_on(evening, lambda: watcher.told(MatchOver), host)
    assert not host.heard("asks for") and not host.told(Reseated)


def test_a_latecomer_takes_the_bot_s_seat_only_when_every_person_agrees(evening):
    host, guest = held(evening, deals=3, door="open")
    late = evening.player("Vera").join(host)
    evening.run(lambda: host.heard("Vera asks") and guest.heard("Vera asks"))
    guest.type("admit Vera")
    play_on(evening, lambda: host.peer.standing.number == 2 and host.peer.is_choosing, host)
    assert late.phase == "Watching"
    host.type("admit Vera")
    evening.wait(1)
    play_on(evening, lambda: all(each.told(MatchOver) for each in (host, guest, late)), host)
    for each in (host, guest, late):
        assert [(event.newcomer, event.names[2]) for event in each.told(Reseated)] == [(2, "Vera")]
        assert each.verify(each.told(MatchOver)[0].record).ending.hash == host.told(MatchOver)[0].hash
    deals = Record.read(next(late.home.records.iterdir()).read_bytes()).deals
    assert [deal.places[2] == "Vera" for deal in deals if deal.verdict != "redeal"] == [False, False, True]
    assert rows(host) == rows(late) and rows(late)["Vera"][0] == 1


def test_one_who_has_left_comes_back_to_his_own_seat_and_can_lose_his_record(evening):
    host, guest = held(evening, FOUR, deals=6, door="open")
    guest.type("leave"), guest.type("yes")
    evening.run(lambda: host.heard("Borya is leaving"))
    play_on(evening, lambda: guest.phase is None, host)
    assert host.peer.names[1] == "Borya (bot)"
    guest.join(host)
    evening.run(lambda: host.heard("Borya asks"))
    host.type("admit Borya")
    play_on(evening, lambda: guest.peer and guest.peer.is_choosing, host)
    assert host.peer.names[1] == "Borya" and guest.peer.me == 2
    record = guest.home.records / guest.session.membership.saved.record
    guest.kill()
    record.unlink()
    guest.resume()
    play_on(evening, lambda: guest.told(MatchOver), host)
    assert guest.verify(record).offences == []


@pytest.mark.parametrize("seed", range(4))
def test_a_closed_terminal_does_not_stop_the_bot_of_one_who_is_leaving(evening, seed):
    host, guest = held(evening.seed(seed), deals=2)
    guest.type("leave"), guest.type("yes")
    guest.session.stop()
    play_on(evening, lambda: guest.phase is None, host)
    assert host.told(DealOver)[0].summary.audited and guest.heard("You have left")
    assert not list(guest.home.seats.iterdir())


def test_one_who_leaves_in_the_last_deal_is_not_kept_for_the_next_match(evening):
    host, guest = held(evening, deals=1)
    guest.type("leave"), guest.type("yes")
    play_on(evening, lambda: guest.phase is None and host.room, host)
    evening.run(lambda: host.room.person(guest.key) is None)


def test_leaving_a_game_against_bots_ends_it_at_once(evening):
    player = evening.player("Anya", auto=None).host(PAIR, bots=1)
    evening.begin(player).run(lambda: player.told(YourTurn))
    player.type("leave"), player.type("yes")
    assert player.phase is None and not player.told(DealOver) and not list(player.home.seats.iterdir())


def test_a_person_takes_a_bot_s_chair_at_once_in_the_lobby(evening):
    host, guest = evening.seat(PAIR, "Anya", "Borya", bots=1)
    assert [chair.name for chair in guest.room.chairs] == ["Anya", "Borya"] and not host.room.bench


def evening_of(evening, rules, people, matches, **table):
    options = {"scripted": True, "matches": matches}
    players = [evening.player(f"P{number}", **options) for number in range(people)]
    evening.seat(rules, *players, deals=1, people=people, **table)
    evening.run(lambda: all(player.phase is None for player in players), seconds=200)
    assert all(len(player.told(Standings)) == matches and rows(player) == rows(players[0]) for player in players)
    return players


def test_winners_stay_and_losers_make_way_for_those_who_have_waited_longest(evening):
    host, *_ = players = evening_of(evening, PAIR, people=4, matches=4)
    seated = [set(start.names) for start in host.told(Started)]
    queue = ["P2", "P3"]
    for start, over, following in zip(host.told(Started), host.told(MatchOver), seated[1:], strict=False):
        losers = [name for seat, name in enumerate(start.names) if seat not in over.winners]
        assert following == {*start.names} - {*losers} | {*queue[: len(losers)]}
        queue = queue[len(losers) :] + sorted(losers, key=lambda name: name not in following)
    assert sum(played for played, _ in rows(players[3]).values()) == 8


def test_with_rotate_all_everyone_sits_equally_often_and_with_new_partners(evening):
    host, *_ = evening_of(evening, FOUR, people=5, matches=5, rotate="all")
    assert {played for played, _ in rows(host).values()} == {4}
    pairs = [frozenset(start.names[side::2]) for start in host.told(Started) for side in (0, 1)]
    assert len(set(pairs)) >= 8


@pytest.mark.parametrize("fate", ["quit", "kill"])
def test_the_lobby_and_its_standings_outlive_the_host(evening, fate):
    host, first, second = evening.seat(THREE, "Anya", "Borya", "Vera", deals=1)
    evening.begin(host, first, second).run(lambda: host.told(MatchOver) and evening.all_in("Hosting", "Visiting"))
    evening.run(lambda: first.room and second.room)
    standings = host.room.standings
    getattr(host, fate)()
    evening.run(lambda: first.phase == "Hosting" and second.room.host == first.key, seconds=4)
    assert second.heard("Borya hosts the table now")
    if fate == "kill":
        host.resume()
    else:
        host.join(first)
    evening.run(lambda: host.room and host.room.host == first.key and host.room.seat_of(host.key) is not None)
    assert host.room.standings == standings and host.room.person(host.key).wins == standings[0].won
    evening.begin(first, second, host)


def test_a_guest_who_was_cut_off_and_hosted_alone_comes_back(evening):
    host, guest = evening.seat(THREE, "Anya", "Borya")
    evening.cut.add(guest.key)
    evening.run(lambda: guest.phase == "Hosting")
    evening.cut.clear()
    evening.run(lambda: guest.phase == "Visiting" and guest.room and host.room.seat_of(guest.key))
    assert host.phase == "Hosting"


def test_a_host_who_wakes_to_stale_knocks_finds_the_lobby_that_went_on_without_him(evening):
    host, *guests = evening.seat(THREE, "Anya", "Borya", "Vera")
    evening.wait(1)
    evening.players.remove(host)  # his program is stopped
    evening.cut.add(host.key)
    evening.run(lambda: any(guest.phase == "Hosting" and len(guest.loop.phase.lobby.members) == 2 for guest in guests))
    evening.cut.clear()
    evening.tick()
    for guest in guests:
        member = guest.session.membership.credentials.member
        evening.inject(guest.key, host.key, Knock(member, None, b"", PROTOCOL_NUMBER, False))
    evening.players.append(host)
    evening.run(lambda: host.phase == "Visiting" and host.room and host.room.seat_of(host.key) is not None)
    assert None not in host.room.chairs


def test_a_guest_who_only_waits_keeps_his_seat(evening):
    host, guest = evening.seat(THREE, "Anya", "Borya")
    evening.wait(1)
    room = host.room
    evening.wait(30)
    assert host.room == guest.room == room


def test_a_stranger_cannot_take_a_lone_host_s_lobby(evening):
    host, other = evening.player("Anya").host(THREE), evening.player("Gleb").host(PAIR)
    evening.nodes[other.key].dial(host.key)
    evening.tick()
    evening.inject(other.key, host.key, other.room)
    evening.wait(1)
    assert host.phase == "Hosting"


@pytest.mark.parametrize("line", ["resign", "resign match"])
def test_resigning_costs_the_ceiling_and_is_audited(evening, line):
    host, guest = held(evening, PAIR, deals=3)
    before = len(guest.told(DealOver))
    host.type(line), host.type("yes")
    result = evening.run(lambda: guest.told(DealOver)[before:]) and guest.told(DealOver)[before]
    assert result.resigned and result.summary.audited and result.summary.offender == host.told(Started)[0].seat
    assert sum(result.summary.score) - sum(result.summary.before) >= 2
    evening.wait(3)
    assert [over.winners for over in guest.told(MatchOver)] == ([(1,)] if line == "resign match" else [])


def test_with_no_hints_no_bot_plays_a_person_s_seat(evening):
    host = evening.player("Anya", auto=None).host(PAIR, hints=False)
    guest = evening.player("Borya", scripted=True).join(host)
    evening.run(lambda: guest.phase is None)
    assert isinstance(guest.failure, TableClosed) and "drop --auto" in guest.failure.text


def test_the_host_s_choices_are_shown_to_all_and_clear_ready(evening):
    host, guest = evening.seat(THREE, "Anya", "Borya")
    for line in ("door closed", "clock 30", "bot add blind", "hints off"):
        evening.agree(guest)
        host.type(line)
        evening.wait(0.2)
        assert not guest.room.person(guest.key).ready
    terms = guest.room.terms
    assert (terms.door, terms.clock, terms.hints, guest.room.chairs[2].level) == ("closed", 30, False, "blind")


def test_advice_at_the_prompt_names_no_flag_and_help_only_what_can_be_used(evening):
    host = evening.player("Anya").host(rules_of("kozel"))
    host.type("with lyusya"), host.type("help")
    assert host.heard("try it without merged") and not host.heard("--without")
    assert host.heard("kick") and not host.heard("admit") and not host.heard("review")


def test_players_do_not_talk_in_a_blind_first_deal(evening):
    host, guest = held(evening, rules_of("kozel-24"))
    host.type("say hearts")
    evening.wait(0.5)
    assert host.heard("do not talk") and not guest.told(Chat)
