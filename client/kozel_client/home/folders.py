"""The folder that holds a player's files."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

from kozel_netcore.files import make_folder
from kozel_plugins.engine import BadInput, Catalog
from kozel_plugins.text import Text


@dataclass(frozen=True)
class Home:
    folder: Path

    @classmethod
    def find(cls) -> Self:
        if chosen := os.environ.get("KOZEL_HOME"):
            folder = Path(os.path.expanduser(chosen))  # noqa: PTH111  (pathlib raises for an unknown user)
            with suppress(FileNotFoundError):  # the working folder has been deleted
                folder = folder.absolute()
            return cls(folder)
        # The Microsoft Store's Python redirects this folder, and realpath shows where only once it exists.
        usual = platformdirs.user_data_path("kozel", False)
        with suppress(OSError):  # whatever writes there will tell the player
            make_folder(usual)
        return cls(Path(os.path.realpath(usual)))

    @property
    def addresses(self) -> Path:
        """Where the player has played, one to a line."""
        return self.folder / "addresses.txt"

    @property
    def config(self) -> Path:
        return self.folder / "config.toml"

    @property
    def identity(self) -> Path:
        return self.folder / "identity.key"

    @property
    def lessons(self) -> Path:
        """The names of those that the player has finished, one to a line."""
        return self.folder / "lessons.txt"

    @property
    def notebook(self) -> Path:
        """The puzzles that the player has met, and the deals that have been judged."""
        return self.folder / "notebook.jsonl"

    @property
    def plugins(self) -> Path:
        return self.folder / "plugins"

    @property
    def presets(self) -> Path:
        return self.folder / "presets"

    @property
    def records(self) -> Path:
        return self.folder / "records"

    @property
    def seats(self) -> Path:
        """The secrets of seats that are taken."""
        return self.folder / "seats"

    @property
    def shared(self) -> Path:
        """Drop-ins that matches were played with, by hash. Only a match that pins one loads it."""
        return self.folder / "shared"

    def catalog(self, folders: Iterable[Path] = ()) -> Catalog:
        return Catalog.load(self.plugin_folders(folders))

    def plugin_folders(self, others: Iterable[Path]) -> list[Path]:
        folders = list(others)
        for folder in folders:
            if not folder.is_dir():
                raise BadInput(Text("{folder} is not a folder; check --plugins-dir", folder=str(folder)))
        return [self.plugins, *folders]
