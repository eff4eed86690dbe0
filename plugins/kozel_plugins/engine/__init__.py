"""The rules engine. It names no game and no house rule; plugins reach it through `kozel_plugins`."""
