"""Dialects, perft and pictures."""

from collections.abc import Sequence
from typing import Literal

from chesslang.api.sources import Folders, registry_of
from chesslang.diagnostics import ChesslangError
from chesslang.limits import MAX_PERFT_DEPTH
from chesslang.model.parsing import parse_fen
from chesslang.model.values import DialectInfo, DialectName, Position, dialect_info, resolve_dialect
from chesslang.rules import movegen


def dialect(name_or_path: DialectName, *, grammar_dirs: Folders = ()) -> DialectInfo:
    """One dialect, loaded now. Raises GrammarError if its file is faulty."""
    return dialect_info(resolve_dialect(name_or_path, registry_of(grammar_dirs)))


def dialects(*, grammar_dirs: Folders = ()) -> list[DialectInfo]:
    """The dialects whose grammars load, by name."""
    return sorted(
        map(dialect_info, registry_of(grammar_dirs).all_dialects()), key=lambda one: one.name
    )


def perft(fen: str, depth: int) -> int:
    """The number of legal move sequences of a given length from a position."""
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise ChesslangError(f"the depth must be from 0 to {MAX_PERFT_DEPTH}")
    return movegen.perft(parse_fen(fen), depth)


def draw(
    positions: Position | Sequence[Position],
    format: Literal["svg", "png", "gif"] = "svg",
    *,
    caption: str = "",
    flip: bool = False,
) -> bytes:
    """A picture file. A GIF shows each position in turn; the other formats, the last one."""
    from chesslang.pictures import raster, svg

    shown = [positions] if isinstance(positions, Position) else positions
    scenes = [svg.Scene(p._cells, p._last_move, p._check, caption, flip) for p in shown]
    if not scenes or format not in ("svg", "png", "gif"):
        raise ChesslangError("a picture needs a position, and is an svg, a png or a gif")
    if format == "svg":
        return svg.render_svg(scenes[-1]).encode()
    return raster.render_png(scenes[-1]) if format == "png" else raster.render_gif(scenes)
