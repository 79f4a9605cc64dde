"""Gives the Lark parser for the language of queries.

A wheel holds the parser ready built, which saves each start a twentieth of a second. That file is
ignored if the grammar or the version of Lark has changed since it was written.
"""

import io
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark

SAVED_PARSER = "query.pickle"

_FOLDER = Path(__file__).parent


@cache
def query_parser(start_rule: str) -> lark.Lark:
    """Return the parser for one of the start rules of query.lark."""
    stamp = _stamp(start_rule)
    with suppress(FileNotFoundError), open(_FOLDER / SAVED_PARSER, "rb") as file:
        if file.read(len(stamp)) == stamp:
            return lark.Lark.load(file)
    return _build(start_rule)


def saved_parser() -> bytes:
    """Return what a wheel holds as the file `SAVED_PARSER`: the parser for a whole query."""
    stream = io.BytesIO()
    stream.write(_stamp("query"))
    _build("query").save(stream)
    return stream.getvalue()


def _build(start_rule: str) -> lark.Lark:
    return lark.Lark(_grammar(), parser="lalr", start=start_rule)


def _stamp(start_rule: str) -> bytes:
    """Return all that a parser depends on."""
    return f"{lark.__version__}\0{start_rule}\0{_grammar()}\0".encode()


def _grammar() -> str:
    return (_FOLDER / "query.lark").read_text("utf-8")
