"""Public games and book scores, against final positions that other programs worked out."""

import pytest


@pytest.mark.parametrize(
    "name", ["dortmund", "lichess-2025-05", "vienna-course", "with960", "beautiful-studies"]
)
def test_final_positions(name, shared, command):
    printed = command("run", "-d", "pgn", "--show", "fen", shared / "games" / f"{name}.pgn")[1]
    expected = (shared / "games" / f"{name}.fens").read_text().splitlines()
    assert printed.splitlines() == [fen for fen in expected if fen != "error"]
