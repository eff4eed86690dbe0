"""Play seeded matches through network faults, crashes and full disks, and stop at the first broken promise.

python -m tests.benchmarks.storms [--runs N] [--first SEED]
"""

import argparse
from collections import Counter

from tqdm import tqdm

from tests.client.table.storm import storm


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    happened = Counter()
    for seed in tqdm(range(options.first, options.first + options.runs), disable=None):
        try:
            happened += storm(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    print(f"{options.runs} matches finished in agreement, with nothing lost and nobody accused, through")
    for what, count in sorted(happened.items()):
        print(f"{count:8} {what}")


if __name__ == "__main__":
    main()
