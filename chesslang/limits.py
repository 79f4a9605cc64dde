"""The sizes past which input is refused. All are far above real use."""

from typing import Final

MAX_TOKEN_CHARACTERS: Final = 20_000
MAX_COMMENT_CHARACTERS: Final = 2_000_000
MAX_GAME_ITEMS: Final = 200_000  # A long comment counts once for each 100 characters.
MAX_VARIATION_DEPTH: Final = 128
MAX_GRAMMAR_CHARACTERS: Final = 200_000
MAX_GRAMMAR_PARTS: Final = 50_000
MAX_PERFT_DEPTH: Final = 12

LOOKAHEAD_PLIES: Final = 400
LOOKAHEAD_STEPS_PER_GAME: Final = 50_000
