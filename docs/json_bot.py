"""A bot that takes a seat through `--json`. Give it any arguments of kozel's that open or join a table:

python docs/json_bot.py play kozel --level easy
"""

import json
import subprocess
import sys

POINTS = {"A": 11, "10": 10, "K": 4, "Q": 3, "J": 2}


def points(move: str) -> int:
    """The card points in a move such as `play 10H KH`."""
    return sum(POINTS.get(card[:-1], 0) for card in move.split()[1:])


def choose(legal: list[str]) -> str:
    """The cheapest cards; if no cards are due, a pass; failing that, anything. A better idea goes here."""
    plays = [move for move in legal if move.split()[0] in ("play", "fold")]
    return min(plays, key=points) if plays else "pass" if "pass" in legal else legal[0]


def main() -> int:
    command = [sys.executable, "-m", "kozel_client", *(sys.argv[1:] or ["play"]), "--json"]  # the same as `kozel`
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as kozel:
        assert kozel.stdout is not None
        for line in kozel.stdout:
            match json.loads(line):
                case {"event": "turn", "legal": legal}:
                    print(choose(legal), file=kozel.stdin, flush=True)
                case {"event": "deal_over", "deal": number, "score": score}:
                    print(f"deal {number}: {score}")
                case {"event": "match_over", "score": score}:
                    print(f"final score: {score}")
                case {"event": "error", "message": message}:
                    print(message, file=sys.stderr)
    return kozel.returncode


if __name__ == "__main__":
    sys.exit(main())
