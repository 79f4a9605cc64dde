"""The old place of `Chessboard`, which pickles from earlier releases name."""

from chesslang.chessboard import Chessboard as Chessboard
