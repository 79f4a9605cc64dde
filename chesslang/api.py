"""The library. A `str` is the text itself, and a path names a file."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from chesslang.diagnostics import ChesslangError, Diagnostic, NotationError, left_out_message
from chesslang.engine.files import process
from chesslang.engine.job import Job, Output, Tally
from chesslang.engine.notation import Library
from chesslang.engine.products import Convert, Models
from chesslang.grammar.catalog import Catalog
from chesslang.model import DialectInfo, Game, Position
from chesslang.reading.source import check_encoding, file_chunks, open_file, text_chunks

if TYPE_CHECKING:
    from concurrent.futures import Executor

Source = str | os.PathLike[str]
Folders = Iterable[str | os.PathLike[str]]
Listener = Callable[[Diagnostic], object]

_TEXT = "<text>"


def run(
    source: Source,
    dialect: Source | None = None,
    *,
    rules: bool = True,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
    on_diagnostic: Listener | None = None,
) -> Iterator[Game]:
    """Each game, as it is read.

    The first error raises NotationError, unless `on_diagnostic` is given: that receives every
    error and warning, and games with errors are passed over.
    """
    job = Job(_library(grammar_dirs), Models(), _name(dialect), rules)
    for output in _outputs(job, source, encoding, executor, Tally()):
        if isinstance(output, Game):
            yield output
        elif isinstance(output, Diagnostic):
            _tell(output, on_diagnostic)


def check(
    source: Source,
    dialect: Source | None = None,
    *,
    strict: bool = False,
    rules: bool = True,
    max_errors: int = 0,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
) -> list[Diagnostic]:
    """Every error and warning or, if `max_errors` is not 0, that many of each."""
    job = Job(_library(grammar_dirs), None, _name(dialect), rules, strict, max_errors=max_errors)
    outputs = _outputs(job, source, encoding, executor, Tally())
    return [output for output in outputs if isinstance(output, Diagnostic)]


def convert(
    source: Source,
    dialect: Source | None = None,
    *,
    to: Source,
    rules: bool = True,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
    on_diagnostic: Listener | None = None,
) -> str:
    """The games in another dialect. Errors are handled as by `run`.

    What the target cannot hold is reported as one warning, `left-out`.
    """
    job, tally = Job(_library(grammar_dirs), Convert(os.fspath(to)), _name(dialect), rules), Tally()
    target = job.library.notation(os.fspath(to)).name
    texts = []
    for output in _outputs(job, source, encoding, executor, tally):
        if isinstance(output, str):
            texts.append(output)
        elif isinstance(output, Diagnostic):
            _tell(output, on_diagnostic)
    if tally.left_out:
        message = left_out_message(target, tally.left_out)
        _tell(
            Diagnostic(_file_name(source), 1, 1, 1, 1, "warning", "left-out", message),
            on_diagnostic,
        )
    return "".join(texts)


def dialects(*, grammar_dirs: Folders = ()) -> list[DialectInfo]:
    """The dialects whose grammars load, by name."""
    from chesslang.engine.listing import describe

    library = _library(grammar_dirs)
    return [describe(library, name) for name in sorted(one.name for one in library.working)]


def perft(fen: str, depth: int) -> int:
    """The number of legal move sequences of a given length from a position."""
    from chesslang.engine.perft import count_sequences

    return count_sequences(_library(()), fen, depth)


def draw(
    positions: Position | Sequence[Position],
    format: Literal["svg", "png", "gif"] = "svg",
    *,
    caption: str = "",
    flip: bool = False,
) -> bytes:
    """A picture file. A GIF shows each position in turn; the other formats, the last one."""
    from chesslang.writing import pictures, raster

    shown = [positions] if isinstance(positions, Position) else positions
    scenes = [pictures.Scene(p._cells, p._last_move, p._check, caption, flip) for p in shown]
    if not scenes or format not in ("svg", "png", "gif"):
        raise ChesslangError("a picture needs a position, and is an svg, a png or a gif")
    if format == "svg":
        return pictures.svg(scenes[-1]).encode()
    return raster.png(scenes[-1]) if format == "png" else raster.gif(scenes)


def _library(folders: Folders) -> Library:
    return Library(Catalog.of([folders] if isinstance(folders, str | os.PathLike) else folders))


def _name(dialect: Source | None) -> str | None:
    return None if dialect is None else os.fspath(dialect)


def _file_name(source: Source) -> str:
    return _TEXT if isinstance(source, str) else os.fspath(source)


def _tell(diagnostic: Diagnostic, listener: Listener | None) -> None:
    if listener is not None:
        listener(diagnostic)
    elif diagnostic.severity == "error":
        raise NotationError([diagnostic])


def _outputs(
    job: Job, source: Source, encoding: str, executor: "Executor | None", tally: Tally
) -> Iterator[Output]:
    workers = None
    if executor is not None:
        from chesslang.engine.parallel import Workers

        workers = Workers(lambda: executor)
    name = _file_name(source)
    if isinstance(source, str):
        for outputs in process(job, name, text_chunks(source), tally, workers):
            yield from outputs
        return
    check_encoding(encoding)
    with open_file(name) as stream:
        for outputs in process(job, name, file_chunks(name, stream, encoding), tally, workers):
            yield from outputs
