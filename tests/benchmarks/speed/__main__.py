"""Every speed and memory figure, each beside its baseline from the same run. Linux only; on loopback and a private LAN.

python -m tests.benchmarks.speed [PART ...]
"""

import argparse
import os
import tempfile

from tests.benchmarks import playouts
from tests.benchmarks.speed import dealing, keys, longevity, moving, outage, starting

PARTS = {
    "deal": dealing.measure,
    "move": moving.measure,
    "start": starting.measure,
    "keys": keys.measure,
    "outage": outage.measure,
    "playouts": playouts.measure,
    "long": longevity.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or PARTS
    if not set(chosen) <= set(PARTS):
        parser.error(f"choose from {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(KOZEL_INTERFACE="lo", KOZEL_HOME=home, LC_ALL="C.UTF-8")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        for part in chosen:
            for label, figure in PARTS[part]():
                print(f"{label:44} {figure}", flush=True)


if __name__ == "__main__":
    main()
