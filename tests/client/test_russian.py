"""Everything that the program says has a Russian translation, and Russian works as it is typed."""

import ast
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import kozel_client
import kozel_netcore
import kozel_plugins
from kozel_netcore.errors import NetError
from kozel_plugins.engine.about import Game
from kozel_plugins.engine.catalog import Catalog, examples, load_file

TRANSLATED = {"Text", "NetError", *(kind.__name__ for kind in NetError.__subclasses__())}
RUSSIAN = tomllib.loads((Path(kozel_client.__file__).parent / "locale" / "ru.toml").read_text(encoding="utf-8"))


@cache
def calls():
    """The name and the first argument of every call in the source that begins with a literal string."""
    packages = (kozel_netcore, kozel_plugins, kozel_client)
    return [
        (node.func.id, node.args[0].value)
        for package in packages
        for path in Path(package.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args
        if isinstance(node.args[0], ast.Constant)
    ]


@cache
def catalog():
    return Catalog.built_in().plus(*map(load_file, examples().values()))


def plugin_texts():
    for plugin in catalog().plugins.values():
        about = plugin.about
        yield from (handle.name for handle in about.offers)
        if isinstance(about, Game):
            yield from (about.text, about.family.text, *(handle.name for handle in about.family.offers))
        else:
            yield from about.not_in.values()
            yield from about.values.values() if isinstance(about.values, Mapping) else [about.text]


def templates():
    """Those that have words of their own."""
    found = {text for name, text in calls() if name in TRANSLATED} | set(plugin_texts())
    return {text for text in found if re.search("[A-Za-z]", re.sub(r"\{\w+\}", "", text))}


def fields(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None}


def test_every_template_is_translated():
    missing = sorted(templates() - set(RUSSIAN))
    assert not missing, "add to locale/ru.toml:\n" + "\n".join(missing)


def test_every_translation_is_used():
    unused = sorted(set(RUSSIAN) - templates())
    assert not unused, "remove from locale/ru.toml:\n" + "\n".join(unused)


def test_translations_keep_their_fields_and_daggers():
    def marks(text):
        return {name for name, spec in fields(text) if spec in ("", "typed", "os")}, text.count("†")

    assert [english for english, russian in RUSSIAN.items() if marks(english) != marks(russian)] == []
