"""Stage 3: choose the fragments that make up each game's main line.

`beam_search` does the choosing, with the scores of `scoring` and the move checks of `legality`.
`candidates` runs it in each dialect and keeps the best reading of each game, and `filtering` drops
what is not a game. `unknown_pieces` names the figurines that could not be read, and `doubts` finds
the choices that the text leaves open.
"""
