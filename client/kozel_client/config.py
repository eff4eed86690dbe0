"""A player's settings, kept in `config.toml`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from .home import Home
from .tomlfile import read_toml, write_toml


class Config(Struct, frozen=True, rename="kebab"):
    name: str = ""
    lang: Literal["auto", "en", "ru"] = "auto"
    level: Literal["blind", "easy", "strong"] = "strong"
    think: Annotated[int, Meta(ge=1, le=60_000)] = 1000
    stop: Literal["ask", "always", "never"] = "ask"
    autoplay: bool = False
    bell: bool = True
    deck: Literal["two-colour", "four-colour", "ascii"] = "two-colour"
    background: Literal["auto", "dark", "light"] = "auto"
    mouse: bool = True
    trick_pause: Annotated[int, Meta(ge=0, le=10_000)] = 1500


def load_config(home: Home) -> Config:
    return read_toml(home.config, Config, keep_case=("name",)) if home.config.exists() else Config()


def save_setting(home: Home, name: str, value: object) -> None:
    write_toml(home.config, {name: value}, keep=True)
