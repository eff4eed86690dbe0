"""The real program, which also prints the clocks and its memory at three moments of every deal."""

import json
import re
import sys
import time
from pathlib import Path

from kozel_client.cli.main import main
from kozel_client.table.match import Match

MOMENTS = ("commit", "move", "roll")
"""The first "move" round opens when the hands have been shown, and "roll" when the deal has been scored."""


def stamping(close):
    stamped = set()

    def stamp(match, *arguments):
        close(match, *arguments)
        moment = (match.stage.attempt, match.round.kind if match.round else "roll")
        if moment[1] in MOMENTS and moment not in stamped:
            stamped.add(moment)
            memory = int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
            clocks = {"wall": time.monotonic(), "cpu": time.process_time(), "memory": memory}
            print(json.dumps({"event": moment[1] + "-stamp", "attempt": moment[0], **clocks}))

    return stamp


if __name__ == "__main__":
    Match.close = stamping(Match.close)
    sys.exit(main())
