"""Windows Python under Wine, against Linux peers on a private LAN. `.ci/windows install` prepares $KOZEL_WINE."""

import os
import subprocess
from contextlib import closing
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.client.lan.network import Network, Unavailable
from tests.client.lan.programs import PATIENCE, agreed
from tests.client.lan.test_sharing import give_rule

pytestmark = pytest.mark.skipif("KOZEL_WINE" not in os.environ, reason="needs Wine; see .ci/windows")
WINDOWS = Path(__file__).parents[3] / ".ci" / "windows"
HOME = "Пётр Ильич"
AUTO = ("--auto", "easy", "--json")
SHORT = ("burkozel", "--with", "pack=24", "--without", "bura", "--without", "moscow", "--players", 2, "--deals", 1)
"""No hand wins outright, so every player gets a turn."""


@pytest.fixture(scope="module")
def hosts():
    """One idle program keeps Wine up, whose own services would otherwise inherit a player's pipes."""
    try:
        network = Network()
    except Unavailable as reason:
        pytest.skip(str(reason))
    with closing(network):
        linux, windows = network.add(2)
        idle = [*windows, WINDOWS, "-c", "print('up', flush=True); input()"]
        with subprocess.Popen(idle, stdin=PIPE, stdout=PIPE, stderr=PIPE) as wine:
            try:
                assert wine.stdout.readline().strip() == b"up"
                yield linux, windows
            finally:
                subprocess.run([WINDOWS, "stop"], check=True, timeout=PATIENCE)


@pytest.fixture
def linux(hosts):
    return {"on": hosts[0]}


@pytest.fixture
def windows(hosts):
    return {"on": hosts[1], "python": [WINDOWS], "home": HOME}


def test_a_guest_finds_a_table_takes_its_drop_in_and_speaks_russian_through_pipes(kozel, linux, windows):
    give_rule(kozel, "Anya", 10)
    host = kozel.host("Anya", *SHORT, "--with", "yard", "--json", **linux)
    guest = kozel.join("Пётр", "--plain", "--lang", "ru", **windows)
    guest.expect("line", "The last trick is worth 10 more.")
    guest.send("да")
    guest.send("ready")
    guest.expect("line", "Козырь")
    guest.send("say привет 😀")
    assert host.expect("chat", "Пётр")["text"] == "привет 😀"
    assert (kozel.folder / HOME / "ran-10").exists()
    guest.kill()
    agreed(host.play_on(), kozel.start("Пётр", "resume", *AUTO, **windows))


def test_a_host_is_found_killed_and_resumed_and_each_side_verifies_the_other(kozel, linux, windows):
    host = kozel.host("Пётр", *SHORT, "--json", **windows)
    guest = kozel.join("Anya", *AUTO, **linux)
    hand = host.expect("turn")["hand"]
    host.kill()
    guest.expect("waiting", "Пётр")
    back = kozel.start("Пётр", "resume", "--json", **windows)
    assert back.expect("turn")["hand"] == hand
    end = agreed(guest, back.play_on())
    assert end["hash"] in kozel.output("Пётр", "verify", end["record"], "--json", **windows)
    assert end["hash"] in kozel.output("Anya", "verify", *(kozel.folder / HOME).glob("records/*"), "--json")
    assert not list((kozel.folder / HOME / "seats").iterdir())


def test_strong_bots_play_a_deal_while_the_program_waits_for_input(kozel, windows):
    """They load numpy, which nothing else needs, and which looks at the standard input as it loads."""
    player = kozel.start("Пётр", "play", "kozel", "--deals", 1, "--think", 20, "--level", "strong", "--json", **windows)
    assert player.play_on().expect("deal_over")


@pytest.mark.parametrize(("mode", "kind"), [("--json", "info"), ("--plain", "line")])
def test_a_hint_comes_while_the_program_waits_for_input(kozel, windows, mode, kind):
    """The bots are easy, so it is the hint that loads numpy. In Bura every turn offers a choice."""
    player = kozel.start("Пётр", "play", "bura", "--without", "bura", "--level", "easy", "--think", 20, mode, **windows)
    player.send("hint")
    assert player.expect(kind, "Hint:")


def test_a_russian_path_is_printed_whole(kozel, windows):
    told = kozel.output("Пётр", "plugins", "new", "yard", **windows)
    assert f"{HOME}\\plugins\\yard.py" in told


def test_a_message_that_never_ends_is_dropped_and_friends_stay_linked(hosts):
    tests = ("-m", "pytest", "-p", "no:cacheprovider", "tests/netcore/test_connections.py", "-k", "on_windows")
    command = [*hosts[1], WINDOWS, *tests]
    done = subprocess.run(command, cwd=WINDOWS.parents[1], input=b"", capture_output=True, timeout=3 * PATIENCE)
    assert done.returncode == 0, done.stdout


CLOSES_ITS_WINDOW = """
import ctypes, os, sys, threading, time
from kozel_client.cli.main import main

def close():
    for _ in range(1000):
        if os.path.exists(os.environ["KOZEL_HOME"] + "/close"):
            ctypes.windll.kernelbase.CtrlRoutine(2)  # what Windows runs, on a thread of its own
        time.sleep(0.1)

threading.Thread(target=close, daemon=True).start()
main(sys.argv[3:])
os._exit(7)
"""


def test_closing_the_window_lets_the_program_end_by_itself(kozel, windows):
    player = kozel.start("Пётр", "play", *SHORT, "--json", **windows | {"python": [WINDOWS, "-c", CLOSES_ITS_WINDOW]})
    player.expect("turn")
    (kozel.folder / HOME / "close").touch()
    assert player.finish(7) == ""
    assert list((kozel.folder / HOME).glob("seats/*.seat"))
