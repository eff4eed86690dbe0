"""What every part of the evening has in common: commands, time and a scene."""

import math

from kozel_netcore.errors import NetError
from kozel_plugins.engine import BadInput, KozelError, Rules
from kozel_plugins.text import Text, suggest

from ..home.config import change_setting, describe_settings, typed_settings
from ..language.russian_words import SETTINGS, WORDS
from ..language.translation import joined, speaks_russian, use_language
from ..language.words import english, spellings
from ..table.events import Acted
from ..wording.explaining import rules_lines
from .captions import CAPTIONS, Caption, line_for
from .commands.declaring import Command, command, commands_of
from .commands.presets import PresetCommands
from .commands.questions import TableQuestions
from .commands.review import ReviewCommands
from .destinations import Away, Destination
from .scene import PhaseScene
from .session import Session


def how_to_talk(problem: str) -> str:
    return joined([problem, Text("to talk to the table, type say and then your words")], "; ")


class Phase:
    """Its commands are its own and those of its `parts`."""

    may_leave = False

    def __init__(self, session: Session, *parts: object) -> None:
        self.session = session
        self.emit, self.answer = session.emit, session.answer
        table = next((part for part in parts if isinstance(part, TableQuestions)), None)
        reviews = ReviewCommands(session, lambda: self.may_step_aside, table)
        presets = PresetCommands(session, lambda: self.rules)
        commands, allowed = commands_of(*parts, self, *session.parts, reviews, presets), session.options.allowed
        self.commands = {word: bound for word, bound in commands.items() if allowed is None or word in allowed}

    @property
    def takes_script_input(self) -> bool:
        """Whether a line from a script should be taken now, or kept until there is something to answer."""
        return True

    @property
    def needs_input(self) -> bool:
        """Whether nothing can happen here without the player."""
        return True

    @property
    def may_step_aside(self) -> bool:
        """Whether the player can leave this for a while to try a deal again, and hold nobody up."""
        return True

    @property
    def rules(self) -> Rules | None:
        return None

    def tick(self, now: float) -> float:
        """Do what is due, and say when to be called again at the latest."""
        return math.inf

    def scene(self) -> PhaseScene:
        raise NotImplementedError

    def completions(self) -> list[str]:
        return [form for known in self._offered() for form in known.forms or (known.word,)]

    def meanings(self) -> dict[str, str]:
        return {word: bound.known.text for word, bound in self.commands.items()}

    def subjects(self) -> dict[str, object]:
        """What a line could answer now, each as a value that changes with it."""
        return {word: bound.known.about(bound.owner) for word, bound in self.commands.items() if bound.known.about}

    def cannot_go(self, error: KozelError | NetError) -> None:
        """The destination that this phase named cannot be reached."""
        raise error

    def come_back(self) -> None:
        """The player has tried a deal again, while this phase stood still."""

    def close(self, going: Destination | None) -> None:
        """Called once, when the player goes on or the program ends."""

    def captions(self) -> list[Caption]:
        """The buttons here whose words are not those of their commands."""
        return list(CAPTIONS)

    def in_commands(self, line: str) -> str:
        """A button's words as the line that it sends. A command's own word always means that command."""
        if english(line) in self.commands:
            return line
        return line_for(line, (each for each in self.captions() if each.line.split()[0] in self.commands)) or line

    def obey(self, line: str) -> None:
        line = self.in_commands(line)
        first, _, rest = " ".join(line.split()).partition(" ")
        word = english(first)
        if word == "hint" and (review := self.session.selection.review):
            word = "why" if review.marks else "analyse"  # a review's hints are the marks of its analysis
        if word not in self.commands or not self.commands[word].known.only_asks:
            self.emit(Acted())
        if word in self.commands:
            self.session.timing.answer(word)
            self.commands[word].run(rest)
        else:
            self.unknown(line)

    def unknown(self, line: str) -> None:
        typed = line.split()[0].lower()
        problem = Text("{word} is not a command here", word=typed[:20])
        raise BadInput(suggest(problem, typed, spellings(self.commands), Text("help lists them")))

    def may_be_talk(self, line: str) -> bool:
        """Whether there are people to hear it, and it is neither one of the game's words nor a slip in one."""
        from difflib import get_close_matches  # the first screen does without it

        word = english(line)
        is_a_slip = get_close_matches(word, spellings(WORDS.entries), cutoff=0.75) and word not in ("yes", "no")
        return self.session.table_address is not None and not is_a_slip

    def advice(self) -> list[str]:
        """What `help` says first."""
        return []

    def _offered(self) -> list[Command]:
        return [bound.known for bound in self.commands.values() if bound.is_offered]

    @command("help WORD", Text("what you can do now, or what a word or a house rule means"), "help", only_asks=True)
    def help(self, rest: str) -> None:
        if rest:
            from ..wording.lookup import looked_up  # the first screen need not wait for the terms

            commands = {word: bound.known.help for word, bound in self.commands.items()}
            return self.answer(*looked_up(rest, self.session.catalog, self.rules, commands))
        if advice := self.advice():
            self.answer(*advice, "")
        return self.answer(*(known.help for known in self._offered()))

    @command("rules", Text("the rules of this table"), only_asks=True)
    def show_rules(self, rest: str) -> None:
        self.answer(*rules_lines(self.rules if self.rules and not rest else self.session.rules_from(rest)))

    @command("say TEXT", Text("talk to the table"), when=lambda self: self.session.membership, only_asks=True)
    def say(self, rest: str) -> None:
        self.session.say(rest)

    @command("set NAME VALUE", Text("change a setting and keep it"), *typed_settings())
    def set(self, rest: str) -> None:
        session = self.session
        name, _, value = rest.partition(" ")
        if not name:
            return self.answer(*describe_settings(session.config))
        config = session.config = change_setting(session.home, session.config, name, value.strip())
        changes_language = SETTINGS.meant(name, ["lang"])
        use_language(config.lang if changes_language else "ru" if speaks_russian() else "en", config.faces)
        return self.answer(Text("Saved in {file}.", file=str(session.home.config)))

    @command("leave", Text("leave the table"), when=lambda self: self.may_leave)
    def leave(self, rest: str) -> None:
        if not self.may_leave:
            raise BadInput(Text("you are at no table; quit closes the program"))
        self.session.go(Away())

    @command("quit", Text("close the program"))
    def quit(self, rest: str) -> None:
        if warning := self.phones_warning():
            self.session.confirm(warning, self.session.finish)
        else:
            self.session.finish()

    def phones_warning(self) -> str | None:
        """What a person should know before he closes a laptop that serves phones."""
        if self.session.options.live and (guests := self.session.phone_guests()):
            return Text("The phones that play through this laptop will stop too: {names}.", names=", ".join(guests))
        return None
