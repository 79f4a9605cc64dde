"""The columns that a table can have, and how a user's options choose among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from chesslang.diagnostics import ChesslangError, join_words, quoted
from chesslang.query.tags import missing_tags
from chesslang.query.value_types import is_rating_tag
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.tables import move_cursor

Per = Literal["game", "move"]


@dataclass(frozen=True)
class Column:
    """A column's name, the type of its values, and where they come from."""

    name: str
    type: type
    tag: str | None = None
    """The name of the tag that it holds."""
    move_field: int | None = None
    """The cursor's field that it holds, if its value differs from move to move."""
    has_users_text: bool = False
    """Whether its text comes from the input, and so may hold bytes that could not be decoded."""


GAME_NUMBER = Column("game", int)

_OF_EVERY_ROW = [
    GAME_NUMBER,
    Column("file", str, has_users_text=True),
    Column("line", int),
    Column("plies", int),
    Column("status", str),
    Column("speed", str, has_users_text=True),
    Column("variant", str),
]
_COLUMNS = {
    "game": [*_OF_EVERY_ROW, Column("fen", str)],
    "move": [
        *_OF_EVERY_ROW,
        Column("ply", int, move_field=move_cursor.PLY),
        Column("side", str, move_field=move_cursor.SIDE),
        Column("san", str, move_field=move_cursor.SAN),
        Column("uci", str, move_field=move_cursor.UCI),
        Column("piece", str, move_field=move_cursor.PIECE),
        Column("captured", str, move_field=move_cursor.CAPTURED),
        Column("fen", str, move_field=move_cursor.FEN),
        Column("fen_before", str, move_field=move_cursor.FEN_BEFORE),
        Column("clock", float, move_field=move_cursor.CLOCK_TIME),
        Column("spent", float, move_field=move_cursor.SPENT),
        Column("evaluation", float, move_field=move_cursor.PAWNS),
        Column("mate", int, move_field=move_cursor.MATE),
        Column("glyphs", str, move_field=move_cursor.NAGS),
        Column("comment", str, move_field=move_cursor.COMMENTS, has_users_text=True),
    ],
}
# The default columns: those before the tags, and those after them.
_DEFAULTS = {
    "game": ("game,file,line", "plies,status,fen"),
    "move": ("game,ply,side,san,uci,piece,captured,fen,clock,evaluation,mate,comment", ""),
}
_FURTHER_DEFAULT_TAGS = ("WhiteElo", "BlackElo", "ECO", "TimeControl", "Termination")
_OPENING_TAG = "Opening"

Names = str | Sequence[str]
"""Several names, or one string with commas between them."""


def choose_columns(
    per: Per, columns: Names | None, tags: Names | None, names_openings: bool = False
) -> list[Column]:
    """Return the columns that `--columns` and `--tags` ask for, or else the default ones."""
    if per not in _COLUMNS:
        raise ChesslangError('`per` is "game" or "move"')
    known = {column.name: column for column in _COLUMNS[per]}
    tag_names = _split(tags or ())
    if columns is None:
        if tags is None and per == "game":
            tag_names = _default_tags(names_openings)
        before, after = ([known[name] for name in _split(names)] for names in _DEFAULTS[per])
        chosen = [*before, *map(_tag_column, tag_names), *after]
    else:
        chosen = [known.get(name) or _named_tag(name, per, tag_names) for name in _split(columns)]
        chosen += map(_tag_column, tag_names)
        if not chosen:
            raise ChesslangError("no column is chosen")
    return _with_distinct_names(chosen)


def column_names(per: Per) -> list[str]:
    return [column.name for column in _COLUMNS[per]]


def _split(names: Names) -> list[str]:
    listed = names.split(",") if isinstance(names, str) else names
    return [name.strip() for name in listed if name.strip()]


def _default_tags(names_openings: bool) -> list[str]:
    required = built_in_dialect(DEFAULT_DIALECT).grammar.tags.required
    return [*required, *_FURTHER_DEFAULT_TAGS, *[_OPENING_TAG] * names_openings]


def _tag_column(name: str) -> Column:
    return Column(name, int if is_rating_tag(name) else str, tag=name, has_users_text=True)


def _named_tag(name: str, per: Per, tag_names: list[str]) -> Column:
    """Take a name for a tag's, unless it looks like a mistyped name of one of our columns."""
    if name[0].isupper() or name in tag_names:
        return _tag_column(name)
    if name in column_names("move"):
        raise ChesslangError(f"the column {quoted(name)} needs a row for each move: add --per move")
    [(_, guess)] = list(missing_tags([name], column_names(per))) or [(name, None)]
    advice = guess or f"the columns are {join_words(column_names(per), 'and')}"
    raise ChesslangError(
        f"there is no column {quoted(name)} (a tag's name starts with a capital); {advice}"
    )


def _with_distinct_names(columns: Iterable[Column]) -> list[Column]:
    """Drop repeats, and rename a tag whose name differs from another column's only in case.

    SQL ignores the case of names, so DuckDB would confuse the tag `FEN` with the column `fen`.
    """
    unique: dict[tuple[bool, str], Column] = {}
    for column in columns:
        unique.setdefault((column.tag is not None, column.name.casefold()), column)
    taken = {name for _, name in unique}
    for (is_tag, name), column in unique.items():
        if is_tag and (False, name) in unique:
            while column.name.casefold() in taken:
                column = replace(column, name=f"{column.name}_tag")
            taken.add(column.name.casefold())
            unique[is_tag, name] = column
    return list(unique.values())
