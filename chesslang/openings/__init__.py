"""Names the opening of each game from a table that the user supplies.

`loading` reads the table's files, `table` looks up a game's positions, and `naming` is the visitor
that sets the tags before a query or any other visitor sees the game.
"""
