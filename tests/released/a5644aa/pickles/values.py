"""One of each public value. Run with commit a5644aa, this wrote values.pickle."""

import contextlib
import dataclasses
import pickle
import tempfile
from pathlib import Path

import chesslang

TEXT = """[White "Ann"]
[Result "1-0"]

{Before.} 1. e4! {[%clk 0:05:00] [%eval 0.3]} d5 2. exd5 ({Or} 2. e5 c5 (2... -- 3. d4))
2... Qxd5 {[%eval #-3]} 1-0

[Variant "Chess960"]
[FEN "rk5r/6P1/8/8/8/8/8/RK5R w KQkq - 0 1"]

1. O-O-O O-O-O 2. gxh8=N *
"""
GRAMMAR = '%import .san (move, piece)\n%override piece: "J" -> knight | "K" -> king\n'


def raised(function, *arguments):
    try:
        function(*arguments)
    except chesslang.ChesslangError as error:
        return error


def make():
    game, chess960 = chesslang.run(TEXT)
    board = chesslang.Chessboard()
    board.place(0, 1, "K")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("own.lark").write_text(GRAMMAR)
        Path("broken.lark").write_text("move: nothing\n")
        own_dialect = chesslang.dialect(Path("own.lark"))
        grammar_error = raised(chesslang.dialect, Path("broken.lark"))
    german = chesslang.dialect("german")
    vars(german)["path"] = "grammars/german.lark"  # The installation that it came from is gone.
    return {
        "game": game,
        "chess960": chess960,
        "changed game": dataclasses.replace(game, tags={"White": "Bea"}, comments=("New.",)),
        "epd": next(chesslang.run('4k3/8/8/8/8/8/8/4K2R w K - bm O-O; id "one";', "epd")),
        "script": next(chesslang.run("2\nplace 0 0 X\npiece 0 0\n", "commands")),
        "no rules": next(chesslang.run("1\nRa1-a5\n", "record", rules=False)),
        "move": game.moves[2],
        "legal moves": chess960.start.legal_moves(),
        "variation": game.moves[2].variations[0],
        "position": chess960.moves[0].position,
        "chessboard": board,
        "dialect": german,
        "own dialect": own_dialect,
        "diagnostics": chesslang.check("1. e4 e5 2. Nh3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. Nxe5 Qd4 6. Nf3 Qxe4+ *"),
        "fixed": chesslang.fix("1. e4 e5 2. Nf4 Nc6 3. Nxe5 Nxe5 *", "pgn"),
        "error": raised(chesslang.dialect, "nothing"),
        "notation error": raised(game.start.play, "Ke2"),
        "grammar error": grammar_error,
    }


if __name__ == "__main__":
    Path(__file__).with_suffix(".pickle").write_bytes(pickle.dumps(make()))
