import pytest

import chesslang
from chesslang.explain.prose import prose_warning
from chesslang.registry.dialect import built_in_dialect

PROSE = (
    "Last night our club met for the first round of its winter championship, and\n"
    "the top board opened 1. e4 c5 before anyone had found their seats or poured any tea."
)


def warning(text):
    return prose_warning("in.txt", built_in_dialect("pgn").reader.read_text(text))


def test_check_says_once_that_extract_is_for_prose():
    found = chesslang.check(f"{PROSE}\n\n" * 200, "pgn", max_errors=3)
    (said,) = [one for one in found if one.code == "mostly-prose"]
    assert "chesslang extract" in said.help


@pytest.mark.parametrize(
    "text",
    [
        f"1. e4 {{{PROSE}}} e5 2. Nf9 *",
        "1. pawn e2 to e4 pawn d7 to d5 2. knight g1 to f3 bishop c8 to g4\n" * 20,
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *\n" * 10 + PROSE,
    ],
)
def test_games_with_mistakes_are_not_prose(text):
    assert warning(text) is None
