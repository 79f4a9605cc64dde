"""Prints each game's final FEN with python-chess: peer.py FILE."""

import sys

import chess.pgn

with open(sys.argv[1], encoding="utf-8", errors="replace") as games:
    while (board := chess.pgn.read_game(games, Visitor=chess.pgn.BoardBuilder)) is not None:
        print(board.fen())
