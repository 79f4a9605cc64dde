"""Repairing damaged games."""

import functools
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from chesslang.api.sources import (
    Folders,
    Listener,
    Source,
    job_of,
    outputs,
    registry_of,
    source_chunks,
)
from chesslang.diagnostics import Diagnostic, Repair
from chesslang.model.values import DialectName
from chesslang.pipeline.job import Stats

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class Fixed:
    """What `fix` made of a source."""

    text: str
    """With the repairs made, and all else as it was, line ends included."""
    repairs: tuple[Repair, ...]
    problems: tuple[Diagnostic, ...]
    """The errors and warnings that remain. A repair that was not sure lists its candidates."""


def fix(
    source: Source,
    dialect: DialectName | None = None,
    *,
    guess: bool = False,
    other: Source | None = None,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
    on_diagnostic: Listener | None = None,
) -> Fixed:
    """Make the repairs that are sure and, with `guess`, the best of the others.

    `other` has the opponent's sheets of the same games, in order. No fault in a game is raised.
    `on_diagnostic` receives all that the command would print, the repairs included.
    """
    from chesslang.fixing.fix import Policy
    from chesslang.fixing.fix_visitor import Fixing, OtherSheets, Piece

    with ExitStack() as cleanup:
        others = None
        if other is not None:
            others, executor = (
                OtherSheets(cleanup.enter_context(source_chunks(other, encoding))),
                None,
            )
        product = functools.partial(Fixing, policy=Policy(guess), others=others)
        job = job_of(registry_of(grammar_dirs), product, dialect, True)
        found = []
        for output in outputs(job, source, encoding, executor, Stats()):
            found.append(output)
            if on_diagnostic is not None and isinstance(output, Diagnostic):
                on_diagnostic(output)
    pieces = [one for one in found if isinstance(one, Piece)]
    said = [one for one in found if isinstance(one, Diagnostic)]
    return Fixed(
        "".join(piece.text for piece in pieces),
        tuple(repair for piece in pieces for repair in piece.repairs),
        tuple(one for one in said if one.code not in ("repaired", "guessed-repair")),
    )
