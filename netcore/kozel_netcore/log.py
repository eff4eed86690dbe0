"""Signed messages, and the hash chain of rounds that they form."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from kozel_netcore.errors import Malformed
from kozel_netcore.keys import SigningKey, verify
from kozel_netcore.wire import digest, pack, unpack

PROTOCOL = 1
MAX_BODY = 32 * 1024  # the largest honest one, a proof for 36 cards, is under 5 KiB
_TAG = "kozel/log/message"

Hash = Annotated[bytes, Meta(min_length=32, max_length=32)]
Count = Annotated[int, Meta(ge=0, le=2**31)]


class Body(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """`parent` is the hash of the round before, and `state` the sender's digest of where the table stands."""

    version: int
    table: Hash
    round: Count
    parent: Hash
    kind: str
    state: bytes
    payload: bytes


class Signed(Struct, frozen=True, array_like=True, forbid_unknown_fields=True, tag="signed"):
    key: Hash
    body: Annotated[bytes, Meta(max_length=MAX_BODY)]
    signature: Annotated[bytes, Meta(min_length=64, max_length=64)]


class Message(NamedTuple):
    """A message whose signature holds. `signed` keeps the original bytes, to be stored and passed on."""

    sender: int
    body: Body
    signed: Signed


def sign(key: SigningKey, sender: int, body: Body) -> Message:
    data = pack(body)
    return Message(sender, body, Signed(key.public, data, key.sign(_TAG, data)))


def open_signed(signed: Signed, keys: Sequence[bytes], table: bytes) -> Message:
    """Check the signature, and only then decode. Malformed unless a member signed it for this table."""
    if signed.key not in keys or not verify(signed.key, _TAG, signed.body, signed.signature):
        raise Malformed("a message is not signed by a player of this table")
    body = unpack(signed.body, Body)
    if (body.version, body.table) != (PROTOCOL, table):
        raise Malformed("a message belongs to another table")
    return Message(keys.index(signed.key), body, signed)


def round_hash(parent: bytes, messages: Iterable[Message]) -> bytes:
    """Over the bodies in roster order. Signatures are left out, since one body can have many."""
    ordered = sorted(messages, key=lambda message: message.sender)
    return digest("kozel/log/round", parent, *(bytes([m.sender]) + m.signed.body for m in ordered))


class Chain:
    """The hash before each round, and where its entries lie in the journal: some fifty bytes a round."""

    def __init__(self, table: bytes) -> None:
        self._heads = bytearray(table)
        self._offsets = array("Q")
        self._starts = array("Q", [0])

    @property
    def round(self) -> int:
        """The round that is open."""
        return len(self._starts) - 1

    @property
    def head(self) -> bytes:
        return self.parent_of(self.round)

    def parent_of(self, number: int) -> bytes:
        """Empty for a round that has not been reached."""
        return bytes(self._heads[32 * number : 32 * number + 32])

    def offsets(self, number: int) -> Sequence[int]:
        return self._offsets[self._starts[number] : self._starts[number + 1]]

    def close(self, head: bytes, offsets: Iterable[int]) -> None:
        self._heads += head
        self._offsets.extend(offsets)
        self._starts.append(len(self._offsets))

    def reopen(self, number: int) -> None:
        """Forget this round and all after it."""
        del self._heads[32 * number + 32 :], self._offsets[self._starts[number] :], self._starts[number + 1 :]
