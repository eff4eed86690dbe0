"""This machine's IPv4 interfaces, and which addresses may be used."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from kozel_netcore.errors import LanError
from kozel_netcore.lan.events import Address

__all__ = ["Address", "Interface", "Reach", "interfaces", "parse_address"]

LOOPBACK = "lo"  # whatever the system calls it

# Bridges and tunnels have addresses that a friend cannot use.
_VIRTUAL = ("br-", "bridge", "docker", "tap", "tun", "utun", "vbox", "veth", "virbr", "virtualbox", "vm")


@dataclass(frozen=True, slots=True)
class Interface:
    name: str
    address: str
    broadcast: str
    network: IPv4Network

    @property
    def is_loopback(self) -> bool:
        return self.network.is_loopback


def interfaces(only: str | None) -> list[Interface]:
    """One entry for each address of the named interface, or of all. The likeliest LAN comes first."""
    found = sorted(_listed(), key=_unlikeliness)
    if only is None:
        return found
    chosen = [each for each in found if (each.is_loopback if only == LOOPBACK else each.name == only)]
    if not chosen:
        raise LanError(
            "There is no network interface {name} with an IPv4 address. Choose one of: {known}.",
            name=only,
            known=", ".join(dict.fromkeys(each.name for each in found)),
        )
    return chosen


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
        return self.only is None or any(ip in each.network for each in self.interfaces)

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


def parse_address(text: str, only: str | None) -> Address:
    host, _, port = text.strip().rpartition(":")
    if not (host and port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 65536):
        raise LanError("{text} is not an address. Write HOST:PORT, as in 192.168.1.5:40123.", text=text)
    reach = Reach(only)
    if host.lower() == "localhost":
        host = "127.0.0.1"
    elif not host.replace(".", "").isdigit() and not all(each.is_loopback for each in reach.interfaces):
        host = _resolve(host)
    reach.require(host)
    return host, int(port)


def _resolve(name: str) -> str:
    try:
        return socket.gethostbyname(name)
    except (OSError, ValueError, TypeError):
        raise LanError("No machine is called {host}. Check the name, or use its IPv4 address.", host=name) from None


def _listed() -> list[Interface]:
    try:
        adapters = ifaddr.get_adapters()
    except OSError as error:
        raise LanError(
            "Cannot list the network interfaces: {reason}. Allow kozel to use the network.", reason=str(error)
        ) from error
    found = []
    for adapter in adapters:
        for ip in adapter.ips:
            if isinstance(ip.ip, str):
                network = IPv4Network((ip.ip, ip.network_prefix), strict=False)
                found.append(Interface(adapter.nice_name, ip.ip, str(network.broadcast_address), network))
    return found


def _unlikeliness(interface: Interface) -> tuple[bool, ...]:
    name, network = interface.name.lower(), interface.network
    virtual = name.startswith(_VIRTUAL) or "virtual" in name
    return interface.is_loopback, virtual, network.is_link_local, network.prefixlen > 30
