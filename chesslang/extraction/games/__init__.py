"""Stage 4: turn each chosen path into a game, and account for the moves that are left over.

`main_line` plays and repairs the moves. `context` finds the result, the header and the extent of
the game's text. `annotations` and `variations` turn its prose into comments and variations.
`unused_moves` reports the numbered moves that ended up in no game.
"""
