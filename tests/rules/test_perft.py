import re
from pathlib import Path

import pytest
from oracle import position_from

from chesslang.rules.movegen import perft

KNOWN_COUNTS = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", [20, 400, 8902]),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", [48, 2039, 97862]),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", [14, 191, 2812, 43238]),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", [6, 264, 9467]),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", [44, 1486, 62379]),
    ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf -", [21, 528, 12189]),
    ("2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe -", [21, 807, 18002]),
    ("R3rkrR/8/8/8/8/8/8/r3RKRr w EGeg -", [25, 586, 15541]),
]
MOST_NODES = 20_000


@pytest.mark.parametrize(("fen", "counts"), KNOWN_COUNTS)
def test_well_known_positions(fen: str, counts: list[int]) -> None:
    position = position_from(fen)
    assert [perft(position, depth) for depth in range(len(counts) + 1)] == [1, *counts]


def published_counts(path: Path) -> list[tuple[str, int, int]]:
    counts, fen = [], ""
    for line in path.read_text().splitlines():
        if line.startswith("epd "):
            fen = line.removeprefix("epd ")
        elif ";D" in line:
            fen = line.partition(";")[0]
        for depth, nodes in re.findall(r"(?:^perft |;D)(\d+) (\d+)", line):
            counts.append((fen.strip(), int(depth), int(nodes)))
    return counts


@pytest.mark.parametrize("suite", ["perftsuite.epd", "frc_perftsuite.epd", "tricky.perft"])
def test_published_suites(shared: Path, suite: str) -> None:
    counts = [row for row in published_counts(shared / "positions" / suite) if row[2] <= MOST_NODES]
    assert counts
    for fen, depth, nodes in counts:
        assert perft(position_from(fen), depth) == nodes, f"{fen} at depth {depth}"
