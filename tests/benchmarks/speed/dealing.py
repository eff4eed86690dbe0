"""What a deal costs: each peer's CPU for the whole of it, and the wait from the first commitment to the hands."""

import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.speed.baselines import multiplication
from tests.client.lan.programs import Programs, agreed

AUTO = ("--auto", "blind", "--json")
DEALS = 15


@contextmanager
def programs(module="kozel_client"):
    with tempfile.TemporaryDirectory() as folder, closing(Programs(Path(folder), module)) as kozel:
        yield kozel


def stamped_match(kozel, game, players, deals):
    host = kozel.host("p0", game, "--players", players, "--with", "to=9999", "--deals", deals, *AUTO)
    return [host, *(kozel.join(f"p{n}", *AUTO) for n in range(1, players))]


def stamps(peer, moment, clock):
    return {stamp["attempt"]: stamp[clock] for stamp in peer.of_kind(f"{moment}-stamp")}


def measure():
    for game, players in [("kozel", 4), ("bura", 2), ("bura", 6)]:
        with programs("tests.benchmarks.speed.stamped") as kozel:
            agreed(*(peers := stamped_match(kozel, game, players, DEALS)))
        unit = multiplication()

        def figure(seconds, target, unit=unit):
            return f"{seconds * 1000:.0f} ms = {seconds / unit:,.0f} multiplications of {unit * 1e6:.0f} us{target}"

        begun, shown = ([stamps(peer, moment, "wall") for peer in peers] for moment in ("commit", "move"))
        wait = median(max(each[n] for each in shown) - min(each[n] for each in begun) for n in shown[0])
        yield f"commitment to hands, {players} peers", figure(wait, "; target 6,000" * (players == 4))
        if game == "kozel":
            yield "one peer's CPU for a deal played out", figure(max(map(_deal_cpu, peers)), "; target 3,000")


def _deal_cpu(peer):
    """The median over deals of eight tricks, from one deal's scoring to the next's, on all threads."""
    scored, costs, tricks = stamps(peer, "roll", "cpu"), [], []
    for event in peer.events:
        tricks += [0] * (event["event"] == "deal")
        if event["event"] == "trick":
            tricks[-1] += 1
    for attempt, count in enumerate(tricks):
        if count == 8 and attempt in scored:
            costs.append(scored[attempt + 1] - scored[attempt])
    return median(costs)
