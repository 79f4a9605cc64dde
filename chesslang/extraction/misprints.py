"""Words that stand where a move must be, and moves that are only words."""

import re
from dataclasses import dataclass

from chesslang import ir
from chesslang.extraction.cues import is_filler, prose_follows
from chesslang.extraction.tokens import ASIDE, TRANSPARENT, Token
from chesslang.parser.error_tokens import UNREADABLE
from chesslang.registry.dialect import Dialect

# What may be a misprinted move: a word or, where moves hold spaces, a table's cell.
_WORD = re.compile(r"[^\S\n]{0,40}+(\w[^\s,;!?()\[\]{}]{1,11}+)")
_CELL = re.compile(r"[^\S\n]{0,40}+(\w(?>(?:[^\s,;!?\[\]{}]| (?![\s!?]|\d++\.)){1,40}))")
_LINE_END = re.compile(r"[^\w\n]{0,40}+(?:\n|\Z)")
_PLACE_HOLDER = re.compile(r"(?>(?:[^\S\n]{0,20}+[.…–—-]++)*)")
_DIGIT_AND_LETTER = re.compile(r"(?=.*\d)(?=.*[^\W\d]).{2,8}")


@dataclass
class _Place:
    """What has led up to a place in a row of moves."""

    previous: int = ir.PUNCTUATION
    """The kind of the last token, unless prose has followed it."""
    number: ir.MoveNumber | None = None
    """The last one, while only one move has followed it."""
    has_moves_above: bool = False

    def take(self, token: Token) -> None:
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


def with_misprints(text: str, tokens: list[Token], dialect: Dialect) -> list[Token]:
    """The tokens, with a fault for each misprinted move."""
    kept: list[Token] = []
    place, index, at = _Place(), 0, 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if not is_filler(text, at, token.start):
            place = _Place()
        if token.kind == ir.MOVE and _is_a_word(text, token, tokens[index : index + 1], place):
            continue
        kept.append(token)
        place.take(token)
        at = token.end
        while place.awaits_move:
            word, after = _unread_word(text, tokens, index, at, dialect.grammar.has_spaces_in_moves)
            following = tokens[after] if after < len(tokens) else None
            if word is None or not _is_misprint(text, word, following, dialect, place):
                break
            kept.append(word)
            place.take(word)
            index, at = after, word.end
    return kept


def _is_a_word(text: str, token: Token, following: list[Token], place: _Place) -> bool:
    """French `de` is also a pawn's capture."""
    spelling = text[token.start : token.end]
    if not (spelling.isalpha() and spelling.islower()) or place.previous == ir.MOVE_NUMBER:
        return False
    is_among_moves = any(one.start == token.end + 1 for one in following)
    return place.previous != ir.MOVE or (prose_follows(text, token.end) and not is_among_moves)


def _unread_word(
    text: str, tokens: list[Token], index: int, at: int, is_wordy: bool
) -> tuple[Token | None, int]:
    """The word at an offset, unless it is a token, and the index of the first token after it."""
    leader = _PLACE_HOLDER.match(text, at, at + 60)
    found = (_CELL if is_wordy else _WORD).match(text, leader.end() if leader else at)
    if found is None or (index < len(tokens) and tokens[index].start <= found.start(1)):
        return None, index
    start, end = found.span(1)
    while index < len(tokens) and tokens[index].start < end:
        if tokens[index].kind in (ir.MOVE, ir.RESULT):
            end = tokens[index].start
        else:
            index += 1
    spelling = text[start:end].rstrip(" " if is_wordy else ".:")
    return Token(UNREADABLE, start, start + len(spelling)), index


def _is_misprint(
    text: str, word: Token, following: Token | None, dialect: Dialect, place: _Place
) -> bool:
    """It takes two signs: how the word looks, and what stands around it."""
    assert place.number is not None
    spelling, is_wordy = text[word.start : word.end], dialect.grammar.has_spaces_in_moves
    if following is not None and not is_filler(text, word.end, following.start):
        following = None
    kind = following.kind if following else ir.TITLE
    ends_line = _LINE_END.match(text, word.end) is not None
    is_coded = _DIGIT_AND_LETTER.fullmatch(spelling) is not None
    is_near = dialect.reader.lexer.recovery.is_near_statement
    if place.previous == ir.MOVE_NUMBER:
        is_last_row = place.number.dotted and (is_coded or (is_wordy and ends_line))
        if place.has_moves_above and (kind in (ir.MOVE, ir.MOVE_NUMBER) or is_last_row):
            return True
        is_placed = place.number.dotted and (following is not None or ends_line or is_coded)
        return is_placed and ((is_coded and (kind == ir.MOVE or ends_line)) or is_near(spelling))
    if following is not None and isinstance(following.instruction, ir.MoveNumber):
        is_cell = ends_line and text[max(word.start - 2, 0) : word.start].isspace()
        is_due = following.instruction.value == place.number.value + 1
        return is_due and (is_coded or is_cell or is_near(spelling))
    is_last = ends_line or kind in (ir.RESULT, ir.NAG, ir.COMMENT, ASIDE)
    return is_last and (is_coded or is_wordy) and is_near(spelling)
