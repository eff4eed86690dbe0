"""Beside the table: who watches, and what awaits a player's word apart from the cards."""

from collections.abc import Iterator

from kozel_plugins.text import Text

from ...language.translation import joined
from ...session.scene import TableScene
from ...wording.explaining import device_notes
from ..buttons import Button, typing
from ..canvas import Area
from ..views import TableView
from .felt import speech


def draw(area: Area, view: TableView) -> int:
    """The most pressing come first. Returns the first line that is left free."""
    y = 0
    for text, buttons in _matters(view.scene):
        if y + 2 > area.height:
            break
        y = area.write(y, [("accent", text)], most=2, indent=1)
        y = area.buttons(0, y, buttons)
    if watching := view.scene.watchers.watching:
        devices = view.scene.watchers.devices
        names = joined([joined([name, *device_notes(devices.get(name))], " ") for name in watching])
        y = area.write(
            y, [("dim", Text("Watching ({count}): {names}", count=len(watching), names=names))], most=2, indent=1
        )
        for name in watching:
            if name in view.said:
                y = area.write(y, [("", f"{name}: "), *speech(view.said[name])], most=2, indent=1)
    return y


def _matters(scene: TableScene) -> Iterator[tuple[str, list[Button]]]:
    if scene.for_a_seat:
        yield scene.for_a_seat, [typing("learn", Text("take a lesson")), typing("watch", Text("only watch"))]
        return
    if scene.watching:
        yield Text("You are watching."), [typing("sit", Text("ask for a seat"))]
        return
    for matter in scene.matters:
        if matter.offers:
            yield matter.heading, [typing(offer.line, offer.label) for offer in matter.offers]
    for name in scene.watchers.asking:
        yield Text("{name} asks for a seat", name=name), [typing(f"admit {name}", Text("agree"))]
    for name in scene.watchers.at_the_door:
        yield Text("{name} is at the door", name=name), [typing(f"admit {name}", Text("admit"))]
