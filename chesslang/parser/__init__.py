"""Turns text into instructions, grouped by game. Nothing here knows about a board.

`reader` drives the stages. `lexer` divides the text into tokens, with regexes that `token_rules`
generates from the grammar. `glr` parses each distinct move, and `lowering` makes its instruction.
`splitter` then finds where each game ends.
"""
