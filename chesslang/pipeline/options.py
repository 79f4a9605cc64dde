"""The options that say how games are read, for the command line, the library and the editor."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from chesslang.io.text_stream import check_encoding
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry

if TYPE_CHECKING:
    from chesslang.openings.table import OpeningTable
    from chesslang.query.query import Query


@dataclass(frozen=True, eq=False)
class ReadOptions:
    """How to read and play games. The options are pickled for workers, so all are loaded values."""

    registry: Registry = field(default_factory=Registry)
    dialect: Dialect | None = None
    """With None, each input's dialect is detected."""
    rules: bool = True
    """With False, a move that names its origin is carried out whether it is legal or not."""
    strict: bool = False
    """Whether to warn of all that departs from the dialect's export format."""
    partial: bool = False
    """Whether a game with an error is kept as far as that error."""
    encoding: str = "utf-8"
    variant: str = ""
    """The canonical name of the rules for games that have no `Variant` tag."""
    moves_column: str | None = None
    """The column or field that holds the moves, if it does not have one of the usual names."""
    query: "Query | None" = None
    """Only the games that match it reach the visitor."""
    openings: "OpeningTable | None" = None
    """The table from which games get their `ECO` and `Opening` tags."""
    always_en_passant: bool = False
    """Whether FENs name the en passant square even where no capture is legal."""
    max_errors: int = 0
    """How many errors, and how many warnings, are explained. 0 means all."""

    @classmethod
    def from_names(
        cls,
        dialect: str | None = None,
        *,
        grammar_dirs: Iterable[str | os.PathLike[str]] = (),
        where: str | None = None,
        variant: str | None = None,
        **fields: Any,
    ) -> "ReadOptions":
        """Load what the user has given by name, and raise ChesslangError if any of it is wrong."""
        options = cls(Registry(grammar_dirs), **fields)
        check_encoding(options.encoding)
        if variant is not None:
            from chesslang.grammar.variant_names import canonical_variant

            options = replace(options, variant=canonical_variant(variant))
        if dialect is not None:
            options = replace(options, dialect=options.registry.dialect(dialect))
        if where is not None:
            from chesslang.query.query import parse_query

            options = replace(options, query=parse_query(where, options.registry, options.variant))
        return options

    def with_openings(self, path: str | os.PathLike[str] | None) -> "ReadOptions":
        """Load a table of opening names. With None, `CHESSLANG_OPENINGS` may name one."""
        if not (os.environ.get("CHESSLANG_OPENINGS") if path is None else path):
            return self
        from chesslang.openings.loading import load_openings

        return replace(self, openings=load_openings(path))
