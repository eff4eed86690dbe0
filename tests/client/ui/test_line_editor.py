"""The keys with which people edit a line in a shell, at both prompts."""

import pytest

from tests.client.ui.terminal import ESCAPE, Terminal

ALT, MOUSE_MOVES = ESCAPE, "\x1b[<35;5;5M"
EDITS = {
    "Alt-Backspace": (f"{ALT}\x7f", "say one X"),
    "Alt-B": (f"{ALT}b", "say one Xtwo"),
    "Alt-Left": ("\x1b[1;3D", "say one Xtwo"),
    "Alt-Left as Esc and the arrow": (f"{ALT}\x1b[D", "say one Xtwo"),
    "Alt-Backspace as Esc and Ctrl-H": (f"{ALT}\x08", "say one X"),
    "Ctrl-Left": ("\x1b[1;5D", "say one Xtwo"),
    "Alt-B twice, Alt-F": (f"{ALT}b{ALT}b{ALT}f", "say oneX two"),
    "Alt-B, Alt-D": (f"{ALT}b{ALT}d", "say one X"),
    "Alt-B in the Russian layout": (f"{ALT}и", "say one Xtwo"),
    "Ctrl-W, Ctrl-Y twice": ("\x17\x19\x19", "say one twotwoX"),
    "Home, Alt-Right": ("\x1b[H\x1b[1;3C", "say Xone two"),
    "Alt with a key that means nothing": (f"{ALT}q", "say one twoX"),
}


@pytest.mark.parametrize("flags", [(), ("--plain",)], ids=["full", "plain"])
def test_the_line_is_edited_as_in_a_shell(home, flags):
    with Terminal(home, *flags) as terminal:
        terminal.see("[>›] ")
        for name, (keys, result) in EDITS.items():
            terminal.press("say one two")
            terminal.see("[>›] say one two *$")
            terminal.press(keys, "X")
            terminal.until(lambda: "X" in terminal.lines[terminal.screen.cursor.y], name)
            assert terminal.lines[terminal.screen.cursor.y].rstrip().endswith(f" {result}"), name
            terminal.press("\x05\x15")  # Ctrl-E, Ctrl-U
            terminal.lose("[>›] say")


@pytest.mark.parametrize("after", ["", MOUSE_MOVES], ids=["alone", "while the mouse moves"])
def test_escape_still_clears_the_line(home, after):
    with Terminal(home) as terminal:
        terminal.see("› ")
        terminal.press("say one")
        terminal.see("› say one")
        terminal.press(ESCAPE, after)
        terminal.lose("› say one")
