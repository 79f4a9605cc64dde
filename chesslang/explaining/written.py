"""A line as it is written, made into slots for the search, with the price of each reading."""

from dataclasses import dataclass, field
from math import log

from chesslang import ir
from chesslang.dialects.dialect import Dialect
from chesslang.explaining.slips import SLIP, UNREADABLE_SIGN, UNRELATED, claims_cost, variants
from chesslang.machine.game import Line
from chesslang.machine.resolve import candidates, find_plain_move, identifies
from chesslang.machine.search import NEVER, Edit, Reading, Search, Slot, has_false_mark
from chesslang.rules.board import Board, origin_of, target_of
from chesslang.rules.geometry import ROLE_OF
from chesslang.rules.moves import gives_check

_FALSE_MARK = 62
_ORIGIN_LEFT_OUT = 30
_WRONG_NUMBER = 65
_DOUBLED = 55
_RUN_TOGETHER = 50
_SWAPPED, _SWAPPED_WITH_OWN = 72, 85
_STRAY_NUMBER, _STRAY_WORD, _STRAY_MOVE = 75, 110, 125
_UNREAD_MOVE = 10
_ON_ONE_SHEET, _SKIPPED_ON_ONE_SHEET = 20, 55
_LONGEST_SPLIT = 30


@dataclass
class Entry:
    """A move or a move number of a line."""

    text: str
    number: int = -1
    span: ir.Span = (0, 0)
    second: str | None = None
    """What another sheet has here. Either text is empty if its sheet has no such entry."""
    may_be_glyph: bool = False
    is_trusted: bool = False
    hints: list[int] = field(default_factory=list)
    """Moves that there is other reason to think were meant."""

    def witnesses(self) -> list[str]:
        return [text for text in (self.text, self.second) if text and text.strip(UNREADABLE_SIGN)]


class WrittenLine:
    def __init__(self, dialect: Dialect, start: Line, entries: list[Entry], steps: int) -> None:
        self.dialect = dialect
        self.start = start
        self.entries = entries
        self.slots = [self._slot(entry) for entry in entries]
        for index, slot in enumerate(self.slots):
            slot.rewrites = [] if entries[index].is_trusted else self._rewrites(index)
        self.search = Search(start, self.slots, self._price, steps)
        self.search.unmarked_capture, self.search.unmarked_check = self._habits()

    def pattern(self, text: str) -> ir.MovePattern | None:
        found = self.dialect.read(text)
        return found if isinstance(found, ir.MovePattern) else None

    def says(self, text: str, line: Line, move: int) -> bool:
        """Whether a text singles out a move, and is true of it."""
        pattern = self.pattern(text)
        if pattern is None or has_false_mark(line.position, pattern, move):
            return False
        return identifies(line, pattern, move)

    def before(self, edit: Edit, reading: Reading) -> Line:
        """The line in which an edit is made."""
        line = Line(self.start.position, self.start, len(self.start.moves))
        for move in reading.moves()[: edit.ply]:
            line.play(move)
        return line

    def spellings(self, edit: Edit, reading: Reading) -> list[str]:
        """The moves of an edit. A text that was only out of place stays as it is."""
        line, found = self.before(edit, reading), []
        entries = [one for one in self.entries[edit.slot :][: edit.taken] if one.number < 0]
        texts = [text for entry in entries for text in entry.witnesses()] or [""]
        if len(edit.moves) > len(entries) == 1:
            texts = [part for at in range(len(texts[0])) for part in (texts[0][:at], texts[0][at:])]
            texts = sorted(map(str.strip, texts), key=len, reverse=True)
        for move in edit.moves:
            kept = next((text for text in texts if self.says(text, line, move)), None)
            found.append(kept or self._spelling(texts[0], line, move) or UNREADABLE_SIGN)
            line.play(move)
        return found

    def is_as_written(self, edit: Edit) -> bool:
        """Whether an edit only chooses a reading, as the dialect's own lookahead would."""
        patterns = self.slots[edit.slot].patterns
        is_one = edit.taken == len(edit.moves) == len(patterns) == 1
        return is_one and patterns[0].lookahead and edit.is_forced and edit.cost < SLIP

    def _spelling(self, text: str, line: Line, move: int) -> str | None:
        """A move in the place of a text, which keeps the writer's style where it can."""
        usual = self.dialect.speller.move(line, move)
        model = self.pattern(usual or "")
        near = [
            other
            for other, pattern, _ in variants(self.dialect, text, True)
            if model and pattern.marks == model.marks and self.says(other, line, move)
        ]
        is_usual = self.dialect.reader.scanner.recovery.is_written
        if usual in near or not near or (usual and len(near[0]) < len(usual)):
            return usual
        return near[0] if is_usual(near[0]) or self.pattern(text) else usual

    def _slot(self, entry: Entry) -> Slot:
        if entry.number >= 0:
            return Slot([], entry.number)
        texts = dict.fromkeys(entry.witnesses())
        slot = Slot([pattern for text in texts if (pattern := self.pattern(text))])
        slot.is_blank = not texts
        if entry.may_be_glyph:
            slot.skip = 0
        elif "" in (entry.text, entry.second):
            slot.skip = _SKIPPED_ON_ONE_SHEET
        return slot

    def _rewrites(self, index: int) -> list[tuple[int, list[ir.MovePattern], int]]:
        entry, slot = self.entries[index], self.slots[index]
        found: list[tuple[int, list[ir.MovePattern], int]] = []
        for length in (1, 2, 3):
            before, here = (self.entries[at : at + length] for at in (index - length, index))
            if index >= length and [one.text for one in before] == [one.text for one in here]:
                found.append((length, [], _DOUBLED))
        if entry.number >= 0:
            return [*found, (1, [], _WRONG_NUMBER)]
        stray = _STRAY_NUMBER if entry.text.isdecimal() else _STRAY_WORD
        found.append((1, [], _STRAY_MOVE if slot.patterns else stray))
        for at in range(1, min(len(entry.text), _LONGEST_SPLIT)):
            first = self.pattern(entry.text[:at])
            if first and (second := self.pattern(entry.text[at:].lstrip())):
                found.append((1, [first, second], _RUN_TOGETHER))
        row = [at for at in range(index, len(self.slots))[:5] if self.slots[at].number < 0][:3]
        patterns = [self.slots[at].patterns[0] for at in row if self.slots[at].patterns]
        if len(patterns) == len(row) > 1:
            found.append((row[1] + 1 - index, [patterns[1], patterns[0]], _SWAPPED))
        if len(patterns) == 3:
            found.append((row[2] + 1 - index, patterns[::-1], _SWAPPED_WITH_OWN))
        return found

    def _habits(self) -> tuple[int, int]:
        """The more captures or checks the writer marks, the more an unmarked one counts."""
        patterns = [slot.patterns[0] for slot in self.slots if slot.patterns]
        line, unmarked = Line(self.start.position, self.start, len(self.start.moves)), [0, 0]
        for pattern in patterns:
            if len(moves := candidates(line, pattern)) != 1:
                break
            unmarked[0] += line.position.victim(moves[0]) > 0 and not pattern.marks & ir.CAPTURE
            line.play(moves[0])
            unmarked[1] += line.position.in_check and not pattern.marks & (ir.CHECK | ir.CHECKMATE)
        captures, checks = (
            # One may be the trace of the very slip that is sought.
            round(10 * log(1 + 4 * marked / (1 + 4 * max(missed - 1, 0))))
            for marks, missed in zip((ir.CAPTURE, ir.CHECK | ir.CHECKMATE), unmarked, strict=True)
            for marked in [sum(pattern.marks & marks != 0 for pattern in patterns)]
        )
        return captures, checks

    def _price(self, index: int, position: Board, move: int) -> int:
        entry = self.entries[index]
        costs = [self._text_price(text, position, move, entry) for text in entry.witnesses()]
        if entry.is_trusted and any(cost >= SLIP for cost in costs):
            return NEVER // 1024
        if not costs:
            return _UNREAD_MOVE
        if len(costs) == 1:
            return costs[0] + _ON_ONE_SHEET * ("" in (entry.text, entry.second))
        return max(costs) + min(costs) // 2  # Players copy from each other.

    def _text_price(self, text: str, position: Board, move: int, entry: Entry) -> int:
        pattern, line = self.pattern(text), Line(position)
        best = SLIP + (20 if move in entry.hints else UNRELATED)
        if pattern is not None:
            wrong, marks = (
                claims_cost(position, pattern, move),
                self._marks(position, pattern, move),
            )
            if not wrong and (pattern.wing or pattern.captured_wing):
                wrong = 25 * (move not in candidates(line, pattern))
            if not wrong:
                is_loose = not pattern.lookahead and not identifies(line, pattern, move)
                return marks + _ORIGIN_LEFT_OUT * is_loose
            best = min(best, SLIP + wrong + marks + self._looseness(line, pattern, move))
        for _, other, cost in variants(self.dialect, text, pattern is None):
            if SLIP + cost >= best:
                break
            cost += SLIP + claims_cost(position, other, move)
            if cost < best:
                cost += self._marks(position, other, move) + self._looseness(line, other, move)
                best = min(best, cost)
        return best

    def _looseness(self, line: Line, pattern: ir.MovePattern, move: int) -> int:
        """That a pattern would be ambiguous even if it were put right is a second slip."""
        if pattern.lookahead or pattern.castle or not pattern.origin.is_everywhere:
            return 0
        role, target = ROLE_OF[line.position.cells[origin_of(move)]], target_of(move)
        if role in (ir.PAWN, ir.KING):
            return 0
        row = 1 << (target >> 3)
        exact = ir.MovePattern(role=role, target=ir.Region(1 << (target & 7), row, row))
        return _ORIGIN_LEFT_OUT * (find_plain_move(line.position, exact) != move)

    def _marks(self, position: Board, pattern: ir.MovePattern, move: int) -> int:
        cost = _FALSE_MARK * has_false_mark(position, pattern, move)
        if position.victim(move) and not pattern.marks & ir.CAPTURE:
            cost += self.search.unmarked_capture
        if not pattern.marks & (ir.CHECK | ir.CHECKMATE) and gives_check(position, move):
            cost += self.search.unmarked_check
        return cost
