"""Runs the real program in a pseudo-terminal and saves the manual's screens: python -m tests.benchmarks.picture

The deal is a real one, so the cards differ each time.
"""

import re
import sys
import tempfile
from html import escape
from itertools import groupby, product
from pathlib import Path

from tests.client.ui.terminal import ENTER, F3, Terminal

DOCS = Path(__file__).parents[2] / "docs"
LARGE, USUAL = (120, 40), (80, 24)
WIDTH, HEIGHT, MARGIN = 9, 18, 10
BACKGROUND, FOREGROUND = "1c1c1c", "d0d0d0"
CONFIG = 'name = "{name}"\nlang = "{lang}"\nbackground = "dark"\nthink = 100\ntrick-pause = 0'
HINT = "Hint:|Подсказка:"
READERS = ("en", "Anya", ".svg"), ("ru", "Аня", ".ru.svg")

# Lines are drawn and not typeset, since no font is sure to join them. These are paths within one cell.
STROKES = {
    "─━": "m0 9h9",
    "│┃": "m4.5 0v18",
    "╭┏": "m9 9q-4.5 0 -4.5 4.5v4.5",
    "╮┓": "m0 9q4.5 0 4.5 4.5v4.5",
    "╰┗": "m9 9q-4.5 0 -4.5 -4.5v-4.5",
    "╯┛": "m0 9q4.5 0 4.5 -4.5v-4.5",
}


def svg(screen):
    width, height = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    rows = [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-size="15"'
            ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
            f'<rect width="{width}" height="{height}" rx="8" fill="#{BACKGROUND}"/>',
            f'<g transform="translate({MARGIN} {MARGIN})">',
            *(shape for y, row in enumerate(rows) for shape in backgrounds(row, y * HEIGHT)),
            *(shape for y, row in enumerate(rows) for shape in characters(row, y * HEIGHT)),
            "</g></svg>\n",
        ]
    )


def colours(cell):
    fore, back = FOREGROUND if cell.fg == "default" else cell.fg, BACKGROUND if cell.bg == "default" else cell.bg
    return (back, fore) if cell.reverse else (fore, back)


def runs(row, key):
    for value, cells in groupby(enumerate(row), lambda entry: key(entry[1])):
        yield value, [(x * WIDTH, cell.data) for x, cell in cells]


def backgrounds(row, top):
    for colour, cells in runs(row, lambda cell: colours(cell)[1]):
        if colour != BACKGROUND:
            box = f'x="{cells[0][0]}" y="{top}" width="{len(cells) * WIDTH}" height="{HEIGHT}"'
            yield f'<rect {box} fill="#{colour}" shape-rendering="crispEdges"/>'


def characters(row, top):
    for ((colour, back), bold), cells in runs(row, lambda cell: (colours(cell), cell.bold)):
        for left, char in cells if colour != back else ():
            if kind := next((kind for kind in STROKES if char and char in kind), None):
                pen = f'fill="none" stroke="#{colour}" stroke-width="{1 + 1.5 * kind.index(char)}"'
                yield f'<path d="M{left} {top}{STROKES[kind]}" {pen}/>'
            elif char.strip():
                weight = ' font-weight="bold"' if bold else ""
                yield f'<text x="{left}" y="{top + 14}" fill="#{colour}"{weight}>{escape(char)}</text>'


def hand_and_buttons(terminal):
    return [line[:84] for line in terminal.lines[26:36]]


def is_worth_showing(terminal):
    """Some deals and tricks have been played, and the player is the last to play to this one."""
    felt = "\n".join(line[:84] for line in terminal.lines[:26])
    tricks = sum(int(en or ru) for en, ru in re.findall(r"tricks (\d)|(\d) взят", terminal.text))
    is_first = re.search(r"(deal|сдача) 1 ", terminal.lines[0])
    return not is_first and tricks in (1, 2) and len(re.findall(r"[│┃]\w+[♣♠♥♦]", felt)) == 3


def play_to_a_hint(terminal):
    for _ in range(500):
        if terminal.see("(Your turn|Ваш ход)|rematch|реванш")[1] is None:
            break
        terminal.press(F3)
        terminal.see(HINT)
        if is_worth_showing(terminal):
            return think_again(terminal)
        before = hand_and_buttons(terminal)
        terminal.press(ENTER)
        terminal.until(lambda before=before: hand_and_buttons(terminal) != before)
    raise SystemExit("The match ended before a moment worth showing; run this again.")


def think_again(terminal):
    """The bots have played fast to get here, but the hint should be one that a player would get."""
    terminal.type("set think 2000")
    terminal.lose(HINT)
    terminal.press(F3)
    terminal.see(HINT)


def set_a_price(terminal):
    for line in ("pick burkozel", "prices", "no-trick 6"):
        terminal.type(line)
    terminal.see(r"\+\S+=6")


def await_a_puzzle(terminal):
    terminal.see("Find the best move|Найдите лучший ход")


PICTURES = {
    "table": (("play", "kozel"), LARGE, play_to_a_hint),
    "prices": ((), USUAL, set_a_price),
    "puzzle": (("puzzle", "kozel", "--seed", "1"), USUAL, await_a_puzzle),
}


def main(names):
    for name, (lang, player, suffix) in product(names, READERS):
        arguments, size, prepare = PICTURES[name]
        config = CONFIG.format(name=player, lang=lang)
        with (
            tempfile.TemporaryDirectory() as home,
            Terminal(Path(home), *arguments, size=size, config=config, COLORTERM="truecolor") as terminal,
        ):
            terminal.see(player)
            prepare(terminal)
            (DOCS / f"{name}{suffix}").write_text(svg(terminal.screen), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or PICTURES)
