"""Sets two players' scoresheets of one game side by side.

The moves are paired by a banded Needleman-Wunsch alignment, so one sheet may lack rows, have them
shifted, or stop early. The repair search then weighs both texts of each move.
"""

from dataclasses import replace
from typing import NamedTuple

from chesslang.repair.written_line import ILLEGIBLE, WrittenLine, WrittenToken

_BAND = 40  # How many moves one sheet may be ahead of the other.
# What it costs to pair two moves.
_PER_CHARACTER, _MAX_DIFFERENCE, _ONE_ILLEGIBLE, _OTHER_COLUMN = 5, 24, 8, 4
# What it costs to leave a move unpaired. At the end, a player may just have stopped writing.
_UNPAIRED, _UNPAIRED_AT_END = 16, 8
_MIN_SHARE_ALIKE = 0.3  # With fewer pairs alike, the sheets are of different games.

Cell = tuple[int, int]  # How many moves of each sheet have been aligned.


class _SheetMove(NamedTuple):
    token: WrittenToken
    column: int


def merge_sheets(own: WrittenLine, other: WrittenLine) -> WrittenLine | None:
    """Return the first line with the other's text beside each move, or None for different games.

    Unless the sheets agree, the move numbers are left out, since the alignment replaces them.
    """
    tokens = _aligned_tokens(_moves(own.tokens), _moves(other.tokens))
    pairs = [texts for token in tokens if len(texts := token.sheet_texts()) == 2]
    alike = sum(_difference(*texts) <= _PER_CHARACTER for texts in pairs)
    if not _moves(own.tokens) or alike < _MIN_SHARE_ALIKE * len(pairs):
        return None
    if all(token.other_text == token.text for token in tokens):
        return own
    counts = {token.span[1]: index + 1 for index, token in enumerate(tokens)}
    variations = [
        (counts.get(own.tokens[tokens_before - 1].span[1], 0), variation)
        for tokens_before, variation in own.variations
        if tokens_before
    ]
    return replace(own, tokens=tokens, variations=variations)


def _aligned_tokens(own: list[_SheetMove], other: list[_SheetMove]) -> list[WrittenToken]:
    tokens = []
    for own_move, other_move in _align(own, other):
        other_text = other_move.token.text if other_move else ""
        if own_move is None:
            tokens.append(WrittenToken("", other_text=other_text))
        elif own_move.token.is_confirmed:
            tokens.append(own_move.token)
        else:
            may_be_nag = own_move.token.may_be_nag and not other_text
            tokens.append(replace(own_move.token, other_text=other_text, may_be_nag=may_be_nag))
    return [token for token in tokens if token.text or token.sheet_texts()]


def _moves(tokens: list[WrittenToken]) -> list[_SheetMove]:
    moves, column = [], 0
    for index, token in enumerate(tokens):
        if not token.is_number:
            moves.append(_SheetMove(token, column))
            column = 1 - column
        elif index < 2 or tokens[index - 2].number != token.number:  # It is not Black's number.
            column = 0
    return moves


def _difference(first: str, second: str) -> int:
    if ILLEGIBLE in (first, second):
        return _ONE_ILLEGIBLE
    return min(_PER_CHARACTER * len(set(first) ^ set(second)), _MAX_DIFFERENCE)


def _align(
    own: list[_SheetMove], other: list[_SheetMove]
) -> list[tuple[_SheetMove | None, _SheetMove | None]]:
    """Find the cheapest way to pair the moves, with None beside one that has no partner."""
    # For each cell: the least cost of getting there, and the cell before it on that way.
    ways: dict[Cell, tuple[int, Cell]] = {(0, 0): (0, (0, 0))}
    for row in range(len(own) + 1):
        first = min(max(row - _BAND, 0), len(other))
        last = len(other) if row == len(own) else min(row + _BAND, len(other))
        for column in range(first, last + 1):
            is_at_end = row == len(own) or column == len(other)
            unpaired = _UNPAIRED_AT_END if is_at_end else _UNPAIRED
            steps = [(unpaired, (row - 1, column)), (unpaired, (row, column - 1))]
            if row and column:
                left, right = own[row - 1], other[column - 1]
                cost = _difference(left.token.text, right.token.text)
                cost += _OTHER_COLUMN * (left.column != right.column)
                steps.append((cost, (row - 1, column - 1)))
            if row or column:
                ways[row, column] = min(
                    (ways[cell][0] + cost, cell) for cost, cell in steps if cell in ways
                )
    pairs, (row, column) = [], (len(own), len(other))
    while row or column:
        previous_row, previous_column = ways[row, column][1]
        own_move = own[previous_row] if previous_row < row else None
        pairs.append((own_move, other[previous_column] if previous_column < column else None))
        row, column = previous_row, previous_column
    return pairs[::-1]
