"""Describes a fault in a game's text, and the changes that could repair it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from chesslang import ir
from chesslang.interpreter.problems import turn_name
from chesslang.interpreter.tree import Line
from chesslang.repair.text_changes import TextChange, TextEdit
from chesslang.rules.board import moved_squares

HIT_LIMIT = "the search gave up at its limit, so a better repair may have been missed"


@dataclass(frozen=True)
class Fix:
    """One fault, and the ways to repair it."""

    span: ir.Span
    """Where it is reported."""
    changes: list[TextChange] = field(default_factory=list)
    """The likeliest comes first. There may be none."""
    is_sure: bool = False
    reason: str = ""
    """What is wrong. A sure fix needs none, since its change has evidence."""
    notes: tuple[str, ...] = ()
    error_span: ir.Span | None = None
    """Where the interpreter reports the same fault, if that is elsewhere."""
    line: Line | None = None
    """For a fault in the moves, the line that leads up to it."""
    read_answer: Callable[[str], TextChange | None] | None = None
    """Turns moves that the user has typed into a change, or gives None if they are not legal."""
    can_guess: bool = True
    """False if even the likeliest change is less likely than damage of an unknown kind."""
    marked_edit: TextEdit | None = None
    """The edit after which a comment marks a guess. By default it is the last one."""

    @classmethod
    def sure(cls, change: TextChange) -> "Fix":
        return cls(change.span, [change], is_sure=True)

    def numbered_changes(self) -> list[str]:
        """List the changes for the user, each with its move number and its chance if known."""
        lines = []
        for number, change in enumerate(self.changes, 1):
            text = f"{number}. {change}"
            if change.line is not None:
                text += f" for {turn_name(change.line.position)}"
            if change.chance is not None:
                text += f" ({min(max(change.chance, 0.01), 0.99):.0%})"
            lines.append(text)
        return lines

    def marked_squares(self) -> list[int]:
        """List the squares of the likeliest new move, if it is played on this fix's board."""
        if not self.changes or self.changes[0].line is not self.line:
            return []
        return list(moved_squares(self.changes[0].move) or ())
