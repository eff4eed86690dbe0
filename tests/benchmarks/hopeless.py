"""What `strong` throws under a lead that it cannot beat. Run: python -m tests.benchmarks.hopeless [GAME]

A gift is an answer with at least seven card points more than the cheapest. It pays if, in fresh worlds, it leads every
answer that is no gift by two standard errors. It is explained if the coach, comparing it with the cheapest answer,
names a card that it keeps. The last line is JSON.
"""

import argparse
import json
import re
import time
from collections import Counter
from random import Random

from kozel_client.bots import make_bot
from kozel_client.bots.effort import Effort
from kozel_client.bots.matches import play_deal
from kozel_client.bots.search import Gap, MoveSearch
from kozel_client.study.coach.comparison import Comparison
from kozel_client.study.coach.reasons import why_better
from kozel_plugins.engine import Catalog, Mix, Standing, build_rules, card_names, points

GIFT = 7
FRESH_WORLDS = 300
MOST_DEALS = 10_000


class Watched:
    """A bot, and each hopeless answer that it has chosen."""

    def __init__(self, bot):
        self.bot, self.answers = bot, []

    def choose(self, view):
        move = self.bot.choose(view)
        if move.verb.plays and is_hopeless(view):
            self.answers.append((view, move))
        return move


def is_hopeless(view):
    """Whether an opponent is sure of the trick, and the seat has a choice of cards to give it."""
    deal, answers = view.deal, {move.cards for move in view.legal if move.verb.plays}
    if len(deal.trick) < deal.rules.players - 1 or deal.side(deal.best.seat) == deal.side(view.seat):
        return False
    return len(answers) > 1 and not any(deal.ranking.beats(cards, deal.best.cards) for cards in answers)


def verdict(view, move, random):
    answers = [answer for answer in view.legal if answer.verb == move.verb]
    least = min(points(answer.cards) for answer in answers)
    thrifty = [answer for answer in answers if points(answer.cards) < least + GIFT]
    if move in thrifty:
        return "thrifty"
    endings = MoveSearch(view, random, Effort(1000, FRESH_WORLDS)).endings([move, *thrifty])
    ours, *others = ([ending.value for ending in each] for each in endings)
    gaps = [Gap.between(ours, theirs) for theirs in others]
    return "gifts that pay" if all(gap.mean > 2 * gap.error for gap in gaps) else "idle gifts"


def reason(view, move, random):
    """The coach's words for a gift, and whether they say what it keeps."""
    cheapest = min((answer for answer in view.legal if answer.verb == move.verb), key=lambda each: points(each.cards))
    why = why_better(Comparison(view, move, cheapest, random, Effort(1000, FRESH_WORLDS)))
    kept = card_names(cheapest.cards & ~move.cards).split()
    return why, any(re.search(rf"It keeps [^.]*\b{card}\b", why) for card in kept)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="bura")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--answers", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2026, help="seeds below 1000 were used for tuning")
    parser.add_argument("--think", type=int, default=300, metavar="MS", help="processor time")
    options = parser.parse_args()
    rules, random = build_rules(Catalog.built_in(), Mix(options.game, options.players)), Random(options.seed)
    watched = Watched(make_bot("strong", random, options.think, clock=time.thread_time))
    for number in range(MOST_DEALS):
        if len(watched.answers) >= options.answers:
            break
        standing = Standing(number % rules.players, (0,) * len(rules.sides), 2)
        play_deal(rules, standing, [watched] * rules.players, Random(f"packs {options.seed} {number}"))
    tally = Counter({"thrifty": 0, "gifts that pay": 0, "of those, explained": 0, "idle gifts": 0})
    for view, move in watched.answers[: options.answers]:
        tally[kind := verdict(view, move, random)] += 1
        if kind != "thrifty":
            why, is_explained = reason(view, move, random)
            tally["of those, explained"] += is_explained and kind == "gifts that pay"
            print(f"{kind}: {move} from {card_names(view.hand)} under {card_names(view.deal.best.cards)}. {why}")
    print(json.dumps({"game": options.game, "seed": options.seed, "think": options.think, **tally}))


if __name__ == "__main__":
    main()
