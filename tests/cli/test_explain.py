import re
from pathlib import Path

import pytest

from chesslang import ChesslangError
from chesslang.cli.explanations import entries, explanation, summaries
from chesslang.codes import Code

ROOT = Path(__file__).resolve().parents[2]


def test_every_code_is_explained():
    assert set(entries()) == set(Code)


@pytest.mark.parametrize("code", entries())
def test_an_example_gives_its_code_and_no_other(code):
    entry = entries()[code]
    if entry.example.startswith("%PDF"):
        pytest.importorskip("pypdfium2")
    causes = {("bad-move", "error")} if code == "mostly-prose" else set()
    found = {(found.code, found.severity) for found in entry.diagnostics()}
    assert found == {(code, entry.severity)} | causes
    assert f"    {entry.severity}[{code}]: " in explanation(code, False)


def test_the_manual_lists_every_code_as_explain_does():
    page = (ROOT / "docs" / "diagnostics.md").read_text(encoding="utf-8")
    listed = set()
    for section in re.split(r"(?m)^### ", page)[1:]:
        severity = "warning" if section.startswith("Warnings") else "error"
        rows = re.findall(r"(?m)^\| `([a-z0-9-]+)` \| (.*) \|$", section)
        listed |= {(code, severity, summary) for code, summary in rows}
    assert listed == {(code, entry.severity, entry.summary) for code, entry in entries().items()}


def test_the_list_has_a_line_for_each_code(command):
    assert [line.split()[0] for line in summaries().split("\n")] == sorted(entries())
    assert command("explain")[1] == summaries() + "\n"


def test_an_explanation_shows_the_input_the_command_and_the_diagnostic(command):
    status, printed, errors = command("explain", "pinned-piece")
    assert (status, errors) == (0, "")
    assert printed.startswith("pinned-piece (error): the move would expose its own king\n\n")
    assert "\n    1. d4 e6 2. Nd2 Bb4 3. Ne4 *\n" in printed
    assert "`chesslang check --dialect pgn example.txt` reports:" in printed
    assert "--> example.txt:1:24\n" in printed


def test_colour_is_used_only_when_asked_for():
    assert "\x1b[" in explanation("bad-move", True)
    assert "\x1b" not in explanation("bad-move", False)


@pytest.mark.parametrize("typed", ["error[pinned-piece]:", "PINNED-PIECE", "pinned_piece"])
def test_a_code_may_be_typed_loosely(typed):
    assert explanation(typed, False) == explanation("pinned-piece", False)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("pined-peice", "did you mean `pinned-piece`"),
        ("castling", "`castling-blocked`, `castling-in-check` or `castling-right-lost`?"),
        ("E0308", "`chesslang explain` lists them all"),
        ("", "`chesslang explain` lists them all"),
    ],
)
def test_an_unknown_code_gets_a_way_out(typed, advice):
    with pytest.raises(ChesslangError, match=re.escape(advice)):
        explanation(typed, False)


def test_an_unknown_code_is_misuse(command):
    status, printed, errors = command("explain", "pined-peice")
    assert (status, printed) == (2, "")
    assert errors.startswith("error: there is no diagnostic code `pined-peice`; did you")
