"""Names, cards and rules in words, and the answers to `help`, `rules`, `hand`, `score` and `last`."""

from collections.abc import Sequence

from kozel_plugins.engine import (
    Catalog,
    Game,
    KozelError,
    Meaning,
    Rules,
    Verb,
    View,
    basics,
    card_name,
    choose,
    members,
    name_in,
    rank_of,
    suit_of,
)
from kozel_plugins.text import Text

from ..evening.lobby import BOT_NAMES
from ..evening.room import Device
from ..home.folders import Home
from ..home.presets import load_preset, saved_presets
from ..language.translation import joined, tr
from ..language.words import named
from ..table.roster import BOT_MARKS
from ..table.summary import Pile
from .house_rules import BUILT_BY_CHOOSING
from .labels import GameLine

SUIT_NAMES = (Text("clubs"), Text("spades"), Text("hearts"), Text("diamonds"), Text("none"))

MOVES = {
    "play": Text("play CARDS, or just the cards - play them face up"),
    "fold": Text("fold CARDS - reply face down, and give up the trick"),
    "pass": Text("pass - let it go"),
    "claim": Text("claim - end the deal: you win if your tricks hold enough points, and lose if not"),
    "declare": Text("declare, or stop - show your combination, to take the lead or win the deal"),
    "redeal": Text("redeal - ask for the cards to be dealt again"),
    "give": Text("give CARDS - hand them over, unseen by the others"),
    "return": Text("return CARDS - give your partner these in exchange"),
    "ask": Text("ask N - ask leave to lead N cards of one rank"),
    "allow": Text("allow - agree to the request"),
    "refuse": Text("refuse - turn the request down"),
    "yield": Text("yield - let your partner lead"),
    "boast": Text("boast mirror, trousers or double-trousers - play the first trick while the cards are dealt"),
    "more": Text("more - keep these cards and take again"),
    "signal": Text("signal trailer, last or strong - tell the table: more of this suit, my last, give me points"),
    "accuse": Text("accuse - say that the other side has not followed suit; this ends the deal"),
}


def seat_name(label: str) -> str:
    """A seat's label, with a bot's mark in the player's language."""
    for mark in BOT_MARKS:
        if label.endswith(mark):
            return tr(Text("{name} (bot)", name=label.removesuffix(mark)))
    return label


def device_notes(device: Device | None) -> list[str]:
    """What follows the name of a phone's guest."""
    served = [Text("(on {owner}'s laptop)", owner=device.served_by)] if device and device.served_by else []
    return [*served, Text("(away)")] if device and device.away else [*served]


def side_names(labels: Sequence[str], sides: int) -> list[str]:
    """Seats and sides alternate, so side n is every seat that is n modulo the number of sides."""
    return [" + ".join(map(seat_name, labels[side::sides])) for side in range(sides)]


def pile_text(pile: Pile) -> str:
    return " ".join([*map(card_name, members(pile.cards)), *["??"] * (pile.size - pile.cards.bit_count())])


def trick_text(piles: Sequence[Pile], names: Sequence[str]) -> str:
    return ", ".join(f"{names[pile.seat]} {pile_text(pile)}" for pile in piles)


def taken_text(winner: int, piles: Sequence[Pile], names: Sequence[str]) -> str:
    return Text("{name} takes the trick: {cards}.", name=names[winner], cards=trick_text(piles, names))


def trumps_text(suit: int, turned: int | None) -> str:
    return Text(
        "Trumps: {suit}{card}.", suit=SUIT_NAMES[suit], card="" if turned is None else f" ({card_name(turned)})"
    )


def score_text(score: Sequence[int], names: Sequence[str]) -> str:
    return ", ".join(f"{name} {points}" for name, points in zip(side_names(names, len(score)), score, strict=True))


def chips_text(chips: Sequence[int], pot: int, names: Sequence[str]) -> str:
    return Text("Chips: {chips}; the pot {pot}.", chips=score_text(chips, names), pot=pot)


def in_order(hand: int, trumps: Sequence[int], ranks: Sequence[int]) -> list[int]:
    """Plain suits from low to high, and then the trumps together, the highest last."""

    def place(card: int) -> tuple[int, int]:
        return (4, -trumps.index(card)) if card in trumps else (suit_of(card), ranks.index(rank_of(card)))

    return sorted(members(hand), key=place)


def hand_text(hand: int, trumps: Sequence[int], ranks: Sequence[int]) -> str:
    cards = in_order(hand, trumps, ranks)
    plain, held = (" ".join(card_name(c) for c in cards if (c in trumps) == wanted) or "-" for wanted in (False, True))
    return Text("Your hand: {plain}; trumps: {trumps}", plain=plain, trumps=held)


def meanings_of(rules: Rules) -> dict[str, str]:
    """What each move does, by its first word. A rule may explain its own."""
    own = {verb.word.split()[0]: verb.text for verb in rules.offer if verb.text}
    return MOVES | {word: Text("{move} - {text}", move=word, text=text) for word, text in own.items()}


def moves_now(view: View) -> list[str]:
    """The words that answer the question, and each duty that narrows the choice."""
    words, meanings = dict.fromkeys(move.verb.word.split()[0] for move in view.legal), meanings_of(view.rules)
    moves = [meanings.get(word) or Text("{move}", move=word) for word in words]
    minds = [Text("Mind: {duty}.", duty=duty) for duty in view.duties]
    return [*filter(None, [view.prompt]), Text("It is your turn. You may:"), *moves, *minds]


def game_lines(catalog: Catalog) -> tuple[GameLine, ...]:
    games = [plugin.about for plugin in catalog.games if isinstance(plugin.about, Game)]
    return tuple(GameLine(game.name, game.players, Text(game.text)) for game in games)


def preset_lines(home: Home, catalog: Catalog) -> tuple[GameLine, ...]:
    """One that cannot be read is listed too, and says why when it is chosen."""
    lines = []
    for name in saved_presets(home):
        try:
            mix = load_preset(home, name).changed(catalog)
            players = (mix.players or catalog.game(mix.game).as_game.players[0],)
            hands = {rule: choose(catalog, rule).text for rule in mix.added if name_in(rule) in BUILT_BY_CHOOSING}
        except KozelError as error:
            lines.append(GameLine(name, (0,), error.text))
        else:
            changes = [f"+{name_in(rule) if rule in hands else rule}" for rule in mix.added]
            changes += [f"-{rule}" for rule in mix.dropped]
            text = Text("Your own rules for {game}: {rules}", game=mix.game, rules=" ".join(changes) or "-")
            lines.append(
                GameLine(name, players, joined([text, joined([*hands.values()], " ")], ". ") if hands else text)
            )
    return tuple(line for line in lines if f"game {line.name}" not in catalog.plugins)


def warning_about(verb: Verb) -> str:
    if verb.text:
        return Text("{move} - {text}", move=verb.word, text=Text("{text}.", text=verb.text))
    if verb.means is Meaning.CLAIM:
        return Text("A claim ends the deal, right or wrong.")
    return Text("This move stakes the deal, right or wrong.")


def names_round(own: str, seat: int, players: int, known: Sequence[str] = ()) -> list[str]:
    """The names at a practice table. Every other seat has a bot, which may take a `known` player's name."""
    others = [name for name in tr(BOT_NAMES).split() if name != own]
    bots = [name if name.endswith(BOT_MARKS) else tr(Text("{name} (bot)", name=name)) for name in known or others]
    bots = bots if known else [*bots[:seat], "", *bots[seat:]]
    return [own if place == seat else bots[place] for place in range(players)]


def rules_lines(rules: Rules) -> list[str]:
    game, family, *facts = basics(rules)
    house = [joined([named(str(chosen)), chosen.text], " - ") for chosen in rules.house]
    ours = Text("† marks our own ruling, where the traditional accounts are silent or disagree.")
    return [game, "", family, "", *facts, "", *house, "", ours]
