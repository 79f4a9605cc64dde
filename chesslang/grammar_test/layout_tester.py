"""Testing a layout: whole games are written and read back, from the plainest up.

Each trial adds one thing to those that have passed, so the first to fail names the cause.
"""

from collections.abc import Iterator
from itertools import takewhile

from chesslang import ir
from chesslang.diagnostics import ChesslangError, InexpressibleError, count_of, quoted
from chesslang.grammar.expression import Literal, find_rule, rule_names
from chesslang.grammar.named_fields import field_name, holds_moves
from chesslang.grammar.samples import sample_text
from chesslang.grammar_test.examples import Explain, errors_in, movetext, played, said, shown
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import TokenBuffer
from chesslang.registry.dialect import Dialect, fen_writer
from chesslang.rules.board import STANDARD_START, Board
from chesslang.rules.movegen import legal_en_passant
from chesslang.rules.pieces import NO_SQUARE

# A kind of problem, and an example of it.
Failure = tuple[str, str]

_RESULTS = (ir.UNFINISHED, ir.WHITE_WINS, ir.BLACK_WINS, ir.DRAWN)
_RUN_TOGETHER = "misreads moves that run together or look like part of the layout"
_HIDDEN = "has an item that an earlier one hides"
_AWKWARD_VALUE = 'O\'Hara, Zoë "Z"; 2nd'
# A layout whose `export` has none of these holds one game in a file.
_BOUNDARIES = ("tag", "count", "movetext", "position", "start_position")


class LayoutTester:
    def __init__(self, dialect: Dialect, explain: Explain | None) -> None:
        self._dialect = dialect
        self._explain = explain
        self._holds = rule_names(dialect.grammar.rule("export"))
        self._has_moves = dialect.exporter.holds_moves
        self._plain_tags = self._tags("x")

    def failures(self, games: list[list[int]]) -> Iterator[Failure]:
        yield from self._hidden_items()
        if not games:
            return
        first = self._game(games[0][:1])
        if failure := self._trial("does not read back what its `export` writes", [first]):
            yield failure
            return
        summary = _RUN_TOGETHER if self._has_moves else "misreads a position that it writes"
        sound = []
        for number, moves in enumerate(games):
            game = self._game(moves, result=_RESULTS[number % len(_RESULTS)])
            failure = self._trial(summary, [game]) or (None if number else self._one_a_line(game))
            yield from [failure] if failure else []
            sound += [] if failure else [moves]
        yield from filter(None, self._further_trials(sound) if sound else [])

    def _further_trials(self, games: list[list[int]]) -> Iterator[Failure | None]:
        short = [self._game(moves[:4], result=ir.DRAWN) for moves in [games[0], *games[:2]]]
        if self._dialect.exporter.fields or not self._holds.isdisjoint(_BOUNDARIES):
            yield self._trial("does not tell where one game ends and the next begins", short)
        if self._dialect.grammar.is_script:
            return
        yield self._lost_tag()
        tagged = self._game(games[0][:4])
        tagged.tags = self._tags(_AWKWARD_VALUE)
        yield self._trial("misreads a tag", [tagged])
        yield self._trial("misreads a comment, a glyph or a variation", [self._annotated(games[0])])
        for start, moves in _telling_positions(games):
            game = self._game(moves[: 2 * self._has_moves], start)
            yield self._trial("misreads a position that it writes", [game], may_refuse=True)

    def _hidden_items(self) -> Iterator[Failure]:
        items = self._dialect.reader.token_rules
        for kind in items.rules:
            text = sample_text(kind.expression)
            # One text says little of a pattern, unless that starts with a sign of its own.
            is_telling = text and (isinstance(kind.body, Literal) or not text[0].isalnum())
            if is_telling and not kind.is_rare and kind.field_matcher.spans(text) is not None:
                taker, stop = items.rule_at(text, 0, len(text))
                meant = kind.lower(text, 0, len(text), len(text))
                if taker and taker.lower(text, 0, stop, len(text)).kind not in (
                    meant.kind,
                    ir.MOVE,
                ):
                    advice = "put it under `-> tried_first`"
                    yield _HIDDEN, f"{quoted(text)} is read as `{taker.name}`; {advice}"

    def _lost_tag(self) -> Failure | None:
        if "tag" not in self._holds:
            return None
        text = self._dialect.exporter.tags.format_tag("White", "Ann")
        read = self._dialect.reader.token_rules.lower(text)
        if isinstance(read, ir.Tag) and (read.name, read.value) == ("White", "Ann"):
            return None
        return "leaves out the tags", f"{quoted(text)} is not read back as that tag"

    def _game(
        self, moves: list[int], start: Board = STANDARD_START, result: str = ir.UNFINISHED
    ) -> PlayedGame:
        game = PlayedGame(start, RawGame(TokenBuffer(""), 0, 0))
        game.result, game.tags = result, self._plain_tags
        for move in moves:
            game.main_line.play(move)
        return game

    def _tags(self, wish: str) -> dict[str, str]:
        """For each tag that the layout names, this value, or else one that its field can hold."""
        grammar, tags = self._dialect.grammar, {"White": wish} if "tag" in self._holds else {}
        for word, writer in self._dialect.exporter.fields.items():
            name, field = field_name(word), writer.rule
            values = (wish, "x", "1", sample_text(find_rule(field, "field_value") or field))
            if not grammar.tags.role(name) and not holds_moves(field):
                tags[name] = next((one for one in values if writer.format(one) is not None), "")
        return tags

    def _annotated(self, moves: list[int]) -> PlayedGame:
        game = self._game(moves[:4])
        variation = game.main_line.branch_at(0)
        variation.play(moves[0])
        notes = (ir.Nag(1), ir.Comment('a "good" move, or so'), variation)
        game.main_line.annotations.extend((1, note) for note in notes)
        return game

    def _trial(
        self, summary: str, games: list[PlayedGame], may_refuse: bool = False
    ) -> Failure | None:
        """With `may_refuse`, a layout need not have a way to write such a game."""
        exporter, left_out = self._dialect.exporter, set[str]()
        try:
            text = exporter.file_header + "".join(
                [exporter.format_game(game, left_out) for game in games]
            )
        except ChesslangError as error:
            is_excused = may_refuse and isinstance(error, InexpressibleError)
            return None if is_excused else ("cannot write a whole game", str(error))
        wrong = self._misreading(text, games, left_out)
        return (summary, wrong) if wrong else None

    def _one_a_line(self, game: PlayedGame) -> Failure | None:
        """People leave out the numbers that would keep moves apart."""
        if "movetext" not in self._holds or "MOVE" not in rule_names(
            self._dialect.grammar.rule("item")
        ):
            return None
        text = "".join(
            f"{self._dialect.formatter.format(*ply)}\n" for ply in game.main_line.plies()
        )
        wrong = self._misreading(text, [game], {"results", "tags"})
        return ("joins moves across the end of a line", wrong) if wrong else None

    def _misreading(self, text: str, games: list[PlayedGame], left_out: set[str]) -> str:
        scores = played(self._dialect, text)
        read = [game for game in scores if game.raw.number]
        if self._has_moves and len(games) == len(read) == 1:
            pairs = zip(read[0].main_line.moves, games[0].main_line.moves, strict=False)
            ply = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            if ply < len(games[0].main_line.moves) and (
                len(games[0].main_line.moves) > 1 or not errors_in(scores)
            ):
                return self._wrong_move(games[0], read[0], ply)
        for finding, game in errors_in(scores):
            line = text.split("\n")[finding.span.line_column_range()[0] - 1]
            cause = (
                said(self._explain(self._dialect, finding, game)) if self._explain else "an error"
            )
            return f"in {quoted(line, 120)}, {cause}"
        if len(read) != len(games):
            return f"{quoted(text, 120)} is read as {count_of(len(read), 'game')}, not {len(games)}"
        for ours, original in zip(read, games, strict=True):
            for what, got, wanted in self._facts(ours, original, left_out):
                if got != wanted:
                    return f"{what} {shown(wanted)} comes back as {shown(got)}"
        return ""

    def _wrong_move(self, original: PlayedGame, read: PlayedGame, ply: int) -> str:
        texts = [self._dialect.formatter.format(*one) for one in original.main_line.plies()]
        suspect = quoted(" ".join(texts[max(ply - 1, 0) : ply + 2]), 120)
        batch, items = read.raw.buffer, read.main_line.token_indexes
        errors = [finding.span.text() for finding in read.diagnostics if finding.is_error]
        cut = batch.token_text(items[ply]) if ply < len(items) else "".join(errors[:1])
        if cut and cut != texts[ply]:
            return f"in {suspect}, {quoted(cut)} is read where {quoted(texts[ply])} was written"
        return f"in {suspect}, {quoted(texts[ply])} is not read as that move"

    def _facts(
        self, read: PlayedGame, original: PlayedGame, left_out: set[str]
    ) -> Iterator[tuple[str, str, str]]:
        """What must survive, unless the writer has said that it left it out."""
        yield "the board", self._board(read), self._board(original)
        notes = [one for one in left_out if "comment" in one or one in ("glyphs", "variations")]
        if self._has_moves and not notes:
            read.main_line.annotations[:] = (
                read.main_line.annotations if original.main_line.annotations else []
            )
            yield "the movetext", movetext(read), movetext(original)
        if "results" not in left_out and original.result != ir.UNFINISHED:
            yield "the result", read.final_result(), original.result
        if not any("tag" in one for one in left_out):
            for name, value in original.tags.items():
                yield f"the tag {name}", read.tags.get(name, ""), value

    def _board(self, game: PlayedGame) -> str:
        """The last position, as far as the layout has fields for it."""
        grammar = self._dialect.grammar
        if grammar.is_script:
            return game.final_cells()
        fields = fen_writer().write(game.main_line.position).split()
        words = ("placement", "side_to_move", "castling_rights", "en_passant_square")
        has_all = "position" not in grammar.layout_names
        return " ".join(
            field
            for word, field in zip(words, fields, strict=False)
            if has_all or word in grammar.layout_names
        )


def _telling_positions(games: list[list[int]]) -> Iterator[tuple[Board, list[int]]]:
    """Positions that differ in their castling rights or en passant, with the moves after them."""
    seen: set[tuple[int, int]] = set()
    for moves in games:
        position = STANDARD_START.copy()
        for ply, move in enumerate(moves, 1):
            position.make(move)
            is_passing = legal_en_passant(position) != NO_SQUARE
            state = (position.turn, -1) if is_passing else (0, position.castling_rights)
            if state not in seen:
                seen.add(state)
                yield position.copy(), moves[ply:]
