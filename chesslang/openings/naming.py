"""Adds opening tags to each game, and passes the game on to another visitor."""

from functools import partial
from typing import TYPE_CHECKING

from chesslang.interpreter.tree import PlayedGame
from chesslang.openings.table import REPLACED_TAGS, OpeningTable
from chesslang.parser.splitter import RawGame
from chesslang.visitors.visitor import Output, VisitorContext, VisitorFactory, WrappingVisitor

if TYPE_CHECKING:
    from chesslang.query.query import Query


class OpeningNamer(WrappingVisitor):
    """Has every game played, and sets its tags before the visitor that `inner` makes sees it."""

    def __init__(self, context: VisitorContext, table: OpeningTable, inner: VisitorFactory) -> None:
        super().__init__(context, inner)
        self._table = table
        self.needs_moves = True

    def visit_headers(self, raw_game: RawGame, /) -> None:
        return None

    def visit(self, game: PlayedGame, /) -> list[Output]:
        if game.is_valid():
            self._table.set_tags(game)
        return self.inner.visit(game)


def with_openings(
    inner: VisitorFactory, table: OpeningTable, query: "Query | None"
) -> VisitorFactory:
    """Put the naming of openings, and the query if there is one, in front of a visitor.

    A query that does not ask about the opening goes first, so that the games that their other
    tags rule out are still not played.
    """
    if query is None:
        return partial(OpeningNamer, table=table, inner=inner)
    from chesslang.query.query_filter import QueryFilter

    if REPLACED_TAGS.isdisjoint(query.tag_names()):
        return partial(QueryFilter, query=query, inner=with_openings(inner, table, None))
    return with_openings(partial(QueryFilter, query=query, inner=inner), table, None)
