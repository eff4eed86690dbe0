"""What a table does for friends whom no beacon reaches, such as those who share a VPN."""

from kozel_netcore.lan.adapters import Kind
from kozel_netcore.lan.addresses import USUAL_PORT, written
from kozel_netcore.lan.interfaces import interfaces, is_offline
from kozel_netcore.lan.sightings import is_loopback
from kozel_plugins.text import Text

from ..home.addresses import remember
from ..table.events import Notice
from .session import Session


def tell_how_to_join(session: Session) -> None:
    """The lobby shows only the first of the table's addresses, which is the LAN's."""
    node = session.seated.node
    if node and is_offline(session.options.interface):
        text = Text("There is no network, so friends cannot join. Turn on Wi-Fi or plug in a cable.")
        session.emit(Notice(text))
    elif others := node and node.addresses()[1:]:
        tunnels = [
            each.address for each in interfaces(session.options.interface) if each.kind is Kind.TUNNEL and each.is_up
        ]
        for address in others:
            if address[0] in tunnels:
                session.emit(Notice(Text("Friends on your VPN type: kozel join {address}", address=written(address))))


def remember_the_company(session: Session) -> None:
    """Any of them may host the next evening. An address counts only if a handshake has proved it."""
    membership = session.seated
    addresses = [membership.addresses[key] for key in sorted(membership.links) if key in membership.addresses]
    remember(session.home, [(address[0], USUAL_PORT) for address in addresses if not is_loopback(address)])
