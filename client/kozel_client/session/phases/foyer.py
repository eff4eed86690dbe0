"""The first screen: the tables on the LAN, and the ways to a seat."""

import math

from kozel_netcore.lan.beacon import Sighting
from kozel_netcore.lan.discovery import Browser
from kozel_netcore.lan.events import Address
from kozel_plugins.engine import BadInput
from kozel_plugins.text import Text

from ...home.addresses import remembered
from ...home.config import change_setting
from ...language.cleaning import clean_name
from ...language.translation import joined
from ...language.words import english, named
from ...ports.seat_file import unfinished
from ...study import TAUGHT
from ...table.events import Notice
from ...wording.explaining import game_lines, preset_lines
from ...wording.labels import GameLine
from ...wording.tables import called, is_open, numbered_tables
from ..commands.declaring import command
from ..commands.exercises import ExerciseCommands
from ..commands.history import HistoryCommands
from ..commands.progress import ProgressCommands
from ..destinations import Choose, Destination, NewTable, Resume, Search, Visit
from ..phase import Phase
from ..scene import FoyerScene
from ..session import Session

_BEFORE_A_GAME = ("play", "host", "pick", "rules", "puzzle")


class Foyer(Phase):
    def __init__(self, session: Session) -> None:
        super().__init__(session, ExerciseCommands(session), HistoryCommands(session), ProgressCommands(session))
        self._is_new = not (session.home.records.is_dir() or session.home.lessons.is_file())
        self._browser = Browser(session.options.interface, session.wake)
        self._browser.ask_also(remembered(session.home))
        self._unfinished = next((saved.record for _, saved in unfinished(session.home).seats), None)
        self._announced: set[tuple[bytes, Address]] = set()
        self._greeted = False
        self._games = game_lines(session.catalog) + preset_lines(session.home, session.catalog)
        self._shown = self._first_games()

    def tick(self, now: float) -> float:
        session = self.session
        if not self._greeted:
            self._greeted = True
            self.emit(Notice(Text("Type play for a game against bots, host to open a table, or help."), "foyer"))
            if self._is_new:
                self.emit(Notice(Text("New to these games? Type learn for ten minutes of lessons."), "foyer"))
            else:
                better = Text("Type puzzle to learn from your mistakes, or stats to see your results.")
                self.emit(Notice(better, "foyer"))
            if self._unfinished:
                self.emit(Notice(Text("You have an unfinished match; type resume."), "foyer"))
            if session.options.live and not (session.options.name or session.config.name):
                session.ask(Text("What is your name? Enter keeps {name}.", name=session.name), self._name)
        tables = self._tables()
        for table, text in zip(tables, numbered_tables(tables), strict=True):
            if (table.beacon.key, table.address) not in self._announced:
                self.emit(Notice(text, "foyer"))
        self._announced = {(table.beacon.key, table.address) for table in tables}
        return math.inf

    def scene(self) -> FoyerScene:
        tables, more = tuple(self._tables()), tuple(game.name for game in self._hidden)
        return FoyerScene(self.session.name, tables, self._unfinished, self._shown, self._is_new, more)

    def unknown(self, line: str) -> None:
        game = self.session.catalog.game_in(line)
        if game in (each.name for each in self._games):
            raise BadInput(Text("{game} is a game; type {usage}", game=game, usage=f"play {game}, host {game}"))
        super().unknown(line)

    def completions(self) -> list[str]:
        games = [f"{word} {game.name}" for word in _BEFORE_A_GAME for game in self._games]
        tables = [f"{word} {n + 1}" for word in ("join", "watch") for n in range(len(self._tables()))]
        return [*super().completions(), *games, *tables, *(f"learn {game}" for game in TAUGHT)]

    def meanings(self) -> dict[str, str]:
        games = {f"{word} {game.name}": game.text for word in _BEFORE_A_GAME for game in self._games}
        return super().meanings() | games

    def close(self, going: Destination | None) -> None:
        self._browser.close()

    @property
    def _hidden(self) -> tuple[GameLine, ...]:
        return tuple(game for game in self._games if game not in self._shown)

    def _first_games(self) -> tuple[GameLine, ...]:
        """Those with lessons, those that the player has played, and his own."""
        session = self.session
        records = " ".join(path.name for path in session.home.records.glob("*"))
        built_in = {game.name for game in session.catalog.games if game.source is None}
        rare = {name for name in built_in if name not in TAUGHT and f"-{name}-" not in records}
        return tuple(game for game in self._games if game.name not in rare)

    def _tables(self) -> list[Sighting]:
        return sorted(self._browser.tables(), key=lambda table: not is_open(table.beacon))

    def _go_to(self, wanted: str, *, watch: bool) -> None:
        numbered = {str(number): table for number, table in enumerate(self._tables(), 1)}
        known = numbered | {"{}:{}".format(*table.address): table for table in numbered.values()}
        fitting = called(wanted, list(numbered.values())) if wanted else []
        if wanted in known or len(fitting) == 1:
            self.session.go(Visit(known.get(wanted) or fitting[0], watch=watch))
        else:
            self.session.go(Search(wanted or None, wait=3, watch=watch))

    def _name(self, line: str) -> None:
        """A player who types a command has overlooked the question, and is asked again next time."""
        session = self.session
        if english(self.in_commands(line).partition(" ")[0]) in self.commands:
            self.obey(line)
        else:
            session.config = change_setting(session.home, session.config, "name", clean_name(line or session.name))

    @command("play GAME", Text("play against bots; add a number of players, or with and house rules"))
    def play(self, rest: str) -> None:
        self.session.go(NewTable(self.session.rules_from(rest), networked=False))

    @command("host GAME", Text("open a table on the LAN"))
    def host(self, rest: str) -> None:
        self.session.go(NewTable(self.session.rules_from(rest)))

    @command("pick GAME", Text("choose house rules for a game"))
    def pick(self, rest: str) -> None:
        self.session.go(Choose(self.session.rules_from(rest)))

    @command("join TABLE", Text("sit down at a table, by its number, its name or HOST:PORT"))
    def join(self, rest: str) -> None:
        self._go_to(rest, watch=False)

    @command("watch TABLE", Text("follow a table without a seat"))
    def watch(self, rest: str) -> None:
        self._go_to(rest, watch=True)

    @command("resume", Text("return to your unfinished match"))
    def resume(self, rest: str) -> None:
        self.session.go(Resume(rest or None))

    @command("tables", Text("list the tables on the LAN"))
    def tables(self, rest: str) -> None:
        self.answer(*numbered_tables(self._tables()) or [Text("No table is open. Type host to open one.")])

    @command("more", Text("show all the games on the first screen"), when=lambda self: self._hidden)
    def more(self, rest: str) -> None:
        for game in self._hidden:
            self.emit(Notice(joined([named(game.name), game.text], " - "), "listing"))
        self._shown += self._hidden

    @command("games", Text("list the games"))
    def games(self, rest: str) -> None:
        self.answer(*(joined([named(game.name), game.text], " - ") for game in self._games))
