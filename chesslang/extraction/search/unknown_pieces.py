"""Works out which piece each unknown figurine is, from the moves that are legal.

A game is replayed in every way that its unknown pieces allow, on the condition that one symbol is
always the same piece. A wrong choice soon leads to an illegal move. What the longest readings of
the document's games agree on is then used for the whole document, notes included.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from chesslang import ir
from chesslang.extraction.documents.figurines import (
    FIGURINES,
    UnknownPieces,
    ends_with_move,
    lacks_piece,
)
from chesslang.extraction.moves.tokenizer import ProseToken
from chesslang.extraction.search.beam_search import GamePath
from chesslang.extraction.search.legality import legal_readings
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.rules.board import Board
from chesslang.rules.pieces import NO_ROLE

_MOST_READINGS = 100
_FEWEST_VOTES = 2
_LEAST_AGREEMENT = 0.8
# A character outside ASCII that starts a word. Figurines, dashes, dots and quotes are left out.
_ODD_CHARACTER = re.compile(r"(?<![^\s.…(\[])[^\x00-\x7f\s♔-♟\U000f0000-\U000ffffd…×·•]")
_SYMBOL_CATEGORIES = ("S", "C", "Po", "No")
_LAST_LATIN_LETTER = "\u024f"


@dataclass(slots=True)
class _PieceReading:
    line: Line
    roles: tuple[int, ...]
    """For each move so far, the role of its unknown piece, or NO_ROLE if it has none."""
    symbols: dict[str, int]


def mark_unknown_symbols(text: str, dialects: list[Dialect]) -> str:
    """Turn each symbol that stands for a piece in a text, as `¤` does in `2.¤f3`, into an unknown.

    Text that was copied out of a PDF has such symbols where the page had a figurine font.
    """
    spots = [at.start() for at in _ODD_CHARACTER.finditer(text) if lacks_piece(text, at.end())]
    symbols = {
        text[at]
        for at in spots
        if _is_where_move_is_due(text, at)
        and not any(dialect.grammar.statement_pattern.match(text, at) for dialect in dialects)
    }
    symbols = set(filter(_may_be_figurine, symbols))
    if not symbols:
        return text
    characters, unknown = list(text), UnknownPieces(text)
    for at in (at for at in spots if text[at] in symbols):
        characters[at] = unknown.character(text[at])
    return "".join(characters)


def _is_where_move_is_due(text: str, offset: int) -> bool:
    before = "".join(text[max(offset - 20, 0) : offset].split()[-1:])
    return before.rstrip(".…").isdecimal() or ends_with_move(before)


def _may_be_figurine(symbol: str) -> bool:
    is_symbol = unicodedata.category(symbol).startswith(_SYMBOL_CATEGORIES)
    tokens = built_in_dialect(DEFAULT_DIALECT).reader.tokenize(symbol).instructions
    is_nag = any(token.kind == ir.NAG for token in tokens)
    return not is_nag and (is_symbol or (symbol.isalpha() and symbol <= _LAST_LATIN_LETTER))


def infer_figurines(text: str, paths: Iterable[GamePath]) -> dict[str, str]:
    """Return the figurine for each unknown piece that the games prove."""
    votes = defaultdict[str, Counter[int]](Counter)
    for path in paths:
        tokens = [move.token for move in path.moves]
        by_move = possible_roles(text, path.start_position(), tokens)
        for token, roles in zip(tokens, by_move, strict=False):
            if token.by_role is not None and len(roles) == 1:
                votes[text[token.start]][roles[0]] += 1
    winners = {symbol: counts.most_common(1)[0] for symbol, counts in votes.items()}
    return {
        symbol: FIGURINES[role]
        for symbol, (role, count) in winners.items()
        if count >= max(_FEWEST_VOTES, _LEAST_AGREEMENT * votes[symbol].total())
    }


def possible_roles(text: str, start: Board, tokens: Sequence[ProseToken]) -> list[list[int]]:
    """Return, for each move that can be played, the roles that its unknown piece can have.

    The first roles of all the moves make one legal game.
    """
    if all(token.by_role is None for token in tokens):
        return []
    readings = _longest_readings(text, start, tokens, is_consistent=True)
    if len(readings[0].roles) < len(tokens):
        # Some pages use one empty element for every piece, and draw it with a style sheet.
        free = _longest_readings(text, start, tokens, is_consistent=False)
        readings = free if len(free[0].roles) > len(readings[0].roles) + 2 else readings
    by_move = zip(*(reading.roles for reading in readings), strict=True)
    return [list(dict.fromkeys(roles)) for roles in by_move]


def _longest_readings(
    text: str, start: Board, tokens: Sequence[ProseToken], is_consistent: bool
) -> list[_PieceReading]:
    readings = [_PieceReading(Line(start), (), {})]
    for token in tokens:
        symbol, continued = text[token.start], []
        for reading in readings:
            for move, role in legal_readings(reading.line, token):
                if is_consistent and role != NO_ROLE and reading.symbols.get(symbol, role) != role:
                    continue
                line = Line(reading.line.position)
                line.play(move)
                symbols = reading.symbols | {symbol: role} if role != NO_ROLE else reading.symbols
                continued.append(_PieceReading(line, (*reading.roles, role), symbols))
        if not continued:
            break
        readings = continued[:_MOST_READINGS]
    return readings
