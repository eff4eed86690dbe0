"""Questions that `kozel doctor` asks of the network."""

import secrets
import socket
from contextlib import closing

import zmq

from kozel_netcore.errors import LanError
from kozel_netcore.lan.discovery import open_udp, retries
from kozel_netcore.lan.events import Address
from kozel_netcore.lan.interfaces import Interface, Reach
from kozel_netcore.lan.udp import Udp

ECHO_TIMEOUT = 0.5


def has_curve() -> bool:
    return bool(zmq.has("curve"))


def beacon_returns(interface: Interface) -> bool:
    """Whether a broadcast on this interface is heard on this machine. Tables ignore what is sent."""
    token = b"kozel=" + secrets.token_bytes(16)
    try:
        reach = Reach(interface.name)
        reach.host = interface.address
        with closing(Udp.listener(reach)) as listener, closing(open_udp(reach)) as sender:
            return any(
                data == token
                for _ in retries(listener, ECHO_TIMEOUT, lambda: sender.broadcast(token))
                for data, _ in listener.receive()
            )
    except (OSError, LanError):
        return False


def reachable(address: Address, interface: str | None, timeout: float) -> bool:
    """Whether a TCP connection opens. An address outside the interface raises LanError, untried."""
    Reach(interface).require(address[0])
    try:
        socket.create_connection(address, timeout).close()
    except OSError:
        return False
    return True
