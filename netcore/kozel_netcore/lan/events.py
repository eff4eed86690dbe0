"""What a Node reports. Code that does no I/O may import this."""

from dataclasses import dataclass

Address = tuple[str, int]


@dataclass(frozen=True, slots=True)
class Received:
    """Bytes from the holder of this CURVE key."""

    key: bytes
    data: bytes


@dataclass(frozen=True, slots=True)
class LinkUp:
    """A peer is heard, for the first time or again. The address is where it listens, as seen from here."""

    key: bytes
    address: Address


@dataclass(frozen=True, slots=True)
class LinkDown:
    """A peer has fallen silent, has restarted, or is no longer admitted."""

    key: bytes


Event = Received | LinkUp | LinkDown
