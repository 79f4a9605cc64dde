"""Where a dialect's file and its imports are found."""

import os
import pickle

import pytest

import chesslang
from chesslang.grammar.catalog import BUILT_IN, Catalog


@pytest.fixture(autouse=True)
def no_listed_folders(monkeypatch):
    monkeypatch.delenv("CHESSLANG_GRAMMARS", raising=False)


def knight_as(letter, path, base="san"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'%import .{base} (move, piece)\n%override piece: "{letter}" -> knight\n')
    return path


def knight_move(dialect, **options):
    return chesslang.convert("Nf3", "pgn", to=dialect, **options).split()[-2]


def test_every_file_in_the_built_in_folder_is_a_dialect():
    stems = sorted(path.stem for path in BUILT_IN.glob("*.lark"))
    assert [dialect.name for dialect in chesslang.dialects()] == stems
    assert all(dialect.sample and dialect.description for dialect in chesslang.dialects())


def test_a_path_names_a_dialect(tmp_path, monkeypatch):
    path = knight_as("H", tmp_path / "my-horse.lark")
    monkeypatch.chdir(tmp_path)
    assert knight_move(path) == knight_move("my-horse.lark") == "Hf3"


def test_given_folders_come_before_listed_ones_and_those_before_built_ins(tmp_path, monkeypatch):
    given, first, second = (tmp_path / name for name in ("given", "first", "second"))
    for letter, folder in zip("XYZ", (given, first, second), strict=True):
        knight_as(letter, folder / "german.lark")
    knight_as("H", second / "horse.lark")
    assert knight_move("german") == "Sf3"
    listed = [tmp_path / "absent", first, second]
    monkeypatch.setenv("CHESSLANG_GRAMMARS", os.pathsep.join(map(str, listed)))
    assert knight_move("german") == "Yf3"
    assert knight_move("horse") == "Hf3"
    assert knight_move("german", grammar_dirs=[given]) == "Xf3"


def test_a_file_may_import_the_built_in_that_it_shadows_and_changes_no_other(tmp_path):
    knight_as("H", tmp_path / "san.lark")
    moves = [knight_move(name, grammar_dirs=[tmp_path]) for name in ("san", "pgn", "lan")]
    assert moves == ["Hf3", "Nf3", "Ng1-f3"]


def test_an_import_is_found_in_a_grammar_folder(tmp_path):
    knight_as("H", tmp_path / "shelf" / "horse.lark")
    path = tmp_path / "mine.lark"
    path.write_text("%import .horse.move\n")
    assert knight_move(path, grammar_dirs=[tmp_path / "shelf"]) == "Hf3"
    with pytest.raises(chesslang.GrammarError, match="missing-import"):
        knight_move(path)


def test_an_edit_is_seen_by_the_next_call(tmp_path):
    path = tmp_path / "mine.lark"
    path.write_text("%import .horse.move\n")
    for letter in "HJ":
        knight_as(letter, tmp_path / "horse.lark")
        assert knight_move(path) == f"{letter}f3"


def test_a_copy_of_a_catalog_needs_no_files(tmp_path):
    base = knight_as("H", tmp_path / "horse.lark")
    path = knight_as("J", tmp_path / "mine.lark", "horse")
    catalog = Catalog.of([tmp_path])
    statement = catalog.load("mine").statement
    copy = pickle.dumps(catalog)
    base.unlink()
    path.unlink()
    assert pickle.loads(copy).load("mine").statement is statement


@pytest.mark.parametrize(
    ("dialect", "folders", "message"),
    [
        ("germen", [], "did you mean `german`"),
        ("absent.lark", [], "cannot read the grammar absent.lark"),
        ("pgn", ["no-such-folder"], "no-such-folder does not exist"),
    ],
)
def test_what_is_not_found_is_named(dialect, folders, message):
    with pytest.raises(chesslang.ChesslangError, match=message):
        chesslang.check("e4", dialect, grammar_dirs=folders)
