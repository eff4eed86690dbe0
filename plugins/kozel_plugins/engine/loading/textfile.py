"""Text files as people save them."""

import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ...text import Text
from ..play.errors import BadInput

MAX_FILE = 1_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1251"]
_MARK_OF_A_COPY = re.compile(r"(?i)^(?:copy of|копия) |(?: ?\(.*\)|\.sync-conflict-.*|(?: [-—])? (?:copy|копия)| \d)+$")


def own_files(folder: Path, suffix: str) -> list[Path]:
    """Without what other programs leave in a folder: hidden files, and copies such as `x (1)` beside their original."""
    paths = {path.stem: path for path in sorted(folder.glob(f"[!.]*{suffix}"))}
    return [path for stem, path in paths.items() if _MARK_OF_A_COPY.sub("", stem) not in paths.keys() - {stem}]


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, str(path))
    except OSError as error:
        raise BadInput(
            Text("cannot read {file}: {cause}; check the path", file=str(path), cause=error.strerror)
        ) from None


def read_stream(stream: BinaryIO, name: str) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1251, with any line ends, as text with plain newlines."""
    data = stream.read(MAX_FILE + 1)
    if len(data) > MAX_FILE:
        raise BadInput(Text("{file} is over 1 MB; check that it is the right file", file=name))
    text = _decoded(data)
    if "\0" in text:
        raise BadInput(Text("{file} is not text; save it as UTF-8", file=name))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def unpasted(text: str) -> str:
    """Without what a chat or a terminal adds: code fences, colour codes and odd spaces. Lines keep their numbers."""
    text = re.sub(r"\x1b\[[0-9;]*m|[\u200b\u2060]", "", text)
    return re.sub(r"(?m)^[ \t]*```\w*[ \t]*$", "", re.sub(r"[\xa0\u2000-\u200a\u202f\u3000]", " ", text))


def _decoded(data: bytes) -> str:
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode()

    from charset_normalizer import from_bytes  # slow to import, and every start reads the settings

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"))
    # The library's first choice can be wrong for a file with tabs or colour codes. Our formats are mostly ASCII.
    return max((str(each) for match in matches for each in (match, *match.submatch)), key=_share_of_ascii, default="\0")


def _share_of_ascii(text: str) -> float:
    return 0 if "\0" in text or not text else sum(map(str.isascii, text)) / len(text)
