"""Crashes, full disks and broken links, with honest peers."""

from functools import partial

import pytest

from kozel_client.table.events import Chat, Problem
from kozel_client.table.peer import Peer
from kozel_netcore.log.frames import Status
from kozel_netcore.log.messages import Signed
from kozel_netcore.wire import pack
from tests.client.table.simulation import Holding, Table, rules_of
from tests.client.table.storm import assert_nothing_lost, storm

STEPS = ["roster", "commit", "reveal", "pack", "proof", "shares", "handover", "move", "seal", "key"]
STEPS += ["result"]


def bura(players=3, **options):
    return Table(rules_of("bura", "pack=24", players=players), **options)


@pytest.mark.parametrize("seed", range(12))
def test_a_match_survives_a_storm(seed):
    assert storm(seed)["rounds"] > 3


@pytest.mark.parametrize("moment", [1, 2, 3], ids=["while writing", "while syncing", "after sending"])
def test_a_crash_at_every_step_of_the_protocol(moment):
    struck = []

    class Doomed(Peer):
        def payload(self, kind):
            payload = super().payload(kind)
            if payload is not None and kind not in struck:
                struck.append(kind)
                table.machines[0].disk.crash_in = moment
            return payload

    table = Table(rules_of("kozel-24", "pass-left", "to=99"), machines=2, deals=2, kinds={0: Doomed})
    table.run(lambda: "result" in struck, seconds=300).run_to("move", 1)
    table.machines[1].peer.resign(of_the_match=True)  # closed cards are left, so the audit needs the keys
    table.run(seconds=300).agreed()
    assert sorted(struck) == sorted(STEPS) and table.machines[0].crashes > len(STEPS) // 2
    assert_nothing_lost(table, table.machines[0])


def test_a_peer_whose_record_lost_its_tail_fetches_its_own_messages_before_it_signs():
    table = bura()
    victim = table.machines[1]
    table.run_to("move", 1)
    backup = victim.disk.read()
    mine = len([item for item in table.sent if item.key == victim.credentials.member.key])
    table.run(lambda: len([item for item in table.sent if item.key == victim.credentials.member.key]) > mine + 1)
    table.wait(0.1)
    victim.crash(down_for=1)
    victim.disk.data[:], victim.disk.synced = backup, len(backup)
    table.run().agreed()
    assert_nothing_lost(table, victim)


def test_with_a_full_disk_nothing_is_sent_and_the_player_is_told_why():
    table = bura().run_to("commit")
    machine = table.machines[0]
    machine.disk.full = True
    table.wait(3)
    key = machine.credentials.member.key
    assert all(pack(item) in machine.disk.data for item in table.sent if isinstance(item, Signed) and item.key == key)
    (problem,) = [event.text for event in machine.events if isinstance(event, Problem)]
    assert "No space left" in problem and "Free some disk space" in problem
    machine.disk.full = False
    table.run().agreed()


def test_two_who_cannot_reach_each_other_play_and_talk_through_a_third():
    table = bura()
    table.split([1], [2])
    table.run_to("move", 1)
    table.machines[1].peer.log.notes.send("chat", "hello")
    table.run().agreed()
    assert [event for event in table.machines[2].events if isinstance(event, Chat)] == [Chat("Borya", "hello")]


def test_nobody_goes_before_his_neighbours_have_heard_of_an_adjournment():
    table = bura().run_to("commit")
    table.split([0], [2])
    table.loss = 1
    first = table.machines[0].peer.log.notes
    first.ask_to_stop("adjourn", table.now)
    table.wait(1)
    assert not first.may_go(table.now)
    table.loss = 0
    table.run(lambda: first.may_go(table.now), seconds=1).wait(0.2)
    assert first.stopping in table.machines[1].peer.notes and first.stopping in table.machines[2].peer.notes


def test_a_peer_says_that_it_is_done_only_when_that_would_survive_a_power_cut():
    unsynced = []

    class Watched(Peer):
        def step(self, now, send):
            def watch(frames):
                disk = table.machines[self.me].disk
                said = [frame for _, frame in frames if isinstance(frame, Status) and self.me in frame.done]
                unsynced.extend(len(disk.data) - disk.synced for _ in said)
                send(frames)

            super().step(now, watch)

    table = bura(kinds=dict.fromkeys(range(3), Watched))
    table.run()
    assert set(unsynced) == {0}


def test_a_peer_that_has_finished_stays_until_the_others_have_everything():
    table = bura().run_to("result", 2)
    table.run(lambda: 2 in table.machines[0].peer.ledger.messages or table.machines[0].results)
    table.machines[2].crash(down_for=20)
    table.wait(15)
    assert table.machines[0].results and not table.machines[0].gone
    table.run().agreed()


def test_a_move_made_alone_against_bots_survives_a_power_cut():
    table = bura(machines=1)
    machine = table.machines[0]
    machine.step = lambda now: machine.peer.step(now, lambda frames: None)
    table.run(lambda: machine.peer and machine.peer.turn)
    for moves in (1, 2, 3):
        turn = machine.peer.turn
        legal = machine.peer.view(turn.seat).legal
        machine.peer.play(turn, next(move for move in legal if move.verb.word != "claim"))
        table.tick()
        head = machine.peer.head
        machine.disk.truncate(machine.disk.synced)
        machine.boot()
        assert (machine.peer.head, machine.peer.match.moves) == (head, moves)
        table.tick()


def test_a_majority_goes_on_although_one_of_it_has_lost_her_record():
    """Vera hears one status of Borya's, who is a message ahead, and then he dies."""
    table = bura(deals=2, kinds={1: Holding}).run_to("move")
    _, borya, vera = table.machines
    borya.peer.holds = "seal"
    table.run_to("seal").wait(1)
    table.split([0, 2], [1])
    borya.peer.holds = None
    table.wait(0.2)
    vera.disk.truncate(0)
    vera.boot(lost=True)
    vera.peer.receive(1, borya.peer.log.gossip.status(), table.now)
    borya.gone = True
    table.wait(10)
    assert vera.peer.is_rebuilding
    table.vote("void", [0, 2]).run().agreed([0, 2])
    assert vera.verify().offences == []


def test_one_who_has_lost_his_record_does_not_sign_again_at_a_table_that_another_has_left():
    """Anya keeps what Borya signs at the old table, but her status speaks only of the new one."""
    table = bura(players=2, deals=2, kinds={1: Holding})
    anya, borya = table.machines
    table.run(lambda: borya.peer)
    borya.peer.holds = "reveal"
    table.run_to("reveal", machine=1).wait(1)
    table.split([0], [1])
    anya.step = lambda now: anya.peer.step(now, partial(table.send, anya))  # she makes no move
    table.vote("carry", [0]).split()
    table.wait(2)
    borya.peer.holds = None
    table.wait(1)

    def reveals():
        return [signed for signed, body in table.sent.items() if signed.key == borya.key and body.kind == "reveal"]

    [first] = reveals()
    assert first in anya.stored
    borya.disk.truncate(0)
    borya.boot(lost=True)
    table.wait(10)
    assert reveals() == [first] and not anya.peer.lineage.cheats
