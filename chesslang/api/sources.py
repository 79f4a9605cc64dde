"""What the library reads from, and how it tells of problems."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, TYPE_CHECKING, TypeVar

from chesslang.diagnostics import ChesslangError, Diagnostic, NotationError
from chesslang.io.text_stream import check_encoding, file_chunks, open_file, text_chunks
from chesslang.model.values import DialectName, resolve_dialect
from chesslang.pipeline.inputs import process
from chesslang.pipeline.job import Job, Stats
from chesslang.registry.lookup import Registry
from chesslang.visitors.visitor import Output, VisitorFactory

if TYPE_CHECKING:
    from concurrent.futures import Executor

Source = str | os.PathLike[str] | IO[str] | IO[bytes]
Folders = Iterable[str | os.PathLike[str]]
Listener = Callable[[Diagnostic], object]
_Made = TypeVar("_Made")

_LONGEST_PATH = 4_096


def registry_of(folders: Folders) -> Registry:
    return Registry([folders] if isinstance(folders, str | os.PathLike) else folders)


def job_of(
    registry: Registry,
    product: VisitorFactory,
    dialect: DialectName | None,
    rules: bool,
    where: str | None = None,
) -> Job:
    named = None if dialect is None else resolve_dialect(dialect, registry)
    return Job(registry, product, named, rules).where(where)


def source_name(source: object) -> str:
    if isinstance(source, os.PathLike):
        return os.fsdecode(source)
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "<text>"


@contextmanager
def source_chunks(source: Source, encoding: str) -> Iterator[Iterator[str]]:
    """An open file is read as it is, whatever its name, and is left open."""
    if isinstance(source, str):
        yield text_chunks(source)
        return
    check_encoding(encoding)
    name = source_name(source)
    if isinstance(source, os.PathLike):
        with open_file(name) as stream:
            yield file_chunks(name, stream, encoding)
    elif hasattr(source, "read"):
        yield file_chunks(name, source, encoding, unpack=False)
    else:
        kind = type(source).__name__
        raise ChesslangError(f"a source is a str, a Path or an open file, not {kind}")


def outputs(
    job: Job, source: Source, encoding: str, executor: "Executor | None", tally: Stats
) -> Iterator[Output]:
    workers = None
    if executor is not None:
        from chesslang.pipeline.old_parallel import Workers

        workers = Workers(lambda: executor)
    with source_chunks(source, encoding) as chunks:
        for stretch in process(job, source_name(source), chunks, tally, workers):
            stretch.reverse()
            while stretch:
                output = stretch.pop()  # What the caller lets go of is freed at once.
                yield with_hint(output, source) if isinstance(output, Diagnostic) else output
    yield from tally.closing_warnings(job)


def only(
    kind: type[_Made], found: Iterable[Output], listener: Listener | None, partial: bool
) -> Iterator[_Made]:
    """The outputs of one kind. The diagnostics between them are told, or else raised."""
    for output in found:
        if isinstance(output, kind):
            yield output
        elif isinstance(output, Diagnostic):
            tell(output, listener, raises=not partial)


def with_hint(diagnostic: Diagnostic, source: Source) -> Diagnostic:
    if isinstance(source, str) and len(source) < _LONGEST_PATH and os.path.isfile(source):
        advice = f"a str is the text itself; to read the file, pass Path({source!r})"
        return replace(diagnostic, help=advice, message=f"{diagnostic.message}; {advice}")
    return diagnostic


def tell(diagnostic: Diagnostic, listener: Listener | None, raises: bool = True) -> None:
    if listener is not None:
        listener(diagnostic)
    elif diagnostic.severity == "error" and raises:
        raise NotationError([diagnostic])
