"""Nothing is lost: a file is written whole or not at all, and nothing is left behind."""

import bz2
import os
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import BrokenExecutor, Executor
from pathlib import Path

import pytest

from chesslang.pipeline import parallel
from chesslang.pipeline.workers import Workers

GAME = "1. e4 e5 *\n"
TO_UCI = ("convert", "--dialect", "pgn", "--to", "uci")
IN_UCI = "position startpos moves e2e4 e7e5\n"
CHESSLANG = [sys.executable, "-m", "chesslang"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.mark.parametrize("at", [0, 5, 20])
def test_a_damaged_later_stream_of_an_archive_is_an_error(command, at):
    later = bytearray(bz2.compress(GAME.encode()))
    later[at] ^= 0xFF
    Path("g.bz2").write_bytes(archive := bz2.compress(GAME.encode()) + later)
    assert command(*TO_UCI, "g.bz2", "-o", "g.bz2")[0] == 2
    assert Path("g.bz2").read_bytes() == archive


def test_every_stream_of_a_sound_archive_is_read(command):
    Path("g.bz2").write_bytes(bz2.compress(GAME.encode()) * 2)
    assert command(*TO_UCI, "g.bz2")[:2] == (0, IN_UCI * 2)


def test_a_read_only_file_and_a_folder_are_refused(command):
    Path("kept").write_text("old")
    Path("kept").chmod(0o444)
    assert [command(*TO_UCI, "-o", name, stdin=GAME)[0] for name in ("kept", "new/")] == [2, 2]
    assert (os.listdir(), Path("kept").read_text()) == (["kept"], "old")


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root gives files away")
def test_a_file_keeps_its_owner(command):
    Path("out").touch()
    os.chown("out", 1234, 5678)
    assert command(*TO_UCI, "-o", "out", stdin=GAME)[0] == 0
    assert (os.stat("out").st_uid, os.stat("out").st_gid) == (1234, 5678)


@posix_only
def test_a_descriptor_is_added_to(command):
    Path("log").write_text("old\n")
    with open("log", "a") as log:
        assert command(*TO_UCI, "-o", f"/dev/fd/{log.fileno()}", stdin=GAME)[0] == 0
    assert Path("log").read_text() == "old\n" + IN_UCI


def test_partial_output_is_written_unless_it_names_an_input(command):
    Path("in").write_text("1. e4 e5 2. Ke3")
    assert [command(*TO_UCI, "--partial", "in", "-o", name)[0] for name in ("out", "in")] == [1, 1]
    assert (Path("out").read_text(), Path("in").read_text()) == (IN_UCI, "1. e4 e5 2. Ke3")


def test_a_closed_stdout_is_an_error(command, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert command(*TO_UCI, stdin=GAME) == (2, "", "error: cannot write to stdout: it is closed\n")


@posix_only
def test_termination_leaves_no_draft_and_no_worker(tmp_path):
    arguments = [*CHESSLANG, *TO_UCI, "--jobs", "2", "-o", "out"]
    with subprocess.Popen(
        arguments, cwd=tmp_path, stdin=subprocess.PIPE, start_new_session=True
    ) as child:
        # The pipe is small, so by the end of this the workers have been given their first parts.
        child.stdin.write(("1. e4 {" + "word " * 4_000 + "} *\n").encode() * 180)
        assert os.listdir(tmp_path)
        child.terminate()
        assert child.wait(60) == 128 + signal.SIGTERM
    assert os.listdir(tmp_path) == []
    with pytest.raises(ProcessLookupError):
        os.killpg(child.pid, 0)


@pytest.mark.parametrize(
    "arguments",
    [
        ("table",),
        ("select", "--count"),
        ("fix", "--diff"),
        ("select", "--where", 'White = "nobody"'),
        ("convert", "--to", "pgn", "--where", "plies > 9"),
    ],
)
@pytest.mark.parametrize("named", ["club/games", "club/../club/games"])
def test_an_input_is_not_replaced_by_what_is_empty_or_not_games(command, arguments, named):
    Path("club").mkdir()
    Path("club/games").write_text(GAME)
    assert command(*arguments, named, "-o", "club/games")[0] != 0
    assert Path("club/games").read_text() == GAME


def test_a_file_in_an_input_folder_is_an_input(command):
    Path("club").mkdir()
    Path("club/games.pgn").write_text(GAME)
    assert command("select", "--count", "club", "-o", "club/games.pgn")[0] == 2
    assert Path("club/games.pgn").read_text() == GAME


def test_a_table_is_replaced_only_by_its_own_rows(command):
    Path("g.csv").write_text("id,moves\n1,e4\n2,d4\n")
    assert command(*TO_UCI, "g.csv", "-o", "g.csv")[0] == 1
    assert command("select", "--where", "id = 2", "g.csv", "-o", "g.csv")[0] == 0
    assert Path("g.csv").read_text() == "id,moves\n2,d4\n"


def test_an_archive_is_not_replaced_by_its_games(command):
    with zipfile.ZipFile("g.zip", "w") as archive:
        archive.writestr("g.pgn", GAME)
    assert command("select", "g.zip", "-o", "g.zip")[0] == 2
    assert zipfile.is_zipfile("g.zip")


def test_printing_to_an_input_is_refused(command, monkeypatch):
    Path("g.pgn").write_text(GAME)
    with open("g.pgn", "a") as appended:
        monkeypatch.setattr(sys, "stdout", appended)
        status, _, said = command("select", "g.pgn")
    assert (status, said.count("\n"), Path("g.pgn").read_text()) == (2, 1, GAME)


def test_partial_output_is_not_written_if_reading_had_to_stop(command):
    damaged = '[{"moves": "e4"} {"moves": "d4"}]'
    assert command(*TO_UCI, "--partial", "-o", "out", stdin=damaged)[0] == 1
    assert not Path("out").exists()


def test_a_lost_worker_gives_one_true_line(command, monkeypatch):
    class Broken(Executor):
        def submit(self, *task):
            raise BrokenExecutor("a process was killed")

    monkeypatch.setattr("chesslang.cli.workers.local_workers", lambda *_: Workers(Broken))
    monkeypatch.setattr(parallel, "PART_CHARACTERS", 20_000)
    status, _, said = command(*TO_UCI, "-o", "out", stdin=GAME * 8_000)
    assert (status, said.count("\n"), os.listdir()) == (2, 1, []) and "a worker failed" in said


def test_plain_text_is_not_passed_off_as_a_zip_archive(command):
    status, _, said = command("convert", "--to", "pgn", "-o", "games.zip", stdin="1. e4 *")
    assert (status, os.listdir()) == (2, []) and ".gz" in said
