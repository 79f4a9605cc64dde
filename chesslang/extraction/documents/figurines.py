"""Figurines, the small pictures that stand for pieces in a move.

If a figurine is dropped, a piece's move silently becomes a pawn's. So a picture is either named,
or kept in the text as an *unknown piece*: a private-use character, one for each different picture.
The search later works out from the legal moves which piece each of them is.
"""

import re
from typing import Final

from chesslang.extraction.cues import WORDS
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.rules.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

FIGURINES: Final = {KNIGHT: "♘", BISHOP: "♗", ROOK: "♖", QUEEN: "♕", KING: "♔", PAWN: "♙"}
UNKNOWN_PIECE: Final = re.compile("[\U000f0000-\U000ffffd]")

_FIRST_UNKNOWN, _LAST_UNKNOWN = 0xF0000, 0xFFFFD
_LONGEST_MOVE = 12
_NAMES = {
    FIGURINES[role]: re.compile(rf"(?<![^\W\d_]){WORDS[word]}(?![^\W\d_])")
    for role, word in [
        (KNIGHT, "knight"),
        (BISHOP, "bishop"),
        (ROOK, "rook"),
        (QUEEN, "queen"),
        (KING, "king"),
        (PAWN, "pawn"),
    ]
}


class UnknownPieces:
    """Gives each different picture or symbol of a document its own character."""

    def __init__(self, text: str = "") -> None:
        """The characters will differ from those that `text` already has."""
        self._first = max(map(ord, UNKNOWN_PIECE.findall(text)), default=_FIRST_UNKNOWN - 1) + 1
        self._characters: dict[object, str] = {}

    def character(self, identity: object) -> str:
        fresh = chr(min(self._first + len(self._characters), _LAST_UNKNOWN))
        return self._characters.setdefault(identity, fresh)


def figurine_named(label: str, *descriptions: str) -> str | None:
    """Return the piece that a picture shows, from its label or from texts such as its file name.

    A label of one letter is kept as it is, since its meaning depends on the language.
    """
    label = label.strip()
    if (len(label) == 1 and label.isupper()) or "♔" <= label[:1] <= "♟":
        return label[0]
    for description in (label, *descriptions):
        named = [figurine for figurine, name in _NAMES.items() if name.search(description[:200])]
        if len(named) == 1:
            return named[0]
    return None


def with_knights(text: str) -> str:
    """Return a text with a knight for each unknown piece, so that a grammar can read its moves."""
    return UNKNOWN_PIECE.sub(FIGURINES[KNIGHT], text)


def lacks_piece(text: str, offset: int = 0) -> bool:
    """Return whether a figurine put before an offset would make a move of the text there."""
    rest = text[offset : offset + _LONGEST_MOVE]
    return _match_move(FIGURINES[KNIGHT] + rest) is not None


def starts_with_piece(text: str, offset: int) -> bool:
    """Return whether a move that already names its piece starts at an offset."""
    rest = text[offset : offset + _LONGEST_MOVE]
    return rest[:1].isupper() and _match_move(rest) is not None


def ends_with_move(word: str) -> bool:
    """Whether a word ends with an algebraic move. Its piece letter may be in any language."""
    pattern = built_in_dialect(DEFAULT_DIALECT).grammar.statement_pattern
    word = word[-_LONGEST_MOVE:].rstrip("!?")
    is_lower_case_word = word.isalpha() and word.islower()
    return not is_lower_case_word and any(pattern.fullmatch(word, at) for at in range(len(word)))


def _match_move(text: str) -> re.Match[str] | None:
    return built_in_dialect(DEFAULT_DIALECT).grammar.statement_pattern.match(text)
