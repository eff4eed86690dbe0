"""Finds plugins: the built-in ones, drop-in files and installed packages."""

import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Self

from ...russian import NAMES
from ...text import Text, suggest
from ..play.errors import FAULTS, BadInput, BadMix, KozelError, RuleError
from ..play.plugin import About, Game, Number, Plugin, plain_name, source_hash
from .about import built_in_plugin, foreign_plugin
from .hooks import PROJECT
from .naming import rules_in
from .textfile import own_files, read_text

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

EXAMPLES = Path(__file__).parents[2] / "examples"


def files_in(folder: Path) -> list[Path]:
    return [path for path in own_files(folder, ".py") if not path.name.startswith("_")]


def examples() -> dict[str, Path]:
    return {plain_name(path.stem): path for path in files_in(EXAMPLES)}


def load_file(path: Path) -> Plugin:
    return load_source(read_text(path), path.stem, str(path))


def load_source(source: str, name: str, file: str) -> Plugin:
    """Run a drop-in. This is ordinary Python, with all the rights of the player."""
    module = ModuleType(f"kozel_drop_in_{source_hash(source)[:16]}")
    module.__file__ = file
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        with redirect_stdout(sys.stderr):  # a stray print must not spoil the output of --json
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except FAULTS as error:
        raise RuleError.of(error, [file]) from error
    return foreign_plugin(module, name, file, file, source)


def packages() -> "list[EntryPoint]":
    from importlib.metadata import entry_points  # slow to import

    return sorted(entry_points(group=PROJECT), key=lambda entry: entry.name)


def load_package(entry: "EntryPoint") -> Plugin:
    try:
        hooks = entry.load()
        file = inspect.getfile(import_module(entry.module))
        hooks = hooks() if isinstance(hooks, type) else hooks
    except FAULTS as error:
        raise RuleError(Text("{file}: {cause}", file=entry.value, cause=RuleError.of(error, ()).text)) from error
    origin = Text("package {name}", name=entry.dist.name if entry.dist else entry.module)
    return foreign_plugin(hooks, entry.name, origin, file, read_text(Path(file)))


def _built_in(*packages: str) -> Iterator[Plugin]:
    for package in packages:
        yield from map(built_in_plugin, import_module(f"kozel_plugins.{package}").PLUGINS)


def earlier_revisions(plugin: Plugin) -> list[Plugin]:
    return [old for old in _built_in("retired") if old.key == plugin.key] if plugin.source is None else []


def _unknown(problem: str, name: str, known: Iterable[str], cure: str) -> BadMix:
    if name in examples():
        return BadMix(Text("{name} is an example drop-in; install it with: kozel plugins add {name}", name=name))
    return BadMix(suggest(problem, name, NAMES.with_russian(known), cure))


class Catalog:
    """Plugins by name. One that fails to load goes into `problems`, and the rest still load."""

    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        self.plugins = {plugin.key: plugin for plugin in plugins}
        self.problems: list[str] = []

    @classmethod
    def built_in(cls) -> Self:
        return cls(_built_in("games", "house"))

    @classmethod
    def load(cls, folders: Iterable[Path]) -> Self:
        catalog = cls.built_in()
        places: list[Path | EntryPoint] = [*(path for folder in folders for path in files_in(folder)), *packages()]
        for place in places:
            try:
                catalog.add(load_file(place) if isinstance(place, Path) else load_package(place))
            except KozelError as error:
                catalog.problems.append(error.text)
        return catalog

    def plus(self, *plugins: Plugin) -> Self:
        """A catalog in which these stand in place of any with their names."""
        return type(self)([*self.plugins.values(), *plugins])

    def pinned(self, key: str, pin: str) -> Plugin | None:
        """The plugin that a table names: today's, or else a built-in one that is retired or that a drop-in replaces."""
        if (plugin := self.plugins.get(key)) and plugin.pin == pin:
            return plugin
        return next(
            (plugin for plugin in _built_in("house", "retired") if (plugin.key, plugin.pin) == (key, pin)), None
        )

    @property
    def games(self) -> list[Plugin]:
        return [plugin for plugin in self.plugins.values() if isinstance(plugin.about, Game)]

    @property
    def rules(self) -> list[Plugin]:
        return [plugin for plugin in self.plugins.values() if isinstance(plugin.about, About)]

    def game(self, name: str) -> Plugin:
        games = {plugin.name: plugin for plugin in self.games}
        if name not in games:
            raise _unknown(Text("there is no game {name}", name=name), name, games, Text("kozel games lists them"))
        return games[name]

    def game_in(self, typed: str) -> str:
        """The English name of a game, if that is what a player has typed."""
        return NAMES.meant(typed, (*(game.name for game in self.games), *examples()), in_any_case=True) or typed

    def rules_in(self, texts: Iterable[str]) -> tuple[str, ...]:
        """The English names of the house rules in what a player has typed."""
        return tuple(rule for text in texts for rule in self._rules_in(text))

    def _rules_in(self, text: str) -> Iterable[str]:
        name, _, value = text.partition("=")
        if name in self.plugins and re.fullmatch("[a-z0-9-]*", value):
            return [text]
        values = {rule.name: rule.as_rule.values for rule in self.rules}
        known = {name: () if isinstance(words, Number) else words for name, words in values.items()}
        return rules_in(text, dict.fromkeys(examples(), ()) | known)

    def rule(self, name: str) -> Plugin:
        if (plugin := self.plugins.get(name)) and isinstance(plugin.about, About):
            return plugin
        known = [rule.name for rule in self.rules]
        raise _unknown(Text("there is no house rule {name}", name=name), name, known, Text("kozel plugins lists them"))

    def add(self, plugin: Plugin) -> None:
        """A drop-in replaces a built-in rule of its name. Raises BadInput if any other plugin has the name."""
        first = self.plugins.setdefault(plugin.key, plugin)
        if first.source is None and isinstance(first.about, About):
            self.plugins[plugin.key] = plugin
        elif first.source != plugin.source:
            raise BadInput(
                Text(
                    "{file}: the name {name} is taken ({origin}); rename one",
                    file=plugin.file,
                    name=plugin.name,
                    origin=first.origin,
                )
            )
