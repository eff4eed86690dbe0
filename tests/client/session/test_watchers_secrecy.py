"""What a watcher's machine can decrypt from all that it was ever sent, worked out without the deck's help."""

import pytest

from kozel_netcore.wire import pack
from tests.client.session.test_open_table import play_on, watch
from tests.client.table.simulation import rules_of
from tests.client.table.test_secrecy import cards_opened


@pytest.mark.parametrize(
    "rules",
    [rules_of("kozel-24", "pass-left"), rules_of("burkozel", "pack=24", "discards=winner", "end-card", players=3)],
    ids=["cards that change hands", "cards that are folded"],
)
def test_before_the_audit_a_watcher_can_open_exactly_the_cards_shown_to_all(evening, rules):
    host, guest = evening.seat(rules, evening.player("Anya", auto=None), "Borya", bots=rules.players - 2)
    watcher = watch(evening, "Vera", host)
    evening.run(lambda: watcher.room)
    evening.begin(host, guest)
    play_on(evening, lambda: host.loop.phase.needs_input and len(host.peer.match.deal.tricks) >= 2, host)
    evening.wait(1)
    deal, watched = host.peer.match.deal, watcher.loop.phase.watched
    assert watched.head == host.peer.head and not deal.outcome

    keys = [player.peer.match.dealing._secret.key for player in (host, guest)]
    frames = b"".join(pack(frame) for _, to, frame in evening.sent if to == watcher.key)
    (record,) = host.session.home.records.iterdir()
    opened = cards_opened(record.read_bytes(), frames, keys, own=None)
    assert opened == set(deal.faces.values()) and 0 < len(opened) < 24
