"""Times the installed chesslang beside pgn-extract and python-chess, and prints a table.

Each file is timed once as it is, and once enlarged. In the enlarged file no tag or comment repeats,
so nothing that is remembered from one copy helps with the next. docs/performance.md has the method.
"""

import argparse
import os
import random
import shutil
import string
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from chesslang import ir
from chesslang.registry.dialect import built_in_dialect

HERE = Path(__file__).parent
EXTRACT = shutil.which("pgn-extract", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
REPLAY = [EXTRACT, "-s", "-F", "--notags", "-C", "-N"]
LIBRARY = """import sys, pathlib, chesslang
for game in chesslang.run(pathlib.Path(sys.argv[1]), "pgn"):
    print(len(game.tags), len(game.moves), game.position.fen)"""


class Cost(NamedTuple):
    seconds: float
    wall: float
    megabytes: float


def once(command, output=os.devnull):
    with open(output, "wb") as printed:
        began = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=printed, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(seconds, time.perf_counter() - began, usage.ru_maxrss / 1024)


def race(job, ours, peer, theirs, runs, measure="seconds"):
    """The two take turns, and the best run of each counts."""
    rounds = [(once(ours), once(theirs)) for _ in range(runs)]
    own, other = (
        min(getattr(cost, measure) for cost in side) for side in zip(*rounds, strict=True)
    )
    memory = min(cost.megabytes for cost, _ in rounds)
    print(
        f"| {job} | {own:.2f} s, {memory:.0f} MB | {peer}: {other:.2f} s | {other / own:.2f}× |",
        flush=True,
    )


def free_text(text):
    """The span of each comment, and of each tag's value that has no meaning."""
    tokens = built_in_dialect("pgn").reader.tokenize(text)
    for token, start, end in zip(tokens.instructions, tokens.starts, tokens.ends, strict=True):
        if isinstance(token, ir.Tag) and token.meaning is None and not token.name.endswith("Elo"):
            yield start + token.start, start + token.end
        elif isinstance(token, ir.Comment):
            yield start, end


def enlarged(source, target, megabytes):
    """Each copy has the letters and digits of its free text in another cipher."""
    text = source.read_text("utf-8-sig", "surrogateescape") + "\n\n"
    edges = [0, *(edge for span in free_text(text) for edge in span), len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    # The letters that name the clock and the evaluation stay.
    letters = "".join(sorted(set(string.ascii_lowercase) - set("clkeva")))
    generator = random.Random(1)
    with target.open("w", encoding="utf-8", errors="surrogateescape") as file:
        for _ in range(max(round(megabytes * 1e6 / len(text)), 1)):
            shuffled = generator.sample(letters, len(letters)) + generator.sample(string.digits, 10)
            cipher = str.maketrans(letters + string.digits, "".join(shuffled))
            file.writelines(
                piece.translate(cipher) if at % 2 else piece for at, piece in enumerate(pieces)
            )
    return target


def ours(command, path, *options, dialect="pgn", jobs=1, program="chesslang"):
    return [program, command, "--dialect", dialect, "--jobs", jobs, *options, path]


def one_file(source, large, runs):
    name, size = source.stem, f"{source.stat().st_size / 1e6:.1f} MB"
    race(f"`run`, {name}, {size}", ours("run", source), "pgn-extract", [*REPLAY, source], runs)
    race(f"`run`, {name}, enlarged", ours("run", large), "pgn-extract", [*REPLAY, large], runs)
    convert = ours("convert", large, "--to", "pgn")
    race(f"`convert`, {name}, enlarged", convert, "pgn-extract", [EXTRACT, "-s", large], runs)
    wanted = large.with_name("wanted")
    wanted.write_text('WhiteElo >= "2700"\n')
    select = ours("select", large, "--where", "WhiteElo >= 2700")
    picked = [EXTRACT, "-s", "-t", wanted, large]
    race(f"`select` by a tag, {name}, enlarged", select, "pgn-extract", picked, runs)
    table, commented = (
        ours("table", large, "--per", "move"),
        [EXTRACT, "-s", "--fencomments", large],
    )
    race(f"`table --per move`, {name}, enlarged", table, "pgn-extract", commented, runs)


def other_jobs(source, large, folder, runs, pure):
    name, run = source.stem, ours("run", large)
    race(
        "The library's tags and positions",
        [sys.executable, "-P", "-c", LIBRARY, large],  # Not the checkout's uncompiled source.
        "`run`",
        run,
        runs,
    )
    race("`run --jobs 2`, wall time", ours("run", large, jobs=2), "`--jobs 1`", run, runs, "wall")
    for dialect in ("record", "uci", "descriptive", HERE / "wordy.lark"):
        once(ours("convert", large, "--to", dialect), folder / "other")
        race(
            f"`run` in `{Path(dialect).name}`",
            ours("run", folder / "other", dialect=dialect),
            "PGN",
            run,
            runs,
        )
    peer = [sys.executable, HERE / "peer.py", source]
    race(f"`run`, {name}, as it is", ours("run", source), "python-chess", peer, runs)
    if pure:
        race(
            "The same, nothing compiled",
            ours("run", source, program=pure),
            "python-chess",
            peer,
            runs,
        )
    (folder / "one").write_text("1\nPe2-e4\n")
    floor = [sys.executable, "-c", "import lark, typer; typer.run(lambda: None)"]
    race(
        "Start-up", ours("run", folder / "one", dialect="record"), "typer and lark", floor, 3 * runs
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="PGN files; the first serves every job")
    parser.add_argument("--megabytes", type=float, default=50, help="of each enlarged file")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--pure", help="a chesslang that was installed with CHESSLANG_PURE=1")
    given = parser.parse_args()
    if EXTRACT is None:
        sys.exit("pgn-extract is not installed")
    print("| Job | chesslang | Beside | Our speed |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for source in reversed(given.files):
            large = enlarged(source, folder / "large.pgn", given.megabytes)
            one_file(source, large, given.runs)
        other_jobs(source, large, folder, given.runs, given.pure)


if __name__ == "__main__":
    main()
