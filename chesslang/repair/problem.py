"""A line as it is written, made into slots for the search, with the price of each reading."""

from difflib import SequenceMatcher
from itertools import pairwise
from math import log

from chesslang import ir
from chesslang.interpreter.resolve import find_plain_move, identifies, resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.registry.dialect import Dialect
from chesslang.repair.error_model import SECOND_SLIP, SLIP, UNRELATED, claims_cost, variants
from chesslang.repair.hypothesis import NEVER, Edit, Hypothesis, LineSlot, has_false_mark
from chesslang.repair.search import Search
from chesslang.repair.written_line import LineEntry
from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import Board, is_initial_position, origin_of, target_of
from chesslang.rules.movegen import check_level
from chesslang.rules.pieces import KING, PAWN, WHITE

_FALSE_MARK = 62
_ORIGIN_LEFT_OUT = 30
_WRONG_NUMBER = 65
_DOUBLED = 55
_WRONG_SPACING = 50
_SWAPPED, _SWAPPED_WITH_OWN = 72, 85
_STRAY_NUMBER, _STRAY_WORD, _STRAY_MOVE = 75, 120, 140
_UNREAD_MOVE = 10
_ON_ONE_SHEET, _SKIPPED_ON_ONE_SHEET = 20, 65
_GARBLED, _PER_CHARACTER = 50, 15
_ON_EITHER_SHEET = 90  # The most that a move costs if one of two sheets has it.
_LONGEST_SPLIT = 30

Rewrite = tuple[int, list[ir.MovePattern], int]


def line_start(game: PlayedGame, entries: list[LineEntry], played: Line) -> Line:
    """The start of a played line. A game from a position may count from any number."""
    start = Line(played.start, played.parent, played.branch_ply)
    start.number_offset = 0
    if entries and entries[0].number >= 0 and not is_initial_position(game.main_line.start):
        start.number_offset = entries[0].number - start.position.fullmove_number
    return start


class WrittenLine:
    def __init__(self, dialect: Dialect, start: Line, entries: list[LineEntry], steps: int) -> None:
        self.dialect = dialect
        self.start = start
        self.entries = entries
        self.steps = steps
        self.slots = [self._slot(entry) for entry in entries]
        for index, slot in enumerate(self.slots):
            slot.rewrites = self._on_both_sheets(index, self._rewrites(index))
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

    def before(self, edit: Edit, reading: Hypothesis) -> Line:
        """The line in which an edit is made."""
        line = Line(self.start.position, self.start, len(self.start.moves))
        for move in reading.moves()[: edit.ply]:
            line.play(move)
        return line

    def is_tolerated(self, edit: Edit, reading: Hypothesis) -> bool:
        """Whether the interpreter too would get past what an edit changes."""
        entry, line = self.entries[edit.slot], self.before(edit, reading)
        if edit.taken != 1 or len(edit.moves) != 1:
            is_skip = edit.taken == 1 and not edit.moves
            return is_skip and (entry.number >= 0 or entry.may_be_glyph or not entry.text)
        pattern = self.pattern(entry.text)
        moves = resolve(line, pattern) if pattern else []
        return moves == edit.moves or bool(pattern and pattern.lookahead and edit.moves[0] in moves)

    def is_short(self, entry: LineEntry, text: str) -> bool:
        """Whether a text of one of two sheets leaves out a square that the dialect would write."""
        pattern = self.pattern(text) if entry.second is not None else None
        if pattern is None or pattern.castle or pattern.null or pattern.lookahead:
            return False
        is_written = self.dialect.reader.lexer.recovery.is_written
        return len(pattern.target.squares(WHITE)) > 1 and not is_written(text)

    def is_ambiguous(self, edit: Edit, reading: Hypothesis) -> bool:
        pattern = self.pattern(self.entries[edit.slot].text)
        return pattern is not None and len(resolve(self.before(edit, reading), pattern)) > 1

    def changes_text(self, edit: Edit, reading: Hypothesis) -> bool:
        """If not, an edit only chooses among the readings of the text as it stands."""
        entry = self.entries[edit.slot]
        pattern = self.pattern(entry.text)
        if not self.is_tolerated(edit, reading) or self.is_short(entry, entry.text):
            return True
        if pattern is None or not edit.moves:
            return entry.number >= 0
        return has_false_mark(self.before(edit, reading).position, pattern, edit.moves[0])

    def _slot(self, entry: LineEntry) -> LineSlot:
        if entry.number >= 0:
            return LineSlot([], entry.number)
        texts = dict.fromkeys(entry.witnesses())
        slot = LineSlot([pattern for text in texts if (pattern := self.pattern(text))])
        slot.is_blank = not texts
        if entry.may_be_glyph:
            slot.skip = 0
        elif "" in (entry.text, entry.second):
            slot.skip = _SKIPPED_ON_ONE_SHEET
        if (
            slot.skip != NEVER
            or entry.second not in (None, entry.text)
            or self.is_short(entry, entry.text)
        ):
            slot.is_plain = False
        return slot

    def _rewrites(self, index: int) -> list[Rewrite]:
        entry, slot = self.entries[index], self.slots[index]
        found: list[Rewrite] = []
        # A move or a row. Any more may be a repetition that was played.
        for length in (1, 2, 3) if entry.number >= 0 else (1, 2):
            before, here = (self.entries[at : at + length] for at in (index - length, index))
            if index >= length and [one.text for one in before] == [one.text for one in here]:
                found.append((length, [], _DOUBLED))
        if entry.number >= 0:
            return [*found, (1, [], _WRONG_NUMBER)]
        stray = _STRAY_NUMBER if entry.text.isdecimal() else _STRAY_WORD
        # A garbled first number is all that tells where a game without tags starts.
        if index or slot.patterns or len(entry.text) > 2 or len(self.entries) == 1:
            found.append((1, [], _STRAY_MOVE if slot.patterns else stray))
        for at in range(2, min(len(entry.text) - 1, _LONGEST_SPLIT)):
            first = self.pattern(entry.text[:at])
            if first and (second := self.pattern(entry.text[at:].lstrip())):
                found.append((1, [first, second], _WRONG_SPACING))
        if index + 1 < len(self.entries) and not slot.patterns:
            whole = self.pattern(entry.text + self.entries[index + 1].text)
            found += [(2, [whole], _WRONG_SPACING)] if whole else []
        row = [at for at in range(index, len(self.slots))[:5] if self.slots[at].number < 0][:3]
        # A swap passes over the number between its moves, so that must be the next one.
        numbers = [one.number for one in self.slots[max(index - 3, 0) : row[-1]] if one.number >= 0]
        if any(later - earlier not in (0, 1) for earlier, later in pairwise(numbers)):
            return found
        patterns = [self.slots[at].patterns[0] for at in row if self.slots[at].is_plain]
        if len(patterns) == len(row) > 1 and patterns[0] is not patterns[1]:
            found.append((row[1] + 1 - index, [patterns[1], patterns[0]], _SWAPPED))
        if len(patterns) == 3 and patterns[0] is not patterns[2]:
            found.append((row[2] + 1 - index, patterns[::-1], _SWAPPED_WITH_OWN))
        return found

    def _on_both_sheets(self, index: int, rewrites: list[Rewrite]) -> list[Rewrite]:
        """Two sheets that have a move in one place were seldom both put out of order."""
        if not self.entries[index].second:
            return rewrites
        return [(taken, patterns, cost * 2) for taken, patterns, cost in rewrites]

    def _habits(self) -> tuple[int, int]:
        """The more captures or checks the writer marks, the more an unmarked one counts."""
        patterns = [slot.patterns[0] for slot in self.slots if slot.patterns]
        line, unmarked = Line(self.start.position, self.start, len(self.start.moves)), [0, 0]
        for pattern in patterns:
            if len(moves := resolve(line, pattern)) != 1:
                break
            unmarked[0] += (
                line.position.captured_role(moves[0]) > 0 and not pattern.marks & ir.CAPTURE
            )
            line.play(moves[0])
            unmarked[1] += line.position.in_check and not pattern.marks & (ir.CHECK | ir.CHECKMATE)
        captures, checks = (
            # One may be the trace of the very slip that is sought.
            round(10 * log(1 + 4 * marked / (1 + 4 * max(missed - 1, 0))))
            for marks, missed in zip((ir.CAPTURE, ir.CHECK | ir.CHECKMATE), unmarked, strict=True)
            for marked in [sum(pattern.marks & marks != 0 for pattern in patterns)]
        )
        return captures, checks

    def _price(self, index: int, line: Line, move: int) -> int:
        entry = self.entries[index]
        costs = [self._text_price(text, line, move, entry) for text in entry.witnesses()]
        if not costs:
            return _UNREAD_MOVE
        if len(costs) == 1:
            return costs[0] + _ON_ONE_SHEET * ("" in (entry.text, entry.second))
        if entry.text == entry.second:
            return costs[0] * 3 // 2  # Players copy from each other.
        total = sum(costs) if min(costs) >= SLIP else min(costs) + min(max(costs), _ON_EITHER_SHEET)
        return total + (costs[0] > costs[1])  # In a tie, the text stays as it is.

    def _text_price(self, text: str, line: Line, move: int, entry: LineEntry) -> int:
        pattern, position = self.pattern(text), line.position
        best = SLIP + (20 if move in entry.hints else UNRELATED)
        if pattern is not None:
            wrong, marks = (
                claims_cost(position, pattern, move),
                self._marks(position, pattern, move),
            )
            is_open = pattern.target.is_everywhere and not (pattern.castle or pattern.captured)
            if is_open and has_false_mark(position, pattern, move):
                wrong += UNRELATED  # The mark is all that it says.
            if not wrong and (pattern.wing or pattern.captured_wing):
                wrong = 25 * (move not in resolve(line, pattern))
            if not wrong:
                is_loose = not pattern.lookahead and not identifies(line, pattern, move)
                return marks + _ORIGIN_LEFT_OUT * is_loose
            best = min(best, SLIP + wrong + marks + self._looseness(line, pattern, move))
        else:
            best = min(
                best, SLIP + _unlikeness(text, self.dialect.formatter.try_format(line, move) or "")
            )
        for _, other, cost in variants(self.dialect, text, pattern is None):
            if SLIP + cost >= best:
                break
            wrong = claims_cost(position, other, move)
            cost += SLIP + wrong + SECOND_SLIP * (wrong > 1)
            if cost < best:
                cost += self._marks(position, other, move) + self._looseness(line, other, move)
                best = min(best, cost)
        return best

    def _looseness(self, line: Line, pattern: ir.MovePattern, move: int) -> int:
        """That a pattern would be ambiguous even if it were put right is a second slip."""
        if pattern.lookahead or pattern.castle or not pattern.origin.is_everywhere:
            return 0
        role, target = ROLE_OF[line.position.cells[origin_of(move)]], target_of(move)
        if role in (PAWN, KING):
            return 0
        row = 1 << (target >> 3)
        exact = ir.MovePattern(role=role, target=ir.Region(1 << (target & 7), row, row))
        return _ORIGIN_LEFT_OUT * (find_plain_move(line.position, exact) != move)

    def _marks(self, position: Board, pattern: ir.MovePattern, move: int) -> int:
        cost = _FALSE_MARK * has_false_mark(position, pattern, move)
        if position.captured_role(move) and not pattern.marks & ir.CAPTURE:
            cost += self.search.unmarked_capture
        if not pattern.marks & (ir.CHECK | ir.CHECKMATE) and check_level(position, move):
            cost += self.search.unmarked_check
        return cost


def _unlikeness(text: str, spelling: str) -> int:
    """For an unreadable text that is more than one slip from any move."""
    blocks = SequenceMatcher(None, text[:_LONGEST_SPLIT], spelling).get_matching_blocks()
    unshared = max(len(text), len(spelling)) - sum(block.size for block in blocks)
    return _GARBLED + _PER_CHARACTER * unshared
