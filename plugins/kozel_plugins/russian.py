"""The Russian names of games, house rules and moves, and the words of a written deal.

They are only shown and typed: files, JSON and the wire have the English. The first of several is the one shown.
"""

from collections.abc import Iterable, Mapping

from .spelling import recognise

taught: dict[str, str] = {}
"""The Russian that drop-ins have brought for their sentences, names, values and moves."""


def teach(russian: Mapping[str, str]) -> None:
    taught.update(russian)


class Glossary:
    """An entry of two words, such as `signal last`, spells the second where it stands `after` the first."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self.entries = entries

    def spellings(self, word: str, after: str = "") -> list[str]:
        """Russian ones only, and none for a word that has no translation."""
        pair = f"{after} {word}"
        own = f"{self.entries.get(pair, '')} {self.entries.get(word, '')}".split()
        brought = taught[pair].split()[1:] if pair in taught else taught.get(word, "").split()
        if not (own or brought or after):
            brought = next((words.split()[:1] for verb, words in taught.items() if verb.split()[:-1] == [word]), [])
        return [*own, "-".join(brought).lower()] if brought else own

    def shown(self, word: str, after: str = "") -> str:
        return next(iter(self.spellings(word, after)), word)

    def with_russian(self, words: Iterable[str]) -> list[str]:
        """Every way to type these words, among which to look for what a slip meant."""
        return [spelt for word in words for spelt in (word, *self.spellings(word))]

    def meant(self, typed: str, among: Iterable[str], after: str = "", *, in_any_case: bool = False) -> str | None:
        """One of these English words. Whatever is exactly one of them is never taken for another."""
        words = list(among)
        if typed.lower() in words:
            return typed.lower()
        spellings = {word: [word, *self.spellings(word, after)] for word in words}
        return recognise(typed, spellings, in_any_case=in_any_case)


_GAMES = {
    "bura": "бура тридцать-одно",
    "bura-5": "бура-5",
    "burkozel": "буркозёл буркозла",
    "burkozel-pairs": "буркозёл-парами парный-буркозёл",
    "kozel": "козёл козла",
    "kozel-24": "козёл-24 козла-24",
    "kozel-hvalenki": "козёл-хвалёнки козёл-с-хвалёнками",
    "belka": "белка",
    "kozel-draw": "козёл-добор козёл-с-добором",
    "kozel-halves": "козёл-половины козёл-половинки",
    "bura-family": "все-буры",
    "kozel-family": "все-козлы",
    "turned-family": "козлы-с-открытым-козырем",
}
_PRESETS = {
    "bura-20": "бура-20",
    "burkozel-246": "буркозёл-246",
    "burkozel-four-ends": "буркозёл-4-конца",
    "burkozel-three-aces": "буркозёл-3-туза",
    "kozel-dealer": "козёл-сдающий",
    "kozel-eggs": "козёл-яйца",
    "kozel-no-points": "козёл-без-очков",
    "kozel-top-trumps": "козёл-4-козыря",
}
_RULES = {
    # Any game
    "to": "до",
    "rubber": "роббер",
    "stakes": "ставка банк",
    "svara": "свара",
    "teams": "пары команды",
    "pack": "колода",
    "low-ten": "младшая-десятка",
    "first-lead": "первый-заход",
    "first-lead dealer": "сдающий",
    "first-lead losers": "проигравшие",
    "ahead": "отрыв",
    "last-trick-bonus": "за-последнюю",
    "save": "спас",
    "no-trick": "ноль-взяток",
    "no-points": "ноль-очков",
    "heavy-loss": "ниже-спаса",
    "dealer-loss": "штраф-сдающему",
    "loss": "проигрыш",
    "tie": "ничья",
    "redeal-with": "рука-на-пересдачу",
    # The Bura family
    "win-with": "рука-на-выигрыш",
    "lead-with": "рука-на-заход",
    "max-lead": "предел-захода",
    "discards": "сброс снос",
    "discards closed": "закрытый втёмную",
    "discards open": "открытый",
    "discards winner": "взявшему",
    "discards forced": "обязательный",
    "end-card": "концевая",
    "unsmeared": "немазаные немазанные",
    "spades": "пики-пиками пики",
    "winner-leads": "заход-взявшего",
    "moscow": "москва",
    "win": "выигрыш",
    "lead": "заход",
    "moscow-needs-trump": "москва-с-козырем",
    "little-moscow": "малая-москва",
    "little-moscow sixes": "шестёрки",
    "little-moscow tens": "десятки",
    "two-buras-void": "две-буры",
    "forty": "сорок",
    "molodka": "молодка письмо молодуха",
    "molodka stop": "стоп",
    "molodka turn": "в-очередь",
    "redeal-combination": "пересдача-комбинации",
    "race": "набрать",
    "claim-on-lead": "открывать-с-захода",
    "false-claim-double": "недобор-вдвое",
    "keep-hands": "второй-круг",
    "hand": "на-руках",
    "winner-deals": "сдаёт-победитель",
    "alike": "одинаковые",
    "jokers": "джокеры шахи шохи",
    "jokers black-sixes": "чёрные-шестёрки",
    "jokers six-of-spades": "шестёрка-пик",
    "tie-losers": "штраф-отставшим",
    "claim-goes-on": "игра-после-недобора",
    "bura-of": "бура-из",
    # The Kozel family
    "top-club": "шаха шамок шоха старшая-трефа",
    "catch": "поимка-дамы поимка",
    "trump-leads": "заход-с-козыря",
    "trump-leads non-dealers": "несдающим",
    "trump-leads later": "не-сразу",
    "trump-leads behind": "отстающим",
    "must-trump": "бить-козырем",
    "free-trump": "вольный-козырь",
    "court-order": "порядок-мастей",
    "high-jacks": "старшие-валеты",
    "signals": "сигналы",
    "blind-first-deal": "первая-вслепую",
    "accusations": "обвинения",
    "lone-trump": "обмен-козыря",
    "redeal-four-queens": "четыре-дамы",
    "redeal-no-queens": "пересдача-без-дам",
    "redeal-weak": "слабая-рука",
    "merged": "слились",
    "lyusya": "люся",
    "lyusya both": "со-штрафом",
    "write-off": "списание",
    "hvalenki": "хвалёнки",
    "trumps": "козырь козыри",
    "trumps called": "заказной заказ",
    "jacks-over-queens": "валеты-над-дамами",
    "free-answer": "вольный-ответ",
    "contra": "контра",
    "swap": "обмен-картой обмен",
    "redeal-no-pictures": "без-картинок",
    # The examples
    "widow": "прикуп",
    "last-trick": "последняя-взятка",
    "pass-left": "карту-соседу",
    "shokha": "шаха-пик шоха-пик",
}
_SUITS = {"clubs": "трефы крести", "spades": "пики вини", "hearts": "черви червы", "diamonds": "бубны буби"}

NAMES = Glossary(_SUITS | _GAMES | _PRESETS | _RULES | {"trumps spades": _SUITS["spades"]})
MOVES = Glossary(
    _SUITS
    | {
        "play": "ход играть хожу сыграть играю захожу заход бью крою",
        "pass": "пас пасую",
        "fold": "сброс сбросить сбрасываю скидываю скинуть снос",
        "claim": "открываю открываюсь открыть открыться вскрываюсь вскрыться вскрываю",
        "declare": "объявляю объявить",
        "redeal": "пересдача пересдать",
        "show": "показать показываю",
        "give": "отдать отдаю",
        "return": "вернуть возвращаю",
        "ask": "немазаные немазанные спросить спрашиваю",
        "allow": "разрешаю разрешить",
        "refuse": "отказ отказать отказываю",
        "yield": "уступаю уступить",
        "accuse": "обвиняю обвинить",
        "signal": "сигнал",
        "trailer": "прицеп",
        "signal last": "последняя",
        "signal strong": "сильная",
        "boast": "хвалёнка хвалюсь",
        "mirror": "зеркало",
        "trousers": "штаны",
        "double-trousers": "двойные-штаны двойные",
        "more": "ещё",
        "call": "заказываю заказать заказ",
        "contra": "контра",
        "recontra": "реконтра",
        "swap": "меняю обмен поменять",
    }
)
HEADERS = Glossary(
    {
        "game": "игра",
        "with": "с",
        "without": "без",
        "players": "игроков игроки",
        "dealer": "сдаёт сдающий",
        "deal": "сдача",
        "score": "счёт",
        "chips": "фишки",
        "pot": "банк",
        "hand": "рука",
        "stock": "колода",
        "pack": "вся-колода",
        "next": "дальше",
    }
)
SUIT_LETTERS = str.maketrans("CSHDcshd", "ТПЧБтпчб")
"""For a value that is an order of the suits."""
