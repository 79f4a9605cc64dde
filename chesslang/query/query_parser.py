"""The Lark parser of queries. A wheel holds it ready-made, which spares each start its building."""

import io
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark

SAVED = "query.pickle"

_GRAMMAR = Path(__file__).with_name("query.lark")


@cache
def query_parser() -> lark.Lark:
    with suppress(FileNotFoundError), open(_GRAMMAR.with_name(SAVED), "rb") as file:
        if pickle.load(file) == _ingredients():
            return lark.Lark.load(file)
    starts = ["query", "pieces", "armies"]
    return lark.Lark(_GRAMMAR.read_text("utf-8"), parser="lalr", start=starts)


def saved_parser() -> bytes:
    """What a wheel holds as `SAVED`."""
    stream = io.BytesIO()
    pickle.dump(_ingredients(), stream)
    query_parser().save(stream)
    return stream.getvalue()


def _ingredients() -> tuple[str, bytes]:
    return lark.__version__, _GRAMMAR.read_bytes()
