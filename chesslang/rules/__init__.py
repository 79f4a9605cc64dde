"""The rules of chess and of its variants. This is the bottom layer, and it knows no notation.

`board` holds a position and makes moves, `movegen` finds the legal ones, and `outcome` tells how a
game stands. Each of them follows the board's variant, through the interface in `variant`.
"""
