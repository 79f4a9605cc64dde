"""The library's functions for dialects, perft and pictures."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Literal

from chesslang.api.reading import Folders, make_registry
from chesslang.diagnostics import ChesslangError
from chesslang.limits import MAX_PERFT_DEPTH
from chesslang.model.values import DialectInfo, DialectName, Position, dialect_info, resolve_dialect
from chesslang.rules import movegen


def dialect(name_or_path: DialectName, *, grammar_dirs: Folders = ()) -> DialectInfo:
    """Load one dialect now. Raise GrammarError if its grammar file has errors."""
    return dialect_info(resolve_dialect(name_or_path, make_registry(grammar_dirs)))


def dialects(*, grammar_dirs: Folders = ()) -> list[DialectInfo]:
    """Return every dialect whose grammar loads, in order of their names."""
    found = map(dialect_info, make_registry(grammar_dirs).all_dialects())
    return sorted(found, key=attrgetter("name"))


def perft(fen: str, depth: int, variant: str | None = None) -> int:
    """Count the sequences of `depth` legal moves from a position."""
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise ChesslangError(f"the depth must be from 0 to {MAX_PERFT_DEPTH}")
    return movegen.perft(Position.from_fen(fen, variant)._state, depth)


def draw(
    positions: Position | Sequence[Position],
    format: Literal["svg", "png", "gif"] = "svg",
    *,
    caption: str = "",
    flip: bool = False,
) -> bytes:
    """Return a picture file. A GIF shows each position in turn, and an SVG or a PNG the last."""
    from chesslang.pictures import raster, svg

    shown = [positions] if isinstance(positions, Position) else positions
    scenes = [position._scene(caption, flip) for position in shown]
    if not scenes or format not in ("svg", "png", "gif"):
        raise ChesslangError("a picture needs a position, and is an svg, a png or a gif")
    if format == "svg":
        return svg.render_svg(scenes[-1]).encode()
    return raster.render_png(scenes[-1]) if format == "png" else raster.render_gif(scenes)
