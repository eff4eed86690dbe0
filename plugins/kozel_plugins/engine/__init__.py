"""The client's one door to the engine. Plugins use `kozel_plugins` itself, and nothing here is promised to them."""

# Every name that is imported here is exported.
# mypy: implicit-reexport
# ruff: noqa: F401

from importlib import import_module
from typing import TYPE_CHECKING

from .loading.about import BUILT_IN, NAME
from .loading.build import build_rules, make_room
from .loading.catalog import EXAMPLES, Catalog, examples, load_file, load_package, load_source, packages
from .loading.mix import MOST_LISTED, choose, not_offered, spellings, usual
from .loading.presets import ExamplePreset, example_presets
from .loading.rulebook import basics, in_one_word, on_offer, price_table, spelling
from .loading.textfile import own_files, read_stream, read_text, unpasted
from .loading.vetting import idle_parts
from .play.audit import audit, diverged, redeal_openly
from .play.blind_deal import Act, BlindDeal, Need, Show, Shuffle
from .play.booking import Booking, annul, book, first_standing, goats, winning_sides
from .play.cards import (
    ACE,
    ALL,
    JACK,
    KING,
    NO_TRUMPS,
    QUEEN,
    RANK_NAMES,
    RANKS,
    SUIT_LETTERS,
    TEN,
    card_name,
    card_names,
    cards,
    mask_of,
    members,
    points,
    rank_of,
    suit_of,
)
from .play.carrying import carried_memos, carried_standing
from .play.choosing import choosing, if_all_pass, is_a_pass
from .play.course import Course
from .play.deal import ANNOUNCED, Deal, Play, Trick
from .play.duties import Condition, HandIs, Holds, MustPlay, Only
from .play.errors import BadInput, BadMix, IllegalMove, KozelError, RuleError
from .play.lacking import Lacking, lacking
from .play.ladder import PRICE_RULES, PriceRow
from .play.mix import Chosen, Mix, defaults, name_in
from .play.moves import Ask, Meaning, Move, Verb, distinct
from .play.old_prices import charge, offence_cost, resigning_cost, stopping_cost
from .play.open_deal import OpenDeal, random_shuffler
from .play.plugin import TOPICS, Game, Notation, Number, Plugin, plain_name, source_hash
from .play.ranking import Ranking
from .play.rules import ENGINE_REVISION, Rules
from .play.scoring import COUNTED, Chips, Outcome, Result, Standing
from .play.settings import OPEN_COUNT, RANK_ORDER, SCOREBOOK, SHOW_CHIPS, SILENT_DEALS, SIXES, TARGET, TEAMS
from .play.statements import proven_lie
from .play.stopping import Stop, stop_deal
from .play.view import SPECTATOR, View, slots_for, view_of
from .written.card_words import Ambiguous, parse_cards
from .written.notation import Typed, find_move, parse_move
from .written.patterns import Count, Hands, Pattern

if TYPE_CHECKING:
    from .trials.conformance import check_rules
    from .trials.croupier import Croupier
    from .trials.expectations import check_written
    from .written.deals import other_versions, write_deal, write_headers, write_pins, write_standing
    from .written.referee import referee
else:
    _AFTER_THE_FIRST_SCREEN = {
        "check_rules": ".trials.conformance",
        "Croupier": ".trials.croupier",
        "check_written": ".trials.expectations",
        "other_versions": ".written.deals",
        "write_pins": ".written.deals",
        "write_deal": ".written.deals",
        "write_headers": ".written.deals",
        "write_standing": ".written.deals",
        "referee": ".written.referee",
    }

    def __getattr__(name: str) -> object:
        """What the first screen does not need is imported when it is first asked for."""
        if name not in _AFTER_THE_FIRST_SCREEN:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_AFTER_THE_FIRST_SCREEN[name], __name__), name)
