"""A placement that is given as pieces on squares."""

from itertools import pairwise

from chesslang import ir
from chesslang.grammar import vocabulary
from chesslang.parser.attributes import END_OF_ENTRY, Attributes
from chesslang.parser.glr import RuleParser
from chesslang.rules.pieces import PAWN, ROLE_NAMES, SIDE_NAMES, SQUARE_NAMES, WHITE

_LONGEST_LIST = 1_500

# Square, side, role.
Pieces = list[tuple[int, int, int]]


def listed_pieces(parser: RuleParser, text: str, span: ir.Span) -> Pieces | ir.ErrorToken:
    if span[1] - span[0] > _LONGEST_LIST:
        message = f"this list of pieces is longer than {_LONGEST_LIST:,} characters"
        return ir.ErrorToken("position", "limit-exceeded", message, (span[0], span[0] + 1))
    readings = parser.parse_all(text[span[0] : span[1]])
    meanings = {tuple(sorted(_pieces(claims))) for claims in readings}
    if len(meanings) != 1:
        message = f"these pieces {'can be read in several ways' if meanings else 'cannot be read'}"
        return ir.ErrorToken("position", "bad-position", message, span)
    pieces = list(meanings.pop())
    for (square, *one), (other_square, *other) in pairwise(pieces):
        if square == other_square:
            both = f"{_described(*one)} and {_described(*other)}"
            message = f"{SQUARE_NAMES[square]} is given twice, for {both}"
            return ir.ErrorToken("position", "bad-position", message, span)
    return pieces


def _described(side: int, role: int) -> str:
    return f"a {SIDE_NAMES[side]} {ROLE_NAMES[role]}"


def _pieces(claims: Attributes) -> Pieces:
    """A colour or a piece outside an entry holds until the next. With no piece, it is a pawn."""
    pieces: Pieces = []
    side, role = outer = WHITE, PAWN
    files: list[str] = []
    ranks: list[str] = []
    for _, word in claims:
        if word == "listed_piece":
            outer, files, ranks = (side, role), [], []
        elif word == END_OF_ENTRY:
            for file, rank in zip(files, ranks, strict=False):
                row = vocabulary.RANKS[rank][side].bit_length() - 1
                pieces.append((row * 8 + vocabulary.FILES[file].bit_length() - 1, side, role))
            side, role = outer
        elif word in vocabulary.FILES:
            files.append(word)
        elif word in vocabulary.RANKS:
            ranks.append(word)
        else:
            side, role = vocabulary.COLOURS.get(word, side), vocabulary.ROLES.get(word, role)
    return pieces
