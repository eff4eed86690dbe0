"""The built-in games."""

from .belka import Belka
from .bura import Bura, Bura5
from .burkozel import Burkozel, BurkozelPairs
from .kozel import Kozel, Kozel24, KozelHvalenki
from .turned import KozelDraw, KozelHalves

PLUGINS = (Bura, Bura5, Burkozel, BurkozelPairs, Kozel, Kozel24, KozelHvalenki, Belka, KozelDraw, KozelHalves)
