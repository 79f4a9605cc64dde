"""Times the installed chesslang beside python-chess on games of each variant, and prints a table.

The games are random and seeded, so none repeats. Making them takes longer than the races do.
With --before, standard chess is also timed beside an earlier release.
"""

import argparse
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import chess.variant
from bench import HERE, ours, race

TITLES = [
    "Crazyhouse",
    "Atomic",
    "Antichess",
    "Three-check",
    "King of the Hill",
    "Horde",
    "Racing Kings",
]
LONGEST_GAME = 120


def random_games(title, plies):
    """Return PGN for random games that have at least so many plies in all."""
    generator, games = random.Random(title), []
    while plies > 0:
        board = chess.variant.find_variant(title)()
        while board.ply() < LONGEST_GAME and (moves := list(board.legal_moves)):
            board.push(generator.choice(moves))
        movetext = board.root().variation_san(board.move_stack)
        games.append(f'[Event "{len(games)}"]\n[Variant "{title}"]\n\n{movetext} *\n\n')
        plies -= board.ply()
    return "".join(games)


def race_python_chess(name, path, runs):
    peer = [sys.executable, HERE / "peer.py", path]
    race(f"`run`, {name}", ours("run", path), "python-chess", peer, runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plies", type=int, default=300_000, help="of each variant")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--before", nargs=2, metavar=("PROGRAM", "FILE"), help="an earlier chesslang, and a PGN"
    )
    given = parser.parse_args()
    print("| Job | chesslang | Beside | Our speed |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "games.pgn"
        for title in TITLES:
            path.write_text(random_games(title, given.plies))
            race_python_chess(title, path, given.runs)
    if given.before:
        program, standard = given.before
        earlier = ours("run", standard, program=program)
        race("`run`, standard chess", ours("run", standard), "before", earlier, given.runs)


if __name__ == "__main__":
    main()
