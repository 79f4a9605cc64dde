"""Neither where a stream is cut nor how a file was saved changes what is read."""

from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import chesslang
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.pipeline import Pipeline
from chesslang.registry.lookup import Registry
from chesslang.visitors.game_json import JsonVisitor

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
REGISTRY = Registry()
CASES = [
    path
    for dialect in ("pgn", "record", "fen", "uci", "epd", "commands", "descriptive", "russian")
    for path in sorted((CORPUS / dialect).iterdir())
    if path.suffix in (".txt", ".pgn", ".epd")
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda p: f"{p.parent.name}/{p.name}")


def gist(output):
    if isinstance(output, str):
        return output
    return output.line, output.column, output.end_column, output.code, output.message, output.game


def outcome(dialect, chunks):
    pipeline = Pipeline(ReadOptions(REGISTRY, REGISTRY.dialect(dialect)), JsonVisitor)
    return [gist(output) for outputs in pipeline.read_text("f", iter(chunks)) for output in outputs]


def text_of(case):
    return case.read_text("utf-8-sig", "surrogateescape")


@each_case
def test_any_chunk_size_gives_the_same(case):
    text, dialect = text_of(case), case.parent.name
    whole = outcome(dialect, [text])
    for size in (7, 331):
        chunks = [text[start : start + size] for start in range(0, len(text), size)]
        assert outcome(dialect, chunks) == whole


@pytest.mark.parametrize("dialect", ["pgn", "record", "fen", "uci", "epd", "descriptive"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.replace("\n", " \t\n\n"),
        lambda text: text.rstrip(),
        lambda text: text + "\x1a",
        lambda text: "Paris, the opera house\n\n" + text,
    ],
    ids=["bom", "crlf", "cr", "blanks", "no-last-newline", "dos-end", "title"],
)
def test_a_file_as_people_save_it(dialect, saved, tmp_path):
    clean = chesslang.convert(CORPUS / "pgn" / "opera.pgn", to=dialect)
    (tmp_path / "saved").write_bytes(saved(clean).encode())
    (expected,), (found,) = (chesslang.run(s, dialect) for s in (clean, tmp_path / "saved"))
    assert found.position == expected.position


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        ("pgn", "1. e4 this is a good move e5", [("bad-move", 7)]),
        ("pgn", "1. Nf9 Zf6 *", [("bad-move", 6), ("bad-move", 8)]),
        ("uci", "position startpos moves e2e4\nsearch depth 3\n", [("bad-move", 1)]),
        ("pgn", "1. e4 e5 1/2-1/3", [("bad-move", 10)]),
        ("pgn", "1. h3 (1. d4 1-0 d5) *", [("after-result", 18)]),
        ("epd", "4k3/8/8/8/8/8/4P3/4K3 w - - Réti 1924;", [("bad-operation", 30)]),
        ("epd", f"4k3/8/8/8/8/8/4P3/4K3 w - - hmvc {10**19};", [("bad-operation", 34)]),
        ("epd", "4k3/8/8/8/8/8/4P3/4K3 w - - bm e4;\ne4", [("missing-position", 1)]),
        ("pgn", "1. e4".encode("utf-16").decode(errors="surrogateescape"), [("wrong-encoding", 1)]),
    ],
)
def test_one_mistake_is_one_error(dialect, text, expected):
    assert [(found.code, found.column) for found in chesslang.check(text, dialect)] == expected


WORDS = ["1.", "2.", "3", "P-K4", "Kt", "-", "QB", "x", "B", "(", ")", "{", "}", "!", "ch", "1-0"]
WORDS += ["e4", "Nf3", "e.p.", "[", '"', "e2e4", "Pe2-e4", "place", "0", "8/8", "w", ";", "bm"]


@pytest.mark.parametrize("dialect", ["pgn", "descriptive", "record", "uci", "epd", "commands"])
@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(["", " ", " ", "  ", "\n"]))))
@example([("1. P-K4 P-K4 2. Kt-KB3 Kt-QB", "  "), ("3. B-B4", "")])
def test_every_character_belongs_to_an_item(dialect, words):
    text = "".join(word + gap for word, gap in words)
    stretches = REGISTRY.dialect(dialect).reader.read_games([text], keep_source=True)
    scores = [score for stretch in stretches for score in stretch]
    cut = "".join(one.buffer.token_text(i) for one in scores for i in range(one.first, one.last))
    assert "".join(score.source() for score in scores) == text
    assert "".join(cut.split()) == "".join(text.split())
    assert all(found.line >= 1 and found.column >= 1 for found in chesslang.check(text, dialect))


@given(
    st.lists(st.sampled_from(["1. e4 e5 *", '[A "b"]', "{c}", "\n", "\r\n", "\r", " "])),
    st.integers(1, 9),
)
def test_the_sources_of_the_scores_are_the_input_as_it_was_saved(pieces, size):
    text = "\ufeff" + "".join(pieces) * 30
    chunks = [text[start : start + size * 40] for start in range(0, len(text), size * 40)]
    stretches = REGISTRY.dialect("pgn").reader.read_games(chunks, keep_source=True)
    assert "".join(score.source() for stretch in stretches for score in stretch) == text
