"""Any product, of just the games that a query holds for."""

from collections.abc import Mapping

from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.query.facts import TagReader
from chesslang.query.query import Query
from chesslang.visitors.visitor import Context, Output, Visitor, VisitorFactory

_MOST_NAMES = 1_000


class Where(Visitor):
    def __init__(self, context: Context, query: Query, inner: VisitorFactory) -> None:
        super().__init__(context)
        self._condition = query.condition
        self._unseen = {name.lower() for name in query.tags}
        self._tags = TagReader(context.dialect)
        self._inner = product = inner(context)
        self.needs_notes, self.needs_steps = product.needs_notes, product.needs_steps
        self.needs_source = product.needs_source
        self.needs_moves = product.needs_moves or self._condition.needs_moves()

    def skim(self, score: RawGame) -> list[Output] | None:
        if not score.is_whole_game():
            return self._inner.skim(score)
        if self._unseen:
            self._note_names(self._tags.of(score))
        verdict = self._condition.verdict(self._tags, score, None)
        if verdict is False:
            return self._inner.passed_over(score) if score.number == 1 else []
        return self._inner.skim(score) if verdict else None

    def _note_names(self, tags: Mapping[str, str]) -> None:
        seen = self.context.tag_names
        if not seen.issuperset(tags):
            names = [one for one in tags if len(seen) < _MOST_NAMES or one.lower() in self._unseen]
            seen.update(names)
            self._unseen -= {name.lower() for name in names}

    def make(self, game: PlayedGame) -> list[Output]:
        if game.is_sound() and not self._condition.verdict(self._tags, game.score, game):
            return self._inner.passed_over(game.score) if game.score.number == 1 else []
        return self._inner.make(game)

    def renumbered(self, output: Output, games: int) -> Output:
        return self._inner.renumbered(output, games)
