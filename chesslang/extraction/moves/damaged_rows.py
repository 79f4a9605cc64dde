"""Recovers the moves and move numbers that a scanner has garbled, by counting words.

Between the numbers 20 and 22 there must be five words: two moves, the number 21, and two more
moves. If there are exactly five, then in `20.Nf3 eS Z1.93 Nf6 22.` each word's job is known, even
though three of them cannot be read.
"""

import re

from chesslang import ir
from chesslang.extraction.cues import PARAGRAPH_END
from chesslang.extraction.moves.tokenizer import ProseToken
from chesslang.parser.error_tokens import UNREADABLE
from chesslang.registry.dialect import Dialect

_MOST_ROWS = 3
_LONGEST_ROW = 30
_MOST_TOKENS = 8 * _MOST_ROWS
_WORD = re.compile(r"[^\s.,!?]*[\w♔-♟][^\s.,!?]*")
_BRACKET = re.compile(r"[][(){}]")


def recover_damaged_rows(text: str, tokens: list[ProseToken], dialect: Dialect) -> list[ProseToken]:
    """Return the tokens, with a number or an error token for each word that is recovered."""
    if dialect.grammar.has_spaces_in_moves:
        return tokens
    recovered, index = list[ProseToken](), 0
    while index < len(tokens):
        recovered.append(token := tokens[index])
        index += 1
        if _white_number(token):
            between = _rows_after(text, token, tokens[index : index + _MOST_TOKENS], dialect)
            if between is not None:
                recovered += between[0]
                index += between[1]
    return recovered


def _white_number(token: ProseToken) -> int:
    """Return the value of a dotted number before White's move, or 0 for any other token."""
    number = token.instruction
    is_white = isinstance(number, ir.MoveNumber) and number.dotted and not number.for_black
    return number.value if isinstance(number, ir.MoveNumber) and is_white else 0


def _rows_after(
    text: str, number: ProseToken, following: list[ProseToken], dialect: Dialect
) -> tuple[list[ProseToken], int] | None:
    """Return new tokens for the rows up to the next intact number, and how many they replace."""
    first = _white_number(number)
    for count, token in enumerate(following):
        rows = _white_number(token) - first
        if 0 < rows <= _MOST_ROWS:
            old, span = following[:count], (number.end, token.start)
            break
    else:
        return None
    moves = {token.start: token for token in old if token.kind == ir.MOVE}
    if len(moves) == 2 * rows == 2 or span[1] - span[0] > rows * _LONGEST_ROW:
        return None
    words = list(_WORD.finditer(text, *span))
    is_plain = not (_BRACKET.search(text, *span) or PARAGRAPH_END.search(text, *span))
    if len(words) != 3 * rows - 1 or not is_plain:
        return None
    numbers = {token.start: token for token in old if _white_number(token)}
    new = [token for token in old if token.kind == ir.NAG]
    for index, word in enumerate(words):
        move = moves.get(word.start())
        if index % 3 == 2 and word.start() in numbers:
            new.append(numbers[word.start()])  # If it is wrong, the interpreter will say so.
        elif index % 3 == 2 and len(word[0]) <= 3 and text.startswith(".", word.end()):
            instruction = ir.MoveNumber(first + 1 + index // 3, True)
            new.append(ProseToken(instruction, word.start(), word.end() + 1))
        elif index % 3 == 2:
            return None
        elif move is not None and not any(map(str.isalnum, text[move.end : word.end()])):
            new.append(move)
        elif _may_be_garbled_move(word[0], dialect):
            new = [token for token in new if not word.start() <= token.start < word.end()]
            new.append(ProseToken(UNREADABLE, *word.span()))
        else:
            return None
    return sorted(new, key=lambda token: token.start), count


def _may_be_garbled_move(word: str, dialect: Dialect) -> bool:
    """Return whether a word is unlike a word of prose, such as the "and" of `12.Nf3 and 13.Nd4`."""
    is_ordinary = word.isalpha() and (word.islower() or word.istitle())
    return len(word) <= 8 and (
        not is_ordinary or dialect.reader.lexer.recovery.is_near_statement(word)
    )
