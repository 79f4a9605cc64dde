"""Folders, zip archives, compression, and files of kinds that we do not read."""

import bz2
import gzip
import io
import lzma
import os
import random
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import chesslang
from chesslang.pipeline import parallel
from chesslang.pipeline.workers import Workers
from chesslang.sources import source

TO_UCI = ("convert", "--to", "uci")


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def first_moves(printed):
    return [line.split()[3] for line in printed.splitlines()]


CLUB = {
    "b.PGN": "1. c4 *",
    "a/z.pgn.gz": gzip.compress(b"1. d4 *"),
    "a/y.csv": "id,moves\n1,e4\n",
    "c.txt": "1. Sf3 Sf6 2. Sc3",
    "d.zip": zipped({"inner.ndjson": '{"moves": "b3"}'}),
    "README.md": "Our games",
    "LICENSE.txt": "Anyone may copy these files, provided that this notice stays with them.",
    "players.csv": "name,rating\nAnn,1800\n",
    "package.json": '{"name": "club"}',
    ".git/x.pgn": "junk",
    "__MACOSX/._b.PGN": "\0\5\26\7",
}


@pytest.mark.parametrize("name", ["club", "club.zip", "-"])
def test_game_files_are_read_in_order_and_the_others_counted(command, name):
    for member, content in CLUB.items():
        save(f"club/{member}", content)
    archive = save("club.zip", zipped(CLUB)).read_bytes()
    status, printed, said = command(*TO_UCI, name, stdin=archive)
    assert (status, first_moves(printed)) == (0, ["e2e4", "d2d4", "c2c4", "g1f3", "b2b3"])
    assert said.count("skipped 4 files without games") == 1


def test_an_error_names_the_member_and_spares_the_others(command):
    save("a.zip", zipped({"x/bad.pgn": "1. e4 Ke3", "y.pgn": "1. d4"}))
    status, printed, said = command(*TO_UCI, "a.zip")
    assert (status, first_moves(printed)) == (1, ["d2d4"]) and "a.zip/x/bad.pgn:1:7" in said


def test_a_folder_without_games_is_an_error(command):
    save("empty/README.md", "Nothing yet")
    save("table/t.csv", "White,Zugfolge\nAnn,e4\n")
    assert command("run", "empty")[0] == 2
    status, _, said = command("run", "table")
    assert status == 2 and "--moves-column" in said


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_a_link_in_a_circle_and_a_pipe_do_not_hold_up_a_folder(command):
    save("club/a.pgn", "1. e4")
    os.symlink(".", "club/again")
    os.mkfifo("club/pipe.pgn")
    assert first_moves(command(*TO_UCI, "club")[1]) == ["e2e4"]


def test_plain_text_under_a_compressed_name_is_read(command):
    """Earlier releases wrote such files for `-o games.pgn.xz`."""
    assert first_moves(command(*TO_UCI, save("games.pgn.xz", "1. e4"))[1]) == ["e2e4"]


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_every_compressed_stream_is_read_and_damage_in_a_later_one_is_reported(command, module):
    stream = module.compress(b"1. e4 *\n")
    assert len(first_moves(command(*TO_UCI, stdin=stream + b"\0\0\0\0" + stream)[1])) == 2
    status, _, said = command(*TO_UCI, stdin=stream + b"\xff" + stream[1:])
    assert status == 2 and "damaged" in said


def test_a_compressed_stream_may_arrive_a_byte_at_a_time():
    class Trickle(io.BytesIO):
        def read1(self, size=-1):
            return super().read1(1)

    assert len(list(chesslang.run(Trickle(lzma.compress(b"1. e4 *\n1. d4 *\n"))))) == 2


def tarred():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.pgn"))
    return data.getvalue()


def encrypted():
    data = bytearray(zipped({"a.pgn": "1. e4", "b.pgn": "1. d4"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped({"n.zip": nested(depth - 1)} if depth > 1 else {"a.pgn": "1. e4"})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped({"a.pgn": "1. e4"})[:-25], "cut off"),
        (encrypted(), "encrypted"),
        (nested(4), "nested more than 3 deep"),
        (zipped({"xl/workbook.xml": ""}), "Excel"),
        (zipped({"word/document.xml": ""}), "chesslang extract"),
        (gzip.compress(b"1. e4 *\n")[:-9], "cut off"),
        (tarred(), "tar archive"),
        (b"%PDF-1.7\n", "PDF"),
        (b"<!DOCTYPE html><title>Too many requests</title>", "web page"),
        (b"7z\xbc\xaf\x27\x1c\0", "7-Zip"),
        (b"\x89PNG\r\n\x1a\n\0", "picture"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gets_one_line_that_says_what_it_is(command, content, words):
    status, _, said = command("run", save("download", content))
    assert (status, said.count("\n")) == (2, 1) and words in said and "utf-16" not in said


@pytest.mark.parametrize("options", [[], ["--dialect", "pgn"]])
def test_binary_data_of_no_known_kind_gets_one_error(command, options):
    status, _, said = command("run", *options, save("download", random.Random(1).randbytes(2_000)))
    assert (status, said.count("error")) == (1, 1) and "binary data" in said
    assert "utf-16" not in said


def test_a_zip_that_must_be_held_in_memory_has_a_limit(command, monkeypatch):
    monkeypatch.setattr(source, "MAX_BUFFERED_BYTES", 100)
    assert command("run", save("a.zip", nested(1)))[0] == 0
    status, _, said = command("run", stdin=nested(1))
    assert status == 2 and "more than 100 bytes" in said


def test_the_library_takes_a_list_of_sources(tmp_path):
    sources = [save(tmp_path / "a.pgn", "1. e4"), "id,moves\n1,d4\n", io.BytesIO(nested(3))]
    assert [game.moves[0].san for game in chesslang.run(sources)] == ["e4", "d4", "e4"]


@pytest.mark.parametrize("arguments", [["table"], ["check", "--max-errors", "3"], ["select"]])
def test_small_files_on_workers_give_what_one_process_gives(command, monkeypatch, arguments):
    for number in range(12):
        save(f"club/{number:02}.pgn", "1. e4 *\n\n1. d4 Ke3 *\n" * (700 if number == 7 else 1))
        save(f"club/{number:02}.csv", "id,moves\n1,c4\n" if number % 4 else "name,age\nAnn,9\n")
    save("club/05.pgn.gz", gzip.compress(b"1. e4 *\n" * 50)[:-9])
    alone = command(*arguments, "--max-errors", "3", "--jobs", "1", "club")
    tasks = []

    class Counting(ThreadPoolExecutor):
        def submit(self, *task):
            tasks.append(task)
            return super().submit(*task)

    monkeypatch.setattr(parallel, "PART_CHARACTERS", 5_000)
    monkeypatch.setattr("chesslang.cli.driver._SMALL_INPUT_BYTES", 0)
    with Counting(2) as executor:
        workers = Workers(lambda: executor, 2)
        monkeypatch.setattr("chesslang.cli.workers.local_workers", lambda *_: workers)
        assert command(*arguments, "--max-errors", "3", "club") == alone
    assert len(tasks) > 10
