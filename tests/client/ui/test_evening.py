"""The real program at a terminal, from the first screen to a rematch."""

import re
import secrets
import time

from kozel_client.session.line_timing import REACTION
from tests.client.ui.terminal import (
    CTRL_C,
    DOWN,
    END,
    ENTER,
    ESCAPE,
    F1,
    LETTERS,
    PAGE_UP,
    QUICK,
    RIGHT,
    TAB,
    UP,
    Terminal,
)


def play_out(terminal):
    """By the arrows, by a click and by typing, in turn."""
    for turn in range(200):
        if not (legal := terminal.await_cards()):
            return turn
        before = terminal.hand.keys()
        if turn % 3 == 0:
            terminal.press(RIGHT, " ", ENTER)
        elif turn % 3 == 1:
            terminal.click(f"(?<=│){legal[-1]}")
        else:
            terminal.type(legal[0].translate(LETTERS).lower())
        terminal.until(lambda: terminal.hand.keys() != before)  # noqa: B023
    raise AssertionError("the match does not end")


def test_a_newcomer_gets_from_the_first_screen_to_a_rematch_and_a_replay(home):
    with Terminal(home, config=QUICK.replace('name = "Ann"', "")) as terminal:
        terminal.see("What is your name")
        terminal.type("Vera")
        terminal.lose("What is your name")
        assert 'name = "Vera"' in (home / "config.toml").read_text()
        terminal.click("more games")
        terminal.click("(?<=^ )belka")
        terminal.press(DOWN)
        terminal.see("Enter starts kozel-draw")
        terminal.press(ENTER)
        assert play_out(terminal) > 0
        assert b"\a" in terminal.output
        terminal.see("the goat.*")
        terminal.see("Me-e-e-e!")
        terminal.see("were verified")

        terminal.click("review the deal")
        terminal.see("move 0 of")
        assert len(re.findall("[♣♠♥♦]", terminal.lines[2][:54])) == 4, "the bot's hand is face up"
        terminal.press(RIGHT, RIGHT)
        terminal.see("move 2 of")
        terminal.press(ESCAPE)
        terminal.click("to the lobby")
        terminal.see("matches played: 1")
        terminal.see(r"Vera \(you\) won [01]")
        terminal.click("rematch")
        terminal.see("kozel-draw · deal 1")
        terminal.type("quit")
        assert terminal.exit_status() == 0

    finished = max((home / "records").glob("*.kozel"), key=lambda path: path.stat().st_size)
    with Terminal(home, "replay", finished.name) as terminal:
        terminal.see("move 0 of")
        terminal.press(END)
        terminal.see(r"move (\d+) of \1")
        terminal.press(ESCAPE)
        assert terminal.exit_status() == 0


def test_two_players_meet_in_the_lobby_and_play_with_the_mouse(tmp_path):
    name = f"ui-{secrets.token_hex(4)}"
    with (
        Terminal(tmp_path / "host", "host", "bura", "--table", name, "--approve") as host,
        Terminal(tmp_path / "guest", "--name", "Bob", size=(120, 120)) as guest,
    ):
        host.see(r"kozel join 127\.0\.0\.1:\d+")
        guest.see(f"{name}  bura  1 of 2 seats free  usual rules")
        guest.type(f"join {name}")
        guest.see("You are at the door")
        host.click(r"\[admit")
        guest.see(r"Bob \(you\)")

        host.lose(r"\[admit")
        host.click(r"\[kozel\]")
        host.click(r"\[house rules")
        host.type("catch")
        host.click(r"\[√\] catch")
        host.see(r"\[ \] catch")
        guest.see("Now without catch")
        host.click(r"\[to the lobby")
        host.click("add a bot")
        host.see("Misha")
        host.click("add a bot")
        guest.see("Dunya")
        guest.type("partner Ann")
        guest.see(r"3 ♥ Bob \(you\)")
        guest.type("say hello there")
        host.see("<Bob> hello there")

        time.sleep(REACTION)  # a click any sooner was meant for the seats as they had been
        guest.click("(?<=\\[)ready")
        host.see("Bob √ ready")
        host.click("(?<=\\[)ready")
        guest.see("kozel · deal 1")
        host.see(r"Ann \+ Bob +0")

        host.type("leave")
        host.see("A bot will take your seat")
        host.click(r"\[no\]")
        host.lose("A bot will take your seat")
        guest.press(CTRL_C)
        assert guest.exit_status() == 130
        host.see(r"away")


def test_the_prompt_completes_remembers_and_explains(home):
    with Terminal(home, "play", "kozel-draw") as terminal:
        terminal.await_cards()
        terminal.press("hi")
        terminal.see("hint +the best move, and why")
        terminal.press(TAB)
        terminal.see("› hint")
        terminal.press(ENTER)
        hinted = terminal.see(r"Hint: play (\w+.)")[1]
        terminal.press(ENTER)
        terminal.until(lambda: hinted not in terminal.hand)

        terminal.await_cards()
        terminal.press(UP)
        terminal.see("› hint")
        terminal.press(ESCAPE)
        terminal.lose("› hint")
        terminal.type("zz")
        terminal.see("zz is not a card")
        terminal.press(F1)
        terminal.see("It is your turn. You may:")
        terminal.press(ESCAPE)
        terminal.see("Your turn")
        terminal.press(PAGE_UP)
        terminal.see("The log")
        terminal.see(f"takes .*{hinted}")
