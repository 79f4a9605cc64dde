"""Layouts that users could write: rows, positions, inheritance, and faults that they once met."""

import csv
import io
from random import Random

import chess
import pytest

import chesslang
from chesslang.diagnostics import GrammarError
from chesslang.grammar.vocabulary import ALIAS_ONLY
from chesslang.registry.lookup import Registry
from chesslang.rules.pieces import BISHOP, PAWN

PGN = "%import .layouts.pgn.all\n%import .san.move\n"
CSV = "%import .layouts.csv.all\n%import .san.move\n%override row: "
GAMES = CSV + 'moves{"Moves"} "," column{"White"} "," column{"Result"} "," column{"FEN"}'
ENDING = "4k3/8/8/8/8/8/4P3/4K2R b K - 0 7"


@pytest.fixture
def grammar(tmp_path):
    def write(text):
        (tmp_path / "mine.lark").write_text(text, encoding="utf-8")
        return str(tmp_path / "mine.lark")

    return write


def uci(game):
    return " ".join(move.uci for move in game.moves)


def test_a_table_agrees_with_the_csv_module(grammar):
    rows = [
        ['1. e4 {a "fine", move} e5', 'Tal, "Misha"', "1-0", ""],
        ["", "", "*", ENDING],
        ["7... Kd7\n8. O-O", "Ann", "1/2-1/2", ENDING],
    ]
    path = grammar(GAMES)
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        text = io.StringIO()
        csv.writer(text, quoting=quoting).writerows([["moves", "White", "Result", "FEN"], *rows])
        games = list(chesslang.run(text.getvalue(), path))
        assert [uci(game) for game in games] == ["e2e4 e7e5", "", "e8d7 e1g1"]
        assert [game.tags.get("White") for game in games] == ['Tal, "Misha"', None, "Ann"]
    written = list(csv.reader(io.StringIO(chesslang.convert(text.getvalue(), path, to=path))))
    rows[0][0], rows[2][0] = '1. e4 {a "fine", move} 1... e5', "7... Kd7 8. O-O"
    assert written[-3:] == rows


@pytest.mark.parametrize(
    ("row", "column", "message"),
    [
        ("e4,Ann", 7, "ends before its field `Result`"),
        ("e4,Tal, M,*,,", 12, "goes on after its last field, `FEN`"),
        ('e4,Ann "A,*,', 8, "quote in the field `White`"),
        ("e4 e9,Ann,*,", 5, "`e9` is not a move"),
        ("e4,Ann,*,8/8 w - -", 10, "2 ranks"),
    ],
)
def test_a_faulty_row_is_placed_and_costs_no_other(grammar, row, column, message):
    found = []
    text = f'd4,Bob,*,\n{row}\n"c4",Cy,*,\n'
    games = list(chesslang.run(text, grammar(GAMES), on_diagnostic=found.append))
    assert [(error.line, error.column) for error in found] == [(2, column)]
    assert message in found[0].message
    assert [uci(game) for game in games] == ["d2d4", "c2c4"]


def test_nothing_is_read_under_a_header_in_another_order(grammar):
    found = []
    text = "Moves,Result,White,FEN\ne4,1-0,Ann,\n"
    assert not list(chesslang.run(text, grammar(GAMES), on_diagnostic=found.append))
    assert [error.code for error in found] == ["bad-row"]


def test_rows_and_diagrams_are_the_same_in_chunks_of_any_size(grammar):
    board = "".join(f"{8 - n} | {row} |\n" for n, row in enumerate(str(chess.Board()).split("\n")))
    texts = {
        grammar(GAMES): '"1. e4\ne5\n2. Nf3",Ann,*,\nd4,"B\nb",1-0,\n' * 20,
        "diagram": f"{board}{board}Black to move\n\n{board}\n" * 5,
    }
    for name, text in texts.items():
        dialect = Registry().dialect(name)

        def read(size):
            chunks = [text[at : at + size] for at in range(0, len(text), size)]  # noqa: B023
            games = dialect.play_games(chunks)  # noqa: B023
            return [(g.tags, g.main_line.moves, g.main_line.start.turn, g.failed) for g in games]

        assert len(read(len(text))) in (40, 15)
        assert read(37) == read(500) == read(len(text))


def test_a_field_on_a_line_of_its_own_is_a_tag(grammar):
    path = grammar(
        PGN + '%extend item: "White: " white\nwhite: "White" /[^\\n]*/ -> named_tag\n'
        '%override export: "White: " white "\\n" movetext "\\n"'
    )
    text = "White: Ann\n1. e4 1-0\nWhite: Bob\n1. d4 0-1\n"
    assert [game.tags["White"] for game in chesslang.run(text, path)] == ["Ann", "Bob"]
    assert chesslang.convert(text, path, to=path) == text


def test_a_table_of_positions_holds_where_each_game_ends(grammar):
    path = grammar(CSV + 'column{"FEN"} "," column{"Eval"}')
    written = chesslang.convert(f'[Eval "+2"] [FEN "{ENDING}"] Kd7', "pgn", to=path)
    assert written.endswith("8/3k4/8/8/8/8/4P3/4K2R w K - 1 8,+2\n")
    assert [game.tags["Eval"] for game in chesslang.run(written * 2, path)] == ["+2", "+2"]


def boards(count):
    rng, board = Random(3), chess.Board()
    for _ in range(count):
        for _ in range(9):
            board.push(rng.choice(sorted(board.legal_moves, key=str)))
        yield board.copy()


@pytest.mark.parametrize(
    "draw",
    [
        str,
        chess.Board.unicode,
        lambda board: board.unicode(borders=True),
        lambda board: board.unicode(borders=True, orientation=chess.BLACK),
    ],
)
def test_the_diagrams_of_python_chess_are_read(draw):
    text = "\n\n".join(map(draw, boards(3)))
    read = [game.position.fen.split()[0] for game in chesslang.run(text, "diagram")]
    assert read == [board.board_fen() for board in boards(3)]


@pytest.mark.parametrize("name", ["piece_list", "diagram"])
@pytest.mark.parametrize(
    "fields", ["w KQkq -", "b KQkq -", "w Kq -", "b - -", "w KQkq d6"], ids=str
)
def test_what_the_pieces_do_not_imply_is_written(name, fields):
    fen = f"r3k2r/8/8/3pP3/8/8/8/R3K2R {fields} 0 1"
    text = chesslang.convert(fen, "fen", to=name)
    assert ("to move" in text) == (fields != "w KQkq -")
    assert [game.position.fen for game in chesslang.run(text, name)] == [fen]


def test_an_endless_list_of_pieces_is_refused():
    [error] = chesslang.check("White: Kg1; Black: Ke8" + ", a2" * 2_000, "piece_list")
    assert error.code == "limit-exceeded"


def test_all_brings_the_layout_and_what_is_ignored(grammar):
    path = grammar('%import .descriptive.all\n%override N: "S"')
    [game] = chesslang.run("1. P - K 4, P - K 4; 2. S - K B 3, Resigns.", path)
    assert (uci(game), game.result) == ("e2e4 e7e5 g1f3", "1-0")


def test_an_inherited_name_may_be_used_but_not_silently_redefined(grammar):
    own = "%import .layouts.pgn.all\n%import .shared.squares.square\nmove: origin sign target\n"
    path = grammar(own + 'origin: square\ntarget: square\nsign: ">"')
    assert uci(next(chesslang.run("1. e2>e4!", path))) == "e2e4"
    with pytest.raises(GrammarError, match="defined twice"):
        Registry().dialect(grammar('%import .san.all\npiece: "S" -> knight'))


def test_a_telltale_limits_detection_and_is_not_inherited(grammar, tmp_path):
    grammar('%import .spanish_descriptive.all\n%override N: "N"\n%override B: "F"')
    games = chesslang.run("1. N3FR N3FR 2. N3F N3F", grammar_dirs=[tmp_path])
    assert [game.dialect for game in games] == ["mine"]
    grammar(PGN + '%extend gap: "|"\n%extend separator: "|"\n%extend layout: "d4" -> telltale')
    assert not chesslang.check("d4|d5", grammar_dirs=[tmp_path])
    assert chesslang.check("e4|e5", grammar_dirs=[tmp_path])


def test_no_new_word_captures_a_rule(grammar):
    words = sorted(ALIAS_ONLY)
    rules = "".join(
        f"{outer}: {inner}\n" for outer, inner in zip(words, [*words[1:], "square"], strict=True)
    )
    head = "%import .shared.squares.square\nmove: origin target\norigin: square\n"
    path = grammar(f"{head}target: {words[0]}\n{rules}")
    assert chesslang.convert("e2e4", path, to=path).endswith("1. e2e4 *\n\n")


def test_a_meaning_does_not_depend_on_the_spellings_before_it(grammar):
    path = grammar('%import .san.all\n%extend piece: "b" -> bishop')
    dialect = Registry().dialect(path)

    def roles():
        [pattern] = {dialect.lowering._statement("bxc3")}
        return sorted(meaning.role for meaning in (pattern, *pattern.alternatives))

    early = roles()
    for file in "acdefgh":
        dialect.read(f"N{file}3")
    assert early == roles() == [PAWN, BISHOP]


def test_a_place_is_not_found_by_searching_for_the_text(grammar):
    path = grammar(PGN + "%extend gap: /<[^>]*>/")
    [error] = chesslang.check("1. e4 <Ke3> e5 2. <Ke3> Ke3", path)
    assert error.column == 25


def test_an_item_keeps_the_kind_that_its_context_gave_it(grammar):
    note = 'note: /(?<=@ )e5/ -> comment_text | "@" -> punctuation'
    path = grammar(f"{PGN}%extend item: note -> tried_first\n{note}")
    assert uci(next(chesslang.run("1. e4 @ e5 e5 2. Nf3 @ e5", path))) == "e2e4 e7e5 g1f3"


def test_each_move_is_written_once(grammar):
    path = grammar('%import .record.all\n%override export: MOVE (" " MOVE)* "\\n"')
    assert chesslang.convert("e4", "pgn", to=path) == "Pe2-e4\n"
    assert chesslang.convert("e4 e5 d4", "pgn", to=path) == "Pe2-e4 pe7-e5 Pd2-d4\n"


def test_overridden_numbers_and_tags_are_written(grammar):
    tags = '%override tag: "<" tag_name "|" tag_value ">"\n%override tag_value: /[^>\\n]*/\n'
    path = grammar(PGN + tags + "%override number: /[٠-٩]+/")
    written = chesslang.convert('[White "Ann"] 1. e4 e5 2. d4', "pgn", to=path)
    assert "<White|Ann>\n" in written and "١. e4 e5 ٢. d4" in written


def test_a_position_whose_tag_would_not_read_back_is_refused(grammar):
    path = grammar(PGN + '%override tag: "<" tag_name "=" tag_value ">"')
    with pytest.raises(chesslang.ChesslangError, match="set-up position"):
        chesslang.convert(ENDING, "fen", to=path)


def test_an_added_item_is_reached(grammar):
    added = '%extend item: "(!)" -> glyph_1 | mark -> tried_first\nmark: "{D}" -> punctuation'
    written = chesslang.convert("1. e4 (!) {D} e5", grammar(PGN + added), to="pgn")
    assert "1. e4 $1 e5" in written


def test_a_pattern_in_a_position_may_match_nothing(grammar):
    path = grammar(
        '%import .fen.all\n%override side_to_move: /w?/ -> colour_white | "b" -> colour_black'
    )
    games = chesslang.run(f"{ENDING}\n{ENDING.replace(' b ', ' w ')}\n", path)
    assert [game.position.fen.split()[1] for game in games] == ["b", "w"]


def test_a_gap_of_several_characters_is_cut_whole(grammar):
    path = grammar(PGN + '%extend gap: "~~" | "<" /[a-z]+/ ">"')
    assert uci(next(chesslang.run("e4 ~~<p> <b>~~ e5 <i> Nf3", path))) == "e2e4 e7e5 g1f3"


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('%import .fen.all\n\n%override position: "x" side_to_move', "has no `placement`"),
        (PGN + '%override tag: "[" tag_value "]"', "has no `tag_name`"),
        ("%import .fen.all\n\n%override board_row: /x*/", "no text at all"),
        (CSV + "cell -> named_tag", "starts with its name"),
        ("%import .piece_list.all\n\n%override plain: piece -> listed_piece", "no whole square"),
    ],
)
def test_an_incomplete_layout_blames_the_grammar(grammar, rules, message):
    with pytest.raises(GrammarError) as raised:
        Registry().dialect(grammar(rules))
    [error] = raised.value.diagnostics
    assert message in error.message and error.line == 3
