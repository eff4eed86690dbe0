"""The host, guests, players and watchers of one evening, in memory."""

import pytest
from msgspec.structs import replace

from kozel_client.evening import door
from kozel_client.evening.events import DropInAwaited, Kicked, WatcherCame
from kozel_client.evening.fetching import sources_of
from kozel_client.evening.frames import Brought, GuestRequest, Knock, Merged, Presence, Seek, VisitorList
from kozel_client.evening.guest import Guest
from kozel_client.evening.host import Host
from kozel_client.evening.room import PROTOCOL_NUMBER, Device
from kozel_client.evening.watcher import Watcher
from kozel_netcore.errors import StorageError
from kozel_plugins.engine import BadInput
from tests.client.evening.in_memory import Library, Yard
from tests.client.table.simulation import rules_of

PAIR, FOUR = rules_of("bura", "pack=24"), rules_of("kozel-24")
WITH_A_DROP_IN = rules_of("kozel-24", "last-trick")


def lobby_of(*names, rules=FOUR, **table):
    yard = Yard(rules)
    host = yard.host(names[0], **table)
    return yard, host, *(yard.join(name, host) for name in names[1:])


def match_with(*watchers, door="open"):
    yard, anya, borya = lobby_of("Anya", "Borya", rules=PAIR, door=door)
    yard.begin(anya, borya)
    return yard, anya, borya, *(yard.join(name, anya, seconds=3, watching=True) for name in watchers)


def names(program):
    return [chair.name for chair in program.role.room.people]


def watching(program):
    return [(entry.name, entry.admitted) for entry in program.role.watchers_here(program.yard.now)]


def hosts(*programs):
    """The one host whom they all have, with all of them in the room."""
    (host,) = (program for program in programs if isinstance(program.role, Host))
    assert all(program.role.room.host == host.key for program in programs)
    assert sorted(names(host)) == sorted(program.name for program in programs)
    return host


def test_ready_leaves_only_when_the_room_is_on_the_disk():
    yard, _, guest = lobby_of("Anya", "Borya")
    guest.disk_full = True
    with pytest.raises(StorageError):
        guest.run("set_ready")
    yard.wait(3)
    guest.disk_full = False
    guest.run("set_ready")
    yard.wait(1)
    ready = [(frame, disk) for _, _, frame, disk in yard.sent if isinstance(frame, Knock) and frame.ready is not None]
    assert ready and all(disk.room and disk.room.version == knock.ready for knock, disk in ready)


def test_a_claim_leaves_only_when_the_disk_says_that_the_secret_is_needed():
    yard, anya, _ = match_with()
    yard.join("Vera", anya, seconds=4)
    disks = [disk for _, _, frame, disk in yard.sent if isinstance(frame, Presence) and frame.claim]
    assert disks and all(disk.may_be_needed for disk in disks)


def test_the_next_in_turn_takes_the_lobby_over():
    yard, anya, borya, vera = lobby_of("Anya", "Borya", "Vera")
    yard.split([borya, vera])
    yard.wait(8)
    assert hosts(borya, vera) is borya and borya.role.room.lost == (anya.key,)


def test_a_guest_who_was_cut_off_finds_the_lobby_although_its_host_has_died():
    yard, anya, borya, vera, gleb = lobby_of("Anya", "Borya", "Vera", "Gleb")
    yard.split([anya, borya, vera], [gleb])
    yard.wait(15)
    anya.stop()
    yard.split([borya, vera], [gleb])
    yard.wait(15)
    assert hosts(gleb) is gleb and hosts(borya, vera) is borya
    yard.split([borya, vera, gleb])
    yard.wait(4)
    assert hosts(borya, vera, gleb) is borya


def test_two_lobbies_that_both_have_guests_become_one_under_the_first_host():
    yard, anya, borya, vera, gleb = lobby_of("Anya", "Borya", "Vera", "Gleb")
    yard.split([anya, borya], [vera, gleb])
    yard.wait(15)
    dasha = yard.join("Dasha", vera)
    assert hosts(vera, gleb, dasha) is vera
    yard.split()
    yard.wait(5)
    assert hosts(anya, borya, vera, gleb, dasha) is anya and not anya.role.room.lost


def test_lobbies_merge_although_their_hosts_have_never_met():
    yard, anya, borya = lobby_of("Anya", "Borya")
    yard.split([anya], [borya])
    yard.wait(15)
    vera, gleb = yard.join("Vera", anya), yard.join("Gleb", anya)
    anya.stop()
    yard.split([vera, gleb], [borya])
    yard.wait(15)
    yard.split([vera, gleb, borya])
    yard.wait(6)
    assert hosts(borya, vera, gleb)


def test_three_who_each_host_alone_come_together():
    yard, *all_three = lobby_of("Anya", "Borya", "Vera")
    yard.split(*([each] for each in all_three))
    yard.wait(15)
    assert all(isinstance(each.role, Host) for each in all_three)
    yard.split()
    yard.wait(8)
    assert hosts(*all_three)


def test_a_lobby_that_yields_brings_its_standings_and_its_kicks():
    yard, anya, borya, vera = lobby_of("Anya", "Borya", "Vera")
    yard.split([anya, vera], [borya])
    yard.wait(15)
    gleb = yard.join("Gleb", borya)
    yard.split([anya, vera], [borya, gleb])
    yard.wait(2)
    borya.run("kick", "Gleb", yard.now)
    lobby = borya.role.lobby
    played = tuple(replace(row, played=2, won=1) if row.name == "Borya" else row for row in lobby.room.standings)
    lobby.room = replace(lobby.room, standings=played, matches=2)
    yard.split()
    yard.wait(8)
    room = hosts(anya, borya, vera).role.room
    assert room.host == anya.key and room.matches == 2 and room.person(borya.key).wins == 1
    assert [(row.name, row.played) for row in vera.role.room.standings] == [("Anya", 0), ("Borya", 2), ("Vera", 0)]
    yard.join("Gleb", anya, identity=gleb.identity)
    assert "Gleb" not in names(anya)


def test_a_guest_who_has_kept_no_lobby_brings_nothing():
    yard, anya, borya = lobby_of("Anya", "Borya")
    anya.run("receive", borya.key, Brought((), 9, (b"k" * 32,)), yard.now)
    assert (anya.role.room.matches, anya.role.room.kicked) == (0, ())


def test_a_former_guest_cannot_take_the_first_host_s_lobby():
    yard, anya, borya, vera = lobby_of("Anya", "Borya", "Vera")
    yard.split([anya, borya])
    yard.wait(1)
    anya.run("receive", vera.key, Merged(vera.key, None), yard.now)
    assert hosts(anya, borya) is anya


@pytest.mark.parametrize("approve", [False, True])
def test_a_guest_who_comes_back_in_a_new_program_has_the_old_name_and_seat(approve):
    yard = Yard(FOUR)
    anya = yard.host("Anya", approve=approve)
    borya, vera = yard.join("Borya", anya), yard.join("Vera", anya)
    for _ in anya.role.room.at_the_door:
        anya.run("admit", "", yard.now)
    borya.stop()
    again = yard.join("Borya", anya, seconds=5, identity=borya.identity)
    assert names(vera) == ["Anya", "Borya", "Vera"] and again.role.seat == 1
    assert not any(f"{name}#2" in repr(vera.events) for name in names(vera))


def test_two_live_programs_of_one_home_are_two_players():
    yard, anya, borya = lobby_of("Anya", "Borya")
    agreed = anya.role.room.version
    twin = yard.join("Borya", anya, seconds=4, identity=borya.identity)
    assert anya.role.room.version == agreed
    assert names(anya) == ["Anya", "Borya", "Borya#2"] and (borya.role.seat, twin.role.seat) == (1, 2)


def test_a_forged_identity_takes_nobody_s_seat():
    yard, anya, borya = lobby_of("Anya", "Borya")
    borya.stop()
    forged = replace(borya.membership.credentials.member, transport_key=bytes(32))
    for _ in range(5):
        anya.run("receive", bytes(32), Knock(forged, None, b"", PROTOCOL_NUMBER), yard.now)
        yard.wait(1)
    assert anya.role.room.keys == [anya.key, borya.key]


def test_a_stranger_cannot_draw_away_a_host_who_is_alone():
    yard, anya = lobby_of("Anya")
    anya.run("receive", bytes(32), Merged(bytes(32), None), yard.now)
    assert isinstance(anya.role, Host)


def test_a_guest_who_turns_out_to_host_elsewhere_is_sought_at_once():
    yard, anya, borya = lobby_of("Anya", "Borya")
    anya.run("receive", borya.key, Seek(False, 1), yard.now)
    assert anya.role.lobby.room.lost == (borya.key,)


def test_a_watcher_who_was_cut_off_from_the_lobby_needs_no_new_approval():
    yard, anya = lobby_of("Anya", approve=True)
    vera = yard.join("Vera", anya, watching=True)
    anya.run("admit", "Vera", yard.now)
    yard.wait(1)
    yard.split([anya], [vera])
    yard.wait(2)
    assert names(anya) == ["Anya"]
    yard.split()
    yard.wait(2)
    assert names(anya) == ["Anya", "Vera"]


def test_two_live_programs_of_one_home_are_two_watchers():
    yard, anya, _, vera = match_with("Vera")
    twin = yard.join("Vera", anya, seconds=5, identity=vera.identity, watching=True)
    here = {entry.transport_key: entry.name for entry in anya.role.watchers_here(yard.now)}
    assert here == {vera.key: "Vera", twin.key: "Vera#2"}


def test_a_watcher_on_the_bench_does_not_show_the_match_to_one_who_was_kicked():
    yard, anya, borya, vera, gleb = lobby_of("Anya", "Borya", "Vera", "Gleb", rules=PAIR)
    yard.begin(anya, borya)
    anya.role.doorway.kick("Gleb", yard.now)
    yard.wait(2)
    yard.sent.clear()
    vera.run("receive", gleb.key, Knock(gleb.membership.credentials.member, None, b"", PROTOCOL_NUMBER), yard.now)
    assert vera.told(Kicked) and not yard.sent


def test_one_who_was_admitted_this_evening_is_not_asked_about_again():
    yard, anya, borya = lobby_of("Anya", "Borya", approve=True)
    anya.run("admit", "Borya", yard.now)
    borya.run("close", None)
    borya.stop()
    yard.wait(1)
    assert names(anya) == ["Anya"]
    yard.join("Borya", anya, identity=borya.identity), yard.join("Borya", anya)
    assert names(anya) == ["Anya", "Borya"] and anya.role.room.at_the_door == ("Borya",)


@pytest.mark.parametrize("absence", [0, 10])
def test_a_watcher_who_comes_back_in_a_new_program_is_admitted_under_the_old_name(absence):
    yard, anya, borya, vera = match_with("Vera", door="ask")
    anya.role.doorway.admit("Vera", yard.now)
    yard.wait(3)
    vera.stop()
    yard.wait(absence)
    again = yard.join("Vera", anya, seconds=0, identity=vera.identity, watching=True)
    for _ in range(16):
        yard.wait(0.5)
        assert len(watching(borya)) <= 1
    assert isinstance(again.role, Watcher) and watching(anya) == watching(borya) == [("Vera", True)]
    assert {event.name for event in borya.told(WatcherCame)} == {"Vera"}


@pytest.mark.parametrize("name", ["Vera", "Zoya"])
def test_one_who_is_kicked_from_the_lobby_cannot_watch_its_match(name):
    yard, anya, borya, vera = lobby_of("Anya", "Borya", "Vera", rules=PAIR)
    anya.run("kick", "Vera", yard.now)
    yard.begin(anya, borya)
    again = yard.join(name, borya, identity=vera.identity, watching=True)
    assert vera.closed == again.closed == door.TURNED_AWAY and not watching(borya)


def test_a_kick_outlasts_its_host():
    yard, anya, borya, vera = lobby_of("Anya", "Borya", "Vera")
    anya.run("kick", "Vera", yard.now)
    yard.wait(1)
    yard.split([borya])
    yard.wait(15)
    assert yard.join("Vera", hosts(borya), identity=vera.identity).closed == door.TURNED_AWAY


def test_a_kick_spares_another_person_of_the_same_home():
    yard, anya = lobby_of("Anya")
    yard.join("Borya", anya, identity=anya.identity)
    anya.run("kick", "Borya", yard.now)
    assert yard.join("Borya", anya, identity=anya.identity).closed == door.TURNED_AWAY
    assert yard.join("Vera", anya, identity=anya.identity).role.has_a_seat


@pytest.mark.parametrize("policy", ["open", "ask"])
def test_any_player_puts_a_watcher_out_for_all(policy):
    yard, anya, borya, vera, gleb = match_with("Vera", "Gleb", door=policy)
    anya.role.doorway.admit("Gleb", yard.now)
    yard.wait(2)
    borya.role.doorway.kick("vera", yard.now)
    yard.wait(3)
    assert vera.closed == door.TURNED_AWAY and anya.told(Kicked) == borya.told(Kicked) == [Kicked("Vera")]
    assert watching(anya) == watching(gleb) == [("Gleb", True)] and vera.key in anya.disk.lobby.kicked
    assert yard.join("Zoya", anya, identity=vera.identity).closed == door.TURNED_AWAY


def test_a_kicked_watcher_who_stays_gets_no_more_of_the_log_and_is_not_heard():
    yard, anya, _, vera = match_with("Vera")
    member, status = vera.membership.credentials.member, vera.role.watched.log.status
    anya.role.doorway.kick("Vera", yard.now)
    vera.stop()
    yard.sent.clear()
    for frame in (Presence(anya.role.peer.pact.table, member, True), status, GuestRequest("say", "boo")):
        anya.run("receive", vera.key, frame, yard.now)
    yard.wait(1)
    assert {type(frame) for sender, to, frame, _ in yard.sent if (sender, to) == (anya, vera.key)} == {VisitorList}
    assert "boo" not in repr(anya.events)


def test_a_kicked_guest_who_hosts_elsewhere_is_not_invited_back():
    yard, anya, _, vera = lobby_of("Anya", "Borya", "Vera")
    anya.run("kick", "Vera", yard.now)
    yard.sent.clear()
    anya.run("receive", vera.key, Seek(True, 1), yard.now)
    assert not yard.sent


def test_only_its_own_host_can_send_a_guest_to_another():
    yard, anya, borya, vera = lobby_of("Anya", "Borya", "Vera")
    yard.split([borya, vera])
    yard.wait(0.5)
    vera.run("receive", borya.key, Merged(bytes(32), ("127.0.0.1", 2)), yard.now)
    assert bytes(32) not in vera.dialled
    vera.run("receive", anya.key, Merged(bytes(32), ("127.0.0.1", 2)), yard.now)
    assert bytes(32) in vera.dialled


def test_a_player_cannot_be_kicked():
    yard, anya, borya = match_with()
    with pytest.raises(BadInput, match="only a vote"):
        anya.role.doorway.kick("Borya", yard.now)
    marks = tuple(door.marks_of(anya.membership.credentials.member))
    anya.run("receive", borya.key, VisitorList(anya.role.peer.pact.table, (), marks), yard.now)
    assert not anya.role.room.kicked


def test_everybody_knows_whose_laptop_serves_a_guest_and_whether_the_guest_is_away():
    yard, anya = lobby_of("Anya", rules=PAIR)
    borya = yard.join("Borya", anya, device=Device("Anya\x1b"))
    vera = yard.join("Vera", anya, device=Device("Anya"), watching=True)
    gleb = yard.join("Gleb", anya, watching=True)
    assert [chair.device for chair in gleb.role.room.people] == [Device(), Device("Anya"), Device("Anya"), Device()]
    yard.begin(anya, borya)
    assert [*anya.role.seat_devices.values()] == [Device("Anya")]
    for away in (True, False):
        borya.user.device = vera.user.device = Device("Anya", away)
        yard.wait(3)
        for program in (anya, borya, gleb):
            assert [*program.role.seat_devices.values()] == [Device("Anya", away)]
            assert [entry.device for entry in program.role.watchers_here(yard.now)] == [Device("Anya", away), Device()]


def test_a_drop_in_is_fetched_and_runs_only_after_a_yes():
    yard, anya = lobby_of("Anya", rules=WITH_A_DROP_IN)
    borya = yard.join("Borya", anya, library=Library(WITH_A_DROP_IN, missing=True))
    fetching, (offer,) = borya.role.fetching, sources_of(WITH_A_DROP_IN).items()
    fetching.answer((offer[0], "another text"), may_run=True)
    assert fetching.offered == offer and borya.role.rules is None and not borya.library.approvals
    fetching.answer(offer, may_run=True)
    assert borya.role.rules and borya.library.approvals == dict([offer])


def test_a_phone_s_guest_waits_for_the_owner_of_the_laptop_to_approve_a_drop_in():
    yard, anya = lobby_of("Anya", rules=WITH_A_DROP_IN)
    library = Library(WITH_A_DROP_IN, missing=True, may_approve=False)
    borya = yard.join("Borya", anya, seconds=4, library=library, device=Device("Vera"))
    assert isinstance(borya.role, Guest) and borya.role.rules is None and borya.role.fetching.offered is None
    assert borya.told(DropInAwaited) == [DropInAwaited(WITH_A_DROP_IN.drop_ins[0].key, "Vera")]
    library.approvals = sources_of(WITH_A_DROP_IN)
    yard.wait(1.5)
    assert borya.role.rules is WITH_A_DROP_IN
