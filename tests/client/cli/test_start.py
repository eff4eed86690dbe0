"""The first screen appears soon, because it does not wait for what only a match or another command needs."""

import os
import re
import sys
from contextlib import closing

import pytest

HEAVY = (
    *("aiohttp", "charset_normalizer", "cryptography", "multiprocessing", "numpy", "segno", "tomlkit", "tqdm"),
    *("kozel_netcore.deck", "kozel_netcore.log.replica", "kozel_plugins.engine.trials", "kozel_plugins.retired"),
    *("kozel_client.bots.search", "kozel_client.study.coach", "kozel_client.web", "kozel_client.wording.jsonl"),
    *("kozel_client.table.earlier", "kozel_client.table.match", "kozel_client.table.peer"),
    *("kozel_client.evening.host", "kozel_client.evening.guest", "kozel_client.session.phases.choosing"),
)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_first_screen_imports_no_heavy_module(tmp_path):
    import pexpect

    (tmp_path / "config.toml").write_text('name = "Anya"\n')
    environment = os.environ | {"KOZEL_HOME": str(tmp_path), "KOZEL_INTERFACE": "lo", "TERM": "xterm-256color"}
    flags = ["-X", "importtime", "-m", "kozel_client"]
    with closing(pexpect.spawn(sys.executable, flags, env=environment, encoding="utf-8", timeout=120)) as program:
        program.expect_exact("Anya")
        imported = set(re.findall(r"import time:.*\| +([\w.]+)", program.before))
    assert "kozel_client.ui.fullscreen" in imported
    assert [name for name in imported if name in HEAVY or name.rpartition(".")[0] in HEAVY] == []
