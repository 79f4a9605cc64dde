"""Lists the moves and move numbers of each line of a game as text. It plays no moves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from chesslang import ir
from chesslang.codes import Code
from chesslang.grammar.expression import find_rule, literals
from chesslang.grammar.grammar import Grammar
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.limits import MAX_VARIATION_DEPTH
from chesslang.parser.splitter import RawGame
from chesslang.rules.board import is_initial_position

# Whoever types up a scoresheet puts this for a move, or a character, that cannot be made out.
ILLEGIBLE = "?"

# The codes of an error token that may be a move. Most unreadable text has none.
_MOVE_CODES = (None, Code.BAD_MOVE)
_MAX_MOVE_LENGTH = 8
_WORD = re.compile(r"\S+")


@dataclass
class WrittenToken:
    """A move or a move number, as it is written."""

    text: str
    number: int = -1
    """The value of a move number, or -1 for a move."""
    span: ir.Span = (0, 0)
    buffer_index: int = -1
    """The index of the first token in the lexer's buffer that this was made from."""
    other_text: str | None = None
    """What the opponent's sheet has here. Either text is empty if its sheet lacks the move."""
    readings: tuple[str, ...] = ()
    """The texts that this may stand for at no cost, if the caller knows of several."""
    hints: list[int] = field(default_factory=list)
    """Moves that there is other reason to think were meant."""
    may_be_nag: bool = False
    """It is a lone `?`, which may be an illegible move or a remark on the move before."""
    is_confirmed: bool = False
    """The user has vouched for this move, so no repair may change it."""

    @property
    def is_number(self) -> bool:
        return self.number >= 0

    def sheet_texts(self) -> list[str]:
        """Return the text of each sheet on which this move is legible."""
        return [text for text in (self.text, self.other_text) if text and text.strip(ILLEGIBLE)]


@dataclass
class WrittenLine:
    """The main line or a variation, with the variations that branch from it."""

    tokens: list[WrittenToken] = field(default_factory=list)
    variations: list[tuple[int, "WrittenLine"]] = field(default_factory=list)
    """Each variation, with the number of this line's tokens that come before it."""
    is_balanced: bool = True
    """Its brackets match, so there is no doubt which moves belong to it."""

    def walk(self) -> Iterator["WrittenLine"]:
        """Yield this line and every variation below it."""
        yield self
        for _, variation in self.variations:
            yield from variation.walk()


@dataclass(frozen=True)
class Gap:
    """A place where the move numbers show that two or more plies are missing."""

    index: int
    """The index of the number after the gap."""
    number: int
    plies: int
    is_confirmed: bool
    """The next number continues from this one. If there is none, this one may be a misprint."""

    def __str__(self) -> str:
        return f"there is a gap before move {self.number}: {self.plies:,} plies seem to be missing"


def find_gaps(tokens: list[WrittenToken], first_turn: int) -> list[Gap]:
    """Find the move numbers that jump ahead, other than those that the next number contradicts.

    Each number is compared with the last one that could be trusted, by counting the moves between.
    `first_turn` is twice the number that is due at the start, plus one if Black is to move.
    """
    moves_before = [0, *accumulate(not token.is_number for token in tokens)]
    indexes = [index for index, token in enumerate(tokens) if token.is_number]
    # By how many plies each number is ahead of the moves that are written before it.
    leads = [2 * tokens[index].number - moves_before[index] for index in indexes]
    trusted_number, trusted_lead = first_turn // 2, first_turn
    gaps = []
    for place, (index, lead) in enumerate(zip(indexes, leads, strict=True)):
        number, is_last = tokens[index].number, place + 1 == len(indexes)
        if number == trusted_number or not (is_last or leads[place + 1] >= lead - 1):
            continue
        if lead - trusted_lead >= 2:
            gaps.append(Gap(index, number, lead - trusted_lead, not is_last))
        # A number that is too low is believed only if the next one agrees with it.
        if is_last or lead >= trusted_lead or leads[place + 1] <= lead + 1:
            trusted_number, trusted_lead = number, lead
    return gaps


def line_start(game: PlayedGame, tokens: list[WrittenToken], played: Line) -> Line:
    """Return an empty line that starts where a played one does, for its tokens to be tried on.

    A game that starts from a position may count its moves from any number.
    """
    start = Line(played.start, played.parent, played.branch_ply)
    start.number_offset = 0
    if tokens and tokens[0].is_number and not is_initial_position(game.main_line.start):
        start.number_offset = tokens[0].number - start.position.fullmove_number
    return start


def written_main_line(grammar: Grammar, raw: RawGame) -> WrittenLine:
    """Collect a game's moves and numbers, with its variations nested as the brackets say."""
    collector = _TokenCollector(grammar, raw)
    open_lines = [WrittenLine()]
    for index in range(raw.first, raw.last):
        kind, line = raw.buffer.instructions[index].kind, open_lines[-1]
        if kind == ir.VARIATION_START:
            if len(open_lines) > MAX_VARIATION_DEPTH:
                break
            open_lines.append(WrittenLine())
            line.variations.append((len(line.tokens), open_lines[-1]))
        elif kind == ir.VARIATION_END and len(open_lines) > 1:
            open_lines.pop()
        elif kind == ir.VARIATION_END:
            line.is_balanced = False
        elif kind == ir.RESULT and len(open_lines) == 1:
            break
        elif kind in (ir.MOVE, ir.COMMAND, ir.MOVE_NUMBER, ir.NAG, ir.ERROR):
            collector.add(line.tokens, index)
    for line in open_lines[1:]:
        line.is_balanced = False
    for line in open_lines[0].walk():
        _classify_question_marks(line.tokens)
    return open_lines[0]


class _TokenCollector:
    """Turns the lexer's tokens into written ones, undoing what damage did to their boundaries."""

    def __init__(self, grammar: Grammar, raw: RawGame) -> None:
        self._grammar = grammar
        self._raw = raw
        instructions = raw.buffer.instructions[raw.first : raw.last]
        dotted = [number.dotted for number in instructions if isinstance(number, ir.MoveNumber)]
        self._numbers_lack_dots = dotted.count(False) > max(dotted.count(True), 1)

    def add(self, tokens: list[WrittenToken], index: int) -> None:
        """Add the buffer's token at `index` to a line, unless it is no move and no number."""
        buffer = self._raw.buffer
        instruction, span = buffer.instructions[index], (buffer.starts[index], buffer.ends[index])
        token = WrittenToken(buffer.token_text(index), span=span, buffer_index=index)
        touches_move = bool(tokens) and not tokens[-1].is_number and tokens[-1].span[1] == span[0]
        if isinstance(instruction, ir.ErrorToken):
            if instruction.expected_kind != "statement" or instruction.code not in _MOVE_CODES:
                return
        elif isinstance(instruction, ir.MoveNumber):
            if instruction.dotted or self._is_number_due(instruction.value, tokens):
                token.number, touches_move = instruction.value, False
        elif isinstance(instruction, ir.Nag):
            is_attached = index > self._raw.first and buffer.ends[index - 1] == span[0]
            previous = buffer.instructions[index - 1].kind if is_attached else ir.MOVE_NUMBER
            if token.text.strip(ILLEGIBLE) or previous not in (ir.MOVE_NUMBER, ir.ERROR):
                return
            token.may_be_nag = not touches_move

        if touches_move and ILLEGIBLE in (tokens[-1].text[-1], token.text[0]):
            # The lexer cuts a move with an illegible character, such as `N?3`, into several tokens.
            move = tokens[-1]
            move.text, move.span = move.text + token.text, (move.span[0], span[1])
            move.may_be_nag = False
        elif isinstance(instruction, ir.ErrorToken) and self._holds_several_moves(token.text):
            for word in _WORD.finditer(token.text):
                word_span = (span[0] + word.start(), span[0] + word.end())
                tokens.append(WrittenToken(word[0], span=word_span, buffer_index=index))
        else:
            tokens.append(token)

    def _is_number_due(self, value: int, tokens: list[WrittenToken]) -> bool:
        """Say whether digits without a dot are a move number, rather than a garbled move."""
        for moves_since, token in enumerate(reversed(tokens[-8:])):
            if token.is_number and self._numbers_lack_dots:
                return 0 <= value - token.number <= 2 and moves_since > 0
            if token.is_number:
                return value - token.number == 1 and moves_since > 1
        return self._numbers_lack_dots or (value == 1 and not tokens)

    def _holds_several_moves(self, text: str) -> bool:
        """Say whether unreadable words, which the lexer joins as prose, each look like a move."""
        words = text.split()
        if len(words) < 2 or self._grammar.has_spaces_in_moves:
            return False
        capture = find_rule(self._grammar.statement, "capture")
        marks = [mark.lower() for mark in literals(capture)] if capture else []
        return all(
            len(word) <= _MAX_MOVE_LENGTH
            and (any(map(str.isdigit, word)) or any(mark in word[1:-1].lower() for mark in marks))
            for word in words
        )


def _classify_question_marks(tokens: list[WrittenToken]) -> None:
    """Take a lone `?` as a move where the numbers show that one is due, and drop it if none is."""
    numbers = [index for index, token in enumerate(tokens) if token.is_number]
    for start, stop in reversed(list(zip(numbers, [*numbers[1:], len(tokens)], strict=False))):
        row = tokens[start + 1 : stop]
        is_whole_row = stop < len(tokens) and tokens[stop].number == tokens[start].number + 1
        if row:
            row[0].may_be_nag = False
        if is_whole_row and sum(not token.may_be_nag for token in row) == 2:
            tokens[start + 1 : stop] = [token for token in row if not token.may_be_nag]
        elif is_whole_row and len(row) == 2 and (start or row[0].text == ILLEGIBLE):
            row[1].may_be_nag = False
