"""The example presets that are shipped. Each file begins with its title, as a comment."""

from pathlib import Path
from typing import NamedTuple

from ...text import Text

_FOLDER = Path(__file__).parents[2] / "presets"


class ExamplePreset(NamedTuple):
    name: str
    title: str
    path: Path


def example_presets() -> dict[str, ExamplePreset]:
    paths = sorted(_FOLDER.glob("[!.]*.toml"))
    return {path.stem: ExamplePreset(path.stem, _title(path), path) for path in paths}


def _title(path: Path) -> Text:
    return Text(path.read_text(encoding="utf-8").splitlines()[0].removeprefix("# "))
