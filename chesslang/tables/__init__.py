"""Turns games into tables with a row for each game or for each move.

`columns` says which columns a table has, and `table` is the visitor that fills them. `move_cursor`
works out the values of each move. `formats` and `arrow` write the rows.
"""
