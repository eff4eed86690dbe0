"""Presets: a game and its house rules, kept under a name."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import Struct, field

from kozel_netcore.files import write_file
from kozel_plugins.engine import NAME, BadInput, Catalog, KozelError, Mix, Rules, example_presets, own_files
from kozel_plugins.russian import NAMES
from kozel_plugins.text import Text, suggest

from ..language.words import named_among
from .folders import Home
from .tomlfile import read_toml, write_toml

_MOST_WORDS = 6


class _Preset(Struct):
    game: str
    players: int | None = None
    added: tuple[str, ...] = field(default=(), name="with")
    dropped: tuple[str, ...] = field(default=(), name="without")


def saved_presets(home: Home) -> dict[str, Path]:
    """A name is one word in a command, so the spaces in a file's name become hyphens."""
    return {"-".join(path.stem.lower().split()): path for path in own_files(home.presets, ".toml")}


def every_preset(home: Home) -> dict[str, Path]:
    """A player's own preset comes before a shipped example of the same name."""
    return {name: example.path for name, example in example_presets().items()} | saved_presets(home)


def preset_called(home: Home, typed: str) -> str | None:
    return named_among(typed, saved_presets(home)) or NAMES.meant(typed, example_presets())


def mix_named_first(home: Home, catalog: Catalog, words: list[str]) -> tuple[Mix, str]:
    """The game or preset that the words begin with, and the rest of them.

    A preset's name may be typed with spaces for its hyphens. But `kozel 4` and `kozel contra` begin with the game.
    """
    first, after = words[0], "".join(words[1:2])
    changes_a_game = f"game {catalog.game_in(first)}" in catalog.plugins and (
        len(after) == 1 or "".join(catalog.rules_in([after])) in catalog.plugins
    )
    for size in range(1 if changes_a_game else min(len(words), _MOST_WORDS), 0, -1):
        name = " ".join(words[:size])
        if f"game {name}" not in catalog.plugins and preset_called(home, name):
            return load_preset(home, name), " ".join(words[size:])
    return Mix(first), " ".join(words[1:])


def is_a_preset(home: Home, catalog: Catalog, rules: Rules) -> bool:
    """Whether the player could have these rules again by naming one."""
    for path in every_preset(home).values():
        with suppress(KozelError):
            mix = load_preset(home, str(path)).changed(catalog)
            if replace(mix, players=rules.players) == rules.mix:
                return True
    return False


def load_preset(home: Home, file_or_name: str) -> Mix:
    saved = every_preset(home)
    name = file_or_name.lower().removesuffix(".toml")
    path = Path(file_or_name) if Path(file_or_name).is_file() else saved.get(preset_called(home, name) or name)
    if path is None:
        problem = Text("there is no preset {name}", name=file_or_name)
        cure = Text("give a file, or the name of one in {folder}", folder=str(home.presets))
        raise BadInput(suggest(problem, name, saved, cure))
    preset = read_toml(path, _Preset)
    return Mix(preset.game, preset.players, preset.added, preset.dropped)


def save_preset(home: Home, name: str, mix: Mix) -> Path:
    if not NAME.fullmatch(name):
        raise BadInput(Text("a name may have only letters, digits and hyphens; choose another"))
    path = home.presets / f"{name.lower()}.toml"
    keep_aside(path)
    values = {"game": mix.game, "players": mix.players, "with": list(mix.added), "without": list(mix.dropped)}
    write_toml(path, {key: value for key, value in values.items() if value is not None}, keep=False)
    return path


def keep_aside(path: Path) -> Path | None:
    """Copy a file that is about to be replaced to NAME.old, if there is one."""
    if not path.is_file():
        return None
    old = path.with_name(f"{path.name}.old")
    write_file(old, path.read_bytes())
    return old
