"""A frame is all that a page draws, in its player's language. `page/frame.d.ts` declares its shape."""

from collections.abc import Iterator
from functools import cache
from typing import assert_never

import msgspec

from kozel_plugins.engine import card_name, rank_of, suit_of
from kozel_plugins.text import Text

from ..language.faces import rank_faces
from ..language.translation import joined, say, speaks_russian
from ..language.words import named, spoken
from ..session.scene import Backdrop, FoyerScene, LobbyScene, PickerScene, TableScene, WaitingScene
from ..table.events import Invited
from ..table.stats import Stats
from ..wording.explaining import SUIT_NAMES, device_notes
from ..wording.results import score_title, sheet_rows
from .picker_view import picker_view
from .pieces import Json, choice, drafts, line, section, sends, shows, worded
from .room_views import ending_view, foyer_view, history_view, lobby_view, room
from .state import Reading, ScoreSheet, State
from .stats_view import stats_sheet
from .table_view import review_view, table_view

_WORDS = {
    "menu": Text("Menu"),
    "talk": Text("Talk"),
    "log": Text("Log"),
    "say": Text("Say something"),
    "send": Text("send"),
    "close": Text("close"),
    "answer": Text("Your answer"),
    "cards": Text("cards in hand"),
    "dealer": Text("dealer"),
    "order": Text("Trumps, from the top"),
    "working": Text("Working"),
}
_RANKS = (
    *(Text("a six"), Text("a seven"), Text("an eight"), Text("a nine")),
    *(Text("a jack"), Text("a queen"), Text("a king"), Text("a ten"), Text("an ace")),
)
_PHRASES = (
    *(Text("Well played!"), Text("Thank you!"), Text("Oops!")),
    *(Text("One moment."), Text("One more?"), Text("Me-e-e-e!")),
)
_COMMANDS = {
    "hint": Text("hint"),
    "unseen": Text("where the cards are"),
    "why": Text("why"),
    "last": Text("the last trick"),
    "review": Text("review the deal"),
    "analyse": Text("my mistakes"),
    "rules": Text("rules"),
    "standings": Text("standings"),
    "history": Text("history"),
    "learn": Text("take a lesson"),
    "puzzle": Text("puzzles"),
    "stats": Text("stats"),
    "nudge": Text("nudge"),
    "phones": Text("invite phones"),
    "watch": Text("only watch"),
    "help": Text("help"),
}
_WAYS_OUT = {
    "resign": Text("resign the deal"),
    "resign match": Text("resign the match"),
    "adjourn": Text("stop for today"),
    "leave": Text("leave the table"),
    "quit": Text("close the program"),
}


def frame_of(state: State, cue: int, owner: str | None) -> bytes:
    """A phone's guest is served by an `owner`."""
    scene, offered = state.scene, set(state.scene.completions)
    title, subtitle, view = _view(state, offered)
    answers = [sends(answer, spoken(answer), "main" if answer == "yes" else "") for answer in scene.answers]
    return _encoded(
        cue=cue,
        buzz=state.buzz,
        deck=state.config.deck,
        background=state.config.background,
        title=say(title),
        subtitle=say(subtitle),
        view=view,
        sheet=_sheet(state),
        question=None if scene.question is None else {"text": worded(_bare(scene.question)), "answers": answers},
        message={"serial": state.serial, "lines": [line(told) for told in state.message]},
        progress=scene.progress,
        log=[line(told) for told in state.log],
        chats=state.chats,
        phrases=[sends(f"say {say(text)}", text) for text in _PHRASES] if "say" in offered else [],
        menu=list(_menu(state, offered, owner)),
    )


def farewell(why: str, *, may_return: bool) -> bytes:
    """The last frame of a client that has finished."""
    actions = [shows("door", Text("back to the table"), "main")] if may_return else []
    return _encoded(
        cue=0,
        buzz=0,
        title="Kozel",
        subtitle="",
        view=room("gone", actions=actions, heading=why),
        message={"serial": -1, "lines": []},
        log=[],
        chats=0,
        phrases=[],
        menu=[],
    )


def _encoded(**parts: object) -> bytes:
    return msgspec.json.encode(_vocabulary(speaks_russian(), rank_faces("A")) | parts, enc_hook=str.__str__)


@cache
def _vocabulary(is_russian: bool, ace: str) -> Json:
    """It is the same until the language or the cards' faces change."""
    names = (Text("{rank} of {suit}", rank=_RANKS[rank_of(card)], suit=SUIT_NAMES[suit_of(card)]) for card in range(36))
    return {
        "lang": "ru" if is_russian else "en",
        "words": {key: say(text) for key, text in _WORDS.items()},
        "ranks": [rank_faces(card_name(card)[:-1]) for card in range(9)],
        "cards": [{"typed": card_name(card), "name": say(name)} for card, name in enumerate(names)],
    }


def _bare(question: str) -> str:
    """A confirmation ends by saying what to type, and here it has buttons."""
    inner = question.values.get("question") if isinstance(question, Text) else None
    return inner if isinstance(inner, str) else question


def _view(state: State, offered: set[str]) -> tuple[str, str, Json]:
    """With the title and the line under it."""
    place, shown = state.scene.place, state.table
    if review := state.review:
        deal = review.deals[review.deal]
        where = Text(
            "deal {number}, move {move} of {moves}", number=deal.number, move=review.move, moves=len(deal.pictures[1:])
        )
        is_wanted = isinstance(place, TableScene) and bool(place.choices)
        return named(review.game), where, review_view(review, state.config, offered, is_wanted)
    if state.history is not None:
        return "Kozel", Text("history"), history_view(state.history)
    if shown:
        table = shown.scene
        deal_of = [Text("deal {number}", number=table.number), score_title(table.target, table.high_wins)]
        subtitle = table.exercise.title if table.exercise else joined(deal_of, " · ")
        return named(table.game), subtitle, table_view(shown, state.config, offered)
    if ending := state.ending:
        lobby = place if isinstance(place, LobbyScene) else None
        return named(ending.table.game), Text("the match is over"), ending_view(ending, lobby)
    match place:
        case FoyerScene():
            return "Kozel", place.name, foyer_view(place)
        case LobbyScene():
            return place.room.name, named(place.room.terms.game), lobby_view(place, offered)
        case PickerScene():
            return named(place.game), Text("house rules"), picker_view(place, offered)
        case WaitingScene(text):
            return "Kozel", "", room("waiting", heading=text)
        case Backdrop() | TableScene():
            return "Kozel", "", room("waiting")
        case _:
            assert_never(place)


def _sheet(state: State) -> Json | None:
    match state.sheet:
        case Reading(title, lines):
            return {"title": say(title), "lines": [line(told) for told in lines if told.text], "buttons": []}
        case Invited(url, code, texts):
            told = [{"kind": "notice", "text": say(text)} for text in texts[:-1]]
            back = [sends("phones off", Text("take the invitation back"))]
            return {"title": say(Text("invite phones")), "lines": told, "buttons": back, "code": code, "url": url}
        case Stats() as stats:
            return stats_sheet(stats)
        case ScoreSheet() if table := state.last_table:
            goal = [{"kind": "notice", "text": worded(text)} for text in (table.goal,) if text]
            grid = sheet_rows(table.sheet, table.names) if table.sheet else None
            title = score_title(table.target, table.high_wins)
            return {"title": say(title), "lines": goal, "buttons": [], "grid": grid}
    return None


def _menu(state: State, offered: set[str], owner: str | None) -> Iterator[Json]:
    place, config = state.scene.place, state.config
    commands = [shows("score", Text("score sheet"))] if isinstance(place, TableScene) else []
    commands += [sends(word, label) for word, label in _COMMANDS.items() if word in offered]
    trust = Text("{owner}'s laptop plays for your phone, so it holds your cards.", owner=owner) if owner else ""
    yield section(text=trust, buttons=[*commands, drafts("", Text("type a command"))])
    if isinstance(place, TableScene) and (watchers := place.watchers.watching):
        notes = (joined([name, *device_notes(place.watchers.devices.get(name))], " ") for name in watchers)
        yield section(Text("Watching:"), joined(list(notes)))
    if "stop ask" in offered:
        answers = {"ask": Text("ask me"), "always": Text("always"), "never": Text("never")}
        yield section(Text("Stop!"), buttons=[sends(f"stop {word}", label) for word, label in answers.items()])
    looks = [
        choice("set lang en", "English", not speaks_russian()),
        choice("set lang ru", "Русский", speaks_russian()),
        *(
            choice(f"set {name} {off if value == on else on}", label, value == on)
            for name, value, on, off, label in (
                ("background", config.background, "light", "auto", Text("light")),
                ("background", config.background, "dark", "auto", Text("dark")),
                ("deck", config.deck, "four-colour", "two-colour", Text("four colours")),
                ("score", config.score, "sixes", "numbers", Text("score on sixes")),
                ("bell", "on" if config.bell else "off", "on", "off", Text("buzz on my turn")),
            )
        ),
    ]
    yield section(Text("Settings"), buttons=looks)
    yield section(buttons=[sends(word, label, "danger") for word, label in _WAYS_OUT.items() if word in offered])
