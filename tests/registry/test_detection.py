"""Choosing a dialect when none is named."""

import subprocess
import sys

import pytest

import chesslang
from chesslang.grammar.catalog import BUILT_IN
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.pipeline import Pipeline
from chesslang.registry import detection
from chesslang.registry.detection import SAMPLE_WORDS, detect
from chesslang.registry.lookup import Registry
from chesslang.registry.no_fit import fits_no_dialect
from chesslang.visitors.show import ShowVisitor

# Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.
OPERA = """1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6
9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7
16. Qb8+ Nxb8 17. Rd8# 1-0
"""
FINAL = "1n1Rkb1r/p4ppp/4q3/4p1B1/4P3/8/PPP2PPP/2K5"


def opera(dialect):
    return chesslang.convert(OPERA, "pgn", to=dialect)


def codes(text, **options):
    return [diagnostic.code for diagnostic in chesslang.check(text, **options)]


@pytest.mark.parametrize("name", sorted(path.stem for path in BUILT_IN.glob("*.lark")))
def test_what_a_dialect_writes_is_detected(name):
    diagnostics = []
    [game] = chesslang.run(opera(name), on_diagnostic=diagnostics.append)
    assert (game.position.fen.split()[0], diagnostics) == (FINAL, [])


@pytest.mark.parametrize("text", ["1. e4 e5 2. Nf3\n", "1. e4 e5", "{ Only words. }\n", OPERA])
def test_what_reads_as_english_is_pgn(text):
    assert {game.dialect for game in chesslang.run(text)} <= {"pgn"}
    assert "error" not in [diagnostic.severity for diagnostic in chesslang.check(text)]


def test_english_loads_no_other_grammar():
    program = (
        "import chesslang; from chesslang.grammar.catalog import built_in_grammar as load;"
        "chesslang.check('1. e4 e5\\n2. Nf3\\n'); print(load.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], timeout=60).strip() == b"1"


def test_a_small_sound_file_needs_no_trial(monkeypatch):
    monkeypatch.setattr(detection, "run_trial", lambda *_: pytest.fail("a trial was run"))
    text = f'[White "Morphy"]\r\n\r\n{OPERA}\r\n' * 2
    found = detect(Registry(), "-", iter([text[:250], text[250:]]))
    assert (found.dialect.name, found.diagnostic, "".join(found.chunks)) == ("pgn", None, text)


@pytest.mark.parametrize(
    ("moves", "name"), [("2. Cf3 Cc6 3. Fc4", "french"), ("2. Pc3 Pf6 3. Pf3", "dutch")]
)
def test_tags_and_a_sound_first_game_do_not_make_a_file_pgn(moves, name):
    text = f'[White "A"]\n\n1. e4 e5 *\n\n[White "B"]\n\n1. e4 e5 {moves} *\n'
    assert detect(Registry(), "-", iter([text])).dialect.name == name


def test_legal_readings_that_differ_are_named():
    [error] = chesslang.check("1. e4 e5 2. Le2")
    assert error.code == "ambiguous-dialect"
    assert "german" in error.message and "estonian" in error.message
    assert "--dialect" in error.help


def test_of_dialects_that_agree_the_plainest_is_named():
    assert [game.dialect for game in chesslang.run(opera("fen"))] == ["fen"]


def test_a_later_move_decides():
    [game] = chesslang.run("1. e4 e5 2. Re2 Cc6")
    assert game.moves[2].uci == "e1e2"


@pytest.mark.parametrize("text", ["1. e4 e5 2. Rf3 Rc6", "1. e4 e5 2. Nc4", "1. e4 e5 2. Re2"])
def test_text_that_is_all_pgn_syntax_is_pgn_whatever_its_errors(text):
    assert codes(text) == ["unreachable-square"]


@pytest.mark.parametrize("text", ["1. e4 e5 2. Pc3", "1. e4 e5 2. Sf3 Sc6"])
def test_a_choice_that_rests_on_a_word_or_two_is_a_warning(text):
    assert codes(text) == ["guessed-dialect"]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("pgn", "Qb3", "Qb9"),
        ("pgn", "Qb3", "Qb4"),
        ("german", "Db3", "Db9"),
        ("german", "Db3", "Db4"),
        ("french", "Fc4", "Fc5"),
        ("russian", "Фb3", "Фb9"),
        ("iccf", "6323", "6324"),
        ("descriptive", "Q-K2", "Q-K9"),
        ("record", "Qf3-b3", "Qf3-b9"),
        ("uci", "f3b3", "f3b4"),
        ("smith", "f3b3", "f3b4"),
        ("fen", " b ", " x "),
        ("commands", "display", "dispaly"),
    ],
)
def test_a_file_with_a_mistake_gets_its_own_dialects_errors(name, right, wrong):
    text = opera(name).replace(right, wrong, 1)
    expected = chesslang.check(text, name)
    assert expected
    found = [one for one in chesslang.check(text) if one.code != "guessed-dialect"]
    assert list(map(str, found)) == list(map(str, expected))


@pytest.mark.parametrize("name", ["pgn", "polish", "record", "uci"])
def test_a_file_longer_than_the_sample(name):
    copies = SAMPLE_WORDS // len(opera(name).split()) * 3 + 2
    games = list(chesslang.run(opera(name) * copies))
    assert [game.dialect for game in games] == [name] * copies


START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("fen", "rnbqkbnr/pppppppp/8/8/4P4/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"),
        ("fen", f"{START} w KQkq - 0 i"),
        ("fen", f"{START} w KQkq - i 1"),
        ("fen", f"{START} w KQkq - 0 1 e2e4 e7e5 g1f4"),
        ("fen", f"{START}\n1\ne2e4\ne7e5"),
        ("fen", "4k3\\8\\8\\8\\8\\8\\4P3\\4K3\n1\ne2e4"),
        ("epd", f"{START} w KQkq - 0 1 bm e4 dm 1"),
        ("commands", "2\nplace 8 0 K\npiece 8 0"),
        ("commands", "2\nplce 0 0 K\npeice 0,0"),
        ("record", "1\nPe2-e9"),
        ("record", "2\nPe2-e4,pe7-e5"),
        ("fen", f"{START}\n1\ne2 e4"),
        ("record", "1\nNg1-f3\nng8-f6"),
        ("uci", "position startpso moves e2e4 e7e5 g1f3 b8c6 f1b5"),
    ],
)
def test_the_first_error_names_the_nearest_dialect(name, text):
    first, *others = chesslang.check(text + "\n")
    assert str(first) == str(chesslang.check(text + "\n", name)[0])
    assert f"the notation was detected as {name}; name another with --dialect" in first.notes
    assert not any("detected" in note for other in others for note in other.notes)


def test_a_position_with_a_result_is_pgn():
    assert [game.dialect for game in chesslang.run(f"{START} w KQkq - 0 1 1-0")] == ["pgn"]


def test_a_count_above_one_knight_move_is_a_record():
    assert [game.dialect for game in chesslang.run("1\nNg1-f3\n")] == ["record"]


def test_text_that_fits_no_dialect_is_said_to_fit_none():
    first = chesslang.check("Dear Ann,\nthank you for the letter.\n")[0]
    assert any(note.startswith("no notation fits") for note in first.notes)


WORDS = [f"{first}{vowel}{last}ing" for first in "lmnpst" for vowel in "aeiou" for last in "lmnpst"]
PROSE = "".join(f"Perhaps {word} would follow, said someone.\n" for word in WORDS)


def test_long_prose_is_tried_in_no_other_dialect(monkeypatch):
    tried, run_trial = [], detection.run_trial

    def record_trial(dialect, *arguments):
        tried.append(dialect.name)
        return run_trial(dialect, *arguments)

    monkeypatch.setattr(detection, "run_trial", record_trial)
    found = detect(Registry(), "-", iter(["P-K4 or Sf3? See http://example.org\n" + PROSE]))
    assert (found.dialect.name, tried) == ("pgn", ["pgn"])
    assert found.note.startswith("no notation fits")


@pytest.mark.parametrize(
    "text",
    [
        PROSE + OPERA.translate(str.maketrans("QRBN", "DTLS")) * 5,
        "".join(f'{START} w - - c0 "if {word} is as good as he says";\n' for word in WORDS),
        "E2 E4 E7 E5\n" * 200,
    ],
    ids=["games after prose", "positions with remarks", "every move misspelt"],
)
def test_many_unread_words_do_not_stop_detection_if_a_dialect_may_fit(text):
    assert not fits_no_dialect(Registry(), text)


def test_a_title_and_foreign_comments_do_not_mislead():
    text = "Partie de l'Opéra\n1. e4 { Sf3 Sc6 Lb5 Dd8 Te1 } e5 2. Cf3 Cc6 3. Fb5"
    assert [game.dialect for game in chesslang.run(text)] == ["french"]


def test_a_named_dialect_hints_at_the_others():
    [error] = chesslang.check("1. d4 d5 2. Sf3", "pgn")
    assert "german" in " ".join(error.notes)


def test_a_script_is_answered_before_the_input_ends():
    def typed():
        yield from ["9\n", "place 0 0 K\n", "piece 0 0\n"]
        pytest.fail("more was read before the answer came")

    stretches = Pipeline(ReadOptions(Registry()), ShowVisitor).read_text("-", typed())
    assert next(filter(None, stretches)) == ["K\n"]


def test_two_script_dialects_that_differ_are_named(tmp_path):
    text = (BUILT_IN / "commands.lark").read_text()
    (tmp_path / "turned.lark").write_text(text.replace('row " " column', 'column " " row'))
    assert codes("1\nplace 0 1 K\n", grammar_dirs=[tmp_path]) == ["ambiguous-dialect"]
