"""Writes output files atomically: a file is replaced whole or not at all."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from chesslang.diagnostics import ChesslangError
from chesslang.io.compression import compress


@contextmanager
def atomic_write(path: str) -> Iterator[BinaryIO]:
    """Open a draft, which replaces the file at `path` only if the block ends without an exception.

    It is compressed as the suffix says, and keeps the owner and the mode of the file it replaces.
    """
    import shutil  # These two are slow to import, and most commands write to stdout.
    import tempfile

    target = os.path.realpath(path)
    descriptor = own_descriptor(path)
    # A device or a pipe cannot be replaced, so it is given a copy instead.
    is_special = descriptor is not None or (os.path.exists(path) and not os.path.isfile(path))
    try:
        if os.path.isdir(path) or not os.path.basename(path):
            raise IsADirectoryError(errno.EISDIR, "it names a folder")
        if os.path.isfile(path) and not is_special and not _is_writable(path):
            raise PermissionError(errno.EACCES, "it is read-only")
        folder = None if is_special else os.path.dirname(target)
        with tempfile.TemporaryDirectory(prefix=".chesslang-", dir=folder) as scratch:
            draft = os.path.join(scratch, os.path.basename(path) or "draft")
            with open(draft, "wb") as raw:
                with compress(path, raw) as file:
                    yield file
                raw.flush()
                os.fsync(raw.fileno())
            if is_special:
                with open(draft, "rb") as finished, _open_device(path, descriptor) as device:
                    shutil.copyfileobj(finished, device)
                return
            if os.path.exists(target):
                _copy_permissions(target, draft)
            os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ChesslangError(f"cannot write {path}: {error.strerror or error}") from None


def own_descriptor(path: str) -> int | None:
    """Return the descriptor behind a name such as /dev/stdout, or None for any other path.

    Opening such a name afresh would empty the file that is behind it.
    """
    found = re.fullmatch(
        r"/(?:dev|proc/self)/(?:(stdout)|(stderr)|fd/(\d{1,6}))", os.path.abspath(path)
    )
    return None if found is None else int(found[3]) if found[3] else found.lastindex


def _open_device(path: str, descriptor: int | None) -> BinaryIO:
    return open(path, "wb") if descriptor is None else open(descriptor, "wb", closefd=False)


def _is_writable(path: str) -> bool:
    """Return whether a file may be replaced. A read-only one may not, even by the superuser."""
    return os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222 != 0


def _copy_permissions(target: str, draft: str) -> None:
    status = os.stat(target)
    for owner in (status.st_uid, -1) if hasattr(os, "chown") else ():
        with suppress(PermissionError):  # Others than the superuser can keep only the group.
            os.chown(draft, owner, status.st_gid)
    os.chmod(draft, stat.S_IMODE(status.st_mode))
