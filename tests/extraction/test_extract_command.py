import pytest

import chesslang

WHOLE = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 1-0\n\n"
CUT_SHORT = "1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Qh8\n"


@pytest.fixture
def extract(command, tmp_path):
    def run(data, *arguments):
        (tmp_path / "in.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
        return command("extract", "-d", "pgn", "in.txt", *arguments)

    return run


def test_games_are_written_even_if_one_is_cut_short(extract, tmp_path):
    status, out, err = extract(WHOLE + CUT_SHORT, "-o", "out.pgn")
    assert (status, out) == (1, "")
    assert "in.txt:3:33" in err and "the game is kept up to here" in err
    assert err.endswith("found 2 games: 1 whole, 0 repaired, 1 cut short\n")
    sources = [game.tags["ExtractedFrom"] for game in chesslang.run(tmp_path / "out.pgn")]
    assert sources == ["in.txt:1", "in.txt:3"]


def test_another_target(extract):
    status, out, err = extract(WHOLE, "--to", "uci")
    assert (status, out) == (0, "position startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 a7a6\n")
    assert "left out what uci cannot hold" in err


def test_the_input_is_never_overwritten(extract, tmp_path):
    status, _, err = extract(WHOLE, "-o", "in.txt")
    assert (status, (tmp_path / "in.txt").read_text()) == (2, WHOLE)
    assert "it is an input" in err


def test_no_file_is_written_without_games(extract, tmp_path):
    status, _, err = extract("Nothing here.", "-o", "out.pgn")
    assert status == 1 and "no game was found" in err and not (tmp_path / "out.pgn").exists()


def test_a_wrong_encoding_is_named(extract):
    status, out, err = extract(WHOLE.encode("utf-16-le"))
    assert (status, out) == (1, "") and "--encoding" in err
    status, _, err = extract(f"{WHOLE}# A\n\nRéti".encode("latin-1"), "--no-notes")
    assert status == 0 and "foreign-bytes" in err and "in.txt:5:2" in err


def test_a_document_past_the_limit_is_refused(extract, monkeypatch):
    monkeypatch.setattr("chesslang.extraction.documents.document.MAX_DOCUMENT_CHARACTERS", 10)
    status, out, err = extract(WHOLE)
    assert (status, out) == (2, "") and "longer than 10 characters" in err


def test_a_whole_web_page_is_read_although_other_commands_refuse_it(extract, command):
    status, out, _ = extract(f"<!DOCTYPE html><html><body><p>{WHOLE}</p></body></html>")
    assert status == 0 and WHOLE in out
    status, _, err = command("run", "in.txt")
    assert status == 2 and "`chesslang extract`" in err
