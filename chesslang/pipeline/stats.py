"""Counts what a pipeline has seen."""

from collections import Counter
from dataclasses import dataclass, field

from chesslang.diagnostics import ChesslangError


class WorkerError(ChesslangError):
    """A worker was lost. Unlike an unreadable input, this ends the whole command."""


@dataclass
class Stats:
    """The totals so far, over all the inputs."""

    games: int = 0
    moves: int = 0
    errors: int = 0
    warnings: int = 0
    left_out: set[str] = field(default_factory=set)
    """What the output's dialect could not hold, such as "comments"."""
    tag_names: set[str] = field(default_factory=set)
    """The names of the tags that visitors have noted, to warn of one that no game has."""
    counts: Counter[tuple[int, str]] = field(default_factory=Counter)
    """Whatever else a query counts for its closing warnings."""
    containers: set[str] = field(default_factory=set)
    """The CSV, JSON and Parquet inputs whose records the output does not copy."""
    has_stopped: bool = False
    """Whether damage has made the rest of some input unreadable."""

    def count(self, is_error: bool, limit: int) -> bool:
        """Count a problem, and return whether it is within the limit of those that are shown."""
        self.errors += is_error
        self.warnings += not is_error
        return not limit or (self.errors if is_error else self.warnings) <= limit

    def add(self, other: "Stats") -> None:
        """Add what a worker has seen."""
        self.games += other.games
        self.moves += other.moves
        self.errors += other.errors
        self.warnings += other.warnings
        self.left_out |= other.left_out
        self.tag_names |= other.tag_names
        self.counts.update(other.counts)
        self.containers |= other.containers
        self.has_stopped |= other.has_stopped
