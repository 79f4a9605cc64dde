"""The query parser that a wheel holds ready built."""

import shutil

import lark
import pytest

from chesslang.query import query_parser as module
from chesslang.query.query_parser import SAVED_PARSER, query_parser, saved_parser

load = query_parser.__wrapped__  # Without the cache.


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copy(module._FOLDER / "query.lark", tmp_path)
    monkeypatch.setattr(module, "_FOLDER", tmp_path)
    (tmp_path / SAVED_PARSER).write_bytes(saved_parser())
    return tmp_path


def is_saved(parser):
    return parser.source_path == "<deserialized>"


def accepted_after(parser, text):
    with pytest.raises(lark.UnexpectedInput) as caught:
        parser.parse(text)
    return caught.value.interactive_parser.accepts()


def test_the_saved_parser_reads_as_a_new_one_does(folder):
    saved = load("query")
    (folder / SAVED_PARSER).unlink()
    new = load("query")
    assert is_saved(saved) and not is_saved(new)
    text = 'NOT (WhiteElo-BlackElo >= 100 or Date < 2020.01) and has "Nf5"'
    assert saved.parse(text) == new.parse(text)
    for broken in ("WhiteElo >=", "(a = 1", "a = 1 ?"):
        assert accepted_after(saved, broken) == accepted_after(new, broken)


def test_it_serves_only_its_own_start_rule(folder):
    assert load("pieces").parse("Nf5 kg8").children == ["Nf5", "kg8"]


def test_it_is_ignored_once_the_grammar_has_changed(folder):
    with open(folder / "query.lark", "a") as file:
        file.write("// A change.\n")
    assert not is_saved(load("query"))


def test_it_is_ignored_by_another_version_of_lark(folder, monkeypatch):
    monkeypatch.setattr(lark, "__version__", "0")
    assert not is_saved(load("query"))
