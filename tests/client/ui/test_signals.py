"""The terminal is right after a signal that comes from outside."""

import os
import shutil
import signal

import pytest

from tests.client.ui.terminal import ENTER, Terminal

termios = pytest.importorskip("termios")
pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs job control")
SCREENS = pytest.mark.parametrize(
    ("flags", "turn"), [((), "Your turn"), (("--plain",), "your turn>")], ids=["full", "plain"]
)


def reads_lines(terminal):
    return termios.tcgetattr(terminal.child.child_fd)[3] & (termios.ICANON | termios.ECHO) != 0


def has_the_full_screen(terminal):
    return any(terminal.output.rfind(b"\x1b[?%dh" % n) > terminal.output.rfind(b"\x1b[?%dl" % n) for n in (1000, 1049))


@SCREENS
@pytest.mark.parametrize("name", ["SIGSTOP", "SIGTSTP"])
def test_after_a_stop_and_fg_the_screen_is_drawn_and_keys_are_read(home, flags, turn, name):
    pause = 'stty sane; echo "stopped $n"; read -r; printf "\\033[2J"; fg'
    shell = ["bash", "-mc", f'"$@"; n=1; {pause}; n=2; {pause}', "bash"]
    with Terminal(home, "play", "kozel-draw", *flags, shell=shell) as terminal:
        terminal.see(turn)
        for n in (1, 2):
            os.kill(os.tcgetpgrp(terminal.child.child_fd), getattr(signal, name))
            terminal.see(f"stopped {n}")
            assert name == "SIGSTOP" or not has_the_full_screen(terminal)
            terminal.press(ENTER)
            terminal.until(lambda: "stopped" not in terminal.text and turn in terminal.text)
            assert not reads_lines(terminal) and has_the_full_screen(terminal) == (not flags)
        terminal.type("quit")
        assert terminal.exit_status() == 0


@pytest.mark.parametrize("name", ["SIGSTOP", "SIGTSTP"])
def test_in_the_background_it_leaves_the_terminal_to_the_shell_and_comes_back_at_its_new_size(home, name):
    shell = ["bash", "-mc", '"$@"; stty sane; bg; wait; echo stopped again; read -r; fg', "bash"]
    with Terminal(home, "play", "kozel-draw", shell=shell) as terminal:
        terminal.see("Your turn")
        os.kill(os.tcgetpgrp(terminal.child.child_fd), getattr(signal, name))
        terminal.see("stopped again")
        assert reads_lines(terminal)
        terminal.resize(100, 30)
        terminal.press(ENTER)
        terminal.until(lambda: "F1 help" in terminal.lines[29] and terminal.lines[0][90:].strip())
        assert not reads_lines(terminal)


@pytest.mark.parametrize("name", ["SIGQUIT", "SIGUSR1", "SIGALRM"])
def test_a_signal_that_ends_the_program_leaves_an_ordinary_terminal(home, name):
    with Terminal(home, "play", "kozel-draw") as terminal:
        terminal.see("Your turn")
        terminal.child.kill(getattr(signal, name))
        assert terminal.exit_status() == 0
        assert not has_the_full_screen(terminal) and reads_lines(terminal)
