"""The library function `fix`, which repairs damaged games."""

import functools
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from chesslang.api.reading import Folders, Listener, Source, Sources, read, read_options
from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, Repair
from chesslang.model.values import DialectName
from chesslang.sources.inputs import Inputs

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class Fixed:
    """What `fix` made of a source."""

    text: str
    """The text with the repairs made. All else is as it was, line ends included."""
    repairs: tuple[Repair, ...]
    problems: tuple[Diagnostic, ...]
    """The errors and warnings that remain. A repair that was not sure lists its candidates."""


def fix(
    source: Sources,
    dialect: DialectName | None = None,
    *,
    guess: bool = False,
    other: Source | None = None,
    variant: str | None = None,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
    on_diagnostic: Listener | None = None,
) -> Fixed:
    """Make the repairs that are sure and, with `guess`, the likeliest of the others.

    `other` holds the opponent's sheets of the same games, in the same order. A fault in a game
    raises nothing. `on_diagnostic` receives all that the command would print, repairs included.
    """
    from chesslang.fixing.fix_visitor import FixedSegment, FixVisitor, OtherSheets

    options = read_options(dialect, grammar_dirs=grammar_dirs, variant=variant, encoding=encoding)
    segments, problems = [], []
    with ExitStack() as cleanup:
        other_sheets = None
        if other is not None:
            other_sheets = OtherSheets(Inputs([other]), encoding)
            cleanup.callback(other_sheets.close)
            executor = None  # The two sources must be read in step.
        visitor = functools.partial(FixVisitor, guess=guess, other_sheets=other_sheets)
        for output in read(source, options, visitor, executor=executor):
            if isinstance(output, FixedSegment):
                segments.append(output)
            elif isinstance(output, Diagnostic):
                if on_diagnostic is not None:
                    on_diagnostic(output)
                if output.code not in (Code.REPAIRED, Code.GUESSED_REPAIR):
                    problems.append(output)
    return Fixed(
        "".join(segment.text for segment in segments),
        tuple(repair for segment in segments for repair in segment.repairs),
        tuple(problems),
    )
