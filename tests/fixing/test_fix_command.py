import difflib
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import chesslang
from chesslang.fixing.diff import unified_diff
from chesslang.pipeline import parallel

SOUND = '[White "Réti"]\n\n1. e4 e5\n2. Nf3 Nc6\n3. Nxe5 *\n\n'
DAMAGED = SOUND.replace("Nf3", "Nf4")
UNSURE = "1. d4 d5 2. Nf3 Nf6 3. Nd2 *\n"


@pytest.fixture
def fix(command, tmp_path):
    def run(content, *options, typed=""):
        (tmp_path / "in").write_bytes(content if isinstance(content, bytes) else content.encode())
        status, out, err = command("fix", "-d", "pgn", "in", *options, stdin=typed)
        return status, out.encode("utf-8", "surrogateescape"), err

    return run


@pytest.mark.parametrize(
    ("saved", "encoding"),
    [
        (lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(), "utf-8"),
        (lambda text: text.replace("\n", "\r", 3).encode(), "utf-8"),
        (lambda text: text.encode("cp1252"), "utf-8"),
        (lambda text: text.encode("cp1252"), "cp1252"),
        (lambda text: text.encode(), "utf-8-sig"),
        (lambda text: ("\ufeff" + text).encode("utf-16-be"), "utf-16"),
        (lambda text: ("\ufeff" + text).encode("utf-16-le"), "utf-16"),
    ],
)
def test_every_other_byte_is_unchanged(fix, saved, encoding):
    status, out, _ = fix(saved("Club games\n\n" + DAMAGED + SOUND), "--encoding", encoding)
    assert (status, out) == (0, saved("Club games\n\n" + SOUND * 2))


def test_a_new_line_ends_as_the_others_do():
    sound = "5\r\nPe2-e4\r\npe7-e5\r\nNg1-f3\r\nnb8-c6\r\nNf3-e5\r\n"
    assert chesslang.fix(sound.replace("Ng1-f3\r\n", ""), "record").text == sound


def test_the_output_file_is_written_only_if_no_error_remains(fix, tmp_path):
    assert fix(DAMAGED, "-o", "in")[:2] == (0, b"")
    assert (tmp_path / "in").read_bytes() == SOUND.encode()
    status, _, said = fix(DAMAGED + UNSURE, "-o", "out")
    assert status == 1 and "out was not written" in said and not (tmp_path / "out").exists()


def test_diff(fix):
    assert b"\n-2. Nf4 Nc6\n+2. Nf3 Nc6\n" in fix(DAMAGED, "--diff")[1]
    assert fix(SOUND, "--diff")[:2] == (0, b"")


@pytest.mark.parametrize("changed", [{0}, {29}, {3, 10}, {3, 11}, {4, 6, 20, 28}])
def test_a_diff_of_pieces_is_that_of_the_whole(changed):
    old = [f"line {number}\n" for number in range(30)]
    new = ["new\nlines\n" if at in changed else line for at, line in enumerate(old)]
    whole = difflib.unified_diff(old, "".join(new).splitlines(True), "x", "x")
    assert b"".join(unified_diff("x", zip(old, new, strict=True), "utf-8")).decode() == "".join(
        whole
    )


@pytest.mark.parametrize(
    ("typed", "move"), [("Nbd2\n", "Nbd2"), ("Nb9\nNfd2\n", "Nfd2"), ("h3\n", "h3"), ("", "Nd2")]
)
def test_interactive_takes_a_move_or_nothing(fix, typed, move):
    status, out, said = fix(UNSURE, "--interactive", typed=typed)
    assert (status, out.decode()) == (move == "Nd2", UNSURE.replace("Nd2", move))
    assert "3  .  .  .  .  . [N] .  ." in said


def test_interactive_takes_a_candidates_number(fix):
    _, out, said = fix(UNSURE, "--interactive", typed="2\n")
    assert f"2. `Nd2` → `{out.split()[-2].decode()}`" in said


def test_workers_give_the_same_result(monkeypatch):
    monkeypatch.setattr(parallel, "PART_CHARACTERS", 20_000)
    text = (SOUND * 400 + DAMAGED) * 3
    with ThreadPoolExecutor(1) as pool:
        assert chesslang.fix(text, "pgn", executor=pool) == chesslang.fix(text, "pgn")


TWO_DOUBTS = "1. d4 d5 2. Nf3 Nf6 3. Nd2 Nd7 4. e3 e6 *\n"


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("Nbd2\nNfd7\n", "Nbd2 Nfd7"),
        ("Nbd2\nundo\nNfd2\nNbd7\n", "Nfd2 Nbd7"),
        ("help\nundo\n9\nNbd2\nNbd7\n", "Nbd2 Nbd7"),
        ("\nNbd7\n", "Nd2 Nbd7"),
        ("Nbd2\nquit\nNbd7\n", "Nbd2 Nd7"),
        ("Nbd2\n", "Nbd2 Nd7"),
    ],
)
def test_interactive_asks_in_order_and_saves_every_answer(fix, tmp_path, typed, moves):
    status, _, _ = fix(TWO_DOUBTS, "-i", "-o", "in", typed=typed)
    assert (tmp_path / "in").read_text() == TWO_DOUBTS.replace("Nd2 Nd7", moves)
    assert status == ("Nd2" in moves or "Nd7" in moves)


def test_a_question_shows_the_moves_around_it_and_no_board_that_is_only_a_guess(fix):
    first, second = fix(TWO_DOUBTS, "-i", typed="\n\n")[2].split("Enter to leave it: ")[:2]
    assert f"  {TWO_DOUBTS}  {' ' * TWO_DOUBTS.index('Nd2')}^^^\n" in first
    assert "a  b  c" in first and "a  b  c" not in second and "not known" in second


def test_the_moves_of_a_gap_can_be_typed_in(fix):
    whole = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O *\n"
    text = whole.replace("2. Nf3 Nc6 3. Bb5 a6 ", "")
    assert fix(text, "-i", typed="Nf3 Nc6\n3. Bb5 a6\n")[:2] == (0, whole.encode())


def test_an_answer_is_never_overruled(fix):
    text = "1. d4 d5 2. Nf3 Nf6 3. Nd2 *\n".replace("*", "e6 4. e3 c5 *")
    assert b"3. e3 e6" in fix(text, "-i", typed="e3\n")[1]


@pytest.mark.parametrize("tool", ["patch -p0 -i", "git apply -p0"])
@pytest.mark.parametrize(
    ("name", "encoding", "line_end"),
    [("a b.pgn", "utf-8", "\n"), ("./Réti\t.pgn", "cp1252", "\r\n"), ("c.pgn", "utf-16", "\n")],
)
def test_a_diff_applies(command, tmp_path, tool, name, encoding, line_end):
    if not shutil.which(tool.split()[0]):
        pytest.skip(f"{tool} is not installed")
    (tmp_path / name).write_text(SOUND + DAMAGED * 2, encoding, newline=line_end)
    assert command("fix", "--diff", "--encoding", encoding, name, "-o", "changes")[0] == 0
    subprocess.run([*tool.split(), "changes"], check=True, capture_output=True)
    assert (tmp_path / name).read_bytes() == (SOUND * 3).replace("\n", line_end).encode(encoding)


def test_a_container_must_be_converted_first(command, tmp_path):
    (tmp_path / "games.csv").write_text("White,moves\nA,1. e4 e5 2. nf3\n")
    status, out, said = command("fix", "games.csv")
    assert (status, out, said.count("\n")) == (2, "", 1) and "convert" in said
