"""Work that is spread over an executor gives the output of one process."""

import gzip
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import pytest

import chesslang
from chesslang.pipeline import parallel
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.pipeline import Pipeline
from chesslang.pipeline.workers import Workers
from chesslang.registry.lookup import Registry
from chesslang.visitors.convert import ConvertVisitor
from chesslang.visitors.show import ShowVisitor
from chesslang.visitors.values import GameVisitor
from chesslang.visitors.visitor import Visitor

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
OWN_GRAMMAR = """// Pieces by number.
%import .san (move, piece)
%override piece: "V" -> king | "W" -> queen | "Y" -> rook | "U" -> bishop | "J" -> knight
"""


class CountingExecutor(ThreadPoolExecutor):
    tasks = 0

    def submit(self, *task):
        self.tasks += 1
        return super().submit(*task)


class DyingExecutor(ProcessPoolExecutor):
    def submit(self, *task):
        return super().submit(os._exit, 1)


class BrokenBetweenTasks(DyingExecutor):
    def submit(self, *task):
        future = super().submit(*task)
        future.exception()  # Waits for the death, so the next task is refused.
        return future


def every_case(dialect):
    paths = sorted((CORPUS / dialect).iterdir())
    texts = [
        p.read_text("utf-8", "surrogateescape") for p in paths if p.suffix[1:] in "txt pgn epd"
    ]
    return "\n".join(text for text in texts if "\0" not in text) * {"epd": 16, "pgn": 2}.get(
        dialect, 6
    )


def settings_for(dialect, visitor=Visitor, **options):
    return ReadOptions(dialect=Registry().dialect(dialect), **options), visitor


def outcome(settings, text, workers):
    chunks = (text[start : start + 200] for start in range(0, len(text), 200))
    pipeline = Pipeline(*settings, workers=workers)
    return list(chain.from_iterable(pipeline.read_text("f", chunks))), pipeline.stats


@pytest.mark.parametrize("dialect", ["pgn", "record", "fen", "uci", "epd"])
@pytest.mark.parametrize(
    "settings",
    [
        {"visitor": GameVisitor},
        {"visitor": partial(ConvertVisitor, target=Registry().dialect("uci"))},
        {"visitor": ShowVisitor, "max_errors": 9},
        {"strict": True},
    ],
    ids=["models", "convert", "capped", "strict"],
)
def test_parts_give_what_one_pass_gives(dialect, settings, monkeypatch):
    monkeypatch.setattr(parallel, "PART_CHARACTERS", 600)
    monkeypatch.setattr(parallel, "_FOLLOWING", 400)
    job, text = settings_for(dialect, **settings), every_case(dialect)
    with CountingExecutor(2) as executor:
        spread = outcome(job, text, Workers(lambda: executor))
    assert executor.tasks > 1
    assert spread == outcome(job, text, None)


PIECES = [
    '[Event "a"]\n',
    '[White "b"]\n',
    "\n",
    "\r\n",
    "1. e4 e5 ",
    "2. Nf3\n",
    "1-0\n",
    "*\n",
    "Ke9 ",
]
PIECES += [
    "{",
    "}",
    "{c}\n",
    "(",
    ")",
    "; x\n",
    "Round two\n",
    "{caf\udce9}",
    '[Variant "Atomic"]\n',
]
PIECES += ['[Event "c"]\n\n1. d4 d5 *\n\n'] * 8
OWN_LAYOUTS = {
    "open": "%override comment_text: /[^}]*+/",
    "closed": '%override comment: "{" comment_text "}"\n%override comment_text: /[^}]*+/',
    "plain": "",
}


@pytest.mark.parametrize("layout", OWN_LAYOUTS)
def test_any_text_in_any_layout_gives_what_one_pass_gives(layout, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "PART_CHARACTERS", 600)
    monkeypatch.setattr(parallel, "_FOLLOWING", 400)
    imports = "%import .san.move\n%import .layouts.pgn (layout, comment, comment_text)\n"
    (tmp_path / "own.lark").write_text(imports + OWN_LAYOUTS[layout])
    job = settings_for(str(tmp_path / "own.lark"), GameVisitor, max_errors=5)
    with CountingExecutor(2) as executor:
        for seed in range(5):
            text = "".join(Random(seed).choices(PIECES, k=500))
            assert outcome(job, text, Workers(lambda: executor)) == outcome(job, text, None)
    assert executor.tasks > 5


def test_what_can_be_read_of_a_truncated_archive_is_still_run(folder, tmp_path):
    packed = gzip.compress((folder / "long.pgn").read_bytes(), 0)
    (tmp_path / "cut.pgn.gz").write_bytes(packed[: len(packed) * 3 // 4])
    counts = []
    for executor in (None, ThreadPoolExecutor(2)):
        games = chesslang.run(
            tmp_path / "cut.pgn.gz", folder / "own.lark", executor=executor, partial=True
        )
        counts.append(0)
        with pytest.raises(chesslang.ChesslangError, match="cannot read"):
            for _ in games:
                counts[-1] += 1
    assert counts[0] == counts[1] > 300


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A long file with a few mistakes, in a notation that only its own grammar reads."""
    folder = tmp_path_factory.mktemp("long")
    (folder / "own.lark").write_text(OWN_GRAMMAR)
    game = chesslang.convert(CORPUS / "pgn" / "opera.pgn", to=folder / "own.lark")
    padded = game.replace("1. e4", "{" + "long " * 1_600 + "} 1. e4")
    (folder / "long.pgn").write_text((padded * 99 + game.replace("Jf3", "Jf4")) * 5)
    return folder


def run(folder, *options):
    command = [sys.executable, "-m", "chesslang", "run", "-d", "own.lark", *options, "long.pgn"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


def test_jobs(folder):
    status, printed, errors = alone = run(folder, "--jobs", "1")
    assert (status, printed.count("\n"), errors.count("error[")) == (1, 495, 5)
    assert run(folder, "--jobs", "2") == alone


@pytest.mark.parametrize("kind", [DyingExecutor, BrokenBetweenTasks])
def test_a_lost_worker_is_an_error(folder, kind):
    with kind(1) as executor, pytest.raises(chesslang.ChesslangError, match="incomplete"):
        chesslang.check(folder / "long.pgn", folder / "own.lark", executor=executor)


def test_a_dask_cluster_gets_the_grammar_with_the_work(folder):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        # The workers' folder is another, so they cannot find own.lark by its name.
        assert run(folder, "--scheduler", cluster.scheduler_address) == run(folder, "--jobs", "1")
        assert cluster.scheduler.n_tasks > 1
