"""The sizes past which input is refused. All are far above real use."""

from typing import Final

MAX_TOKEN_CHARACTERS: Final = 20_000
MAX_COMMENT_CHARACTERS: Final = 2_000_000
MAX_GAME_MOVES: Final = 200_000
MAX_VARIATION_DEPTH: Final = 200
MAX_GRAMMAR_CHARACTERS: Final = 200_000

LOOKAHEAD_PLIES: Final = 400
LOOKAHEAD_STEPS_PER_GAME: Final = 50_000
