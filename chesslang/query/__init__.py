"""Chooses games: the query language of `--where`, and the parts of the `select` command.

query.lark is the language's grammar. `query` parses a query into a tree of `conditions`, whose
leaves compare typed values (`comparisons`, `value_types`) or look at the positions of a game.
`query_filter` applies the tree in front of any visitor.
"""
