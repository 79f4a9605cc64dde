"""The count that announces how many statements follow."""

from typing import Final

from chesslang.diagnostics import counted
from chesslang.ir import Place
from chesslang.machine.findings import Cause, Finding


class Counter:
    def __init__(self, announced: int, place: Place) -> None:
        self.announced: Final = announced
        self.place: Final = place
        self.seen = 0
        self.unreadable_extras = 0
        self.first_extra: Place | None = None

    def finding(self, noun: str) -> Finding | None:
        seen = self.seen - self.unreadable_extras
        if seen == self.announced:
            return None
        follow = f"{counted(seen, noun)} follow{'s' if seen == 1 else ''}"
        message = f"the count is {self.announced:,}, but {follow}"
        advice = f"if nothing else is wrong, change the count to {seen}"
        if self.first_extra is None:
            label = f"{self.announced - seen:,} missing"
            return Finding(True, self.place, Cause("wrong-count", message, label, advice=advice))
        label = f"this is the first extra {noun}"
        return Finding(True, self.first_extra, Cause("wrong-count", message, label, advice=advice))
