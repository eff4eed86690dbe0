"""Which interfaces and addresses may be used."""

from ipaddress import IPv4Address

from kozel_netcore.errors import LanError
from kozel_netcore.lan.adapters import Interface, listed, source_for

__all__ = ["Interface", "Reach", "interfaces", "is_offline"]

LOOPBACK = "lo"  # whatever the system calls it


def interfaces(only: str | None) -> list[Interface]:
    """One entry for each address of the named interface, or of all. The likeliest LAN comes first."""
    found = listed(ask_for_routes=only != LOOPBACK)
    if only is None:
        return found
    chosen = [each for each in found if _is_called(each, only)]
    if not chosen:
        raise LanError(
            "There is no network interface {name} with an IPv4 address. Choose one of: {known}.",
            name=only,
            known=", ".join(dict.fromkeys(each.name for each in found)),
        )
    return chosen


def is_offline(only: str | None) -> bool:
    """Whether no adapter that may be used is connected. One who has chosen loopback wants no other."""
    usable = [
        each for each in listed(ask_for_routes=False) if (_is_called(each, only) if only else not each.is_loopback)
    ]
    return not any(each.is_up for each in usable)


class Reach:
    """Where sockets may bind, send and accept. Every socket of this package asks here."""

    def __init__(self, only: str | None) -> None:
        self.only = only
        self.interfaces = interfaces(only)
        self.host = "0.0.0.0" if only is None else self.interfaces[0].address

    def refresh(self) -> None:
        try:
            self.interfaces = interfaces(self.only)
        except LanError:  # unplugged, perhaps not for long
            self.interfaces = []

    def new_address(self) -> str | None:
        """The address of the chosen interface, if it has one and no longer has `host`."""
        return self.interfaces[0].address if self.interfaces and not self.served() else None

    def served(self) -> list[Interface]:
        """The interfaces on which a socket bound to `host` can be reached."""
        return [each for each in self.interfaces if self.only is None or each.address == self.host]

    def allows(self, host: str) -> bool:
        try:
            ip = IPv4Address(host)
        except ValueError:
            return False
        if ip.is_multicast or ip.is_unspecified or ip.is_reserved:
            return False
        if self.only is None or any(ip in each.network for each in self.interfaces):
            return True
        # A mask does not tell all: a tunnel may have one address, and routes to the rest.
        outward = [each.address for each in self.interfaces if not each.is_loopback]
        return bool(outward) and source_for(host) in outward

    def require(self, host: str) -> None:
        if self.allows(host):
            return
        if self.only is None:
            raise LanError("{host} is not a machine's address. Ask the host for the right one.", host=host)
        raise LanError(
            "{host} is outside the network of interface {name}. Check it, or choose another interface.",
            host=host,
            name=self.only,
        )


def _is_called(interface: Interface, name: str) -> bool:
    if name == LOOPBACK:
        return interface.is_loopback
    return name.casefold() in (interface.name.casefold(), interface.description.casefold())
