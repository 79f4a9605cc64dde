"""Times the loading of a table of openings, and what naming adds to `table --per game`.

    python -P tests/bench/opening_names.py OPENINGS GAMES.pgn [GAMES.pgn ...]

The games are enlarged as in bench.py, so that no tag or comment repeats. Times are CPU seconds of
the installed command, with its start-up, and the best of several runs counts.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent))

from bench import enlarged, once, ours


def best_seconds(commands, runs):
    """Run the commands in turn, and return the least time of each."""
    rounds = [[once(command).seconds for command in commands] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def with_and_without(path, openings, runs):
    plain = ours("table", path, "--per", "game", "--openings", "")
    return best_seconds([ours("table", path, "--openings", openings), plain], runs)


def main():
    parser = argparse.ArgumentParser(description="Time --openings.")
    parser.add_argument("openings", type=Path, help="a table of openings")
    parser.add_argument("files", type=Path, nargs="+", help="PGN files")
    parser.add_argument("--megabytes", type=float, default=50, help="of each enlarged file")
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    print("| Job | With `--openings` | Without | Added |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "games.pgn")
        path.write_text("1. e4 *\n")
        named, plain = with_and_without(path, given.openings, given.runs)
        print(f"| Loading the table | {named:.2f} s | {plain:.2f} s | {named - plain:.2f} s |")
        for source in given.files:
            enlarged(source, path, given.megabytes)
            named, plain = with_and_without(path, given.openings, given.runs)
            job = f"`table --per game`, {source.stem}, enlarged"
            print(f"| {job} | {named:.2f} s | {plain:.2f} s | {named / plain - 1:.0%} |")


if __name__ == "__main__":
    main()
