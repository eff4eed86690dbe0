"""The commands, and the parser that is built from them and from the flags of `Invocation`."""

import argparse
from contextlib import suppress
from dataclasses import fields
from functools import partial
from typing import Any, NamedTuple, NoReturn

from kozel_plugins.engine import BadInput
from kozel_plugins.text import Text, suggest

from ..language.russian_words import blanks_in_russian
from ..language.translation import speaks_russian, tr
from ..language.words import meant, spoken, spoken_command
from .invocation import Bounds, Flag, Invocation


class Subcommand(NamedTuple):
    """`run` names a function, whose module is imported only if it runs. An `operand` in brackets is optional."""

    run: str
    help: Text
    operand: str = ""


COMMANDS = {
    "kozel": Subcommand("seat.first_screen", Text("Bura, Burkozel and Kozel over a LAN, with no server.")),
    "kozel play": Subcommand("seat.play", Text("play against bots on this machine"), "[GAME]"),
    "kozel host": Subcommand("seat.host", Text("open a table on the LAN"), "[GAME]"),
    "kozel join": Subcommand("seat.join", Text("sit down at a table"), "[TABLE-or-HOST]"),
    "kozel watch": Subcommand("seat.watch", Text("follow a table without a seat"), "[TABLE-or-HOST]"),
    "kozel resume": Subcommand("seat.resume", Text("return to your unfinished match"), "[RECORD-or-HOST]"),
    "kozel web": Subcommand("web.web", Text("play in this machine's browser")),
    "kozel learn": Subcommand("learning.learn", Text("take short lessons at the table"), "[GAME-or-LESSON]"),
    "kozel puzzle": Subcommand(
        "puzzles.puzzle", Text("find the best move: in your own mistakes first, and then in new deals"), "[GAME]"
    ),
    "kozel stats": Subcommand("puzzles.stats", Text("your matches and wins, and what your choices cost"), "[GAME]"),
    "kozel hint": Subcommand("learning.hint", Text("the best move where a written deal stops"), "FILE"),
    "kozel analyse": Subcommand("learning.analyse", Text("judge your choices in a past match"), "[RECORD]"),
    "kozel practice": Subcommand(
        "learning.practice", Text("play on from a written deal against bots, with undo"), "FILE"
    ),
    "kozel tables": Subcommand("network.tables", Text("list the tables on the LAN")),
    "kozel games": Subcommand("listing.games", Text("list the games")),
    "kozel rules": Subcommand("listing.rules", Text("print the rules of one exact table"), "[GAME]"),
    "kozel plugins": Subcommand("plugins.show", Text("list the plugins, start one or test one")),
    "kozel plugins new": Subcommand("plugins.new", Text("start a house rule of your own"), "NAME"),
    "kozel plugins add": Subcommand("plugins.add", Text("install one of the example drop-ins"), "NAME"),
    "kozel plugins check": Subcommand("plugins.check", Text("test a drop-in in every game that can take it"), "FILE"),
    "kozel referee": Subcommand("listing.judge", Text("judge a written deal; - is standard input"), "FILE"),
    "kozel history": Subcommand("records.history", Text("list past matches, with totals")),
    "kozel replay": Subcommand("records.replay", Text("step through a past match"), "[RECORD]"),
    "kozel verify": Subcommand("records.verify", Text("check a record's signatures, proofs and score"), "[RECORD]"),
    "kozel export": Subcommand("records.export", Text("print a record as written deals"), "[RECORD]"),
    "kozel arena": Subcommand("arena.arena", Text("set bots against bots"), "[GAME]"),
    "kozel doctor": Subcommand("network.doctor", Text("say why players cannot see each other"), "[HOST]"),
    "kozel completion": Subcommand("completion.script", Text("print the completion script for bash or zsh"), "SHELL"),
}
SHELLS = ("bash", "zsh")

_ARGPARSE_MESSAGES = {
    "usage: ": Text("usage: "),
    "positional arguments": Text("positional arguments"),
    "options": Text("options"),
    "show this help message and exit": Text("show this help message and exit"),
    "unrecognized arguments: %s": Text("unrecognized arguments: {words}", words="%s"),
    "the following arguments are required: %s": Text("the following arguments are required: {words}", words="%s"),
    "ambiguous option: %(option)s could match %(matches)s": Text(
        "ambiguous option: {flag} could match {words}", flag="%(option)s", words="%(matches)s"
    ),
    "argument %(argument_name)s: %(message)s": Text(
        "argument {flag}: {problem}", flag="%(argument_name)s", problem="%(message)s"
    ),
    "expected one argument": Text("expected one argument"),
    "ignored explicit argument %r": Text("ignored explicit argument {words}", words="%r"),
}
"""By their ids in gettext. Python ships no translation of them."""


def _gettext(message: str) -> str:
    return tr(_ARGPARSE_MESSAGES.get(message, message))


argparse._ = _gettext  # type: ignore[attr-defined]  # its gettext hook


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(Text("{problem}; see {command} --help", problem=message, command=self.prog))


class _FirstParser(_Parser):
    def format_help(self) -> str:
        """argparse cannot put commands into groups, so a parser that has only the flags writes the help."""
        from .overview import command_groups, where_to_read_more

        commands = command_groups({word: COMMANDS[f"kozel {word}"].help for word in _words_after("kozel")})
        bare = Text("With no command, kozel opens the first screen.")
        flags = _Parser(
            usage=f"kozel [{_blanks('COMMAND')}] [{tr(Text('options'))}]",
            description=f"{self.description}\n{tr(bare)}\n\n{commands}",
            epilog=where_to_read_more(),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        _add_version(flags)
        _add_flags(flags, "kozel")
        return flags.format_help()


def parse(arguments: list[str]) -> dict[str, Any]:
    """The flags that were given, and under `run` the function of the command."""
    if not arguments:  # the first screen need not wait for a parser
        return {"run": COMMANDS["kozel"].run}
    return vars(build_parser().parse_args(_with_commands_spelt_out("kozel", arguments)))


def build_parser() -> argparse.ArgumentParser:
    parser = _FirstParser("kozel")
    _add_version(parser)
    _fill(parser, "kozel")
    return parser


def _add_version(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--version", help=tr(Text("print the version")), action="store_const", dest="run", const="listing.version"
    )


def _fill(parser: argparse.ArgumentParser, command: str) -> None:
    run, text, operand = COMMANDS[command]
    parser.description = tr(text)
    parser.set_defaults(run=run)
    if operand:
        parser.add_argument("operand", metavar=_blanks(operand.strip("[]")), nargs="?" if "[" in operand else None)
    _add_flags(parser, command)
    if words := _words_after(command):
        blank = _blanks("COMMAND" if command == "kozel" else "ACTION")
        parsers = parser.add_subparsers(metavar=blank, parser_class=_Parser)
        for word in words:
            longer = f"{command} {word}"
            _fill(parsers.add_parser(spoken_command(word), help=tr(COMMANDS[longer].help)), longer)


def _words_after(command: str) -> list[str]:
    return [name.split()[-1] for name in COMMANDS if name.rpartition(" ")[0] == command]


def _with_commands_spelt_out(command: str, arguments: list[str]) -> list[str]:
    """A command may be typed in either language or keyboard layout, and argparse knows one spelling of each."""
    if not (words := _words_after(command)):
        return arguments
    parser = _Parser(" ".join(["kozel", *map(spoken_command, command.split()[1:])]), add_help=False)
    _add_flags(parser, command)
    parser.add_argument("rest", nargs=argparse.REMAINDER)
    if not (rest := parser.parse_known_args(arguments)[0].rest):
        return arguments
    word = one_of({word: spoken_command(word) for word in words}, rest[0])
    return [*arguments[: -len(rest)], spoken_command(word), *_with_commands_spelt_out(f"{command} {word}", rest[1:])]


def _add_flags(parser: argparse.ArgumentParser, command: str) -> None:
    """No flag gets a default here, so that one given before the command is not overwritten after it."""
    for field in fields(Invocation):
        flag: Flag | None = field.metadata.get("flag")
        if flag and (not flag.commands or command.removeprefix("kozel ") in flag.commands.split()):
            name = flag.name or field.name.replace("_", "-")
            options = {"action": "append" if field.default == () else "store", **_value_of(flag, name)}
            parser.add_argument(f"--{name}", dest=field.name, help=tr(flag.help), default=argparse.SUPPRESS, **options)


def _value_of(flag: Flag, name: str) -> dict[str, Any]:
    if isinstance(flag.takes, Bounds):
        return {"type": partial(_number, flag.takes), "metavar": _blanks(flag.blank)}
    if isinstance(flag.takes, tuple):
        shown = {word: spoken(f"{name} {word}").split()[-1] for word in flag.takes}
        return {"type": partial(one_of, shown), "metavar": "{" + ",".join(shown.values()) + "}"}
    return {"type": flag.takes, "metavar": _blanks(flag.blank)} if flag.blank else {"action": "store_true"}


def one_of(shown: dict[str, str], typed: str) -> str:
    """The English word that was meant. `shown` maps each to the word in the player's language."""
    if word := meant(typed, shown):
        return word
    cure = Text("choose from {choices}", choices=", ".join(shown.values()))
    raise BadInput(suggest(Text("{word} is not known here", word=typed), typed, {*shown, *shown.values()}, cure))


def _number(allowed: Bounds, typed: str) -> float:
    with suppress(ValueError):
        if allowed.least <= (value := allowed.kind(typed)) <= allowed.most:
            return value
    problem = Text("give a number from {least} to {most}", least=allowed.least, most=allowed.most)
    raise argparse.ArgumentTypeError(tr(problem))


def _blanks(usage: str) -> str:
    return blanks_in_russian(usage) if speaks_russian() else usage
