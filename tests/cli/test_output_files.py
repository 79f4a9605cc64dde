"""Nothing is lost: a file is written whole or not at all, and nothing is left behind."""

import bz2
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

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
