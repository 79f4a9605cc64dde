"""Defines the size limits past which input is refused. All are far above real use."""

from typing import Final

MAX_TOKEN_CHARACTERS: Final = 20_000
MAX_COMMENT_CHARACTERS: Final = 2_000_000
MAX_GAME_TOKENS: Final = 200_000
MAX_GAME_CHARACTERS: Final = 40_000_000
MAX_VARIATION_DEPTH: Final = 128
MAX_GRAMMAR_CHARACTERS: Final = 200_000
MAX_GRAMMAR_PARTS: Final = 50_000
MAX_PERFT_DEPTH: Final = 24  # With forced captures, as in Antichess, deep counts can be small.

# The searches below count steps rather than seconds, so that their results are the same on every
# machine. A step is about one move tried.
LOOKAHEAD_PLIES: Final = 400
LOOKAHEAD_STEPS_PER_GAME: Final = 400_000
REPAIR_STEPS_PER_LINE: Final = 400_000
REPAIR_STEPS_PER_GAME: Final = 3_000_000
EXPLAINING_STEPS_PER_ERROR: Final = 40_000
REPAIR_CHARACTERS_PER_GAME: Final = 1_500_000  # Parsed again, to try placing a bracket.
