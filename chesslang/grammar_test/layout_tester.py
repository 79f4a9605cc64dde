"""Checks a layout by writing whole games and reading them back.

The trials start with a game of one move. Each adds one thing to those that have passed, such as a
second game or a comment, so the first trial that fails names the cause.
"""

from collections.abc import Iterator
from itertools import takewhile

from chesslang import ir
from chesslang.diagnostics import ChesslangError, InexpressibleError, count_of, quoted
from chesslang.grammar.expression import Literal, find_rule, rule_names
from chesslang.grammar.named_fields import field_name, holds_moves
from chesslang.grammar.samples import sample_text
from chesslang.grammar_test.comparison import (
    GameComparison,
    ReadBack,
    compare_games,
    error_summary,
    first_difference,
)
from chesslang.interpreter.tree import GameTree
from chesslang.registry.dialect import Dialect, fen_writer
from chesslang.rules.board import STANDARD_START, Board
from chesslang.rules.movegen import legal_en_passant
from chesslang.rules.pieces import NO_SQUARE

Failure = tuple[str, str]
"""A kind of problem, and an example of it."""

_RESULTS = (ir.UNFINISHED, ir.WHITE_WINS, ir.BLACK_WINS, ir.DRAWN)
_AWKWARD_VALUE = 'O\'Hara, Zoë "Z"; 2nd'
# A layout whose `export` has none of these holds one game in a file.
_GAME_OPENERS = ("tag", "count", "movetext", "position", "start_position")
_MISREADS_MOVES = "misreads moves that run together or look like part of the layout"
_MISREADS_POSITION = "misreads a position that it writes"


class LayoutTester:
    """Runs the trials on one dialect."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._exported = rule_names(dialect.grammar.rule("export"))
        self._has_moves = dialect.exporter.holds_moves
        self._plain_tags = self._tags("x")

    def failures(self, games: list[list[int]]) -> Iterator[Failure]:
        """Yield what goes wrong with some games, whose moves can all be written one by one."""
        yield from self._hidden_tokens()
        if not games:
            return
        one_move = self._game(games[0][:1])
        if failure := self._trial("does not read back what its `export` writes", [one_move]):
            yield failure
            return
        passed = []
        for number, moves in enumerate(games):
            game = self._game(moves, result=_RESULTS[number % len(_RESULTS)])
            failure = self._trial(
                _MISREADS_MOVES if self._has_moves else _MISREADS_POSITION, [game]
            )
            if number == 0:
                failure = failure or self._one_move_a_line(game)
            if failure:
                yield failure
            else:
                passed.append(moves)
        if passed:
            yield from filter(None, self._further_trials(passed))

    def _further_trials(self, games: list[list[int]]) -> Iterator[Failure | None]:
        """Try several games in one file, then tags, annotations and start positions."""
        short_games = [self._game(moves[:4], result=ir.DRAWN) for moves in [games[0], *games[:2]]]
        if self._dialect.exporter.fields or not self._exported.isdisjoint(_GAME_OPENERS):
            yield self._trial("does not tell where one game ends and the next begins", short_games)
        if self._dialect.grammar.is_script:
            return
        yield self._lost_tag()
        tagged = self._game(games[0][:4])
        tagged.tags = self._tags(_AWKWARD_VALUE)
        yield self._trial("misreads a tag", [tagged])
        annotated = self._annotated_game(games[0])
        yield self._trial("misreads a comment, a glyph or a variation", [annotated])
        for start, moves in _varied_positions(games):
            game = self._game(moves[:2] if self._has_moves else [], start)
            yield self._trial(_MISREADS_POSITION, [game], may_refuse=True)

    def _hidden_tokens(self) -> Iterator[Failure]:
        """Find alternatives of `item` whose sample text is taken by an earlier alternative."""
        token_rules = self._dialect.reader.token_rules
        for rule in token_rules.rules:
            text = sample_text(rule.expression)
            # One sample says little about a pattern, unless it starts with a sign of its own.
            is_typical = text and (isinstance(rule.body, Literal) or not text[0].isalnum())
            if not is_typical or rule.is_rare or rule.field_matcher.spans(text) is None:
                continue
            winner, stop = token_rules.rule_at(text, 0, len(text))
            harmless = (rule.lower(text, 0, len(text), len(text)).kind, ir.MOVE)
            if winner and winner.lower(text, 0, stop, len(text)).kind not in harmless:
                example = (
                    f"{quoted(text)} is read as `{winner.name}`; put it under `-> tried_first`"
                )
                yield "has an item that an earlier one hides", example

    def _lost_tag(self) -> Failure | None:
        """The writer leaves out a tag that would not read back, so `_trial` cannot see this."""
        if "tag" not in self._exported:
            return None
        text = self._dialect.exporter.tags.format_tag("White", "Ann")
        read = self._dialect.reader.token_rules.lower(text)
        if isinstance(read, ir.Tag) and (read.name, read.value) == ("White", "Ann"):
            return None
        return "leaves out the tags", f"{quoted(text)} is not read back as that tag"

    def _game(
        self, moves: list[int], start: Board = STANDARD_START, result: str = ir.UNFINISHED
    ) -> GameTree:
        game = GameTree(start)
        game.result, game.tags = result, self._plain_tags
        for move in moves:
            game.main_line.play(move)
        return game

    def _tags(self, preferred: str) -> dict[str, str]:
        """Give each tag that the layout names the preferred value, or else one that fits."""
        tags = {"White": preferred} if "tag" in self._exported else {}
        for rule_name, writer in self._dialect.exporter.fields.items():
            name, rule = field_name(rule_name), writer.rule
            if not self._dialect.grammar.tags.role(name) and not holds_moves(rule):
                values = (preferred, "x", "1", sample_text(find_rule(rule, "field_value") or rule))
                tags[name] = next((text for text in values if writer.format(text) is not None), "")
        return tags

    def _annotated_game(self, moves: list[int]) -> GameTree:
        game = self._game(moves[:4])
        variation = game.main_line.branch_at(0)
        variation.play(moves[0])
        annotations = (ir.Nag(1), ir.Comment('a "good" move, or so'), variation)
        game.main_line.annotations.extend((1, annotation) for annotation in annotations)
        return game

    def _trial(
        self, summary: str, games: list[GameTree], may_refuse: bool = False
    ) -> Failure | None:
        """Write games as one file and read it back. With `may_refuse`, the writer may say no."""
        exporter, left_out = self._dialect.exporter, set[str]()
        try:
            texts = [exporter.format_game(game, left_out) for game in games]
        except ChesslangError as error:
            is_excused = may_refuse and isinstance(error, InexpressibleError)
            return None if is_excused else ("cannot write a whole game", str(error))
        wrong = self._misreading(exporter.file_header + "".join(texts), games, left_out)
        return (summary, wrong) if wrong else None

    def _one_move_a_line(self, game: GameTree) -> Failure | None:
        """Try the moves without their numbers, which people often leave out."""
        tokens = rule_names(self._dialect.grammar.rule("item"))
        if "movetext" not in self._exported or "MOVE" not in tokens:
            return None
        text = "".join(f"{move_text}\n" for move_text in self._move_texts(game))
        wrong = self._misreading(text, [game], {"results", "tags"})
        return ("joins moves across the end of a line", wrong) if wrong else None

    def _move_texts(self, game: GameTree) -> list[str]:
        return [self._dialect.formatter.format(*ply) for ply in game.main_line.plies()]

    def _misreading(self, text: str, games: list[GameTree], left_out: set[str]) -> str:
        """Say how a text fails to read back as some games, or return "" if it does not fail."""
        read = ReadBack(self._dialect, text)
        if self._has_moves and len(games) == len(read.games) == 1:
            moves = games[0].main_line.moves
            pairs = zip(read.games[0].main_line.moves, moves, strict=False)
            ply = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            if ply < len(moves) and (len(moves) > 1 or not read.has_error):
                return self._wrong_move(games[0], read, ply)
        if read.has_error:
            error = read.first_error()
            line = text.split("\n")[error.line - 1]
            return f"in {quoted(line, 120)}, {error_summary(error)}"
        if len(read.games) != len(games):
            count = count_of(len(read.games), "game")
            return f"{quoted(text, 120)} is read as {count}, not {len(games)}"
        for actual, original in zip(read.games, games, strict=True):
            boards = GameComparison(
                "the board", self._last_board(actual), self._last_board(original)
            )
            others = compare_games(actual, original, self._unwritten_parts(original, left_out))
            if wrong := first_difference(boards, *others):
                return f"{wrong.subject} {wrong.expected} comes back as {wrong.actual}"
        return ""

    def _wrong_move(self, original: GameTree, read: ReadBack, ply: int) -> str:
        """Describe the first move that did not come back, with its neighbours."""
        texts, game = self._move_texts(original), read.games[0]
        context = quoted(" ".join(texts[max(ply - 1, 0) : ply + 2]), 120)
        token, line = read.error_text, game.main_line
        if ply < len(line.moves):
            token = game.raw.buffer.token_text(game.raw.first + line.token_index(ply))
        if token and token != texts[ply]:
            return f"in {context}, {quoted(token)} is read where {quoted(texts[ply])} was written"
        return f"in {context}, {quoted(texts[ply])} is not read as that move"

    def _unwritten_parts(self, game: GameTree, left_out: set[str]) -> set[str]:
        """Return the parts of a game that need not come back, given what the writer left out."""
        parts = set()
        lost_comments = any("comment" in kind for kind in left_out)
        if not self._has_moves or lost_comments or left_out & {"glyphs", "variations"}:
            parts.add("moves")
        if "results" in left_out or game.result == ir.UNFINISHED:
            parts.add("result")
        if any("tag" in kind for kind in left_out):
            parts.add("tags")
        return parts

    def _last_board(self, game: GameTree) -> str:
        """Write a game's last position, with only the fields that the layout has."""
        if self._dialect.grammar.is_script:
            return game.final_cells()
        layout_names = self._dialect.grammar.layout_names
        names = ("placement", "side_to_move", "castling_rights", "en_passant_square")
        fields = zip(names, fen_writer().write(game.main_line.position).split(), strict=False)
        has_all = "position" not in layout_names
        return " ".join(field for name, field in fields if has_all or name in layout_names)


def _varied_positions(games: list[list[int]]) -> Iterator[tuple[Board, list[int]]]:
    """Yield positions that differ in castling rights or en passant, with the moves after each."""
    seen: set[tuple[str, int]] = set()
    for moves in games:
        position = STANDARD_START.copy()
        for ply, move in enumerate(moves, 1):
            position.make(move)
            if legal_en_passant(position) != NO_SQUARE:
                feature = ("en passant", position.turn)
            else:
                feature = ("castling", position.castling_rights)
            if feature not in seen:
                seen.add(feature)
                yield position.copy(), moves[ply:]
