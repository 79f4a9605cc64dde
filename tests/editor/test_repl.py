import io
import os
import sys
from pathlib import Path

import pytest

import chesslang
from chesslang.cli.main import main
from chesslang.diagnostics import ChesslangError
from chesslang.editor import session as sessions
from chesslang.pictures.text_board import unicode_board
from chesslang.pipeline.options import ReadOptions
from chesslang.registry.lookup import Registry

ARGUMENTS = ["-m", "chesslang", "repl"]
REGISTRY = Registry()
ENDING = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 7"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repl(monkeypatch, capsys):
    def run(text, *arguments, encoding="utf-8", command="repl"):
        monkeypatch.setattr(sys, "argv", ["chesslang", command, *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding))))
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def board(moves, flip=False):
    seen = next(chesslang.run(moves)).position
    return unicode_board(
        seen._cells, colour=False, last_move=seen._last_move, check=seen._check, flip=flip
    )


def session(dialect, *lines):
    made = sessions.Session(ReadOptions(), REGISTRY.dialect(dialect), "<stdin>")
    for number, line in enumerate(lines, 1):
        made.enter(line, number)
        assert made.texts[-1] == line
    return made


def test_the_board_follows_each_change(repl):
    e4, e5 = board("e4"), board("e4 e5")
    shown = f"{e4}\n\n{e5}\n\ntook back `e5`\n{e4}\n\n{board('e4', flip=True)}\n\n"
    assert repl("e4\n\ne5\nundo\nflip\nquit\nd5\n") == (0, shown, "")


def test_the_end_of_a_game_is_announced(repl):
    assert repl("f3 e5 g4 Qh4") == (0, f"{board('f3 e5 g4 Qh4')}\ncheckmate\n\n", "")


def test_an_error_is_printed_as_check_prints_it_and_changes_nothing(repl):
    text = "e4\nd5 Ke3\n"
    status, output, errors = repl(text + "e5\nhistory\n")
    assert errors == repl(text, "--dialect", "pgn", command="check")[1]
    assert (status, errors.startswith("error[")) == (1, True)
    assert output == f"{board('e4')}\n\n{board('e4 e5')}\n\n  1  e4  e5\n"


def test_a_warning_is_given_once(repl):
    status, _, errors = repl("e4+\ne5\nNf3\n")
    assert (status, errors.count("warning[")) == (0, 1)


def test_history_is_in_the_notation_and_may_start_with_black(repl):
    output = repl(f'[FEN "{ENDING}"]\nKe8-e7\ne4\nhistory\n', "-d", "lan")[1]
    assert output.endswith("  7          Ke8-e7\n  8  e2-e4\n")


def test_saving_keeps_tags_and_variations_in_any_dialect(repl):
    text = '[White "Réti"]\nSf3 d5 (Sf6) {quiet}\n'
    commands = "save own.txt\nsave 'a #1.pgn' pgn\nsave moves.txt uci\n"
    status, output, errors = repl(text + commands, "-d", "german")
    for name, dialect in [("own.txt", "german"), ("a #1.pgn", "pgn"), ("moves.txt", "uci")]:
        assert Path(name).read_text("utf-8") == chesslang.convert(text, "german", to=dialect)
        assert f"saved 1 game to {name}, in {dialect}\n" in output
    assert (status, errors.startswith("note: left out what uci cannot hold")) == (0, True)


def test_only_save_with_a_bang_writes_over_a_file(repl):
    Path("game.txt").write_text("old")
    status, _, errors = repl("e4\nsave game.txt\n")
    assert (status, errors) == (1, "error: game.txt already exists; `save!` writes over it\n")
    assert Path("game.txt").read_text() == "old"
    assert repl("e4\nsave! game.txt uci\n")[0] == 0
    assert Path("game.txt").read_text() == "position startpos moves e2e4\n"


def test_misuse_is_refused_line_by_line(repl):
    lines = ["undo", "save a", "undo 2", "save", "save 'a", "place 0 0 @", "save a x", "save a fen"]
    status, _, errors = repl("\n".join(lines), "-d", "commands")
    wanted = ["to undo", "to save", "takes nothing", "FILE", "FILE", "no dialect", "cannot express"]
    assert status == 1
    for line, words in zip(errors.splitlines(), wanted, strict=True):
        assert line.startswith("error: ") and words in line
    assert list(Path().iterdir()) == []


def test_a_second_game_is_announced_and_saved_too(repl):
    _, output, errors = repl("e4 1-0\nd4\nsave - uci\n")
    assert errors.startswith("note: this starts game 2\n")
    assert output.endswith("position startpos moves e2e4\nposition startpos moves d2d4\n")


def test_a_counted_file_in_another_encoding_can_be_piped(repl):
    text = chesslang.convert("e4 e5", to="record").replace("\n", "\r\n")
    shown = f"{board('e4')}\n\n{board('e4 e5')}\n\n"
    assert repl(text, "-d", "record", "--encoding", "utf-16", encoding="utf-16") == (0, shown, "")


def test_a_notation_has_first_claim_on_the_words_of_the_prompt(repl):
    Path("odd.lark").write_text(
        "%import .shared.squares.square\n"
        'move: origin ">" target | "undo" -> null_move\norigin: square\ntarget: square\n'
    )
    output = repl("e2>e4\nundo\nhistory\n:undo\n", "-d", "odd", "--grammar-dir", ".")[1]
    assert "  1  e2>e4  undo\ntook back `undo`\n" in output


def test_a_line_without_an_end_is_refused(repl):
    assert repl("e" * 30_000) == (2, "", "error: a line is limited to 20,000 characters\n")


def test_the_number_of_lines_is_limited(monkeypatch):
    monkeypatch.setattr(sessions, "MAX_LINES", 2)
    with pytest.raises(ChesslangError, match="at most 2 lines"):
        session("pgn", "e4", "e5", "Nf3")


def test_questions_are_answered_once_and_undo_passes_over_them():
    script = session("commands", "place 0 0 K", "place 0 0 Q")
    assert [script.enter("piece 0 0", 3).answers for _ in range(2)] == [["Q"], ["Q"]]
    assert script.undo() == "place 0 0 Q"
    assert script.enter("piece 0 0", 4).answers == ["K"]


@pytest.mark.parametrize(
    ("dialect", "lines", "text", "start", "choices"),
    [
        ("pgn", ["e4"], "N", 0, ["Na6", "Nc6", "Nf6", "Nh6"]),
        ("pgn", [], "1. e4 e5 2. K", 12, ["Ke2"]),
        ("pgn", [], "Ke2 N", 0, []),
        ("pgn", ["e4 1-0"], "N", 0, []),
        ("german", [], "Sf", 0, ["Sf3"]),
        ("descriptive", [], "N-K", 0, ["N-KB3", "N-KR3"]),
        ("fen", [], "e", 0, []),
        ("fen", [ENDING], "e8e", 0, ["e8e7"]),
        ("commands", [], "p", 0, ["piece", "place"]),
    ],
)
def test_completion(dialect, lines, text, start, choices):
    assert session(dialect, *lines).completions(text) == (start, choices)


def test_completion_of_moves_that_hold_spaces():
    Path("wordy.lark").write_text(
        "%import .shared.squares.square\n"
        'move: origin " to " target\norigin: square\ntarget: square\n'
    )
    choices = ["e7 to e5", "e7 to e6"]
    assert session(os.path.abspath("wordy.lark")).completions("e2 to e4 e7 t") == (9, choices)


def test_every_completion_can_be_played_in_every_dialect():
    for notation in REGISTRY.all_dialects():
        made = session(notation.name)
        if made.line is not None and not notation.grammar.is_script:
            reached = set()
            for choice in made.completions("")[1]:
                assert made.enter(choice, 1) == sessions.Reply([], []), notation.name
                reached.add(made.line.moves[0])
                made.undo()
            assert len(reached) == 20, notation.name


def test_at_a_terminal():
    pexpect = pytest.importorskip("pexpect")
    settings = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    child = pexpect.spawn(
        sys.executable, ARGUMENTS, env=os.environ | settings, encoding="utf-8", timeout=30
    )

    def type_keys(keys, *replies):
        child.send(keys)
        for reply in replies:
            child.expect_exact(reply)

    with child:
        type_keys("", "such as `Nf3`", "\x1b[38;5;", "White's move 1>")
        type_keys("Nf\t", "3")
        type_keys("\r", "Black's move 1>")
        type_keys("N\t", "Na6", "Nh6", "Black's move 1>")
        type_keys("\x03", "Black's move 1>")
        type_keys("Ke7\r", "error[", "Black's move 1>")
        type_keys("undo\r", "took back `Nf3`", "White's move 1>")
        type_keys("\x1b[A" * 3, "Nf3")
        type_keys("\r", "Black's move 1>")
        type_keys("\x1b[200~d5\nc4\x1b[201~\r", "Black's move 2>")
        type_keys("save game.txt uci\r", "saved 1 game", "Black's move 2>")
        type_keys("\x04", pexpect.EOF)
    assert child.exitstatus == 0
    assert Path("game.txt").read_text() == "position startpos moves g1f3 d7d5 c2c4\n"


def test_a_saved_table_has_its_header(command):
    text = '[FEN "6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1"] 1... Kh8 2. Ra8#\n'
    converted = command("convert", "--to", "lichess_puzzles", stdin=text)[1]
    assert converted.startswith("PuzzleId,")
    assert command("repl", stdin=text + "save - lichess_puzzles\n")[1].endswith(converted)


@pytest.mark.parametrize(
    ("typed", "is_pointed_to_help"),
    [("exit", True), ("fen", True), (":q", True), ("show board", True), ("Nf6", False)],
)
def test_an_unknown_word_is_pointed_to_help(command, typed, is_pointed_to_help):
    status, _, errors = command("repl", stdin=typed + "\n")
    assert (status, "`help` lists the commands" in errors) == (1, is_pointed_to_help)


def test_the_board_of_commands_is_labelled_as_they_name_its_squares(command):
    lines = command("repl", "-d", "commands", stdin="place 0 7 K\n")[1].split("\n")
    assert lines[0].split() == ["0", *"·······", "♔"]
    assert lines[8].split() == list("01234567")


def test_a_variant_is_played_by_its_rules_and_shows_its_pockets(command):
    typed = "1. e4 d5 2. exd5\nQxd5 3. @e4\nsave - fen\n"
    status, printed, _ = command("repl", "--variant", "crazyhouse", stdin=typed)
    assert (status, "White's pocket: ♙\nBlack's pocket: empty" in printed) == (0, True)
    assert printed.endswith("RNBQKBNR[p] b KQkq - 1 3\n")


def test_help_lists_the_board_commands(command):
    printed = command("repl", "-d", "commands", stdin="help\n")[1]
    forms = printed.split("\n\n")[1].split("\n")
    assert [form.split()[0] for form in forms] == ["place", "remove", "move", "piece", "display"]
