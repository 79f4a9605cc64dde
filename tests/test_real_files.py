"""Public games and book scores, against final positions that other programs worked out."""

import pytest

from chesslang.engine.files import process
from chesslang.engine.job import Job, Tally
from chesslang.engine.notation import Library
from chesslang.engine.products import Show
from chesslang.grammar.catalog import Catalog
from chesslang.reading.source import text_chunks


@pytest.mark.parametrize(
    "name", ["dortmund", "lichess-2025-05", "vienna-course", "with960", "beautiful-studies"]
)
def test_final_positions(name, shared):
    text = (shared / "games" / f"{name}.pgn").read_text("utf-8", "surrogateescape")
    job = Job(Library(Catalog.of()), Show("fen"), "pgn")
    outputs = [one for some in process(job, name, text_chunks(text), Tally()) for one in some]
    expected = (shared / "games" / f"{name}.fens").read_text().splitlines(keepends=True)
    assert [one for one in outputs if isinstance(one, str)] == [
        fen for fen in expected if fen != "error\n"
    ]
