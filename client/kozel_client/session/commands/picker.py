"""The house rules that a game can take: a list to look through or to search, the prices, special hands and examples."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from kozel_plugins.engine import (
    PRICE_RULES,
    TOPICS,
    BadInput,
    Rules,
    build_rules,
    example_presets,
    name_in,
    price_table,
)
from kozel_plugins.text import Text

from ...language.cleaning import clean
from ...language.faces import rank_faces
from ...language.mixes import amended, rule_with_value
from ...language.translation import joined
from ...language.words import english, named
from ...table.events import Notice
from ...wording.example_form import example_form
from ...wording.forms import Form, form_lines
from ...wording.hand_forms import EFFECTS, effects_on_offer, hand_editor, hand_list
from ...wording.house_rules import Option, RuleLine, differences, listing, matching, rule_lines, with_value
from ...wording.labels import Difference, describe_differences
from ...wording.price_form import price_form
from ..captions import Caption
from ..scene import PickerScene
from ..session import Session
from .declaring import command
from .hands import HandBuilder

MAX_SEARCH = 40
Tab: TypeAlias = Literal["find", "prices", "hands", "examples"]
"""A page of the picker, by the command that opens it."""
_TABS: dict[Tab, str] = {
    "find": Text("list of rules"),
    "prices": Text("prices"),
    "hands": Text("special hands"),
    "examples": Text("examples"),
}


class Picker:
    """It is open while there is a `tab`. Its notices are for those who have no screen.

    One who may change the rules has a way to `use` others. With a way to `leave`, the picker is the whole phase.
    """

    def __init__(
        self,
        session: Session,
        rules: Callable[[], Rules | None],
        use: Callable[[Rules], object] | None = None,
        leave: Callable[[], object] | None = None,
    ) -> None:
        self._session, self._rules_now, self._use, self._leave = session, rules, use, leave
        self._builder = HandBuilder(session, self._change)
        self.tab: Tab | None = None
        self._search = ""
        self._rules: Rules | None = None
        self._drawn: tuple[object, PickerScene] | None = None
        self._lines: tuple[RuleLine, ...] | None = None
        self.differences: tuple[Difference, ...] = ()

    def follow(self) -> None:
        """Take note of a change in the rules, and tell it."""
        rules, before, earlier = self._rules_now(), self.differences, self._rules
        if rules is earlier:
            return
        self._rules, self._lines = rules, None
        self.differences = differences(self._session.catalog, rules) if rules else ()
        if rules and earlier and rules.mix.game != earlier.mix.game:
            self._builder.draft = None
        if rules and self.tab and self.tab not in self._tabs(rules):
            self.tab = "find"
        if rules and self.differences != before and not self._session.options.scripted:
            self._tell(describe_differences(rules.mix.game, self.differences))
            for difference in self.differences:
                self._tell(joined([f"{difference.sign} {named(difference.label)}", difference.text], " - "))

    def scene(self) -> PickerScene | None:
        """Trying every change takes a moment, so it is done again only when something has changed."""
        if self.tab is None or self._rules is None:
            return None
        state = self._rules, self.tab, self._search, self._builder.draft, rank_faces("A")
        if self._drawn is None or self._drawn[0] != state:
            self._drawn = state, self._scene(self._rules)
        return self._drawn[1]

    def captions(self) -> list[Caption]:
        if self.tab is None or self._rules is None:
            return []
        form = self._form_shown()
        captions = [
            *(Caption(action.value, action.line) for action in (form.actions if form else ())),
            *(Caption(label, tab) for tab, label in _TABS.items()),
            *(Caption(label, f"find {topic}") for topic, label in TOPICS.items()),
            *(Caption(Text("for {count}", count=n), f"players {n}") for n in self._rules.game.as_game.players),
            *(Caption(effect.label, f"hands {word} ") for word, effect in EFFECTS.items()),
        ]
        if self.tab == "prices":
            captions += [Caption(row.title, f"with {row.rule}= ") for row in price_table(self._rules)]
        if self.tab == "examples":
            captions += [Caption(named(name), f"game {name}") for name in example_presets()]
        return captions

    def hear(self, line: str) -> bool:
        """A line that is no command describes a hand, gives a rule its value, or is a search. False if it is none."""
        catalog, rules = self._session.catalog, self._rules_now()
        if self._builder.draft:
            self.hands(line)
        elif rules and self._use and (rule := rule_with_value(catalog, line) or self._price_in(line)):
            self._use(build_rules(catalog, amended(catalog, rules.mix, f"with {rule}")))
            if self.tab == "find":
                self.find(line)
        elif self.tab:
            self.find(line)
        else:
            return False
        return True

    def _price_in(self, line: str) -> str | None:
        """Among the prices, `tie 2,5` is a price with a bad number, and not a search."""
        name, *value = self._session.catalog.rules_in([line]) or [""]
        is_a_price = self.tab == "prices" and name_in(name) in PRICE_RULES and (value or "=" in name)
        return f"{name_in(name)}={line.replace('=', ' ').split()[-1]}" if is_a_price and len(value) < 2 else None

    def guard_the_draft(self, line: str) -> None:
        """A line that plays or keeps the rules must not leave a hand that was being built out of them."""
        draft = self._builder.draft
        if draft and draft.counts and english(line.split()[0]) in ("play", "host", "preset", "ready"):
            raise BadInput(Text("the new hand is not added yet; type one of these: {usage}", usage="hands add, done"))

    def _scene(self, rules: Rules) -> PickerScene:
        form = self._form(rules)
        return PickerScene(
            game=rules.mix.game,
            players=rules.players,
            counts=tuple(sorted(rules.game.as_game.players)),
            differences=self.differences,
            topics=() if form else tuple(dict.fromkeys(line.topic for line in self._all_lines(rules))),
            search=self._search,
            rules=() if form else self._found(rules),
            may_change=self._use is not None,
            may_start=self._leave is not None,
            tabs=tuple(Option(_TABS[tab], tab, "", on=tab == self.tab) for tab in self._tabs(rules)),
            form=form,
        )

    def _tabs(self, rules: Rules) -> list[Tab]:
        has = {
            "find": True,
            "prices": price_table(rules),
            "hands": self._use and effects_on_offer(self._session.catalog, rules),
            "examples": self._use,
        }
        return [tab for tab in _TABS if has[tab]]

    def _form(self, rules: Rules) -> Form | None:
        catalog, draft = self._session.catalog, self._builder.draft
        match self.tab:
            case "prices":
                return price_form(catalog, rules)
            case "hands":
                return hand_editor(catalog, rules, draft) if draft else hand_list(catalog, rules)
            case "examples":
                return example_form(self._session.home, rules)
        return None

    def _form_shown(self) -> Form | None:
        scene = self.scene()
        return scene.form if scene else None

    def _all_lines(self, rules: Rules) -> tuple[RuleLine, ...]:
        if self._lines is None:
            self._lines = rule_lines(self._session.catalog, rules)
        return self._lines

    def _found(self, rules: Rules) -> tuple[RuleLine, ...]:
        """A search such as «до 6» finds its rule, with that value ready to tick."""
        catalog, lines = self._session.catalog, self._all_lines(rules)
        rule = rule_with_value(catalog, self._search) or ""
        exact = tuple(with_value(catalog, rules, line, rule) for line in lines if line.name == name_in(rule))
        return exact or matching(lines, self._search)

    def _change(self, rules: Rules) -> None:
        if self._use:
            self._use(rules)

    def _rules_for(self, tab: Tab) -> Rules:
        """Raises BadInput if this player, or this game, has no such page."""
        self.follow()
        if self._rules is None:
            raise BadInput(Text("the table's rules have not arrived yet; wait a moment"))
        if tab in self._tabs(self._rules):
            return self._rules
        if tab == "prices":
            raise BadInput(Text("{game} has no table of prices: nobody pays by card points", game=self._rules.mix.game))
        raise BadInput(Text("only the host changes the rules; type rules to read them"))

    def _open(self, tab: Tab) -> None:
        self.follow()
        self.tab = tab
        if tab != "hands":
            self._builder.draft = None
        form = self._form_shown()
        for text in form_lines(form) if form else ():
            self._tell(text)

    def _tell(self, text: str) -> None:
        self._session.emit(Notice(text, "listing"))

    @command("pick", Text("look through the house rules by topic"))
    def pick(self, rest: str) -> None:
        self.find(rest)
        if not rest and (others := self._tabs(self._rules_for("find"))[1:]):
            self._tell(Text("There is more to choose: type {usage}.", usage=", ".join(others)))

    @command("find WORDS", Text("search the house rules"))
    def find(self, rest: str) -> None:
        rules = self._rules_for("find")
        self._search = clean(rest, MAX_SEARCH)
        self._open("find")
        for text in listing(self._found(rules), self._search):
            self._tell(text)

    @command("prices", Text("see or change what a lost deal costs"))
    def prices(self, rest: str) -> None:
        self._rules_for("prices")
        self._open("prices")
        if rest:
            self.hear(rest)

    @command("hands", Text("build a hand that wins, leads or gets a redeal"), when=lambda self: self._use)
    def hands(self, rest: str) -> None:
        rules = self._rules_for("hands")
        if rest:
            self._builder.obey(rules, rest)
        self._open("hands")

    @command("examples", Text("start from the rules of another yard"), when=lambda self: self._use)
    def examples(self, rest: str) -> None:
        self._rules_for("examples")
        self._open("examples")

    @command("done", Text("close the list of house rules"), when=lambda self: self.tab)
    def done(self, rest: str) -> None:
        if draft := self._builder.draft:
            self._builder.draft = None
            self._open("hands")
            if draft.counts:
                self._session.answer(Text("The new hand was not added."))
        elif self._leave:
            self._leave()
        else:
            self.tab = None
