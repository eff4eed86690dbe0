"""A seat outlasts whatever befalls its machine as a match begins, and `resume` finds it or says why not."""

import errno
import os
import sys
import time
from unittest.mock import patch

import pytest

from kozel_client.records.archive import find_record
from kozel_client.session.destinations import NewTable
from kozel_client.table.events import MatchOver, Notice, Problem, YourTurn
from kozel_plugins.engine import BadInput
from tests.client.table.simulation import rules_of

BURA = rules_of("bura", "pack=24")


@pytest.fixture
def evening(evening):
    return evening.seed(1).watch_disks()


@pytest.fixture
def about_to_begin(evening):
    """Only the host has yet to type ready."""
    host, guest = evening.seat(BURA, "Anya", "Borya", deals=1)
    evening.agree(guest)
    return host, guest


def seats_of(player):
    return list(player.home.seats.glob("*.seat"))


def test_a_guest_who_is_unplugged_as_the_match_begins_plays_when_he_is_back(evening, about_to_begin):
    host, guest = about_to_begin
    host.loop.send("ready")
    evening.cut.add(guest.key)
    host.step()
    evening.wait(25)
    assert host.peer and guest.room
    evening.cut.clear()
    evening.finish(host, guest)


def test_a_guest_who_quits_while_he_is_unplugged_keeps_his_secret(evening, about_to_begin):
    host, guest = about_to_begin
    host.loop.send("ready")
    evening.cut.add(guest.key)
    host.step()
    evening.wait(25)
    guest.quit()
    evening.cut.clear()
    evening.finish(host, guest.resume())


@pytest.mark.parametrize("whose", [0, 1], ids=["the host's", "a guest's"])
def test_a_disk_that_is_full_as_the_match_begins_only_delays_it(evening, about_to_begin, whose):
    players = about_to_begin
    players[whose].disk_full = True
    players[0].type("ready")
    evening.wait(25)
    assert players[whose].heard("the disk is full") and not players[whose].peer
    players[whose].disk_full = False
    evening.finish(*players)


@pytest.mark.parametrize("whose", [0, 1], ids=["the host's", "a guest's"])
def test_one_rename_that_fails_as_the_match_begins_only_delays_it(evening, about_to_begin, whose):
    """A virus scanner holds a new file open for a moment."""
    players, rename = about_to_begin, os.replace
    refusals = [PermissionError(errno.EACCES, "Access is denied")]

    def refuse_once(draft, path):
        if refusals and path.is_relative_to(players[whose].home.folder):
            raise refusals.pop()
        rename(draft, path)

    with patch("os.replace", refuse_once):
        players[0].type("ready")
        evening.finish(*players)
    assert players[whose].heard("Access is denied")


def test_one_whose_disk_is_full_is_told_so_and_not_to_vote_against_the_others(evening):
    players = evening.seat(rules_of("bura", "pack=24", players=3), "Anya", "Borya", "Vera", deals=1)
    guest = players[1]
    evening.begin(*players).run(lambda: guest.peer.is_choosing)
    guest.disk_full = True
    guest.events.clear()
    evening.wait(15)
    advice = [event.text for event in guest.told(Notice | Problem)]
    assert len(advice) == 1 and "Free some disk space" in advice[0], advice
    guest.disk_full = False
    evening.finish(*players)


def test_a_secret_goes_when_its_player_leaves_after_the_match(evening, about_to_begin):
    host, guest = about_to_begin
    host.type("ready")
    evening.finish(host, guest)
    evening.run(lambda: host.room and guest.room)
    assert seats_of(host) and seats_of(guest)
    guest.quit()
    host.quit()
    assert not seats_of(host) and not seats_of(guest)


def quit_in_mid_deal(evening, name, game):
    """Everyone who is seated by this shares one home."""
    player = evening.player("shared", auto=None)
    player.name = name
    player.start(NewTable(rules_of(game), networked=False))
    evening.run(lambda: player.told(YourTurn))
    player.quit()
    evening.wait(2)
    return player


def test_resume_takes_the_newest_match_whoever_played_it(evening):
    player = quit_in_mid_deal(evening, None, "bura")
    quit_in_mid_deal(evening, "Anya", "burkozel")
    assert player.resume().peer.rules.mix.game == "burkozel"


def test_in_a_shared_home_resume_with_a_name_takes_that_player_s_match(evening):
    player = quit_in_mid_deal(evening, "Borya", "bura")
    quit_in_mid_deal(evening, "Anya", "burkozel")
    assert player.resume().peer.rules.mix.game == "bura"


def test_resume_names_a_seat_file_that_is_cut(evening):
    player = quit_in_mid_deal(evening, "Anya", "bura")
    (seat,) = seats_of(player)
    whole = seat.read_bytes()
    for length in (0, 1, len(whole) // 2, len(whole) - 1):
        seat.write_bytes(whole[:length])
        with pytest.raises(BadInput, match=f"{seat.name} is damaged"):
            player.resume()
    seat.write_bytes(whole)
    assert player.resume().peer


@pytest.mark.skipif(sys.platform == "win32", reason="the lock is not opened by os.open there")
def test_resume_says_that_the_home_cannot_be_written_and_keeps_the_seat(evening):
    """Permissions would not stop a test that is run as root."""
    player, open_file = quit_in_mid_deal(evening, "Anya", "bura"), os.open

    def only_to_read(path, flags, *others, **named):
        if flags & (os.O_WRONLY | os.O_RDWR):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))
        return open_file(path, flags, *others, **named)

    with patch("os.open", only_to_read), pytest.raises(BadInput, match="the disk is read-only"):
        player.resume()
    assert player.resume().peer


def test_the_last_record_is_the_last_played_though_the_time_zone_was_set_back(evening):
    player, written = evening.player("Anya"), []
    for hours in (12, -11):
        with patch("time.localtime", lambda when, hours=hours: time.gmtime(when + hours * 3600)):
            player.start(NewTable(BURA, networked=False, deals=1))
            evening.finish(player)
        written.append(player.told(MatchOver)[0].record)
        player.quit()
        evening.wait(2)
    assert written[1] < written[0], "the names should be out of order"
    assert str(find_record(player.home, None)) == written[1]
