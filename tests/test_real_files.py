"""Public games and book scores, against final positions that other programs worked out."""

from functools import partial

import pytest

from chesslang.io.text_stream import text_chunks
from chesslang.pipeline.inputs import process
from chesslang.pipeline.job import Job, Stats
from chesslang.registry.lookup import Registry
from chesslang.visitors.show import ShowVisitor


@pytest.mark.parametrize(
    "name", ["dortmund", "lichess-2025-05", "vienna-course", "with960", "beautiful-studies"]
)
def test_final_positions(name, shared):
    text = (shared / "games" / f"{name}.pgn").read_text("utf-8", "surrogateescape")
    job = Job(Registry(), partial(ShowVisitor, view="fen"), Registry().dialect("pgn"))
    outputs = [one for some in process(job, name, text_chunks(text), Stats()) for one in some]
    expected = (shared / "games" / f"{name}.fens").read_text().splitlines(keepends=True)
    assert [one for one in outputs if isinstance(one, str)] == [
        fen for fen in expected if fen != "error\n"
    ]
