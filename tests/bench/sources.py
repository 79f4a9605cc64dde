"""Times `chesslang run` on the same games as PGN, NDJSON, CSV and Parquet, and prints a table.

Usage: python tests/bench/sources.py GAMES.pgn [--games N] [--runs N]

The games of the file are repeated up to the number asked for, but each copy gets its own players,
ratings, id and clocks, so that no cache can remember a record. Each format is compared with a PGN
file that holds the same information. The Parquet row needs pyarrow.
"""

import argparse
import csv
import json
import os
import random
import string
import subprocess
import sys
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import chesslang

WINNERS = {"1-0": "white", "0-1": "black"}


def measure(path, runs, *options):
    """Return the least CPU seconds, the least wall seconds and the peak megabytes of some runs."""
    costs = []
    for _ in range(runs):
        began = os.times().elapsed
        command = ["chesslang", "run", "--show", "fen", *(options or ["--jobs", "1"]), str(path)]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"this failed: {' '.join(command)}")
        seconds = usage.ru_utime + usage.ru_stime
        costs.append((seconds, os.times().elapsed - began, usage.ru_maxrss / 1024))
    return tuple(map(min, zip(*costs, strict=True)))


def lichess_record(moves, result, rng):
    """Return a game as Lichess's API gives it, with invented players and clocks."""

    def word(length):
        return "".join(rng.choices(string.ascii_letters, k=length))

    def player():
        name = word(10)
        user = {"name": name, "id": name.lower()}
        return {"user": user, "rating": rng.randrange(800, 2800), "ratingDiff": rng.randrange(9)}

    created = rng.randrange(1_400_000_000_000, 1_700_000_000_000)
    return {
        "id": word(8),
        "rated": True,
        "variant": "standard",
        "speed": "blitz",
        "perf": "blitz",
        "createdAt": created,
        "lastMoveAt": created + 400_000,
        "status": "resign" if result in WINNERS else "draw",
        "players": {"white": player(), "black": player()},
        **({"winner": WINNERS[result]} if result in WINNERS else {}),
        "moves": moves,
        "clocks": [100 * rng.randrange(300) for _ in moves.split()],
        "clock": {"initial": 300, "increment": 0, "totalTime": 300},
    }


def write_lines(path, records):
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def write_files(source, count, folder):
    """Write every format of the games. This runs in a process of its own, to keep ours small."""
    rng = random.Random(1)
    games = [
        (" ".join(move.san for move in game.moves), game.result)
        for game in chesslang.run(source, on_diagnostic=lambda _: None)
        if game.moves and "FEN" not in game.tags and game.variant == "standard"
    ]
    records = [lichess_record(*game, rng) for game in islice(cycle(games), count)]
    write_lines(folder / "clocks.ndjson", records)
    write_lines(folder / "plain.ndjson", ({**record, "clocks": []} for record in records))
    for name in ("clocks", "plain"):
        chesslang.write(chesslang.run(folder / f"{name}.ndjson"), folder / f"{name}.pgn")
    plain = list(chesslang.run(folder / "plain.pgn"))
    texts = [chesslang.convert(game, to="pgn") for game in plain]
    write_lines(folder / "pgn.ndjson", ({"pgn": text} for text in texts))
    rows = [
        {**game.tags, "Moves": " ".join(text.partition("\n\n")[2].split())}
        for game, text in zip(plain, texts, strict=True)
    ]
    with open(folder / "plain.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    (folder / "small").mkdir()
    for start in range(0, count, 10):
        (folder / "small" / f"{start:07}.pgn").write_text("".join(texts[start : start + 10]))
    if find_spec("pyarrow"):
        import pyarrow.parquet

        table = pyarrow.Table.from_pylist(rows)
        pyarrow.parquet.write_table(table, folder / "plain.parquet", row_group_size=10_000)


def report(folder, runs):
    pgn = {name: measure(folder / f"{name}.pgn", runs)[0] for name in ("plain", "clocks")}
    print("| Input | CPU time and memory | The same games in PGN | Speed |\n|---|---|---|---|")
    for title, name, peer in [
        ("NDJSON with a `pgn` field", "pgn.ndjson", "plain"),
        ("NDJSON with Lichess's fields", "plain.ndjson", "plain"),
        ("The same, with clocks", "clocks.ndjson", "clocks"),
        ("CSV", "plain.csv", "plain"),
        ("Parquet", "plain.parquet", "plain"),
    ]:
        if (folder / name).exists():
            seconds, _, memory = measure(folder / name, runs)
            own = f"{seconds:.2f} s, {memory:.0f} MB"
            print(
                f"| {title} | {own} | {pgn[peer]:.2f} s | {pgn[peer] / seconds:.2f}× |", flush=True
            )
    alone, spread = (measure(folder / "small", runs, "--jobs", jobs)[1] for jobs in ("1", "2"))
    print(f"\nA folder of ten games a file: {alone:.2f} s with one job, {spread:.2f} s with two.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", type=int, default=30_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--write-to", type=Path, help="only write the files, to this folder")
    given = parser.parse_args()
    if given.write_to:
        write_files(given.file, given.games, given.write_to)
        return
    with TemporaryDirectory() as folder:
        subprocess.run([sys.executable, *sys.argv, "--write-to", folder], check=True)
        report(Path(folder), given.runs)


if __name__ == "__main__":
    main()
