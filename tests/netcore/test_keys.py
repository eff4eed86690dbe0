import pytest
from btclib_secp256k1 import ssa

from kozel_netcore.curve import INFINITY, ORDER, G, Point
from kozel_netcore.keys import SigningKey, derive, verify
from kozel_netcore.wire import digest
from tests.netcore.support import flipped

KEY = SigningKey(b"\1" * 32)


def test_a_signature_is_bip340_over_the_digest():
    assert ssa.verify(digest("move", b"AD"), KEY.public, KEY.sign("move", b"AD"))


def test_a_signature_binds_key_tag_and_data():
    signature = KEY.sign("move", b"AD")
    assert verify(KEY.public, "move", b"AD", signature)
    assert not verify(KEY.public, "vote", b"AD", signature)
    assert not verify(KEY.public, "move", b"AH", signature)
    assert not verify(SigningKey.fresh().public, "move", b"AD", signature)
    assert not any(verify(KEY.public, "move", b"AD", flipped(signature, i)) for i in range(64))


@pytest.mark.parametrize("junk", [b"", bytes(32), b"\xff" * 32, bytes(64), b"\xff" * 65])
def test_verify_never_raises(junk):
    assert not verify(junk, "move", b"", KEY.sign("move", b""))
    assert not verify(KEY.public, "move", b"", junk)


@pytest.mark.parametrize("secret", [b"short", bytes(32), ORDER.to_bytes(32)])
def test_an_impossible_secret_is_refused(secret):
    with pytest.raises(ValueError, match="32 bytes"):
        SigningKey(secret)


def test_repr_hides_the_secret():
    assert repr(KEY) == f"SigningKey(public={KEY.public.hex()})"


def test_derived_secrets_differ_with_every_input():
    inputs = [(b"s", "a"), (b"t", "a"), (b"s", "b"), (b"s", "a", b"xy"), (b"s", "a", b"x", b"y")]
    assert len({derive(*each) for each in inputs}) == len(inputs)


@pytest.mark.parametrize("scalar", [0, 1, 2, -1, ORDER, 2**200 + 5])
def test_all_ways_to_multiply_agree(scalar):
    point = G + G + G
    assert point.times_secret(scalar) == point.times_public(scalar) == G.times_secret(3 * scalar)


def test_infinity_is_a_value_with_no_encoding():
    assert G - G == INFINITY == -INFINITY == INFINITY.times_secret(5) == Point.sum([])
    assert Point.sum([G, -G, INFINITY, G]) == G
    assert Point.parse(bytes(INFINITY)) is None
