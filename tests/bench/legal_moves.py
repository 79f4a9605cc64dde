"""Times `Position.from_fen(fen).legal_moves()` beside python-chess, on FENs that do not repeat.

The FENs are the distinct positions of the first games of a PGN file. Both programs read the UCI
text of every legal move.
"""

import argparse
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import race

import chesslang

PROGRAM = """import sys, {module}
for fen in open(sys.argv[1]).read().splitlines():
    [{uci} for move in {moves}]"""
OURS = PROGRAM.format(
    module="chesslang", uci="move.uci", moves="chesslang.Position.from_fen(fen).legal_moves()"
)
THEIRS = PROGRAM.format(module="chess", uci="move.uci()", moves="chess.Board(fen).legal_moves")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    games = islice(chesslang.run(given.file), given.games)
    fens = dict.fromkeys(move.position.fen for game in games for move in game.moves)
    print("| Job | chesslang | Beside | Our speed |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "fens.txt"
        path.write_text("\n".join(fens))
        ours, theirs = ([sys.executable, "-c", program, path] for program in (OURS, THEIRS))
        race(f"Legal moves of {len(fens):,} FENs", ours, "python-chess", theirs, given.runs)


if __name__ == "__main__":
    main()
