"""Measures `extract` on PDF files: `python tests/bench/documents.py [PAGES ...]`.

Each file is a two-column magazine of random annotated games, so no game repeats. The time and the
peak memory are those of the whole command.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from extraction.sample_files import annotated_game, two_column_pdf

GAMES_PER_PAGE = 1.75


def measure(pages: int, folder: Path) -> str:
    games = [annotated_game(seed) for seed in range(round(pages * GAMES_PER_PAGE))]
    data = two_column_pdf([paragraphs for _, paragraphs in games])
    (folder / "book.pdf").write_bytes(data)
    command = ["chesslang", "extract", "--to", "uci", "book.pdf", "-o", "games.txt"]
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    found = {tuple(line.split()[3:]) for line in (folder / "games.txt").read_text().splitlines()}
    exact = sum(tuple(moves) in found for moves, _ in games)
    return (
        f"{data.count(b'/Type/Page/'):5} pages {seconds:6.1f} s "
        f"{usage.ru_utime + usage.ru_stime:6.1f} s of CPU {usage.ru_maxrss / 1024:5.0f} MB "
        f"{exact:5} of {len(games)} games exact"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for count in map(int, sys.argv[1:] or ["100", "200", "400"]):
            print(measure(count, Path(name)), flush=True)
