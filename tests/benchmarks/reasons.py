"""How many of the coach's reasons are about the cards. Run: python -m tests.benchmarks.reasons

`medium` bots play, and one choice in three is put to the coach. A hint counts if it has a sentence about the cards
before its odds. A mistake is a random move in the same position that the analysis calls one.
With `--read LANGUAGE` every sentence is printed.
"""

import argparse
from itertools import islice
from random import Random
from types import SimpleNamespace

from kozel_client.bots import make_bot
from kozel_client.bots.effort import Effort
from kozel_client.bots.strong import honest_moves, worth_trying
from kozel_client.language.translation import say, use_language
from kozel_client.study.coach.analysis import PastChoice, judge
from kozel_client.study.coach.hints import hint_for
from kozel_client.wording.analysis import verdict
from kozel_plugins.engine import Catalog, Croupier, Mix, build_rules, card_names, examples, first_standing, load_file
from kozel_plugins.text import Text

TABLES = {
    "kozel": Mix("kozel"),
    "bura": Mix("bura", 2),
    "burkozel": Mix("burkozel"),
    "kozel +contra +swap +last-trick": Mix("kozel", None, ("contra", "swap", "last-trick")),
    "burkozel for 3 +shokha +discards=closed": Mix("burkozel", 3, ("shokha", "discards=closed")),
}
NAMES = {"en": ("Anya", "Borya", "Vera", "Gleb", "Dasha"), "ru": ("Аня", "Боря", "Вера", "Глеб", "Даша")}
SUMMARY = SimpleNamespace(attempt=0, number=1)
NOT_ABOUT_THE_CARDS = (
    *("Your chance to win", "The deal is all but", "There was too little time"),
    *("No other move", "It is your only move.", "Nothing better"),
)


def rules_for(mix):
    return build_rules(Catalog.built_in().plus(*map(load_file, examples().values())), mix)


def positions(rules, seed, level="medium"):
    """The croupier at each question of one deal after another."""
    random = Random(seed)
    bot = make_bot(level, random)
    for number in range(10_000):
        croupier = Croupier(rules, first_standing(rules, number % rules.players), random)
        while ask := croupier.deal.ask:
            yield croupier
            view = croupier.view(ask.seat)
            croupier.play(view.legal[0] if len(view.legal) == 1 else bot.choose(view))


def real_choices(rules, seed):
    random = Random(seed)
    views = (croupier.view(croupier.deal.ask.seat) for croupier in positions(rules, seed))
    return (view for view in views if len(worth_trying(view)) > 1 and random.random() < 1 / 3)


def sentences(why):
    if why.template.startswith("{p0}"):
        return [sentence for part in why.values.values() for sentence in sentences(part)]
    return [why]


def about_the_cards(why):
    return [sentence for sentence in sentences(why) if not sentence.startswith(NOT_ABOUT_THE_CARDS)]


def position_text(view, names):
    deal = view.deal
    trick = ", ".join(f"{names[play.seat]} {card_names(play.cards) or '??'}" for play in deal.trick)
    trump = "CSHD-"[deal.ranking.suit]
    return f"{names[view.seat]} [{card_names(view.hand)}] trumps {trump}, trick {len(deal.tricks) + 1}: {trick}"


def measure(rules, options):
    names, random, effort = NAMES[options.read or "en"], Random(options.seed), Effort(1000, options.worlds)
    hints, mistakes = [], []
    for view in islice(real_choices(rules, options.seed), options.choices):
        hint = hint_for(view, random, effort, names=names)
        mark = judge(SUMMARY, PastChoice(view, random.choice(honest_moves(view)), None), random, effort, names)
        hints.append(hint.why)
        mistakes += [mark.why] * mark.mistake
        if options.read:
            print(position_text(view, names))
            print("   ", say(Text("Hint: {move}. {why}", move=str(hint.move), why=hint.why)))
            if mark.mistake:
                print("   ", say(Text("{move}?", move=mark.move)), say(verdict(mark)))
    return hints, mistakes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--choices", type=int, default=40, help="at each of the five tables")
    parser.add_argument("--worlds", type=int, default=300, help="for each hint")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--read", choices=NAMES)
    options = parser.parse_args()
    use_language(options.read or "en")
    rows = {table: measure(rules_for(mix), options) for table, mix in TABLES.items()}
    rows["all"] = tuple([why for row in rows.values() for why in row[part]] for part in (0, 1))
    print(
        "| table | hints | about the cards | say about equal | mistakes | about the cards |\n|---|--:|--:|--:|--:|--:|"
    )
    for table, (hints, mistakes) in rows.items():
        good, explained = (sum(bool(about_the_cards(why)) for why in whys) for whys in (hints, mistakes))
        equal = sum("about equal" in why for why in hints)
        print(f"| {table} | {len(hints)} | {good} | {equal} | {len(mistakes)} | {explained} |")


if __name__ == "__main__":
    main()
