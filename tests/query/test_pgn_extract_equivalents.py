"""Runs each row of the table in docs/selecting.md through both chesslang and pgn-extract."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

PROGRAM = shutil.which("pgn-extract", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
PAGE = (Path(__file__).resolve().parents[2] / "docs" / "selecting.md").read_text("utf-8")
ROWS = re.findall(r"^\| `('?-.*?)`(?: with `(.*?)`)? \| `(.*?)` \|", PAGE.split("## If")[1], re.M)

pytestmark = pytest.mark.skipif(PROGRAM is None, reason="pgn-extract is not installed")

STALEMATE = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7+ Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"
TOUR = "e4 d5 e5 f5 exf6 Nc6 fxg7 Be6 gxh8=N Qd7 Nf3 O-O-O Bb5 Kb8 O-O Re8 Bxc6 Qxc6"
# White, Black, Date, ECO, WhiteElo, the moves and the result. Each is near the edge of some row.
GAMES = [
    ("Carlsen, M", "So", "2019.10.15", "B20", "2700", "e4 $1 c5 {sharp} (1... e5) Nf3", "*"),
    ("Magnus Carlsen", "carlsen", "2018.12.31", "B29", "2699", "Nf3 c5 e4", "1-0"),
    ("So", "Carlsen", "2019.??.??", "B30", "950", "f3 e5 g4 Qh4#", "0-1"),
    ("Ann", "Bob", "????.??.??", "A00", "?", STALEMATE, "1/2-1/2"),
    ("Ann", "Bob", "2017.01.01", "B20", "2850", TOUR, "*"),
    ("Ann", "Bob", "2017.01.01", "B20", "2850", f"{TOUR} d3 Nf6", "*"),
    ("Ann", "Bob", "2017.01.02", "B20", "2850", f"{TOUR} d3 Nf6", "*"),
    ("Cy", "Di", "2020.01.01", "C20", "1200", "e4 e5 Qh5 Nf6 Qxf7+ Kxf7 d3", "0-1"),
    ("Cy", "Di", "2020.01.01", "C20", "1200", "e4 e5 Nf3 Qh4 Nxh4 d6 d3", "1-0"),
    ("Cy", "Di", "2020.01.01", "A00", "1200", "Re2 Ke6", "*"),
]
SET_UP = {9: '[SetUp "1"]\n[FEN "8/4k3/8/8/8/4K3/8/4R3 w - - 0 1"]\n'}
BROKEN = '[Event "broken"]\n[Result "*"]\n\n1. e4 e5 2. Ke3 *\n\n'


def game_text(number, white, black, date, eco, rating, moves, result):
    tags = {"Event": number, "White": white, "Black": black, "Date": date, "Result": result}
    tags |= {"ECO": eco, "WhiteElo": rating}
    head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return f"{head}{SET_UP.get(number, '')}\n{moves} {result}\n\n"


def events(text):
    return re.findall(r'\[Event "(\w+)"\]', text)


def move_words(text):
    movetext = re.sub(r"(?m)^\[.*", "", text)
    return re.sub(r"\d+\.+|[{}()]", " ", movetext).split()


def fens(text):
    return re.findall(r"(?:\w+/){7}\w+ [wb] \S+ \S+ \d+ \d+", " ".join(move_words(text)))


def uci_moves(text):
    return re.findall(r"\b(?:[a-h][1-8]){2}[nbrq]?\b", text.lower())


def split_files(folder):
    return {path.name: events(path.read_text()) for path in Path(folder).glob("[A-E]??.pgn")}


def sicilians(text):
    return [events(game) for game in text.split("\n\n[") if '[Opening "Sicilian"]' in game]


def moves_in_json(text):
    return re.findall(r'"(?:move|san)" ?: "([^"]+)"', text)


# How the outputs are compared, by pgn-extract's option. The others must select the same games.
VIEWS = {
    "-C": move_words,
    "-Wuci": uci_moves,
    "-Wxolalg": lambda text: move_words(text.replace("=", "")),
    "-WsanBSLTDK": move_words,
    "-F": lambda text: fens(text.replace('"', "")),
    "--fencomments": fens,
    "-eFILE": lambda text: sicilians(text.replace("\n\n[", "\n\n[[")),
}


def pgn_extract(options):
    arguments = [PROGRAM, "--quiet", *shlex.split(options), "games.pgn"]
    return subprocess.run(arguments, capture_output=True, text=True, check=False)


def test_every_row_of_the_table_is_found():
    assert len(ROWS) == PAGE.split("## If")[1].count("\n| `") > 20


@pytest.mark.parametrize(("theirs", "file", "ours"), ROWS, ids=[row[0] for row in ROWS])
def test_a_row(command, theirs, file, ours):
    option = theirs.split()[0]
    text = "".join(game_text(number, *game) for number, game in enumerate(GAMES))
    Path("games.pgn").write_text(text + BROKEN * (option in ("-r", "--keepbroken")))
    Path("FILE").write_text(file + "\n")
    done = pgn_extract(theirs)
    if option == "-oout.pgn":
        Path("out.pgn").rename("theirs.pgn")
    status, printed, said = command(*shlex.split(ours), "games.pgn")
    if option == "-r":
        assert (status, done.stdout) == (1, "")
        assert "Ke3" in done.stderr and "Ke3" in printed + said
    elif option == "-E3":
        assert split_files(".") == split_files("FOLDER") != {}
    elif option == "-oout.pgn":
        assert events(Path("out.pgn").read_text()) == events(Path("theirs.pgn").read_text()) != []
    elif option == "--json":
        sans = [move["san"] for line in printed.splitlines() for move in json.loads(line)["moves"]]
        assert sans == moves_in_json(pgn_extract(f"{theirs} -V").stdout) != []
    elif option in VIEWS:
        assert VIEWS[option](printed) == VIEWS[option](done.stdout) != []
    else:
        assert events(printed) == events(done.stdout)
        assert [] != events(printed) != events(text)


def test_pgn_extract_also_drops_the_same_moves_by_other_players(command):
    first, second = (
        game_text(number, white, black, "2017.01.01", "B20", "?", f"{TOUR} d3 Nf6", "*")
        for number, (white, black) in enumerate([("Ann", "Bob"), ("Cy", "Di")])
    )
    Path("games.pgn").write_text(first + second)
    assert events(pgn_extract("-D").stdout) == ["0"]
    assert events(command("select", "--unique", "games.pgn")[1]) == ["0", "1"]
