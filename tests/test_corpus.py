"""Runs every input in corpus/, and compares its output byte for byte. See corpus/README.md."""

import re
import shlex
import sys
from pathlib import Path

import chess
import chess.pgn
import chess.variant
import pytest

import chesslang
from chesslang.cli.explanations import entries
from chesslang.cli.main import main

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT / "corpus"
CASES = sorted(
    path for path in CORPUS.glob("*/*") if path.suffix in (".txt", ".pgn", ".epd", ".lark")
)
MISUSE = ("bad-query", "bad-openings")
DIALECTS = sorted(path.stem for path in (ROOT / "grammars").glob("*.lark"))


def name(case):
    return case.relative_to(CORPUS).as_posix()


def arguments(case):
    given = case.with_suffix(".args")
    words = given.read_text("utf-8") if given.exists() else f"run --dialect {case.parent.name}"
    return [*shlex.split(words), case.relative_to(ROOT).as_posix()]


def expected(case, suffix):
    path = case.with_suffix(suffix)
    return path.read_bytes().decode("utf-8", "surrogateescape") if path.exists() else ""


def reported(case):
    """The severity and code of each diagnostic that a case is expected to give."""
    text = expected(case, ".out") + expected(case, ".err")
    found = re.findall(r"\b(error|warning)\[([a-z0-9-]+)\]", text)
    # The command prints this one as a note.
    return found + [("warning", "left-out")] * text.count("note: left out ")


def is_valid(case):
    return all(severity != "error" for severity, _ in reported(case))


@pytest.mark.parametrize("case", CASES, ids=name)
def test_output(case, request, monkeypatch, capsysbinary):
    if case.read_bytes().startswith(b"%PDF"):
        pytest.importorskip("pypdfium2")
    monkeypatch.chdir(ROOT)
    monkeypatch.delenv("CHESSLANG_GRAMMARS", raising=False)
    monkeypatch.setattr(sys, "argv", ["chesslang", *arguments(case)])
    with pytest.raises(SystemExit) as ending:
        main()
    for suffix, printed in zip((".out", ".err"), capsysbinary.readouterr(), strict=True):
        if request.config.getoption("--refresh-corpus"):
            case.with_suffix(suffix).unlink(missing_ok=True)
            if printed:
                case.with_suffix(suffix).write_bytes(printed)
        assert printed.decode("utf-8", "surrogateescape") == expected(case, suffix)
    fails = not is_valid(case) or ("--strict" in arguments(case) and reported(case))
    is_usage = case.suffix == ".lark" or any(code in MISUSE for _, code in reported(case))
    assert ending.value.code == (0 if not fails else 2 if is_usage else 1)


def test_every_code_has_a_case():
    assert {found for case in CASES for found in reported(case)} == {
        (entry.severity, code) for code, entry in entries().items()
    }


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_has_valid_and_invalid_cases(dialect):
    assert {is_valid(case) for case in CASES if case.parent.name == dialect} == {True, False}


def test_every_file_belongs_to_one_case():
    stems = [case.with_suffix("") for case in CASES]
    assert len(stems) == len(set(stems))
    assert {path.with_suffix("") for path in CORPUS.glob("*/*")} == set(stems)


# The snapshots of valid cases are held against python-chess.

PLAYED = [
    case
    for case in CASES
    if case.parent.name in set(DIALECTS) - {"commands"}
    and not case.with_suffix(".args").exists()
    and expected(case, ".out")
]


def reference(case):
    return CORPUS / "pgn" / f"{case.name.partition('.')[0]}.pgn"


def assert_shows(case, boards):
    """The expected output is these positions: each as a board, a placement or a FEN."""
    rest = expected(case, ".out")
    for board in boards:
        views = [str(board).replace(" ", ""), board.board_fen(), board.fen()]
        if not board.move_stack:  # A position that is not moved comes back as written.
            views.append(board.fen(en_passant="fen"))
        view = next((view for view in views if rest.startswith(view + "\n")), None)
        assert view is not None, f"{board.fen()} is not at the start of {rest!r}"
        rest = rest[len(view) + 1 :]
    assert rest == ""


@pytest.mark.parametrize(
    "case", [c for c in PLAYED if is_valid(c) and reference(c).exists()], ids=name
)
def test_a_game_ends_where_python_chess_ends_its_pgn(case):
    with reference(case).open(encoding="utf-8", errors="replace") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert [game.errors for game in games] == [[]] * len(games)
    assert_shows(case, [game.end().board() for game in games])


@pytest.mark.parametrize("case", PLAYED, ids=name)
def test_python_chess_finds_the_moves_legal_and_reaches_the_same_position(case):
    boards = []
    for game in chesslang.run(case, case.parent.name, on_diagnostic=lambda _: None):
        rules = {"chess960": "standard", "three-check": "3check"}.get(game.variant, game.variant)
        board_class = chess.variant.find_variant(rules.replace("-", " "))
        board = board_class(game.start.fen, chess960="960" in case.name)
        for move in game.moves:
            board.push_uci(move.uci)
        boards.append(board)
    assert_shows(case, boards)
