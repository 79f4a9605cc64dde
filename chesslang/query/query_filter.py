"""Any product, of just the games that a query holds for."""

from collections.abc import Mapping

from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.query.query import Query
from chesslang.query.tags import TagReader
from chesslang.visitors.visitor import Output, Visitor, VisitorContext, VisitorFactory

_MOST_NAMES = 1_000


class QueryFilter(Visitor):
    def __init__(self, context: VisitorContext, query: Query, inner: VisitorFactory) -> None:
        super().__init__(context)
        self._condition = query.condition
        self._unseen = {name.lower() for name in query.tags}
        self._tags = TagReader(context.dialect)
        self._inner = product = inner(context)
        self.needs_annotations, self.needs_steps = product.needs_annotations, product.needs_steps
        self.needs_source = product.needs_source
        self.needs_moves = product.needs_moves or self._condition.needs_moves()

    def visit_headers(self, score: RawGame) -> list[Output] | None:
        if not score.is_whole_game():
            return self._inner.visit_headers(score)
        if self._unseen:
            self._note_names(self._tags.of(score))
        verdict = self._condition.verdict(self._tags, score, None)
        if verdict is False:
            return self._inner.on_skip(score) if score.number == 1 else []
        return self._inner.visit_headers(score) if verdict else None

    def _note_names(self, tags: Mapping[str, str]) -> None:
        seen = self.context.tag_names
        if not seen.issuperset(tags):
            names = [one for one in tags if len(seen) < _MOST_NAMES or one.lower() in self._unseen]
            seen.update(names)
            self._unseen -= {name.lower() for name in names}

    def visit(self, game: PlayedGame) -> list[Output]:
        if game.is_valid() and not self._condition.verdict(self._tags, game.raw, game):
            return self._inner.on_skip(game.raw) if game.raw.number == 1 else []
        return self._inner.visit(game)

    def renumber(self, output: Output, games: int) -> Output:
        return self._inner.renumber(output, games)
