"""Machines that send what an honest client would not."""

import pytest

from kozel_netcore.curve import ORDER, G, Point
from kozel_netcore.deck import DealSecret
from kozel_netcore.deck.group import Cipher, card_point, encode, read_points, read_scalars
from kozel_netcore.deck.proofs import RelockClaim, SharesClaim
from kozel_netcore.deck.shuffle import ShuffleClaim
from kozel_netcore.errors import BadProof
from tests.netcore.support import Players, contributions, flipped

FIELD = 2**256 - 2**32 - 977
X = 12345
KEY = G.times_secret(X)
OLD = [Cipher(G - G, card_point(card)).reencrypted(KEY, 100 + card) for card in range(3)]


@pytest.mark.parametrize("kind", ["reveal", "pack", "proof", "shares", "relock", "key"])
def test_any_changed_byte_or_length_is_a_bad_proof(kind):
    data, take = contributions()[kind]
    take(data)
    blanks = [bytes(len(data)), b"\xff" * len(data)]
    for spoiled in [b"", data[:-1], data + b"\0", *blanks, *(flipped(data, i) for i in range(len(data)))]:
        with pytest.raises(BadProof):
            take(spoiled)


@pytest.mark.parametrize("cheat", ["none", "changed", "duplicated", "balanced", "wrong key", "wrong mask"])
def test_only_a_true_shuffle_can_be_proved(cheat):
    order, masks = [2, 0, 1], [11, 22, 33]
    new = [OLD[j].reencrypted(G if cheat == "wrong key" else KEY, r) for j, r in zip(order, masks, strict=True)]
    if cheat == "changed":
        new[0] = Cipher(new[0].a, new[0].b - card_point(2) + card_point(9))
    elif cheat == "duplicated":
        new[0] = OLD[0].reencrypted(KEY, 11)
    elif cheat == "balanced":
        new[:2] = Cipher(new[0].a, new[0].b + G), Cipher(new[1].a, new[1].b - G)
    elif cheat == "wrong mask":
        new[0] = Cipher(new[0].a + G, new[0].b)
    claim = ShuffleClaim(b"scope", KEY, OLD, new)
    assert claim.holds(claim.prove(order, masks)) == (cheat == "none")


@pytest.mark.parametrize("errors", [(0, 0, 0), (1, 0, 0), (0, 0, 1), (1, -1, 0), (0, 1, -1)])
def test_errors_in_a_batch_do_not_cancel(errors):
    offsets, target, masks = [G.times_public(error) for error in errors], G + G, [5, 6, 7]
    bases = [cipher.a for cipher in OLD]
    shares = [base.times_public(X) + offset for base, offset in zip(bases, offsets, strict=True)]
    claim = SharesClaim(b"scope", KEY, bases, shares)
    assert claim.holds(claim.prove(X)) == (not any(errors))

    true = [Cipher(G - G, card_point(card)).reencrypted(target, r) for card, r in enumerate(masks)]
    for half in "ab":
        new = [c._replace(**{half: getattr(c, half) + by}) for c, by in zip(true, offsets, strict=True)]
        claim = RelockClaim(b"scope", KEY, target, OLD, new)
        assert claim.holds(claim.prove(X, masks)) == (not any(errors))


def test_contributions_under_another_key_are_refused_and_change_nothing():
    players, other = Players().deal(), DealSecret(b"?" * 32)
    deck = players.deck
    players.show([1], 0)
    with pytest.raises(BadProof, match="shares"):
        deck.take_shares(0, [0], deck.make_shares(0, other, [0]))
    with pytest.raises(BadProof, match="handover"):
        deck.take_relock(0, [1], 2, deck.make_relock(0, other, [1], 2))
    with pytest.raises(BadProof, match="handover"):
        deck.take_relock(0, [1], 2, deck.make_relock(0, players.secrets[0], [1], 5))
    with pytest.raises(BadProof, match="audit"):
        deck.take_key(0, deck.make_key(other))
    assert (deck.needed(0, None), deck.holder(1)) == ((0, 2, 5), 0)
    assert sorted(players.audit().values()) == sorted(players.cards)


def test_a_shuffle_from_another_deal_is_refused():
    first, second = Players().agree(), Players(context=b"deal 2").agree()
    theirs, ours = first.packs(first.slots), second.deck.begin_shuffle(second.slots)
    ours.take_pack(0, theirs.make_pack(0, first.secrets[0]))
    with pytest.raises(BadProof, match="shuffle"):
        ours.take_proof(0, theirs.make_proof(0, first.secrets[0]))


def test_another_machines_proofs_are_refused_even_with_the_same_key():
    players = Players()
    secret = players.secrets[2] = players.secrets[0]
    deck = players.commit().deck
    with pytest.raises(BadProof, match="proof of the deal key"):
        deck.take_reveal(2, deck.make_reveal(0, secret))
    for machine, own in players.secrets.items():
        deck.take_reveal(machine, deck.make_reveal(machine, own))
    players.shuffle(players.slots, players.slots)
    with pytest.raises(BadProof, match="shares"):
        deck.take_shares(2, [0], deck.make_shares(0, secret, [0]))


def test_a_reveal_must_match_its_commitment():
    deck = Players().commit().deck
    with pytest.raises(BadProof, match="committed"):
        deck.take_reveal(0, deck.make_reveal(0, DealSecret(b"?" * 32)))


def test_a_key_built_from_the_others_cannot_be_proved():
    players = Players()
    rogue = players.secrets[5]
    rogue.public -= players.secrets[0].public + players.secrets[2].public
    with pytest.raises(BadProof, match="proof of the deal key"):
        players.agree()


def cancel(players, machine, others):
    secret = players.secrets[machine]
    secret.key = -sum(players.secrets[other].key for other in others) % ORDER
    secret.public = G.times_secret(secret.key)
    return players


def test_a_key_that_cancels_all_the_others_is_refused():
    with pytest.raises(BadProof, match="cancels"):
        cancel(Players(), 5, [0, 2]).agree()


def test_two_keys_that_cancel_each_other_harm_no_third_machine():
    players = cancel(Players(), 2, [0]).deal()
    players.show([0, 1], 5)
    players.deck.take_shares(5, [2], players.deck.make_shares(5, players.secrets[5], [2]))
    seen, faces = players.peek(5, [0, 1]), players.audit()
    assert [faces[0], faces[1]] == seen
    assert sorted(faces.values()) == sorted(players.cards)


def test_a_degenerate_pack_is_blamed_on_its_sender_and_not_on_the_next():
    players = Players(machines=(0, 2)).agree()
    mix = players.deck.begin_shuffle(players.slots)
    mix.take_pack(0, encode([Cipher(G, -G), Cipher(-G, G)] * 2))
    mix.take_pack(2, mix.make_pack(2, players.secrets[2]))
    mix.take_proof(2, mix.make_proof(2, players.secrets[2]))
    with pytest.raises(BadProof, match="shuffle"):
        mix.take_proof(0, mix.make_proof(0, players.secrets[0]))


def test_points_and_scalars_have_one_encoding():
    assert Point.parse(b"\2" + (1).to_bytes(32)) is not None
    for data in b"\2" + (1 + FIELD).to_bytes(32), b"\4" + bytes(G)[1:], bytes(33):
        with pytest.raises(BadProof, match="curve"):
            read_points(data, 1)
    with pytest.raises(BadProof, match="order"):
        read_scalars(ORDER.to_bytes(32), 1)
