"""Applies a query to games, and gathers what its closing warnings need."""

from collections.abc import Mapping

from chesslang.interpreter.tree import GameTree, PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.query.conditions import Candidate
from chesslang.query.query import Query
from chesslang.query.tags import MAX_TAG_NAMES, TagReader
from chesslang.visitors.visitor import Output, VisitorContext, VisitorFactory, WrappingVisitor


class QueryFilter(WrappingVisitor):
    """Passes on to the visitor that `inner` makes only the games that match a query."""

    def __init__(self, context: VisitorContext, query: Query, inner: VisitorFactory) -> None:
        super().__init__(context, inner)
        self._condition = query.condition
        self._tags = TagReader(context.dialect)
        self._unseen_tags = query.tag_names() - {name.lower() for name in context.tag_names}
        self._examples: dict[int, tuple[int, str]] = {}
        self.needs_moves |= self._condition.needs_moves()

    def visit_headers(self, raw_game: RawGame, /) -> list[Output] | None:
        if not raw_game.is_whole_game():
            return self.inner.visit_headers(raw_game)
        if self._unseen_tags:
            self._note_tag_names(self._tags.tags(raw_game))
        candidate = Candidate(self._tags, raw_game)
        verdict = self._condition.verdict(candidate)
        if verdict is None:
            return None
        outputs = self.inner.visit_headers(raw_game) if verdict else self._skip(raw_game)
        if outputs is not None and candidate.incomparable:
            self._count(candidate.incomparable)  # A game that is to be played is counted then.
        return outputs

    def visit(self, game: PlayedGame, /) -> list[Output]:
        if not game.is_valid():
            self._note_tag_names(self._tags.tags(game))
        elif not self.matches(game):
            return self._skip(game.raw)
        return self.inner.visit(game)

    def matches(self, game: GameTree) -> bool:
        if self._unseen_tags:
            self._note_tag_names(self._tags.tags(game))
        candidate = Candidate(self._tags, game)
        verdict = self._condition.verdict(candidate)
        if candidate.incomparable:
            self._count(candidate.incomparable)
        return bool(verdict)

    def _skip(self, raw_game: RawGame) -> list[Output]:
        return self.inner.on_skip(raw_game) if raw_game.number == 1 else []

    def _count(self, incomparable: tuple[int, str]) -> None:
        """Count a game under its comparison's first example, so that the counter stays small."""
        self.context.counts[self._examples.setdefault(incomparable[0], incomparable)] += 1

    def _note_tag_names(self, tags: Mapping[str, str]) -> None:
        """Collect names, to tell which of the query's tags no game has, and what was meant."""
        seen = self.context.tag_names
        if not seen.issuperset(tags):
            has_room = len(seen) < MAX_TAG_NAMES
            seen.update(name for name in tags if has_room or name.lower() in self._unseen_tags)
            self._unseen_tags -= {name.lower() for name in tags}
