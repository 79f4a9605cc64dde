"""Cuts text into spellings, with regexes that are generated from the grammar."""

import math
import re
from functools import cached_property

from chesslang import build, ir
from chesslang.reading.automaton import Automaton
from chesslang.reading.cutting import Memo, TableCutter
from chesslang.reading.items import Items, junk

_LONGEST_RECUT = 120
# Tables pay for their making only on long input, and only compiled are they faster than `re`.
_TABLES_AFTER = 100_000 if build.flavour() == "compiled" else math.inf


class Scanner:
    def __init__(self, items: Items) -> None:
        dialect = items.dialect
        self._items = items
        self._memo = Memo(items.lower)
        gap, ends = dialect.regex("gap"), rf"(?={dialect.regex('separator')}|\Z)"
        statement = dialect.tight_lexicon.regex(dialect.statement) + ends
        item = dialect.layout_lexicon.ordered_regex(dialect.rule("item"), statement, lambda _: None)
        self.gaps = re.compile(f"{gap}*+")
        # Unreadable text matches too, but leaves the group empty.
        self.token = re.compile(rf"(?:({item})|[\s\S]+?{ends}){gap}*+")
        self._ends = re.compile(ends)
        self.item_regex = item
        self._characters = 0

    def cut(self, text: str, begin: int, end: int) -> ir.Batch:
        begin = self._skip_gaps(text, begin, end)
        batch = ir.Batch(text, begin, [], [])
        position = self._quick_cut(batch, begin, end)
        while position < end:
            position = self._quick_cut(batch, self._careful_cut(batch, position, end), end)
        return batch

    def lower(self, spelling: str) -> ir.Instruction:
        return self._memo.one(spelling)

    def first(self, text: str, begin: int, end: int) -> ir.Instruction | None:
        """The first item, if it is readable."""
        found = self.token.match(text, self._skip_gaps(text, begin, end), end)
        return self.lower(found[1]) if found and found[1] else None

    @cached_property
    def tables(self) -> TableCutter:
        return TableCutter(
            self.token, self.item_regex, self._items.dialect.regex("gap"), self._memo
        )

    def _quick_cut(self, batch: ir.Batch, position: int, end: int) -> int:
        """Add items to a batch as far as the text is readable, and return how far that is."""
        is_first = position == batch.begin
        self._characters += end - position if is_first else 0
        if self._characters > _TABLES_AFTER:
            return self.tables.cut(batch, position, end)
        spellings: list[str] = self.token.findall(batch.text, position, end) if is_first else [""]
        if not all(spellings):
            spellings = []
            for found in self.token.finditer(batch.text, position, end):
                if not found[1]:
                    end = found.start()
                    break
                spellings.append(found[1])
        batch.spellings.extend(spellings)
        batch.instructions.extend(self._memo.each(spellings))
        return end

    def _skip_gaps(self, text: str, start: int, end: int) -> int:
        found = self.gaps.match(text, start, end)
        return found.end() if found else start

    def _item_end(self, text: str, start: int, end: int) -> int:
        """Where the item at `start` ends, or -1 if there is no readable one."""
        found = self.token.match(text, start, end)
        return found.end(1) if found else -1

    def _careful_cut(self, batch: ir.Batch, position: int, end: int) -> int:
        """Get past unreadable text, trying the other ends that a move could have."""
        text, trouble = batch.text, position
        cut: list[tuple[int, int, ir.Instruction]] = []
        if batch.spellings:
            last = batch.spellings.pop()
            start = text.rfind(last, 0, position)
            cut.append((start, start + len(last), batch.instructions.pop()))
        recut = -1  # Each move is cut again only once.
        while found := self.token.match(text, position, end):
            stop = found.end(1)
            if stop <= position and cut and cut[-1][0] > recut and isinstance(cut[-1][2], ir.Move):
                recut = cut[-1][0]
                again = self._move_end(text, recut, end, needs_next=True)
                if again > 0 and (again > position or self._items.dialect.is_wordy):
                    position, stop = cut.pop()[0], again
            if stop <= position:
                stop = self._move_end(text, position, end, needs_next=False)
            if stop > position:
                instruction = self.lower(text[position:stop])
            else:
                stop = position + len(found[0].rstrip() or found[0][:1])
                stop = max(stop, position + 1)
                instruction = junk(text[position:stop])
            if cut and self._continues_junk(text, cut[-1], (position, stop, instruction)):
                position = cut.pop()[0]
                instruction = junk(text[position:stop])
            cut.append((position, stop, instruction))
            position = self._skip_gaps(text, stop, end)
            if position > trouble and not isinstance(instruction, ir.Fault):
                break
        batch.spellings.extend([text[start:stop] for start, stop, _ in cut])
        batch.instructions.extend([instruction for _, _, instruction in cut])
        return position

    def _move_end(self, text: str, start: int, end: int, needs_next: bool) -> int:
        """The end of the longest move at `start` that leaves a readable next item, or -1."""
        if not self._items.statement.match(text, start, end):
            return -1
        fallback = glued = -1
        for stop in range(min(end, start + _LONGEST_RECUT), start, -1):
            if text[stop - 1].isspace() or not self._items.statement.fullmatch(text, start, stop):
                continue
            following = self._skip_gaps(text, stop, end)
            next_end = self._item_end(text, following, end)
            if self._ends.match(text, stop, end):
                if (
                    following == end
                    or next_end > following
                    or self._starts_move(text, following, end)
                ):
                    return stop
                fallback = max(fallback, stop)
            elif (
                next_end > following
                and self._ends.match(text, next_end, end)
                and isinstance(self.lower(text[following:next_end]), ir.Glyph | ir.Result)
            ):
                glued = stop
        return glued if glued > 0 or needs_next else fallback

    def _starts_move(self, text: str, start: int, end: int) -> bool:
        return self._loose_statement.match(text, start, end) is not None

    @cached_property
    def _loose_statement(self) -> re.Pattern[str]:
        return re.compile(self._items.statement_regex + self._ends.pattern)

    @cached_property
    def _beginnings(self) -> Automaton:
        # It never matches, so no way through the rule is dropped for an earlier one.
        return Automaton(f"(?:{self._items.statement_regex})(?!)")

    def _continues_junk(
        self,
        text: str,
        before: tuple[int, int, ir.Instruction],
        item: tuple[int, int, ir.Instruction],
    ) -> bool:
        """Whether several unreadable words are one mistake: prose, or a move with spaces in it."""
        dialect = self._items.dialect
        gap = text[before[1] : item[0]]
        if not _is_plain_junk(before[2]) or "\n" in gap or item[1] - before[0] > _LONGEST_RECUT:
            return False
        if isinstance(item[2], ir.Fault) and item[2].fatal:
            return not gap
        if isinstance(item[2], ir.Count):
            return True
        if not dialect.is_wordy:
            words = text[before[0] : item[1]].split()
            return _is_plain_junk(item[2]) and not any(map(self._resembles_move, words[-2:]))
        if not (_is_plain_junk(item[2]) or _is_bare_number(item[2])):
            return False
        if self._beginnings.reach(text[before[0] : item[1]]) >= item[0] - before[0]:
            return True
        if len(gap) > 1:
            return False
        rest = text[item[0] : item[0] + _LONGEST_RECUT]
        return self._beginnings.reach(rest) <= item[1] - item[0] + 1

    def _resembles_move(self, word: str) -> bool:
        if any(map(str.isalpha, word)) and any(map(str.isdigit, word)):
            return True
        return 2 < len(word) < 2 * self._beginnings.reach(word)


def _is_plain_junk(instruction: ir.Instruction) -> bool:
    return (
        isinstance(instruction, ir.Fault)
        and instruction.meant == "statement"
        and not instruction.code
    )


def _is_bare_number(instruction: ir.Instruction) -> bool:
    return isinstance(instruction, ir.Number) and not instruction.dotted
