"""Files that survive a power cut and that only their owner reads."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from kozel_netcore.errors import StorageError

if sys.platform == "darwin":
    import fcntl


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`."""
    return os.open(path, flags, 0o600)


def sync_file(descriptor: int) -> None:
    if sys.platform == "darwin":
        # There fsync stops at the drive's cache. Not every file system has the stronger call.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new name durable where possible: Windows and some network drives cannot sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_secret(path: Path | str, data: bytes, *, replace: bool = True) -> bool:
    """Write a whole file or nothing, and say whether it was written.

    With `replace=False` an existing file stays, even one that another process creates meanwhile.
    """
    path = Path(path)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        draft = Path(name)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                sync_file(descriptor)
            if replace:
                draft.replace(path)
            elif not _claim(draft, path):
                return False
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            "Cannot write {path}: {reason}. Free some disk space or check the folder's permissions.",
            path=str(path),
            reason=reason(error),
        ) from error
    sync_folder(path.parent)
    return True


def reason(error: OSError) -> str:
    return error.strerror or str(error)


def _claim(draft: Path, path: Path) -> bool:
    try:
        if sys.platform == "win32":
            draft.rename(path)  # never overwrites there
        else:
            _link(draft, path)
    except FileExistsError:
        return False
    return True


def _link(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError:
        # FAT has no links, so reserve the name first. If the name is taken, this fails as the link did.
        path.touch(0o600, exist_ok=False)
        draft.replace(path)
