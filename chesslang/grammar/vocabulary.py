"""The vocabulary: the rule names and aliases that have a meaning in a grammar file.

Users' grammars depend on these words, so none may be removed. A new word goes in ALIAS_ONLY too.
"""

from typing import Final

from chesslang import ir
from chesslang.rules.pieces import BLACK, EITHER_WING, KING_WING, QUEEN_WING, ROLE_NAMES, WHITE
from chesslang.rules.variants import VARIANTS

# The words of a move or a command.

ROLES: Final = {name: role for role, name in enumerate(ROLE_NAMES) if role}
COLOURS: Final = {"colour_white": WHITE, "colour_black": BLACK}
# Each file word's mask of files, and each rank word's masks of rows for White and for Black.
FILES: Final = {f"file_{letter}": 1 << file for file, letter in enumerate("abcdefgh")} | {
    "file_a_or_h": 0x81,
    "file_b_or_g": 0x42,
    "file_c_or_f": 0x24,
}
RANKS: Final = {f"rank_{rank}": (256 >> rank, 256 >> rank) for rank in range(1, 9)} | {
    f"own_rank_{rank}": (256 >> rank, 1 << rank - 1) for rank in range(1, 9)
}
WINGS: Final = {"wing_king": KING_WING, "wing_queen": QUEEN_WING}
MARKS: Final = {
    "capture": ir.CAPTURE,
    "check": ir.CHECK,
    "checkmate": ir.CHECKMATE,
    "en_passant": ir.EN_PASSANT,
}
CASTLES: Final = {
    "castle_short": KING_WING,
    "castle_long": QUEEN_WING,
    "castle_either": EITHER_WING,
}
# A word inside one of these describes that part of the move.
SCOPES: Final = ("origin", "target", "promotion", "captured")
ACTIONS: Final = ("place", "remove", "relocate", "query", "display")
# These change how a text is read or written, and say nothing about the move.
SWITCHES: Final = frozenset({"also", "any_case", "resolve_by_lookahead", "write_shortest"})

MOVE_ATTRIBUTES: Final = frozenset(
    {*ROLES, *COLOURS, *FILES, *RANKS, *WINGS, *MARKS, *CASTLES}
    | {"no_capture", "null_move", "open_target", "home_file", "drop"}
)
MOVE_WORDS: Final = MOVE_ATTRIBUTES | SWITCHES | {"move", *SCOPES}
COMMAND_WORDS: Final = SWITCHES.union(
    ("command", "origin", "target", "symbol"), ACTIONS, FILES, RANKS
)

# What an error calls a coordinate, in place of "file" and "rank". They have no other meaning.
NOUNS: Final = frozenset({"row", "column"})
# By role: the mask of the files on which such a piece starts.
HOME_FILES: Final = (0, ir.ANYWHERE, 0x42, 0x24, 0x81, 0x08, 0x10)

# The words of a position.

EMPTY_RUNS: Final = {f"empty_{length}": length for length in range(1, 9)}
POSITION_FIELDS: Final = (
    "placement",
    "side_to_move",
    "castling_rights",
    "en_passant_square",
    "halfmove_clock",
    "fullmove_number",
)
CHECKS_LEFT: Final = ("white_checks_left", "black_checks_left")
CHECKS_GIVEN: Final = ("white_checks_given", "black_checks_given")
VARIANT_FIELDS: Final = ("pocket", *CHECKS_LEFT, *CHECKS_GIVEN)
# The parts of a move or a position that standard chess has no use for.
VARIANT_WORDS: Final = frozenset({"drop", "promoted_piece", *VARIANT_FIELDS})
POSITION_WORDS: Final = frozenset(
    {"position", "board_row", "row_separator", "castling_right", *POSITION_FIELDS, *EMPTY_RUNS}
    | {"listed_piece", "upside_down", "implied_state", "promoted_piece", *VARIANT_FIELDS}
)

# The words of a layout.

OUTCOMES: Final = (ir.WHITE_WINS, ir.BLACK_WINS, ir.DRAWN, ir.UNFINISHED, ir.RESIGNS)
NAGS: Final = {f"glyph_{number}": number for number in range(1_000)}
# By variant: the word for the spellings of its name, such as `three_check_rules`.
VARIANT_RULES: Final = {name: f"{name.replace('-', '_')}_rules" for name in VARIANTS}
ROW_WORDS: Final = frozenset(
    {"named_tag", "move_field", "field_value", "field_item", "file_header"}
)
COMMENT_WORDS: Final = frozenset(
    {"elapsed_reading", "clock_fraction", "clock_milliseconds", "movers_view"}
    | {"evaluation_centipawns", "evaluation_mate_plies", "evaluation_minus"}
)
# The words whose spans the lexer records inside a token.
TOKEN_WORDS: Final = frozenset(
    {
        *("count", "number", "move_number", "undotted", "result", *OUTCOMES, "glyph", *NAGS),
        *("comment", "comment_text", "unclosed", "escape_line", "punctuation", "malformed"),
        *("tag", "tag_name", "tag_value", "unescaped_value", "variation_start", "variation_end"),
        *("set_up", "start_position", "position", *POSITION_FIELDS, *VARIANT_FIELDS),
        *("operation", "opcode", "operands", "move_choices", "move_sequence"),
        *("sets_halfmove_clock", "sets_fullmove_number"),
        *("doubtful_comment", "unless_move", "upside_down", "stray_sign"),
    }
)
LAYOUT_WORDS: Final = TOKEN_WORDS | {
    *("layout", "item", "gap", "space", "separator", "title", "between_moves", "telltale"),
    *("tried_first", *ROW_WORDS),
    *("export", "export_width", "movetext", "white_number", "black_number", "every_move"),
    *("final_position", "single_move_opcode", "forfeit_result"),
    *("position_tag", "set_up_tag", "result_tag", "variant_tag", "round_tag", "date_tag"),
    *("required_tags", "tag_escape", "tag_quote", "date_value", *VARIANT_RULES.values()),
    *("comment_command", "clock_reading", "clock_hours", "clock_minutes", "clock_seconds"),
    *("evaluation_reading", "evaluation_pawns", "evaluation_mate", *COMMENT_WORDS),
}

WORDS: Final = MOVE_WORDS | COMMAND_WORDS | POSITION_WORDS | LAYOUT_WORDS
# These have a meaning only after `->`. A rule of such a name is only structure, as it was in the
# grammars that were written before the word was added.
ALIAS_ONLY: Final = ROW_WORDS.union(
    COMMENT_WORDS,
    VARIANT_WORDS,
    set(VARIANT_RULES.values()) - {"standard_rules", "chess960_rules"},
    ("open_target", "home_file", "every_move", "listed_piece", "upside_down", "implied_state"),
    ("telltale", "tried_first", "stray_sign"),
)


def is_token_word(word: str) -> bool:
    return word in TOKEN_WORDS


def takes_scope(word: str, scope: str) -> bool:
    """Return whether a word inside `scope` describes that part, rather than the whole move."""
    if word in ROLES or word in COLOURS:
        return scope in ("promotion", "captured")
    return word in FILES or word in RANKS or word in WINGS or word == "home_file"
