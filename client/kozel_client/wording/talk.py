"""What has just been said at the table, to be shown beside whoever said it."""

import time

from .narrator import Line
from .speech import move_text, words_of

CHAT_SECONDS = 6.0


class Talk:
    """A move stays until the trick is taken, and a line of chat for a few seconds. The last goes `quiet_at`."""

    def __init__(self) -> None:
        self.quiet_at = 0.0
        self._last_move = ""
        self._moves: dict[str, Line] = {}
        self._chat: dict[str, tuple[Line, float]] = {}

    @property
    def said(self) -> dict[str, Line]:
        now = time.monotonic()
        return self._moves | {name: line for name, (line, until) in self._chat.items() if now < until}

    def chat(self, name: str, text: str) -> None:
        now = time.monotonic()
        self.quiet_at = now + CHAT_SECONDS
        self._chat = {other: entry for other, entry in self._chat.items() if now < entry[1]}
        self._chat[name] = Line("chat", text), self.quiet_at

    def move(self, name: str, move: str) -> None:
        after, self._last_move = self._last_move, move
        if move.partition(" ")[0] not in ("play", "fold", "pass"):
            self._chat.pop(name, None)
            self._moves[name] = Line("words" if words_of(move, after) else "deed", move_text(move, after))

    def forget_moves(self) -> None:
        self._moves = {}
