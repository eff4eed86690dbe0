"""What a player can take home from any table: its rules as a preset, and its drop-ins."""

from collections.abc import Callable
from pathlib import Path

from kozel_netcore.files import write_file
from kozel_plugins.engine import BadInput, Plugin, Rules
from kozel_plugins.russian import NAMES
from kozel_plugins.text import Text

from ...home.presets import keep_aside, save_preset
from ...language.words import english
from ..session import Session
from .declaring import command


class PresetCommands:
    def __init__(self, session: Session, rules: Callable[[], Rules | None]) -> None:
        self._session, self._rules = session, rules

    @property
    def _borrowed(self) -> list[Plugin]:
        """The table's drop-ins that are not the player's own."""
        rules, catalog = self._rules(), self._session.catalog
        plugins = rules.plugins if rules else ()
        return [plugin for plugin in plugins if plugin.source and not catalog.pinned(plugin.key, plugin.pin)]

    @command(
        "preset save NAME",
        Text("keep this game and its rules under a name"),
        "preset save",
        when=lambda self: self._rules(),
    )
    def preset(self, rest: str) -> None:
        session, rules = self._session, self._rules()
        action, _, name = rest.partition(" ")
        if english(action) == "save" and not name and rules and session.options.live:
            question = Text("What do you call these rules? An empty answer saves nothing.")
            return session.ask(question, lambda name: name and self.preset(f"save {name}"))
        if english(action) != "save" or not name:
            raise BadInput(Text("write it so: {usage}", usage="preset save NAME"))
        if rules is None:
            raise BadInput(Text("there are no rules to save yet; sit at a table, or type pick"))
        name = "-".join(name.strip("«»\"'").split())
        if f"game {session.catalog.game_in(name.lower())}" in session.catalog.plugins:
            raise BadInput(Text("a game is called {game}; choose another name", game=name.lower()))
        path = save_preset(session.home, name, rules.mix)
        session.answer(Text("Saved as {name}: it is on the first screen now, beside the games.", name=path.stem))
        for plugin in rules.plugins:
            if plugin.source is None and session.catalog.plugins.get(plugin.key, plugin).source:
                session.answer(Text("At your own table, your drop-in will stand in for {rule}.", rule=plugin.name))
        if borrowed := [plugin.name for plugin in self._borrowed]:
            session.answer(Text("It needs the drop-in {names}; type keep to have that too.", names=", ".join(borrowed)))
        return None

    @command("keep NAME", Text("make a drop-in of this table your own"), when=lambda self: self._borrowed)
    def keep(self, rest: str) -> None:
        session, borrowed = self._session, self._borrowed
        wanted = [plugin for plugin in borrowed if not rest or NAMES.meant(rest, [plugin.name])]
        if not borrowed:
            raise BadInput(Text("this table has no drop-in that you lack"))
        if not wanted:
            raise BadInput(Text("choose from {choices}", choices=", ".join(plugin.name for plugin in borrowed)))
        for plugin in wanted:
            path = self._place_for(plugin)
            old = keep_aside(path)
            write_file(path, (plugin.source or "").encode())
            session.catalog = session.options.reload_catalog()
            session.answer(Text("{name} is yours now, in {file}.", name=plugin.name, file=str(path)))
            if old:
                session.answer(Text("Your earlier version is in {file}.", file=str(old)))

    def _place_for(self, plugin: Plugin) -> Path:
        """A file in the player's own folder: a new one, or the one with the player's version of this drop-in."""
        folder, mine = self._session.home.plugins, self._session.catalog.plugins.get(plugin.key)
        if mine and mine.source:
            path = Path(mine.file)
            if path.parent == folder:
                return path
        else:
            path = folder / f"{plugin.name}.py"
            if not path.exists():
                return path
        raise BadInput(Text("{file} is in the way of {name}; move it away first", file=str(path), name=plugin.name))
