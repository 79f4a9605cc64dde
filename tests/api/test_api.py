import dataclasses
import inspect
import pickle
import subprocess
import sys

import pytest

import chesslang

ANNOTATED = r"""{Above}
[Event "A \"quoted\" name"]
[Result "0-1"]

{First} 1. f3?! {Weak} (1. e4 e5 (1... c5) 2. Nf3) 1... e5 2. g4 $4 Qh4# 0-1
"""


def parameters(function):
    return " ".join(inspect.signature(function).parameters)


def public_fields(cls):
    return " ".join(field.name for field in dataclasses.fields(cls) if field.name[0] != "_")


def test_the_public_surface():
    """Names may be added here, but never changed or removed."""
    common = "encoding grammar_dirs executor"
    for function, positional, keywords in [
        (chesslang.run, "source dialect", f"where rules partial {common} on_diagnostic"),
        (chesslang.check, "source dialect", f"strict rules max_errors {common}"),
        (chesslang.convert, "source dialect", f"to where rules partial {common} on_diagnostic"),
        (chesslang.write, "games file to", "grammar_dirs on_diagnostic"),
        (chesslang.merge, "games", "max_plies min_games stats by_start"),
        (chesslang.dialects, "", "grammar_dirs"),
        (chesslang.perft, "fen depth", "variant"),
        (chesslang.draw, "positions format", "caption flip"),
        (chesslang.GameNode, "tags", "start variant"),
    ]:
        assert parameters(function).startswith(positional)
        assert set(keywords.split()) <= set(parameters(function).split())
    assert public_fields(chesslang.Game) == (
        "file number line dialect tags operations comments glyphs moves result start position "
        "status answers"
    )
    assert public_fields(chesslang.Move) == (
        "san uci position comments glyphs variations origin target piece captured promotion text "
        "line column clock evaluation mate"
    )
    assert public_fields(chesslang.Variation) == "moves comments glyphs"
    assert public_fields(chesslang.DialectInfo) == "name description sample path"
    assert public_fields(chesslang.Diagnostic) == (
        "file line column end_line end_column severity code message help suggestions game related"
    )


def test_a_game_carries_its_annotations():
    (game,) = chesslang.run(ANNOTATED)
    assert game.tags == {"Event": 'A "quoted" name', "Result": "0-1"}
    assert (game.comments, game.result, game.status) == (("Above", "First"), "0-1", "checkmate")
    assert [move.uci for move in game.moves] == ["f2f3", "e7e5", "g2g4", "d8h4"]
    first = game.moves[0]
    assert (first.comments, first.glyphs, game.moves[2].glyphs) == (("Weak",), (6,), (4,))
    (variation,) = first.variations
    assert [move.san for move in variation.moves] == ["e4", "e5", "Nf3"]
    assert variation.moves[1].variations[0].moves[0].san == "c5"
    assert pickle.loads(pickle.dumps(game)) == game


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("1. e4", "ongoing"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "stalemate"),
        ("7k/8/6K1/8/8/8/8/B7 b - - 0 1", "insufficient-material"),
        ("7k/8/6K1/8/8/8/8/1R6 b - - 100 90", "fifty-moves"),
        ("7k/8/6K1/8/8/8/8/1R6 b - - 150 90", "seventy-five-moves"),
        ("Nf3 Nf6 Ng1 Ng8 " * 2, "threefold-repetition"),
        ("Nf3 Nf6 Ng1 Ng8 " * 4, "fivefold-repetition"),
    ],
)
def test_status(text, status):
    assert [game.status for game in chesslang.run(text)] == [status]


def test_an_error_raises_after_the_games_before_it():
    games = chesslang.run("1. e4 *\n\n1. e5 *\n\n1. d4 *\n", "pgn")
    assert next(games).number == 1
    with pytest.raises(chesslang.NotationError) as raised:
        next(games)
    assert [(d.line, d.column, d.game) for d in raised.value.diagnostics] == [(3, 4, 2)]


def test_a_listener_hears_errors_and_the_other_games_run():
    heard = []
    games = chesslang.run("1. e4 *\n\n1. e5 *\n\n1. d4+ *\n", "pgn", on_diagnostic=heard.append)
    assert [game.number for game in games] == [1, 3]
    assert [found.severity for found in heard] == ["error", "warning"]


def test_a_path_is_a_file_and_a_string_is_text(tmp_path):
    path = tmp_path / "game.pgn"
    path.write_bytes('[White "Réti"]\r\n1. Nf3 *'.encode("cp1252"))
    (game,) = chesslang.run(path, encoding="cp1252")
    assert (game.file, game.tags["White"]) == (str(path), "Réti")
    assert chesslang.check(str(path), "pgn")[0].file == "<text>"


def test_a_script_gives_its_answers():
    (game,) = chesslang.run("place 0 0 K\npiece 0 0\npiece 1 1\n", "commands")
    assert (game.answers, game.status) == (("K", "empty"), None)


def test_max_errors():
    assert len(chesslang.check("1. e9 *\n" * 9, "pgn")) == 9
    assert len(chesslang.check("1. e9 *\n" * 9, "pgn", max_errors=2)) == 2


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda folder: chesslang.check("e4", "germn"), "german"),
        (lambda folder: chesslang.check(folder / "absent.pgn"), "cannot read"),
        (lambda folder: chesslang.check(folder, encoding="klingon"), "klingon"),
        (lambda folder: chesslang.perft("8/8/8/8/8/8/8/K6k w - - 0 1", -1), "depth"),
        (lambda folder: chesslang.perft("startpos", 1), "bad-position"),
        (lambda folder: chesslang.draw([]), "needs a position"),
    ],
)
def test_misuse_raises_our_own_error(call, words, tmp_path):
    with pytest.raises(chesslang.ChesslangError, match=words):
        call(tmp_path)


def test_every_name_is_there_whatever_was_imported_first():
    program = (
        "import chesslang.registry.lookup, chesslang\n"
        "assert set(chesslang.__all__) <= set(dir(chesslang))\n"
        "from chesslang import *\n"
        "assert all(callable(globals()[name]) for name in chesslang.__all__)\n"
        "assert not hasattr(chesslang, 'missing')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
