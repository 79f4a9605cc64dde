"""Output files, which are written whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from chesslang.compression import opener
from chesslang.diagnostics import ChesslangError


@contextmanager
def whole_file(path: str) -> Iterator[BinaryIO]:
    """The file takes its name only if the block ends without an exception."""
    target = os.path.realpath(path)
    # A device or a pipe cannot be replaced, so it is given a copy instead.
    is_special = os.path.exists(path) and not os.path.isfile(path)
    try:
        folder = None if is_special else os.path.dirname(target)
        with tempfile.TemporaryDirectory(prefix=".chesslang-", dir=folder) as scratch:
            draft = os.path.join(scratch, os.path.basename(path) or "draft")
            with open(draft, "wb") as raw:
                with opener(path)(raw, "wb") as file:
                    yield file
                raw.flush()
                os.fsync(raw.fileno())
            if is_special:
                with open(draft, "rb") as finished, open(path, "wb") as device:
                    shutil.copyfileobj(finished, device)
                return
            if os.path.exists(target):
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ChesslangError(f"cannot write {path}: {error.strerror or error}") from None
