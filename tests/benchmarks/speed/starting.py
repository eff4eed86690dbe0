"""How soon the first screen and the list of tables appear, and what a table costs while nothing happens."""

import os
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import pexpect

from kozel_netcore.lan.discovery import Browser
from tests.benchmarks.speed.baselines import round_trip
from tests.benchmarks.speed.dealing import programs

TRIES = 15
IDLE = 10


def measure():
    Path(os.environ["KOZEL_HOME"], "config.toml").write_text('name = "Anya"\n')
    pairs = [
        (_until("Anya", "-m", "kozel_client"), _until(pexpect.EOF, "-c", "import prompt_toolkit, zmq"))
        for _ in range(TRIES)
    ]
    ours, bare = map(median, zip(*pairs, strict=True))
    yield (
        "start to the first screen",
        f"{ours * 1000:.0f} ms = {ours / bare:.2f}x the imports' {bare * 1000:.0f} ms; target 2",
    )

    with programs() as kozel:
        kozel.host("p0", "kozel", "--json").expect("table")
        listed, unit = median(_listing(kozel.table) for _ in range(TRIES)), round_trip()
        figure = f"{listed * 1000:.1f} ms = {listed / unit:.0f} round trips of {unit * 1000:.2f} ms; target 100 ms"
        yield "opening the list to seeing a table", figure

        with closing(terminal("-m", "kozel_client", "join", kozel.table)) as screen:
            for n in (2, 3):
                kozel.join(f"p{n}", "--json")
            screen.expect("p3")
            screen.sendline("ready")
            screen.expect([pexpect.TIMEOUT], timeout=4)
            before = _cpu(screen.pid)
            screen.expect([pexpect.TIMEOUT], timeout=IDLE)
            yield "an idle full-screen table of four", f"{(_cpu(screen.pid) - before) / IDLE:.1%} of a core; target 2%"


def terminal(*arguments):
    child = pexpect.spawn(sys.executable, list(arguments), env=os.environ | {"TERM": "xterm-256color"}, timeout=30)
    child.delaybeforesend = None
    return child


def _until(shown, *arguments):
    started = time.perf_counter()
    with closing(terminal(*arguments)) as child:
        child.expect(shown)
        return time.perf_counter() - started


def _listing(name):
    changed, started = threading.Event(), time.perf_counter()
    with closing(Browser("lo", changed.set)) as browser:
        while not any(table.beacon.name == name for table in browser.tables()):
            assert changed.wait(5)
            changed.clear()
        return time.perf_counter() - started


def _cpu(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
