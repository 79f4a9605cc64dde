"""Time chesslang beside python-chess and pgn-extract, and print the figures as Markdown.

Times are whole-process CPU seconds, the least of several runs, unless a row says otherwise.
python-chess is timed on the first games only and scaled by plies, its start-up counted once.
"""

import argparse
import math
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MEGABYTE = 1 << 20
PREFIX_BYTES = MEGABYTE // 2
UCI_MOVE = re.compile(rb"\b(?:[a-h][1-8][a-h][1-8][qrbn]?|0000)\b", re.IGNORECASE)

Command = list[str | Path]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


@dataclass(frozen=True)
class Games:
    """An input and its first games, with the main-line plies in each."""

    path: Path
    plies: int
    prefix: Path
    prefix_plies: int


def run_once(command: Command, output: Path) -> Cost:
    with output.open("wb") as printed, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=printed, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(max(0, errors.seek(0, os.SEEK_END) - 10_000))
        complaint = errors.read().decode(errors="replace")
    shown = " ".join(map(str, command))
    if process.returncode not in (0, 1) or "Traceback" in complaint:
        sys.exit(f"{shown} failed:\n{complaint}")
    if process.returncode == 1:  # Real databases hold a few bad games.
        print(f"note: errors in the input of {shown}", file=sys.stderr)
    rss_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * rss_unit / MEGABYTE)


def repeat(source: Path, copies: int, target: Path) -> Path:
    # Streamed, because a child's peak memory counts that of this process.
    with target.open("wb") as output:
        for _ in range(copies):
            with source.open("rb") as games:
                shutil.copyfileobj(games, output)
            output.write(b"\n\n")
    return target


def first_games(source: Path, target: Path) -> Path:
    with source.open("rb") as lines, target.open("wb") as output:
        for line in lines:
            if output.tell() >= PREFIX_BYTES and line.startswith(b"[Event "):
                break
            output.write(line)
    return target


def replay(program: str, path: Path, dialect: str | Path = "pgn", jobs: int = 1) -> Command:
    return [program, "run", "--dialect", dialect, "--show", "fen", "--jobs", str(jobs), path]


def convert(program: str, path: Path, dialect: str | Path) -> Command:
    return [program, "convert", "--dialect", "pgn", "--to", dialect, "--jobs", "1", path]


def version(program: str) -> str:
    return subprocess.check_output([program, "--version"], text=True).strip()


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def speed_row(job: str, games: Games, ours: float, peer: str, theirs: float, target: float) -> None:
    row(
        job,
        f"{ours:.2f} s, {games.plies / ours / 1000:,.0f}k plies/s",
        f"{peer}: {theirs:.2f} s",
        f"{theirs / ours:.2f}× the speed",
        f"at least {target}×",
    )


def time_row(job: str, ours: float, other: str, theirs: float, target: float) -> None:
    result = f"{ours / theirs:.2f}× the time"
    row(job, f"{ours:.3f} s", f"{other}: {theirs:.3f} s", result, f"at most {target}×")


class Bench:
    def __init__(self, folder: Path, program: str, pure: str | None, runs: int) -> None:
        self.folder = folder
        self.program = program
        self.pure = pure
        self.runs = runs
        self.extract = shutil.which("pgn-extract") or shutil.which("/usr/games/pgn-extract")
        self.output = folder / "output"

    def measure(self, command: Command, runs: int | None = None) -> Cost:
        costs = [run_once(command, self.output) for _ in range(runs or self.runs)]
        return Cost(
            min(cost.cpu for cost in costs),
            min(cost.wall for cost in costs),
            max(cost.megabytes for cost in costs),
        )

    def count_plies(self, path: Path) -> int:
        run_once(convert(self.program, path, "uci"), self.output)
        with self.output.open("rb") as lines:
            plies = sum(len(UCI_MOVE.findall(line)) for line in lines)
        if not plies:
            sys.exit(f"{path} holds no moves")
        return plies

    def prepare(self, name: str, source: Path, megabytes: float) -> Games:
        plies = self.count_plies(source)
        copies = max(1, math.ceil(megabytes * MEGABYTE / source.stat().st_size))
        path = repeat(source, copies, self.folder / f"{name}.pgn")
        prefix = first_games(source, self.folder / f"{name}-prefix.pgn")
        print(f"- {name}: {copies} × {source.name}, {plies * copies:,} plies")
        return Games(path, plies * copies, prefix, self.count_plies(prefix))

    def python_chess(self, job: str, games: Games) -> float:
        peer: Command = [sys.executable, HERE / "peer.py", job]
        start_up = self.measure([*peer, os.devnull]).cpu
        work = self.measure([*peer, games.prefix]).cpu - start_up
        return start_up + work * games.plies / games.prefix_plies

    def replaying(self, name: str, games: Games, target: int) -> Cost:
        job = f"`run --show fen`, {name}"
        ours = self.measure(replay(self.program, games.path))
        python_chess = self.python_chess("fen", games)
        speed_row(job, games, ours.cpu, "python-chess", python_chess, target)
        if self.extract:
            extract = self.measure([self.extract, "-s", "-F", "--notags", "-C", "-N", games.path])
            speed_row(job, games, ours.cpu, "pgn-extract", extract.cpu, 1)
        if self.pure:
            pure = self.measure(replay(self.pure, games.path))
            speed_row(f"{job}, nothing compiled", games, pure.cpu, "python-chess", python_chess, 5)
        return ours

    def converting(self, games: Games) -> None:
        peers = {job: self.python_chess(job, games) for job in ("uci", "pgn")}
        for dialect, job in (("uci", "uci"), ("pgn", "pgn"), ("german", "pgn")):
            ours = self.measure(convert(self.program, games.path, dialect)).cpu
            peer = f"python-chess writing {job.upper()}"
            speed_row(f"`convert --to {dialect}`", games, ours, peer, peers[job], 5)

    def other_dialects(self, games: Games, pgn: Cost) -> None:
        # The games are the same, so the ratio of the times is also the ratio per ply.
        for dialect in ("record", "uci", HERE / "wordy.lark"):
            converted = self.folder / "converted.txt"
            run_once(convert(self.program, games.path, dialect), converted)
            ours = self.measure(replay(self.program, converted, dialect))
            time_row(f"`{Path(dialect).name}`, per ply", ours.cpu, "our PGN", pgn.cpu, 2)

    def start_up(self) -> None:
        record = self.folder / "one-move.txt"
        record.write_text("1\nPe2-e4\n")
        empty_command = "import lark, typer; typer.run(lambda: None)"
        ours = self.measure([self.program, "run", "--dialect", "record", record], runs=9)
        floor = self.measure([sys.executable, "-c", empty_command], runs=9)
        time_row("Start-up", ours.cpu, "typer and lark", floor.cpu, 1.6)

    def scaling(self, games: Games, once: Cost) -> Cost:
        path = repeat(games.path, 10, self.folder / "tenfold.pgn")
        tenfold = self.measure(replay(self.program, path), runs=1)
        time_row("Ten times the input", tenfold.cpu, "the input once", once.cpu, 11)
        shared = self.measure(replay(self.program, path, jobs=2), runs=1)
        row(
            "The same with `--jobs 2`, wall time",
            f"{shared.wall:.2f} s",
            f"`--jobs 1`: {tenfold.wall:.2f} s",
            f"{tenfold.wall / shared.wall:.2f}× the speed",
            "at least 1.7×",
        )
        return tenfold


def arguments() -> argparse.Namespace:
    beside_python = shutil.which("chesslang", path=Path(sys.executable).parent)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", type=Path, help="a PGN file of games without comments")
    parser.add_argument("commented", type=Path, nargs="?", help="one with clock comments")
    parser.add_argument("--chesslang", default=beside_python or "chesslang", help="what to time")
    parser.add_argument("--pure", help="the chesslang of an install with nothing compiled")
    parser.add_argument("--runs", type=int, default=3, help="runs of each job (default 3)")
    parser.add_argument(
        "--megabytes", type=float, default=12, help="repeat inputs to this size (default 12)"
    )
    options = parser.parse_args()
    for path in (options.plain, options.commented):
        if path and not path.is_file():
            parser.error(f"{path} is not a file")
    for program in (options.chesslang, options.pure):
        if program and not shutil.which(program):
            parser.error(f"{program} is not a program")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    return options


def main() -> None:
    options = arguments()
    print(f"- {version(options.chesslang)}, Python {platform.python_version()}")
    if options.pure:
        print(f"- nothing compiled: {version(options.pure)}")
    print(f"- {platform.system()} on {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.chesslang, options.pure, options.runs)
        plain = bench.prepare("plain", options.plain, options.megabytes)
        commented = None
        if options.commented:
            commented = bench.prepare("commented", options.commented, options.megabytes)
        print()
        row("Job", "chesslang", "Beside", "Result", "Target")
        row(*["---"] * 5)
        once = bench.replaying("plain", plain, 12)
        costs = [once]
        if commented:
            costs.append(bench.replaying("commented", commented, 10))
        bench.converting(plain)
        bench.other_dialects(plain, once)
        bench.start_up()
        costs.append(bench.scaling(plain, once))
        peak = f"{max(cost.megabytes for cost in costs):.0f} MB"
        row("Peak memory of `run`, up to ten times the input", peak, "", peak, "at most 120 MB")


if __name__ == "__main__":
    main()
