"""Corrects the tokens by their context: some words must be moves, and some moves are only words."""

import re
from dataclasses import dataclass

from chesslang import ir
from chesslang.extraction.cues import is_filler, prose_follows
from chesslang.extraction.moves.tokenizer import GROUP, TRANSPARENT, ProseToken
from chesslang.parser.error_tokens import UNREADABLE
from chesslang.registry.dialect import Dialect

# A misprinted move is a word or, in a dialect whose moves hold spaces, a table's cell.
_WORD = re.compile(r"[^\S\n]{0,40}+([\w♔-♟][^\s,;!?()\[\]{}]{1,11}+)")
_CELL = re.compile(r"[^\S\n]{0,40}+(\w(?>(?:[^\s,;!?\[\]{}]| (?![\s!?]|\d++\.)){1,40}))")
_LINE_END = re.compile(r"[^\w\n]{0,40}+(?:\n|\Z)")
_PLACEHOLDER = re.compile(r"(?>(?:[^\S\n]{0,20}+[.…–—-]++)*)")
_DIGIT_AND_LETTER = re.compile(r"(?=.*\d)(?=.*(?:[^\W\d]|[♔-♟])).{2,8}")


@dataclass
class _RowState:
    """What has been read so far of a numbered pair of moves."""

    previous: int = ir.PUNCTUATION
    """The kind of the last token, unless prose has followed it."""
    number: ir.MoveNumber | None = None
    """The last move number, until a second move follows it."""
    has_moves_above: bool = False

    def advance(self, token: ProseToken) -> None:
        if isinstance(token.instruction, ir.MoveNumber):
            self.number, self.has_moves_above = token.instruction, self.previous == ir.MOVE
        elif token.kind not in TRANSPARENT and self.previous != ir.MOVE_NUMBER:
            self.number = None
        if token.kind not in TRANSPARENT:
            self.previous = ir.MOVE if token.kind == ir.ERROR else token.kind

    @property
    def awaits_move(self) -> bool:
        if self.number is None or self.previous not in (ir.MOVE_NUMBER, ir.MOVE):
            return False
        return self.previous == ir.MOVE_NUMBER or not self.number.for_black


def mark_misprints(text: str, tokens: list[ProseToken], dialect: Dialect) -> list[ProseToken]:
    """Return the tokens with an error token for each misprinted move."""
    kept: list[ProseToken] = []
    row, index, at = _RowState(), 0, 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if not is_filler(text, at, token.start):
            row = _RowState()
        if token.kind == ir.MOVE and _is_ordinary_word(text, token, tokens[index : index + 1], row):
            continue
        kept.append(token)
        row.advance(token)
        at = token.end
        while row.awaits_move:
            word, after = _unread_word(text, tokens, index, at, dialect.grammar.has_spaces_in_moves)
            following = tokens[after] if after < len(tokens) else None
            if word is None or not _is_misprint(text, word, following, dialect, row):
                break
            kept.append(word)
            row.advance(word)
            index, at = after, word.end
    return kept


def _is_ordinary_word(
    text: str, token: ProseToken, following: list[ProseToken], row: _RowState
) -> bool:
    """Return whether a move is only a word of the prose. French `de` is also a pawn's capture."""
    word = text[token.start : token.end]
    if not (word.isalpha() and word.islower()) or row.previous == ir.MOVE_NUMBER:
        return False
    is_among_moves = any(after.start == token.end + 1 for after in following)
    return row.previous != ir.MOVE or (prose_follows(text, token.end) and not is_among_moves)


def _unread_word(
    text: str, tokens: list[ProseToken], index: int, at: int, has_spaces: bool
) -> tuple[ProseToken | None, int]:
    """Return the word at an offset, unless it is a token, and the index of the token after it."""
    placeholder = _PLACEHOLDER.match(text, at, at + 60)
    found = (_CELL if has_spaces else _WORD).match(text, placeholder.end() if placeholder else at)
    if found is None or (index < len(tokens) and tokens[index].start <= found.start(1)):
        return None, index
    start, end = found.span(1)
    while index < len(tokens) and tokens[index].start < end:
        if tokens[index].kind in (ir.MOVE, ir.RESULT):
            end = tokens[index].start
        else:
            index += 1
    word = text[start:end].rstrip(" " if has_spaces else ".:")
    return ProseToken(UNREADABLE, start, start + len(word)), index


def _is_misprint(
    text: str, token: ProseToken, following: ProseToken | None, dialect: Dialect, row: _RowState
) -> bool:
    """Whether a word is a misprinted move. Both its look and its surroundings must suggest it."""
    assert row.number is not None
    word, has_spaces = text[token.start : token.end], dialect.grammar.has_spaces_in_moves
    if following is not None and not is_filler(text, token.end, following.start):
        following = None
    kind = following.kind if following else ir.TITLE
    ends_line = _LINE_END.match(text, token.end) is not None
    is_coded = _DIGIT_AND_LETTER.fullmatch(word) is not None
    is_near_move = dialect.reader.lexer.recovery.is_near_statement
    if row.previous == ir.MOVE_NUMBER:
        is_last_row = row.number.dotted and (is_coded or (has_spaces and ends_line))
        if row.has_moves_above and (kind in (ir.MOVE, ir.MOVE_NUMBER) or is_last_row):
            return True
        is_placed = row.number.dotted and (following is not None or ends_line or is_coded)
        return is_placed and ((is_coded and (kind == ir.MOVE or ends_line)) or is_near_move(word))
    if following is not None and isinstance(following.instruction, ir.MoveNumber):
        is_cell = ends_line and text[max(token.start - 2, 0) : token.start].isspace()
        is_due = following.instruction.value == row.number.value + 1
        return is_due and (is_coded or is_cell or is_near_move(word))
    is_last = ends_line or kind in (ir.RESULT, ir.NAG, ir.COMMENT, GROUP)
    return is_last and (is_coded or has_spaces) and is_near_move(word)
