"""The command: its streams, its files and its exit status."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
COMMAND = [sys.executable, "-m", "chesslang"]
OPERA_FEN = b"1n1Rkb1r/p4ppp/4q3/4p1B1/4P3/8/PPP2PPP/2K5 b k - 1 17\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    for name in ("opera.pgn", "pinned.pgn"):
        shutil.copy(CORPUS / "pgn" / name, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def chesslang(command):
    def run(line, stdin=b""):
        status, *printed = command(*line.split(), stdin=stdin)
        return status, *(text.encode("utf-8", "surrogateescape") for text in printed)

    return run


def started(line):
    return subprocess.Popen([*COMMAND, *line.split()], stdin=PIPE, stdout=PIPE, stderr=PIPE)


def test_a_bad_file_does_not_stop_the_next(chesslang):
    status, printed, errors = chesslang("run absent.pgn pinned.pgn - opera.pgn", b"1. e4")
    assert (status, printed.count(b"\n"), printed.endswith(OPERA_FEN)) == (2, 2, True)
    assert b"cannot read absent.pgn" in errors and b"pinned-piece" in errors


@pytest.mark.parametrize(("options", "status"), [("", 0), ("--strict", 1)])
def test_a_warning_fails_only_a_strict_check(chesslang, options, status):
    assert chesslang(f"check {options}", b"1. e4+ *")[0] == status


def test_held_back_errors_are_counted(chesslang):
    _, printed, errors = chesslang("check -d pgn --format concise --max-errors 2", b"1. e9 *\n" * 7)
    assert printed.count(b"\n") == 2 and b"5 more errors held back" in errors


@pytest.mark.parametrize("options", ["--dialect commands", ""])
def test_commands_are_answered_while_the_pipe_is_open(options):
    with started(f"run {options}") as process:
        process.stdin.write(b"3\nplace 0 0 K\npiece 0 0\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"K\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"")


def test_a_closed_pipe_ends_quietly():
    Path("long.pgn").write_bytes(Path("opera.pgn").read_bytes() * 5_000)
    with started("run long.pgn") as process:
        assert process.stdout.readline() == OPERA_FEN
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("name", ["games.pgn.gz", "games.pgn.bz2", "games.pgn.zst", "g.pgn.xz"])
def test_compressed_files_are_written_and_read(chesslang, name):
    assert chesslang(f"convert --to pgn -o {name} opera.pgn")[0] == 0
    assert not Path(name).read_bytes().startswith(b"[Event")
    assert chesslang("run", Path(name).read_bytes()) == (0, OPERA_FEN, b"")
    assert chesslang(f"run {name}") == (0, OPERA_FEN, b"")


def test_a_cut_off_archive_is_an_error(chesslang):
    Path("cut.gz").write_bytes(gzip.compress(Path("opera.pgn").read_bytes())[:-20])
    status, _, errors = chesslang("run cut.gz")
    assert status == 2 and b"cannot read cut.gz" in errors


def test_output_may_replace_the_input(chesslang):
    os.chmod("opera.pgn", 0o640)
    assert chesslang("convert --to german -o opera.pgn opera.pgn") == (0, b"", b"")
    assert "2. Sf3" in Path("opera.pgn").read_text()
    assert os.stat("opera.pgn").st_mode & 0o777 == 0o640


def test_an_error_leaves_the_output_file_as_it_was(chesslang):
    Path("kept.txt").write_text("kept")
    status, _, errors = chesslang("convert --to uci -o kept.txt opera.pgn pinned.pgn")
    assert status == 1 and b"kept.txt was not written" in errors
    assert Path("kept.txt").read_text() == "kept"
    assert sorted(os.listdir()) == ["kept.txt", "opera.pgn", "pinned.pgn"]


def test_undecodable_bytes_pass_through_with_one_warning(chesslang):
    status, printed, errors = chesslang("convert --to pgn", b'[White "R\xe9ti"]\n1. Nf3 {\xe4} *')
    assert status == 0 and b'"R\xe9ti"' in printed and b"{\xe4}" in printed
    assert errors.count(b"warning[") == 1 and b"--encoding" in errors


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_and_a_summary(no_colour, coloured):
    pexpect = pytest.importorskip("pexpect")
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_colour}
    command = [*COMMAND[1:], "check", "opera.pgn", "pinned.pgn"]
    shown = pexpect.spawn(COMMAND[0], command, env=environment).read()
    assert (b"\x1b[1;31merror" in shown) == coloured  # The progress bar has other escapes.
    assert b"checked 2 games" in shown and b"1 error, 0 warnings" in shown


def test_a_terminal_is_not_sent_the_control_characters_of_the_input():
    pexpect = pytest.importorskip("pexpect")
    Path("title.pgn").write_text("1. e4 {\x1b]0;title\x07} *")
    shown = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "convert", "--to", "pgn", "title.pgn"]).read()
    assert b"\x1b" not in shown and rb"\x1b]0;title\x07" in shown
