import io
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import chesslang
from chesslang.cli.main import main

ROOT = Path(__file__).resolve().parents[2]
OPERA = ROOT / "corpus" / "pgn" / "opera.pgn"
FOOLS_MATE = "1. f3 e5 2. g4 Qh4# 0-1\n"
ILLEGAL = "1. e4 e5 2. Ke3 *\n"
COMMAND = [sys.executable, "-m", "chesslang"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def draw(monkeypatch, capsys):
    def run(text, *arguments, output="board.svg"):
        data = text.encode() if isinstance(text, str) else text
        monkeypatch.setattr(sys, "argv", ["chesslang", "draw", "-o", output, *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        assert printed.out == ""
        return ending.value.code, printed.err

    return run


def drawn():
    return Path("board.svg").read_bytes()


def game(text, dialect=None):
    return next(chesslang.run(text, dialect))


def test_the_picture_in_the_docs_is_what_is_drawn_today(draw):
    assert draw("", str(OPERA)) == (0, "")
    assert drawn() == (ROOT / "docs" / "board.svg").read_bytes()
    assert b">Morphy, Paul vs Duke of Brunswick and Count Isouard<" in drawn()


@pytest.mark.parametrize("ply", [0, 3, 4])
def test_ply_and_flip(draw, ply):
    played = game(FOOLS_MATE)
    position = [played.start, *(move.position for move in played.moves)][ply]
    assert draw(FOOLS_MATE, "--ply", str(ply), "--flip") == (0, "")
    assert drawn() == chesslang.draw(position, flip=True)


def test_errors_in_other_games_do_not_matter(draw):
    assert draw(ILLEGAL + FOOLS_MATE + "1. e4 {never closed", "--game", "2") == (0, "")
    assert drawn() == chesslang.draw(game(FOOLS_MATE).position)


def test_it_does_not_wait_for_the_rest_of_the_input():
    arguments = ["draw", "-d", "pgn", "-o", "board.svg"]
    with subprocess.Popen([*COMMAND, *arguments], stdin=subprocess.PIPE) as child:
        child.stdin.write(FOOLS_MATE.encode() * 100)
        child.stdin.flush()
        assert child.wait(timeout=30) == 0
    assert drawn() == chesslang.draw(game(FOOLS_MATE).position)


def test_a_game_with_errors_leaves_the_old_file(draw):
    Path("board.svg").write_text("old")
    status, errors = draw(FOOLS_MATE + ILLEGAL, "--game", "2")
    assert status == 1
    assert "<stdin>:2:13" in errors
    assert errors.endswith("note: board.svg was not written, because game 2 has errors\n")
    assert drawn() == b"old"


def test_a_warning_is_printed_and_the_game_is_drawn(draw):
    status, errors = draw("1. e4+ *\n")
    assert (status, errors.startswith("warning[")) == (0, True)
    assert drawn() == chesslang.draw(game("1. e4 *").position)


@pytest.mark.parametrize(
    ("text", "arguments", "output", "message"),
    [
        (FOOLS_MATE, ["--game", "2"], "a.svg", "there is no game 2: <stdin> has 1 game"),
        (FOOLS_MATE, ["--ply", "5"], "a.svg", "there is no ply 5: game 1 ends at ply 4"),
        (FOOLS_MATE, [], "a.jpg", "cannot draw to a.jpg: the name must end in .svg, .png or .gif"),
        (FOOLS_MATE, [], "no/a.svg", "cannot write no/a.svg: No such file or directory"),
        ("", ["absent.pgn"], "a.svg", "cannot read absent.pgn: No such file or directory"),
    ],
)
def test_refusals(draw, text, arguments, output, message):
    assert draw(text, *arguments, output=output) == (2, f"error: {message}\n")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("tags", "caption"),
    [
        ('[White "?"]\n[Black "?"]', ""),
        ('[White "?"]\n[Black "Réti"]', "Réti"),
        ('[Black "<b>&"]\n[White "Réti"]', "Réti vs <b>&"),
    ],
)
def test_the_caption(draw, tags, caption):
    assert draw(f"{tags}\n\n1. Nf3 *\n") == (0, "")
    assert "".join(ElementTree.fromstring(drawn()).itertext()).strip() == caption


def test_an_empty_input_has_no_game_to_draw(draw):
    status, errors = draw("")
    assert (status, errors.endswith("there is no game 1: <stdin> has 0 games\n")) == (2, True)


def test_another_encoding(draw):
    data = FOOLS_MATE.encode("utf-16")
    status, errors = draw(data)
    assert (status, "error[wrong-encoding]" in errors) == (1, True)
    assert draw(data, "--encoding", "utf-16") == (0, "")
    assert drawn() == chesslang.draw(game(FOOLS_MATE).position)


@pytest.mark.parametrize("dialect", ["descriptive", "record", "fen", "commands"])
def test_other_dialects_are_detected(draw, dialect):
    text = chesslang.convert(FOOLS_MATE, to=dialect)
    assert draw(text) == (0, "")
    assert drawn() == chesslang.draw(game(text, dialect).position)


def test_a_grammar_of_ones_own(draw):
    Path("arrow.lark").write_text(
        '%import .shared.squares.square\nmove: origin ">" target\norigin: square\ntarget: square\n'
    )
    assert draw("1. e2>e4 *", "--grammar-dir", ".", "-d", "arrow") == (0, "")
    assert drawn() == chesslang.draw(game("1. e4 *").position)


def test_png_and_gif(draw):
    pytest.importorskip("resvg_py")
    image = pytest.importorskip("PIL.Image")
    assert draw(FOOLS_MATE, output="board.PNG") == (0, "")
    assert draw(FOOLS_MATE, "--ply", "2", output="game.gif") == (0, "")
    with image.open("board.PNG") as still, image.open("game.gif") as animation:
        assert (still.format, animation.format, animation.n_frames) == ("PNG", "GIF", 3)


def test_only_svg_is_drawn_without_the_extra(draw, monkeypatch):
    for module in ("resvg_py", "PIL"):
        monkeypatch.setitem(sys.modules, module, None)
    status, errors = draw(FOOLS_MATE, output="board.png")
    assert (status, 'pip install ".[images]"' in errors) == (2, True)
    assert draw(FOOLS_MATE) == (0, "")
    assert [path.name for path in Path().iterdir()] == ["board.svg"]


def test_other_commands_load_none_of_the_heavy_libraries():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "chesslang", "run", OPERA],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"prompt_toolkit", "pygls", "lsprotocol", "asyncio", "PIL", "resvg_py"}
    assert not loaded & {"chesslang.model", "chesslang.cli.fixing"}
