"""The words of the card table, for those who have never sat at one."""

from kozel_plugins.russian import Glossary
from kozel_plugins.text import Text

from ..language.translation import speaks_russian

TERMS = {
    "trick": Text("One round of cards, in which everyone plays in turn. The best cards take them all."),
    "lead": Text("The first card or cards of a trick. Whoever took the last trick leads."),
    "trump": Text("A card that beats every plain card. In Kozel the queens and jacks are trumps, whatever their suit."),
    "plain": Text("Any card that is not a trump. It beats only lower cards of its own suit."),
    "follow": Text(
        "To play a card of the suit that was led, as you must in Kozel if you can. All trumps count as one suit, so "
        "the queen of hearts does not follow hearts."
    ),
    "point": Text("An ace is worth 11, a ten 10, a king 4, a queen 3 and a jack 2. The whole pack holds 120."),
    "penalty": Text("What the losers of a deal are written down for. The side that collects too many loses the match."),
    "deal": Text("One play of the pack, from the shuffle to the count."),
    "match": Text("Deals in a row, until a side has reached the target."),
    "side": Text("Those who win or lose together: one player, or partners who sit opposite."),
    "stock": Text("The cards that are left after dealing. Hands are filled from it after each trick."),
    "goat": Text("The loser of a match. By custom the goat bleats."),
    "eggs": Text("A tie at 60-60 in Kozel. Nobody scores."),
    "exchange": Text(
        "Before play in Kozel, a player with one or two trumps may give them to the partner, since trumps are "
        "stronger in one hand. One trump is exchanged for any plain card. Two are exchanged only if the partner holds "
        "exactly two plain cards."
    ),
    "partner": Text("The player who sits opposite you at a table of pairs. Your tricks are counted together."),
    "combination": Text("A hand that may be declared before a lead, to take the lead or to win the deal at once."),
    "pot": Text("The chips that a deal is played for, at a table with stakes."),
    "yard": Text("A courtyard where neighbours play. Each has its own rules, which are the house rules here."),
    "preset": Text("A game with its house rules, saved under a name."),
    "drop-in": Text("A house rule or a game that somebody has written in Python."),
    "world": Text("One way in which the hidden cards might lie. Hints come from playing the deal out in many."),
}
TERM_WORDS = Glossary(
    {
        "trick": "взятка",
        "lead": "заход",
        "trump": "козырь",
        "plain": "простая некозырная",
        "follow": "в-масть масть",
        "point": "очки очко",
        "penalty": "штраф штрафные",
        "deal": "сдача раздача",
        "match": "партия",
        "side": "сторона пара",
        "stock": "колода",
        "goat": "козёл",
        "eggs": "яйца",
        "exchange": "обмен",
        "partner": "напарник партнёр",
        "combination": "комбинация",
        "pot": "банк кон",
        "yard": "двор дворовые",
        "preset": "набор",
        "drop-in": "плагин",
        "world": "расклад",
    }
)


def term_shown(term: str) -> str:
    return TERM_WORDS.shown(term) if speaks_russian() else term
