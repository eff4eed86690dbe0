"""A match of 200 deals: a peer's memory, and the time to resume and to verify as the record grows."""

import shutil
import time

from tests.benchmarks.speed.dealing import AUTO, STAMPED, stamped_match, stamps
from tests.benchmarks.speed.installations import programs
from tests.client.lan.programs import agreed

LENGTHS = (50, 200)


def measure():
    yield "a client with four strong bots, after 3 deals", f"{_memory_with_strong_bots():.1f} MB; target 80"
    for deals in LENGTHS:
        with programs(STAMPED) as kozel:
            peers = stamped_match(kozel, "kozel", 4, deals)
            for deal in range(1, deals):
                peers[0].expect("deal_over")
                if deal == 1:
                    shutil.copytree(kozel.folder / "p0" / "seats", kozel.folder / "seats")
            record = agreed(*peers)["record"]
            if deals == max(LENGTHS):
                memory = stamps(peers[0], "end", "memory")
                figure = ", ".join(f"{memory[n - 1]:.1f} MB after {n}" for n in (10, deals // 2, deals))
                yield "a peer's memory, by deals", f"{figure}; target 80 and flat"

            # With the seat's secret back in place, resume replays the whole record.
            shutil.copytree(kozel.folder / "seats", kozel.folder / "p0" / "seats", dirs_exist_ok=True)
            resume = _timed(lambda: kozel.start("p0", "resume", *AUTO).expect("table"))
            verify = _timed(lambda: kozel.output("p1", "verify", record))  # noqa: B023
            each = f"resume {resume / deals * 1000:.0f} ms a deal, verify {verify / deals * 1000:.0f} ms a deal"
            yield f"a record of {deals} deals", each


def _memory_with_strong_bots():
    with programs(STAMPED) as kozel:
        player = kozel.start("p0", "play", "kozel", "--deals", 3, "--think", 1000, "--auto", "strong", "--json")
        for _ in range(3):
            player.expect("deal_over")
        return max(stamps(player, "end", "memory"))


def _timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
