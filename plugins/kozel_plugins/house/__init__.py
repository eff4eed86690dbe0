"""The built-in house rules. Each class is a plugin: its name is the class's and its text the docstring."""

from . import any_game, bura, claims, combinations, exchanges, hvalenki, kozel, redeals, sweeps

_MODULES = (any_game, bura, combinations, claims, kozel, exchanges, redeals, sweeps, hvalenki)
PLUGINS = tuple(plugin for module in _MODULES for plugin in module.PLUGINS)
