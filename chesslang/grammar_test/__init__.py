"""The checks of `chesslang grammar test`.

`examples` runs the examples in a grammar's comments. `round_trip` writes the moves of
`random_games` and reads them back, and `layout_tester` does the same with whole games.
"""
