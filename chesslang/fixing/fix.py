"""What each kind of repair proposes, and who decides whether it is made."""

from collections.abc import Callable
from dataclasses import dataclass

from chesslang.diagnostics import printable
from chesslang.interpreter.problems import turn_name
from chesslang.interpreter.tree import Line
from chesslang.pictures.text_board import marked_board
from chesslang.repair.text_changes import TextChange
from chesslang.rules.board import moved_squares

MOST_LISTED = 5


@dataclass(frozen=True)
class Candidate:
    change: TextChange
    evidence: str
    chance: float | None = None
    line: Line | None = None
    """It ends where the change is made."""
    move: int = -1

    def __str__(self) -> str:
        turn = "" if self.line is None else f" for {turn_name(self.line.position)}"
        odds = "" if self.chance is None else f" ({min(max(self.chance, 0.01), 0.99):.0%})"
        return f"{self.change}{turn}{odds}"

    def squares(self) -> list[int]:
        return list(moved_squares(self.move) or ())


@dataclass(frozen=True)
class Doubt:
    """One fault, and the ways to repair it, likeliest first."""

    candidates: list[Candidate]
    is_sure: bool
    reason: str = ""
    """What is wrong."""
    gave_up: bool = False


def sure(change: TextChange, evidence: str) -> Doubt:
    return Doubt([Candidate(change, evidence)], True)


@dataclass(frozen=True)
class Policy:
    """What becomes of a repair that is not sure."""

    guesses: bool = False
    ask: Callable[[str], str] | None = None
    """It shows a text that ends in a prompt, and returns what the user typed."""


def question(doubt: Doubt, place: str, takes_move: bool) -> str:
    first = doubt.candidates[0]
    lines = [printable(f"{place}: {doubt.reason or 'no repair is sure'}")]
    if first.line is not None:
        lines += marked_board(first.line.position.cells.decode(), first.squares())
    for number, candidate in enumerate(doubt.candidates, 1):
        lines.append(printable(f"  {number}. {candidate}"))
    return "\n".join(lines) + f"\nA number, {'a move, ' * takes_move}or Enter to leave it: "
