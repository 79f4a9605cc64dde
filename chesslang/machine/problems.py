"""Holds a game's findings until the game ends, so that they come out in the order of the text."""

from typing import Final

from chesslang.machine.findings import Finding

_MOST_HELD: Final = 500


class Problems:
    def __init__(self) -> None:
        self.held: Final[list[Finding]] = []

    def is_full(self) -> bool:
        return len(self.held) >= _MOST_HELD

    def forget_rules_since(self, count: int) -> None:
        """Drop all but the syntax errors after the first `count` findings."""
        self.held[count:] = [f for f in self.held[count:] if not f.depends_on_position()]

    def release(self, game: int) -> list[Finding]:
        findings = self.held.copy()
        self.held.clear()
        for finding in findings:
            finding.game = game
        return sorted_by_place(findings)


def sorted_by_place(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=_place) if len(findings) > 1 else findings


def _place(finding: Finding) -> tuple[int, int]:
    return finding.place.batch.locate(finding.place.offsets()[0])
