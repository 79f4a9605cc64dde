"""The board, moves and status: chess alone."""
