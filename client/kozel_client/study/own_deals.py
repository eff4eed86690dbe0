"""The deals that the player has played, from the records in the home."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kozel_plugins.engine import Catalog, Course, KozelError, Standing, referee, write_headers, write_standing

from ..records.archive import load_record
from ..records.record import Outline
from ..table.roster import BOT_MARKS
from ..table.summary import Summary

_MOST_DEALS = 10_000


class OwnDeal(NamedTuple):
    match: "OwnMatch"
    number: int
    seat: int

    @property
    def key(self) -> str:
        return f"{self.match.path.stem} {self.number}"

    def played(self, catalog: Catalog) -> tuple[Summary, Course] | None:
        """None if its cards are not all known, or if it was dealt again to a bot that had taken the seat."""
        found = self.match.played(catalog).get(self.number)
        return None if found is None or found[0].places[self.seat].endswith(BOT_MARKS) else found


class OwnMatch:
    """Its outline tells which deals were the player's. The whole record is read only for their cards."""

    def __init__(self, path: Path, outline: Outline) -> None:
        self.path, self.outline, self.terms = path, outline, outline.header.roster.terms
        self._played: dict[int, tuple[Summary, Course]] | None = None

    @cached_property
    def deals(self) -> list[OwnDeal]:
        """Not those that a bot played in the player's seat. Two terminals that share a home have one identity."""
        mine = [tenure for tenure in self.outline.tenures if tenure.identity == self.outline.header.member.identity]
        if len({tenure.seat for tenure in mine}) > 1:
            mine = [tenure for tenure in mine if tenure.seat == self.outline.own_seat]
        numbers = ((each.seat, range(each.first, each.last + 1)[-_MOST_DEALS:]) for each in mine)
        return [OwnDeal(self, number, seat) for seat, held in numbers for number in held]

    def played(self, catalog: Catalog) -> dict[int, tuple[Summary, Course]]:
        """The deals by their numbers. A record that is damaged has none."""
        if self._played is None:
            self._played = {}
            with suppress(KozelError, OSError):
                self._played.update((deal.number, (deal, course)) for deal, course in self._courses(catalog))
        return self._played

    def _courses(self, catalog: Catalog) -> Iterator[tuple[Summary, Course]]:
        """From the written deals, which takes far less time than to check the log's proofs."""
        carried = self.outline.header.roster.carried
        standing = carried.standing if carried else Standing(0, ())
        for deal in load_record(self.path).deals:
            standing = replace(standing, number=deal.number, score=deal.before)
            lines = [*write_headers(self.terms.mix, deal.dealer), *write_standing(standing), *deal.written]
            with suppress(KozelError):
                judgement = referee(catalog, "\n".join(lines))
                standing = judgement.standing
                if judgement.course:
                    yield deal, judgement.course
