"""The commands that teach: lessons, a hint, an analysis and practice."""

from pathlib import Path
from random import Random

from tqdm import tqdm

from kozel_plugins.engine import BadInput, read_text, referee
from kozel_plugins.text import Text

from ..bots.effort import Effort
from ..language.translation import say
from ..ports import dropins
from ..records import archive
from ..records.replay import illustrated
from ..session.commands.exercises import practice_of
from ..session.destinations import Learn
from ..study.coach.hints import before_a_pass, hint_for, view_at_the_end
from ..study.review import Study
from ..study.syllabus import every_lesson, lesson_for, lessons_done
from ..wording import analysis as report
from .invocation import Invocation, show, show_json, warn
from .listing import written_text
from .progress import progress_bar
from .seat import begin

SEEDED_WORLDS = 300


def learn(invocation: Invocation) -> int:
    """With `--json` the lessons are listed, unless one is named."""
    lessons, done = every_lesson(), lessons_done(invocation.home)
    lesson = lesson_for(invocation.operand or "", invocation.catalog, done)
    if invocation.json and invocation.operand != lesson.name:
        listed = [each for each in lessons if not invocation.operand or each.game == lesson.game]
        show_json([{"name": n.name, "game": n.game, "title": n.title.text, "done": n.name in done} for n in listed])
        return 0
    return begin(invocation, Learn(lesson.name))


def hint(invocation: Invocation) -> int:
    judgement = referee(invocation.catalog, written_text(invocation))
    if judgement.booking or judgement.course is None or judgement.deal.ask is None:
        raise BadInput(Text("this deal is over, so there is no move to find; cut the text short"))
    seat, seed = judgement.deal.ask.seat, invocation.seed
    course = judgement.course
    if invocation.seat is not None:
        if (seat := invocation.seat - 1) >= course.rules.players:
            raise BadInput(Text("name a seat from 1 to {players}", players=course.rules.players))
        course = before_a_pass(course, seat)
        if course is judgement.course and seat != judgement.deal.ask.seat:
            raise BadInput(Text("seat {seat} has no choice where this deal stops; drop --seat", seat=seat + 1))
    view = view_at_the_end(course, seat, Random(seed))
    view.moves_due()
    effort = Effort(invocation.think or invocation.config.think, None if seed is None else SEEDED_WORLDS)
    move, why, options = hint_for(view, Random(seed), effort, every_option=True)
    if invocation.json:
        values = [{"move": str(option), "value": round(value, 3)} for option, value in options]
        show_json({"seat": seat + 1, "move": str(move), "why": say(why), "options": values})
        return 0
    show(Text("Seat {seat}: {move}. {why}", seat=seat + 1, move=str(move), why=why))
    show(Text("What each move is worth, in ordinary deals:"))
    for option, value in options:
        show(Text("{value}  {move}", value=f"{value:+7.2f}", move=str(option)))
    return 0


def analyse(invocation: Invocation) -> int:
    record = archive.load_played(archive.find_record(invocation.home, invocation.operand))
    terms = record.header.roster.terms
    with progress_bar(Text("Checking the record")) as progress:
        replay = illustrated(record, dropins.trusted_rules(invocation.home, invocation.catalog, terms), progress)
    if not replay.results:
        raise BadInput(Text("this record cannot be followed move by move; kozel verify says why"))
    study = Study(terms.game, replay.deals, replay.results, replay.seat, whole=True)
    work = study.to_analyse(None if invocation.seat is None else invocation.seat - 1, invocation.think)
    marks = [judge() for judge in tqdm(work, say(Text("Analysing")), unit="", leave=False, disable=None)]
    if invocation.json:
        show_json([report.as_json(mark) for mark in marks])
    else:
        for line in (*report.report_lines(marks), "", *(f"{report.sign(m)} {say(report.placed(m))}" for m in marks)):
            show(line)
    if replay.caution:
        warn(replay.caution)
    return 0


def practice(invocation: Invocation) -> int:
    assert invocation.operand is not None
    if invocation.operand == "-":
        raise BadInput(Text("standard input is needed for your moves; save the deal to a file"))
    seat = None if invocation.seat is None else invocation.seat - 1
    return begin(invocation, practice_of(invocation.catalog, read_text(Path(invocation.operand)), seat))
