"""The benchmark's jobs done with python-chess: peer.py fen|uci|pgn FILE."""

import sys

import chess.pgn


def main(job: str, path: str) -> None:
    with open(path, encoding="utf-8", errors="replace") as games:
        if job == "fen":
            while (board := chess.pgn.read_game(games, Visitor=chess.pgn.BoardBuilder)) is not None:
                print(board.fen())
            return
        while (game := chess.pgn.read_game(games)) is not None:
            if job == "uci":
                print(" ".join(move.uci() for move in game.mainline_moves()))
            else:
                print(game, end="\n\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
