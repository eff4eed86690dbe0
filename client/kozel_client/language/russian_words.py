"""The Russian words for commands, levels and settings. The first of several is the one that is shown."""

import re

from kozel_plugins.russian import MOVES, NAMES, SUIT_LETTERS, Glossary

_LEVELS = {
    "blind": "слепой случайный",
    "easy": "простой лёгкий слабый",
    "medium": "средний",
    "strong": "сильный сложный",
}
_SWITCHES = {"on": "вкл включить", "off": "выкл выключить"}
_STOPS = {"always": "всегда", "never": "никогда", "stop ask": "спрашивать"}
_COMMANDS = {
    "help": "помощь справка",
    "rules": "правила",
    "say": "сказать чат",
    "quit": "выход выйти",
    "set": "настройка настройки",
    "yes": "да ага",
    "no": "нет",
    # The first screen and the command line
    "host": "создать",
    "join": "подсесть присоединиться",
    "watch": "смотреть наблюдать",
    "resume": "продолжить",
    "tables": "столы",
    "games": "игры",
    "history": "история",
    "replay": "повтор",
    "plugins": "плагины",
    "new": "новый",
    "check": "проверить",
    "referee": "судья",
    "verify": "сверить",
    "export": "экспорт",
    "arena": "турнир",
    "web": "веб",
    "doctor": "доктор диагностика",
    "completion": "автодополнение",
    # Learning
    "learn": "учиться урок обучение",
    "lessons": "уроки",
    "practice": "тренировка",
    "puzzle": "задача задачи",
    "stats": "статистика",
    "tricks": "ходы",
    "try": "переиграть попробовать",
    "undo": "назад",
    "again": "заново",
    "next": "дальше далее",
    "analyse": "анализ analyze",
    # The lobby
    "ready": "готов готова готовы",
    "rematch": "реванш",
    "sit": "сесть",
    "partner": "напарник напарница партнёр",
    "game": "игра",
    "players": "игроков игроки",
    "with": "с со",
    "without": "без",
    "pick": "выбрать выбор",
    "find": "найти поиск",
    "done": "готово",
    "keep": "оставить",
    "prices": "цены штрафы",
    "examples": "примеры",
    "hands": "руки",
    "win": "выигрыш",
    "lead": "перехват",
    "count": "сколько",
    "tick": "отметить",
    "and": "и",
    "bot": "бот",
    "add": "добавить",
    "remove": "убрать",
    "draw-partners": "жребий",
    "admit": "впустить",
    "kick": "выгнать",
    "reload": "обновить",
    "preset": "набор",
    "save": "сохранить",
    "standings": "таблица",
    "door": "дверь",
    "door ask": "по-стуку стук",
    "open": "открыта",
    "closed": "закрыта",
    "clock": "часы",
    "hints": "подсказки",
    "rotate": "смена",
    "winners": "на-вылет победители",
    "phones": "телефоны",
    "all": "по-очереди все",
    # The table
    "hand": "карты рука",
    "score": "счёт",
    "last": "взятка",
    "why": "почему",
    "hint": "подсказка",
    "unseen": "расклад невышедшие",
    "review": "разбор",
    "stop": "стоп",
    "resign": "сдаюсь сдаться",
    "match": "партию партия",
    "leave": "уйти",
    "adjourn": "отложить",
    "carry": "перенести",
    "nudge": "поторопить",
    "vote": "голос",
    "wait": "ждать",
    "void": "исключить отменить",
    "forfeit": "поражение засчитать",
}
WORDS = Glossary({**MOVES.entries, **_COMMANDS, **_LEVELS, **_SWITCHES, **_STOPS})
SETTINGS = Glossary(
    _LEVELS
    | _STOPS
    | {
        "on": "вкл включить да",
        "off": "выкл выключить нет",
        "auto": "авто",
        "name": "имя",
        "lang": "язык",
        "en": "английский",
        "ru": "русский",
        "level": "уровень",
        "think": "время-бота",
        "stop": "стоп",
        "autoplay": "автоход",
        "bell": "звонок звук",
        "deck": "колода",
        "two-colour": "двухцветная",
        "four-colour": "четырёхцветная",
        "ascii": "без-значков",
        "faces": "буквы",
        "cyrillic": "русские кириллица",
        "latin": "латинские латиница",
        "background": "фон",
        "dark": "тёмный",
        "light": "светлый",
        "score": "счёт",
        "numbers": "цифрами",
        "sixes": "шестёрками",
        "mouse": "мышь",
        "trick-pause": "пауза",
    }
)
_RULE_OF = {entry.split()[1]: entry.split()[0] for entry in NAMES.entries if " " in entry and entry != "trumps spades"}
"""For a value that is named without its rule."""
_BEFORE_NAMES = ("play", "host", "rules", "game", "with", "without", "learn", "pick")
_BEFORE_FREE_TEXT = ("say", "partner", "admit", "kick", "join", "watch", "save", "remove", "keep", "find")
_BLANKS = {
    "ACTION": "ДЕЙСТВИЕ",
    "COMMAND": "КОМАНДА",
    "DEAL": "СДАЧА",
    "DIR": "ПАПКА",
    "FILE": "ФАЙЛ",
    "GAME": "ИГРА",
    "HOST": "АДРЕС",
    "LESSON": "УРОК",
    "LEVEL": "УРОВЕНЬ",
    "MOVE": "ХОД",
    "MS": "МС",
    "NAME": "ИМЯ",
    "PORT": "ПОРТ",
    "RECORD": "ЗАПИСЬ",
    "RULE": "ПРАВИЛО",
    "SECONDS": "СЕКУНДЫ",
    "SHELL": "ОБОЛОЧКА",
    "TABLE": "СТОЛ",
    "TEXT": "ТЕКСТ",
    "VALUE": "ЗНАЧЕНИЕ",
    "WORD": "СЛОВО",
    "WORDS": "СЛОВА",
    "N": "ЧИСЛО",
    "A": "А",
    "B": "Б",
    "or": "или",
}
_CARD = re.compile(r"(10|[6-9jqka])[cshd]|\?\?", re.IGNORECASE)
_PATTERN = re.compile(r"\b\d+x(?:10|trump|[6-9jqka]|(?<=[06-9jqka])[cshd]|\.|[+/]\d+x)+(?!\w)", re.IGNORECASE)
RANK_LETTERS = str.maketrans("JQKAjqka", "ВДКТвдкт")


def in_russian(line: str) -> str:
    """A command or a move, word for word. A card in lower case is an example to type, and gets Russian letters."""
    if _CARD.fullmatch(line) and line.islower():
        return line.translate(RANK_LETTERS | SUIT_LETTERS)
    words = line.split()
    if not words:
        return line
    first, *rest = words
    if first in _BEFORE_NAMES and rest and not _CARD.fullmatch(rest[0]):
        verb = "играть" if first == "play" else WORDS.shown(first)
        return " ".join([verb, *(names_in_russian(blanks_in_russian(word)) for word in rest)])
    glossary, shown = SETTINGS if first == "set" else WORDS, [WORDS.shown(first)]
    for before, word in zip(words, rest, strict=False):
        is_his_own = before in _BEFORE_FREE_TEXT
        choices = word if is_his_own else re.sub("[a-z0-9-]+", lambda m: glossary.shown(m[0], before), word)  # noqa: B023
        shown.append(blanks_in_russian(word) if word.lstrip("[")[:1].isupper() else choices)
    return " ".join(shown)


def names_in_russian(text: str) -> str:
    """Games, levels and house rules with their values, however they are listed."""

    def rule(found: re.Match[str]) -> str:
        name, values = found.groups("")
        shown = WORDS.shown(name) if name in _LEVELS else NAMES.shown(name, _RULE_OF.get(name, ""))
        return shown + re.sub(r"[\w-]+", lambda value: value_in_russian(name, value[0]), values)

    text = _PATTERN.sub(lambda found: _pattern_in_russian(found[0]), text)
    return re.sub(r"([\w-]+)(=[\w|-]*)?", rule, text)


def _pattern_in_russian(pattern: str) -> str:
    words = [word.upper().replace("X", "×") for word in pattern.lower().split("trump")]
    return "козырь".join(words).translate(RANK_LETTERS | SUIT_LETTERS)


def value_in_russian(rule: str, value: str) -> str:
    if _PATTERN.fullmatch(value):
        return _pattern_in_russian(value)
    is_of_suits = sorted(value.lower()) == sorted("cshd")
    return value.translate(SUIT_LETTERS) if is_of_suits else NAMES.shown(blanks_in_russian(value), rule)


def blanks_in_russian(usage: str) -> str:
    """What a usage line leaves for the player to fill in, such as RULE[=VALUE]."""
    is_blank = usage.lstrip("[")[:1].isupper()
    return re.sub("[A-Za-z]+", lambda found: _BLANKS.get(found[0], found[0]), usage) if is_blank else usage
