"""Prepares one line for the repair search: it builds the tokens, and gives each edit its cost."""

from difflib import SequenceMatcher
from math import log

from chesslang import ir
from chesslang.interpreter.resolve import find_plain_move, identifies, resolve
from chesslang.interpreter.tree import Line
from chesslang.repair.error_model import (
    SECOND_SLIP,
    SLIP,
    UNRELATED,
    attribute_cost,
    typo_candidates,
)
from chesslang.repair.habits import Habit
from chesslang.repair.hypothesis import INFINITY, Edit, Hypothesis, SearchToken, has_false_mark
from chesslang.repair.search import EditSearch
from chesslang.repair.written_line import WrittenToken, find_gaps
from chesslang.rules.board import Board, dropped_role, target_of
from chesslang.rules.movegen import check_level
from chesslang.rules.pieces import KING, PAWN, WHITE

# The costs of slips in one move. Those of wrong attributes and characters are in `error_model`.
_FALSE_MARK = 62
_ORIGIN_LEFT_OUT = 30
_ORIGIN_NEEDLESS = 45
_OTHER_WING = 25  # In descriptive notation, the king's knight for the queen's.
_HINTED = 20
_ILLEGIBLE_MOVE = 10
_GARBLED, _PER_GARBLED_CHARACTER = 50, 15

# The costs of slips in the number of tokens. Those of their order are in `search`.
_WRONG_NUMBER = 65
_DOUBLED = 55
_WRONG_SPACING = 50
_STRAY_NUMBER, _STRAY_WORD, _STRAY_MOVE = 75, 120, 140

# The costs of differences between two sheets.
_ON_ONE_SHEET, _STRAY_ON_ONE_SHEET = 20, 65
_MAX_ON_OTHER_SHEET = 90  # The most that one sheet's slip costs, if the other has the move right.

_MAX_SPLIT_LENGTH = 30

# The number of tokens that are taken, the moves that are played in their place, and the cost.
Rewrite = tuple[int, list[ir.MovePattern], int]


class RepairProblem:
    """The tokens of a line, which are to be played from the end of `start`."""

    def __init__(self, habit: Habit, start: Line, tokens: list[WrittenToken]) -> None:
        self.dialect = habit.dialect
        self.habit = habit
        self.start = start
        self.tokens = tokens
        first_turn = (
            2 * (start.position.fullmove_number + start.number_offset) + start.position.turn
        )
        self.gaps = {gap.index: gap for gap in find_gaps(tokens, first_turn)}
        self.search_tokens = [self._search_token(token) for token in tokens]
        for index, search_token in enumerate(self.search_tokens):
            search_token.rewrites = self._rewrites(index)
            search_token.follows_lost_row = index in self.gaps and self.gaps[index].plies == 2
        self.search = EditSearch(start, self.search_tokens, self._price)
        self.search.unmarked_capture_cost, self.search.unmarked_check_cost = self._unmarked_costs()

    # What the text says.

    def readings(self, token: WrittenToken, text: str) -> tuple[str, ...]:
        """List what one sheet's text for a token may stand for with no slip."""
        return token.readings or self.habit.readings(text)

    def dialect_pattern(self, text: str) -> ir.MovePattern | None:
        """Read a move as the dialect does, with no allowance for the writer's habit."""
        instruction = self.dialect.read(text)
        return instruction if isinstance(instruction, ir.MovePattern) else None

    def has_false_mark(self, text: str, line: Line, move: int) -> bool:
        pattern = self.dialect_pattern(text)
        return pattern is not None and has_false_mark(line.position, pattern, move)

    def is_exact(self, text: str, line: Line, move: int) -> bool:
        """Say whether the dialect reads a text as this move alone, with no false mark."""
        pattern = self.dialect_pattern(text)
        if pattern is None or has_false_mark(line.position, pattern, move):
            return False
        return identifies(line, pattern, move)

    def is_abbreviated(self, token: WrittenToken, text: str) -> bool:
        """Say whether one of two sheets leaves out a square that the dialect writes: `dxe`."""
        pattern = self.dialect_pattern(text) if token.other_text is not None else None
        if pattern is None or pattern.castle or pattern.null or pattern.lookahead:
            return False
        is_written = self.dialect.reader.lexer.recovery.is_written
        return len(pattern.target.squares(WHITE)) > 1 and not is_written(text)

    def is_renumbering(self, edit: Edit) -> bool:
        return edit.taken == 1 and self.tokens[edit.index].is_number

    def line_after(self, moves: list[int]) -> Line:
        """Return a new line that plays some moves from the start."""
        line = Line(self.start.position, self.start, len(self.start.moves))
        for move in moves:
            line.play(move)
        return line

    def plies_before(self, hypothesis: Hypothesis, stop: int) -> int:
        """Count the moves that a hypothesis makes of the first `stop` tokens."""
        plies = sum(not token.is_number for token in self.tokens[:stop])
        for edit in hypothesis.edits:
            if edit.index < stop:
                taken = self.tokens[edit.index : edit.index + edit.taken]
                plies += len(edit.moves) - sum(not token.is_number for token in taken)
        return plies

    # The tokens for the search.

    def _search_token(self, token: WrittenToken) -> SearchToken:
        if token.is_number:
            return SearchToken([], token.number)
        texts = token.sheet_texts()
        readings = dict.fromkeys(form for text in texts for form in self.readings(token, text))
        search_token = SearchToken(list(filter(None, map(self.habit.pattern, readings))))
        search_token.is_blank = not texts
        search_token.sheets = 2 if token.other_text else 1
        # A drop in a game without pockets is no slip, but the sign of a missing Variant tag.
        is_drop = any(pattern.is_drop for pattern in search_token.patterns)
        is_foreign_drop = is_drop and not self.start.position.variant.has_pockets
        search_token.is_confirmed = token.is_confirmed or is_foreign_drop
        if token.may_be_nag:
            search_token.skip_cost = 0
        elif "" in (token.text, token.other_text):
            search_token.skip_cost = _STRAY_ON_ONE_SHEET
        if (
            search_token.skip_cost != INFINITY
            or token.other_text not in (None, token.text)
            or self.is_abbreviated(token, token.text)
        ):
            search_token.is_plain = False
        return search_token

    def _rewrites(self, index: int) -> list[Rewrite]:
        """List the ways to drop, split or join the tokens from one on."""
        token = self.tokens[index]
        rewrites = self._doublings(index)
        if token.is_number:
            rewrites.append((1, [], _WRONG_NUMBER))
        else:
            rewrites += self._strays(index) + self._respacings(index)
        return rewrites

    def _doublings(self, index: int) -> list[Rewrite]:
        """Drop a move or a row that is written twice. Any more may be a real repetition."""
        rewrites: list[Rewrite] = []
        for length in (1, 2, 3) if self.tokens[index].is_number else (1, 2):
            if index >= length and self.tokens[index].text == self.tokens[index - length].text:
                texts = [token.text for token in self.tokens[index - length : index + length]]
                if texts[:length] == texts[length:]:
                    rewrites.append((length, [], _DOUBLED))
        return rewrites

    def _strays(self, index: int) -> list[Rewrite]:
        text = self.tokens[index].text
        if self.search_tokens[index].patterns:
            return [(1, [], _STRAY_MOVE)]
        if index == 0 and len(text) <= 2 and len(self.tokens) > 1:
            return []  # A garbled first number may be all that tells where a game starts.
        return [(1, [], _STRAY_NUMBER if text.isdecimal() else _STRAY_WORD)]

    def _respacings(self, index: int) -> list[Rewrite]:
        """Split two moves that have run together, or join one that a space has cut in two."""
        text = self.tokens[index].text
        rewrites: list[Rewrite] = []
        for at in range(2, min(len(text) - 1, _MAX_SPLIT_LENGTH)):
            first = self.dialect_pattern(text[:at])
            if first and (second := self.dialect_pattern(text[at:].lstrip())):
                rewrites.append((1, [first, second], _WRONG_SPACING))
        if index + 1 < len(self.tokens) and not self.search_tokens[index].patterns:
            whole = self.dialect_pattern(text + self.tokens[index + 1].text)
            rewrites += [(2, [whole], _WRONG_SPACING)] if whole else []
        return rewrites

    # Prices.

    def _unmarked_costs(self) -> tuple[int, int]:
        """Price an unmarked capture and an unmarked check, by how reliably others are marked."""
        patterns = [token.patterns[0] for token in self.search_tokens if token.patterns]
        check_marks = ir.CHECK | ir.CHECKMATE
        line, unmarked_captures, unmarked_checks = self.line_after([]), 0, 0
        for pattern in patterns:
            moves = resolve(line, pattern)
            if len(moves) != 1:
                break
            is_capture = line.position.captured_role(moves[0]) > 0
            line.play(moves[0])
            unmarked_captures += is_capture and not pattern.marks & ir.CAPTURE
            unmarked_checks += line.position.in_check and not pattern.marks & check_marks

        def cost(marks: int, unmarked: int) -> int:
            marked = sum(pattern.marks & marks != 0 for pattern in patterns)
            # One unmarked move is not counted, since it may be a trace of the slip that is sought.
            return round(10 * log(1 + 4 * marked / (1 + 4 * max(unmarked - 1, 0))))

        return cost(ir.CAPTURE, unmarked_captures), cost(check_marks, unmarked_checks)

    def _price(self, index: int, line: Line, move: int) -> int:
        """Price reading a token as the next move of a line, over all the sheets that have it."""
        token = self.tokens[index]
        costs = [self._sheet_price(token, text, line, move) for text in token.sheet_texts()]
        if not costs:
            return _ILLEGIBLE_MOVE
        if len(costs) == 1:
            return costs[0] + _ON_ONE_SHEET * ("" in (token.text, token.other_text))
        if token.text == token.other_text:
            return costs[0] * 3 // 2  # It is less than twice, since players copy from each other.
        total = sum(costs)
        if min(costs) < SLIP:
            total = min(costs) + min(max(costs), _MAX_ON_OTHER_SHEET)
        return total + (costs[0] > costs[1])  # In a tie, the first sheet's text stays.

    def _sheet_price(self, token: WrittenToken, text: str, line: Line, move: int) -> int:
        ceiling = SLIP + (_HINTED if move in token.hints else UNRELATED)
        readings = self.readings(token, text)
        costs = [self._text_price(reading, line, move, ceiling) for reading in readings]
        if len(readings) > 1 and min(costs) < SLIP:
            # In lower case, `bb5` is far likelier to be `Bb5` than a long way to write `b5`.
            usual = self.dialect.formatter.try_format(line, move) or text
            return min(costs) + _ORIGIN_NEEDLESS * (len(text) > len(usual))
        return min(costs)

    def _text_price(self, text: str, line: Line, move: int, ceiling: int) -> int:
        """Price the cheapest slips that turn a move into a text. It is at most `ceiling`."""
        pattern, position = self.habit.pattern(text), line.position
        if pattern is None:
            usual = self.dialect.formatter.try_format(line, move) or ""
            best = min(ceiling, SLIP + _garbling_cost(text, usual))
        else:
            wrong = attribute_cost(position, pattern, move)
            marks = self._mark_cost(position, pattern, move)
            is_only_mark = pattern.target.is_everywhere and not (pattern.castle or pattern.captured)
            if is_only_mark and has_false_mark(position, pattern, move):
                wrong += UNRELATED
            if not wrong and (pattern.wing or pattern.captured_wing):
                wrong = _OTHER_WING * (move not in resolve(line, pattern))
            if not wrong:
                is_ambiguous = not pattern.lookahead and not identifies(line, pattern, move)
                return marks + _ORIGIN_LEFT_OUT * is_ambiguous
            best = min(ceiling, SLIP + wrong + marks + _ambiguity_cost(position, pattern, move))
        for _, meant, cost in typo_candidates(self.dialect, text, pattern is None):
            if SLIP + cost >= best:
                break
            wrong = attribute_cost(position, meant, move)
            cost += SLIP + wrong + SECOND_SLIP * (wrong > 1)
            if cost < best:
                cost += self._mark_cost(position, meant, move)
                best = min(best, cost + _ambiguity_cost(position, meant, move))
        return best

    def _mark_cost(self, position: Board, pattern: ir.MovePattern, move: int) -> int:
        cost = _FALSE_MARK * has_false_mark(position, pattern, move)
        if position.captured_role(move) and not pattern.marks & ir.CAPTURE:
            cost += self.search.unmarked_capture_cost
        if not pattern.marks & (ir.CHECK | ir.CHECKMATE) and check_level(position, move):
            cost += self.search.unmarked_check_cost
        return cost


def _ambiguity_cost(position: Board, pattern: ir.MovePattern, move: int) -> int:
    """Add a second slip if a pattern would be ambiguous even with its first one put right."""
    if pattern.lookahead or pattern.castle or not pattern.origin.is_everywhere:
        return 0
    role, target = position.moving_role(move), target_of(move)
    if role in (PAWN, KING) or dropped_role(move):
        return 0
    row = 1 << (target >> 3)
    corrected = ir.MovePattern(role=role, target=ir.Region(1 << (target & 7), row, row))
    return _ORIGIN_LEFT_OUT * (find_plain_move(position, corrected) != move)


def _garbling_cost(text: str, move_text: str) -> int:
    """Price an unreadable text that is more than one slip from a move, by what they share."""
    blocks = SequenceMatcher(None, text[:_MAX_SPLIT_LENGTH], move_text).get_matching_blocks()
    unshared = max(len(text), len(move_text)) - sum(block.size for block in blocks)
    return _GARBLED + _PER_GARBLED_CHARACTER * unshared
