"""Russian words for commands and moves. They work in either language."""

from ..text import speaks_russian

RUSSIAN = {
    "help": "помощь справка",
    "rules": "правила",
    "say": "сказать",
    "quit": "выход",
    "set": "настройка",
    "play": "ход играть",
    "host": "создать",
    "join": "подсесть",
    "resume": "продолжить",
    "tables": "столы",
    "games": "игры",
    "history": "история",
    "replay": "повтор",
    "ready": "готов готова",
    "rematch": "реванш",
    "sit": "сесть",
    "partner": "напарник",
    "game": "игра",
    "players": "игроков",
    "with": "с",
    "without": "без",
    "bot": "бот",
    "add": "добавить",
    "remove": "убрать",
    "draw-partners": "жребий",
    "admit": "впустить",
    "kick": "выгнать",
    "reload": "обновить",
    "preset": "набор",
    "save": "сохранить",
    "hand": "рука",
    "score": "счёт",
    "last": "взятка последняя",
    "why": "почему",
    "hint": "подсказка",
    "review": "разбор",
    "leave": "уйти",
    "adjourn": "отложить",
    "carry": "перенести",
    "vote": "голос",
    "wait": "ждать",
    "void": "отменить",
    "forfeit": "засчитать",
    "stop": "стоп",
    "always": "всегда",
    "never": "никогда",
    "pass": "пас",
    "fold": "сброс",
    "claim": "вскрываюсь",
    "declare": "объявляю",
    "redeal": "пересдача",
    "give": "отдать",
    "return": "вернуть",
    "ask": "спросить",
    "allow": "разрешаю",
    "refuse": "отказ",
    "yield": "уступаю",
    "accuse": "обвиняю",
    "signal": "сигнал",
    "trailer": "прицеп",
    "strong": "сильная",
    "boast": "хвалёнка",
    "mirror": "зеркало",
    "trousers": "штаны",
    "double-trousers": "двойные-штаны",
    "more": "ещё",
    "yes": "да",
    "no": "нет",
}
_ENGLISH = {word.replace("ё", "е"): english for english, words in RUSSIAN.items() for word in words.split()}


def english(word: str) -> str:
    return _ENGLISH.get(word.lower().replace("ё", "е"), word.lower())


def in_russian(word: str) -> str:
    return RUSSIAN[word].split()[0] if word in RUSSIAN else word


def spoken(line: str) -> str:
    """A command or a move as it is typed in the player's language."""
    return " ".join(map(in_russian, line.split())) if speaks_russian() else line
