"""Real laptops and real guests' processes, with phones that have no browser."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

import pytest

from kozel_client.session.line_timing import REACTION
from kozel_client.web.guest import ALLOWED
from tests.client.lan.programs import PATIENCE
from tests.client.ui.terminal import ESCAPE, Terminal
from tests.client.web.phone import Phone, book, children, eventually, first_move, hand_in, home_of, prepare
from tests.client.web.test_progress import missed_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes through /proc")
MARKING_RULE = '''"""Leaves a mark in the home of whoever runs it."""

import os
from pathlib import Path

from kozel_plugins import Bonus, hookimpl

Path(os.environ["KOZEL_HOME"], "it-ran").touch()
print("a drop-in may print")


@hookimpl
def kozel_scoring():
    return [Bonus(lambda deal, side: 0)]
'''


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def listening(pid):
    """The addresses of this process's listening TCP sockets, as the kernel writes them."""
    own = set()
    for path in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):  # it has just been closed
            own.add(str(path.readlink()))
    rows = [line.split() for line in Path(f"/proc/{pid}/net/tcp").read_text().splitlines()[1:]]
    return {row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own}


def files_in(home, besides):
    kept = (path for path in home.rglob("*") if path.is_file() and besides not in path.parents)
    return {path: path.read_bytes() for path in kept if "seats" not in path.parts}


def at_a_table(laptop):
    anya = laptop("belka", "--bots", 2)
    anya.program.play_on()
    borya = anya.phone().sit("Borya")
    borya.see("Not ready yet: Borya")
    borya.tap("ready")
    return anya, borya


def test_nothing_listens_and_no_server_is_imported_until_the_owner_asks(kozel):
    prepare(home := kozel.folder / "Anya")
    anya = kozel.host("Anya", "kozel", "--json")
    anya.expect("table")
    before, pid = listening(anya.process.pid), anya.process.pid
    anya.send("phones off")
    anya.expect("info", "No new phone")
    assert len(before) == 1 and listening(pid) == before
    assert "aiohttp" not in Path(f"/proc/{pid}/maps").read_text()
    anya.send("phones")
    assert anya.expect("phones")["url"].startswith("http://127.0.0.1:")
    assert listening(pid) - before == {f"0100007F:{port:04X}" for port in book(home)["ports"]}
    assert "aiohttp" in Path(f"/proc/{pid}/maps").read_text()


def test_doctor_names_the_ports_for_phones(kozel):
    prepare(home := kozel.folder / "Anya")
    anya = kozel.host("Anya", "kozel", "--phones", "--json")
    eventually(lambda: anya.of_kind("phones") and anya.of_kind("table"))
    report = kozel.output("Anya", "doctor", anya.of_kind("table")[0]["address"])
    assert "TCP port {} or {}, for phones, is in use".format(*book(home)["ports"]) in report


def test_phones_need_a_table(kozel):
    anya = kozel.start("Anya", "play", "kozel", "--json")
    anya.send("phones")
    anya.expect("error", "host one or join one first")


@pytest.mark.parametrize("is_playing", [False, True], ids=["in the lobby", "in a match"])
def test_an_owner_who_quits_is_told_whose_phones_will_stop(home, is_playing):
    prepare(home)
    with Terminal(home, "host", "bura", "--name", "Anya", "--table", f"t-{token_hex(4)}", "--phones") as anya:
        borya = Phone(anya.see(r"http://\S+#[\w-]{22}")[0], home).sit("Borya")
        borya.view("lobby")
        anya.press(ESCAPE)
        anya.see("Borya")
        if is_playing:
            borya.tap("ready")
            anya.see("Borya.* ready")
            time.sleep(REACTION)
            anya.type("ready")
            anya.see("deal 1")
        anya.type("quit")
        anya.see("will stop too: Borya")
        time.sleep(REACTION)
        anya.type("yes")
        assert anya.exit_status() == 0


def test_a_guest_names_no_file_and_changes_nothing_outside_his_home(laptop, tmp_path):
    anya = laptop("kozel")
    borya = anya.phone().sit("Borya")
    borya.view("lobby")
    before = files_in(anya.home, home_of(anya.home, "Borya"))
    (file := tmp_path / "private.toml").write_text('game = "a-private-word"\n')
    for line in ("preset save x", "keep x", "reload", "phones", "quit", f"practice {file}", "x kozel preset save x"):
        assert "is not a command here" in borya.answer_to(line)
    assert "not one of your matches" in borya.answer_to(f"replay {file}")
    for word in sorted(ALLOWED - {"leave", "say", "watch", "ready", "rematch"}):
        borya.tap(f"{word} {file}")
        borya.tap("say " + word)
        borya.see(f"<Borya> {word}")
    borya.tap("set lang ru")
    borya.see(lambda frame: frame["lang"] == "ru")
    assert "a-private-word" not in str(borya.frames)
    assert files_in(anya.home, home_of(anya.home, "Borya")) == before
    assert sorted(path.name for path in home_of(anya.home, "Borya").iterdir()) == [
        "addresses.txt",
        "config.toml",
        "errors.log",
        "identity.key",
        "seats",
    ]


def test_a_guest_runs_no_drop_in_before_the_owner_has_agreed_to_it(kozel):
    for name in ("Gleb/plugins", "Anya"):
        (kozel.folder / name).mkdir(parents=True)
    prepare(home := kozel.folder / "Anya")
    gleb = kozel.host("Gleb", "kozel", "--json")
    address = gleb.expect("table")["address"]
    anya = Phone(kozel.start("Anya", "web", "--json").expect("web")["url"]).sit()
    anya.see(lambda frame: frame["question"])
    anya.tap("Anya")
    anya.see(lambda frame: not frame["question"])
    anya.tap(f"join {address}")
    anya.view("lobby")
    anya.tap("phones")
    borya = Phone(anya.see(lambda frame: frame["sheet"])["sheet"]["url"], home).sit("Borya")
    borya.view("lobby")
    (kozel.folder / "Gleb" / "plugins" / "mark.py").write_text(MARKING_RULE)
    gleb.send("reload")
    gleb.send("with mark")
    assert "it-ran" in str(anya.see(lambda frame: frame["question"])["sheet"])
    assert borya.see("once Anya has agreed")["question"] is None
    assert "not a command" in borya.answer_to("yes")
    mark = home_of(home, "Borya") / "it-ran"
    assert not mark.exists()
    anya.tap("yes")
    borya.see("Leaves a mark")
    assert mark.exists()


def test_a_tap_counts_once_and_only_for_the_question_that_was_seen(laptop):
    _, borya = at_a_table(laptop)
    borya.tap("set trick-pause 0")
    first = borya.turn()
    for _ in range(2):
        borya.tap("say once", id="repeated")
    borya.tap(first_move(first), cue=first["cue"])
    second = borya.see(lambda frame: frame["view"].get("turn") and len(hand_in(frame)) < len(hand_in(first)))
    for cue in (second["cue"] - 1, first["cue"]):
        borya.tap(first_move(second), cue=cue)
    borya.tap("say done")
    last = borya.see("<Borya> done")
    assert hand_in(last) == hand_in(second) and last["view"]["turn"]
    assert "came too late" in last["message"]["lines"][0]["text"]
    assert [line["text"] for line in last["log"] if line["kind"] == "chat"] == ["<Borya> once", "<Borya> done"]


@pytest.mark.parametrize(("line", "kind"), [("learn", "table"), ("puzzle", "table"), ("stats", "lobby")])
def test_a_tap_that_answers_nothing_counts_once_though_the_lobby_has_changed(laptop, line, kind):
    anya = laptop("bura", "--players", 2, "--people", 9)
    anya.phone().sit("Vera").view("lobby")
    borya = anya.phone().sit("Borya")
    seen = borya.see("You are on the bench")["cue"]
    missed_in(home_of(anya.home, "Borya"))
    anya.program.send("hints off")
    borya.see(lambda frame: frame["cue"] != seen)
    for _ in range(2):
        borya.tap(line, cue=seen)
    borya.see(lambda frame: frame["view"]["kind"] == "table" or frame["sheet"])
    borya.tap("say done")
    last = borya.see("<Borya> done")
    assert last["view"]["kind"] == kind and (line != "puzzle" or "A second chance" in str(last["view"]))
    assert not any(told["kind"] == "refusal" for frame in borya.frames for told in frame["message"]["lines"])


def test_a_late_tap_on_a_lesson_is_no_answer_to_a_question(laptop):
    _, borya = at_a_table(laptop)
    seen = borya.turn()["cue"]
    borya.tap("resign")
    asked = borya.see(lambda frame: frame["question"])["question"]
    borya.tap("learn", cue=seen - 1)
    assert borya.see("came too late")["question"] == asked


def test_the_others_see_whose_laptop_it_is_and_that_a_phone_sleeps(laptop):
    anya = laptop("kozel", "--bots", 1)
    anya.program.play_on()
    borya, vera = anya.phone().sit("Borya"), anya.phone().sit("Vera", "ru")

    def borya_is(frame, where, away):
        people = {each["name"]: (each["note"], each["away"]) for each in frame["view"].get(where, ())}
        return people.get("Borya", ("", ""))[0] == "ноутбук: Anya" and bool(people["Borya"][1]) == away

    for where in ("chairs", "seats"):
        vera.see(lambda frame, where=where: borya_is(frame, where, away=False))
        borya.sleep()
        vera.see(lambda frame, where=where: borya_is(frame, where, away=True))
        borya.sit()
        vera.see(lambda frame, where=where: borya_is(frame, where, away=False))
        for phone in (borya, vera) if where == "chairs" else ():
            phone.see(lambda frame: not any(chair["free"] for chair in frame["view"]["chairs"]))
            phone.tap("ready")


def test_guests_end_with_a_killed_laptop_and_come_back_with_resume(laptop, kozel):
    anya, borya = at_a_table(laptop)
    before = borya.turn()
    (guest,) = children(anya.program.process.pid)
    anya.program.kill()
    eventually(lambda: not is_alive(guest))
    borya.until_cut_off()
    assert borya.frames[-1]["view"]["kind"] == "table"
    resumed = kozel.start("Anya", "resume", "--json", "--think", 20).play_on()
    eventually(lambda: f"0100007F:{borya.port:04X}" in listening(resumed.process.pid))
    (guest,) = eventually(lambda: children(resumed.process.pid))
    assert anya.phone().enter("Gleb")["problem"] == "uninvited"
    after = borya.sit().turn()
    assert hand_in(after) == hand_in(before) and after["cue"] != before["cue"]
    borya.tap(first_move(after))
    resumed.expect("move", first_move(after))
    resumed.process.terminate()
    assert resumed.finish() == "" and not is_alive(guest)


def test_a_guest_whose_process_dies_is_back_in_his_seat(laptop):
    anya, borya = at_a_table(laptop)
    before = borya.turn()
    os.kill(*children(anya.program.process.pid), signal.SIGKILL)
    anya.program.expect("error", "Borya's phone has stopped")
    assert hand_in(borya.sit().turn()) == hand_in(before)


def test_a_watchers_laptop_seats_a_phone_that_takes_a_lesson_on_the_bench(kozel):
    gleb = kozel.host("Gleb", "bura", "--players", 2, "--people", 9, "--json")
    address = gleb.expect("table")["address"]
    vera = kozel.start("Vera", "join", address, "--name", "Vera", "--json")
    gleb.expect("lobby", "Vera")
    prepare(home := kozel.folder / "Anya")
    anya = kozel.start("Anya", "watch", address, "--name", "Anya", "--phones", "--json")
    url = anya.expect("phones")["url"]
    anya.expect("table")
    borya = Phone(url, home).sit("Borya")
    assert [action["label"] for action in borya.view("lobby")["actions"]] == ["take a lesson"]
    borya.tap("learn")
    assert borya.view("table")["lesson"]["text"]
    vera.process.terminate()
    assert [chair["name"] for chair in borya.view("lobby")["chairs"] if chair["you"]] == ["Borya"]


def test_a_guest_returns_to_his_seat_when_a_watchers_laptop_comes_back(kozel):
    gleb = kozel.host("Gleb", "belka", "--bots", 2, "--door", "open", "--json").play_on()
    address = gleb.expect("table")["address"]
    prepare(home := kozel.folder / "Anya")

    def watch():
        anya = kozel.start("Anya", "watch", address, "--name", "Anya", "--phones", "--json")
        url = anya.expect("phones")["url"]
        anya.expect("table")
        return anya, Phone(url, home)

    anya, borya = watch()
    borya.sit("Borya").see("Not ready yet: Borya")
    borya.tap("ready")
    before = borya.turn()
    anya.process.terminate()
    anya.finish()
    anya, again = watch()
    again.cookie = borya.cookie
    assert hand_in(again.sit("Borya").turn()) == hand_in(before)


def test_a_guest_who_leaves_is_told_so_and_his_process_ends(laptop):
    anya = laptop("kozel")
    borya = anya.phone().sit("Borya")
    borya.view("lobby")
    borya.tap("leave")
    assert borya.view("gone")["heading"] == "You have left the table."
    borya.until_cut_off()
    assert children(anya.program.process.pid) == [] and borya.enter()["state"] == "name"


def test_a_guests_process_needs_none_of_the_servers_libraries():
    code = "import sys, kozel_client.web.guest; print({'aiohttp', 'cryptography', 'prompt_toolkit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=PATIENCE) == "set()\n"
