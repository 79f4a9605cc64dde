"""Steps through a game's main line, and works out what a table says of each move.

This is where `table --per move` spends its time. So the cursor keeps its values in machine types,
reads comments as spans of the input, and rewrites only the ranks of a FEN that a move has changed.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from math import nan
from typing import Any, Final

from chesslang.interpreter.tree import GameTree, Line, PlayedGame
from chesslang.ir import (
    COMMENT,
    NAG,
    VARIATION_END,
    VARIATION_START,
    Comment,
    Instruction,
    MoveNumber,
    MovePattern,
    Nag,
)
from chesslang.parser.comment_commands import (
    CLOCK,
    ELAPSED,
    EVALUATION,
    CommentCommands,
    CommentValues,
    unless_nan,
)
from chesslang.parser.tokens import TokenBuffer, ascii_codes, skip_space, skip_space_backward
from chesslang.raw import put, put_int, put_span, text_of
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, fen_writer
from chesslang.rules.board import FIRST_SPECIAL_MOVE, STANDARD_START, Board, origin_of, target_of
from chesslang.rules.movegen import legal_en_passant
from chesslang.rules.pieces import ROLE_NAMES, SIDE_NAMES, WHITE
from chesslang.tables.move_timer import MoveTimer
from chesslang.writer.letter_rows import LONGEST_ROW, LetterWriter
from chesslang.writer.move_formatter import MoveFormatter
from chesslang.writer.simple_moves import NOT_SIMPLE, SimpleMoves

# The fields of a move. Each is one column of a table.
PLY: Final = 0
SIDE: Final = 1
SAN: Final = 2
UCI: Final = 3
PIECE: Final = 4
CAPTURED: Final = 5
NAGS: Final = 6
FEN: Final = 7
FEN_BEFORE: Final = 8
CLOCK_TIME: Final = 9
SPENT: Final = 10
PAWNS: Final = 11
MATE: Final = 12
COMMENTS: Final = 13

_UCI_SLOT: Final = 4  # The length of a plain move in UCI.


class TextBuffer:
    """A text, such as a FEN, in a buffer that is used again for later moves."""

    def __init__(self) -> None:
        self.text: Final[bytearray] = bytearray()
        self.size: int = 0


class IncrementalFenWriter:
    """Writes the FENs of a game's positions in order, and keeps the text of each rank."""

    def __init__(self) -> None:
        writer: Any = fen_writer()
        self._writer: Final[Any] = writer
        self._rank_writer: Final[LetterWriter] = writer.placement_writer
        self._ranks: Final[bytearray] = bytearray(8 * LONGEST_ROW)  # Each has a slot of one size.
        self._rank_sizes: Final[bytearray] = bytearray(8)
        # By en passant square, castling rights and turn: the texts that stand before, between and
        # after the placement and the two counters.
        self._frames: Final[list[list[str] | None]] = [None] * (65 << 5)

    def reset(self, position: Board) -> None:
        row: int
        for row in range(8):
            self._update_rank(position, row)

    def update(self, position: Board, move: int) -> None:
        """Take note of the move that has led to `position`."""
        if move < FIRST_SPECIAL_MOVE:
            origin_row, target_row = origin_of(move) >> 3, target_of(move) >> 3
            self._update_rank(position, origin_row)
            if target_row != origin_row:
                self._update_rank(position, target_row)
        else:
            self.reset(position)

    def write(self, position: Board, fen: TextBuffer) -> None:
        text: bytearray = fen.text
        if position.chess960 or position.is_variant:
            fen.size = put(text, 0, self._writer.write(position))
            return
        frame: list[str] = self._frame(position)
        ranks: bytearray = self._ranks
        sizes: bytearray = self._rank_sizes
        at: int = put(text, 0, frame[0])
        row: int
        for row in range(8):
            # A whole slot is quicker to copy than a part whose length the processor cannot guess.
            put_span(text, at, ranks, row * LONGEST_ROW, (row + 1) * LONGEST_ROW)
            at += sizes[row]
        at = put_int(text, put(text, at - 1, frame[1]), position.halfmove_clock)
        at = put_int(text, put(text, at, frame[2]), position.fullmove_number)
        fen.size = put(text, at, frame[3])

    def _update_rank(self, position: Board, row: int) -> None:
        slot: int = row * LONGEST_ROW
        self._rank_sizes[row] = self._rank_writer.put_row(position, row, self._ranks, slot) - slot

    def _frame(self, position: Board) -> list[str]:
        state: int = (legal_en_passant(position) + 1) << 5
        state |= position.castling_rights << 1 | position.turn
        frame: list[str] | None = self._frames[state]
        if frame is None:
            template = self._writer.format_string(position)
            frame = self._frames[state] = template.format("\0", "\0", "\0").split("\0")
        return frame


class MoveAnnotations:
    """Collects the comments and NAGs after each move of a main line.

    A game that was just read has them among its tokens. Taking them from there is quicker than
    having the interpreter keep them in the tree, where a game from the library has them.
    """

    def __init__(self, wants_nags: bool) -> None:
        self._wants_nags: Final[bool] = wants_nags
        self._game: PlayedGame | None = None
        self._by_ply: dict[int, list[Comment | Nag | Line]] = {}
        self._tokens: TokenBuffer = TokenBuffer("")
        self._token_codes: bytes = b""
        self._starts: memoryview = memoryview(self._tokens.starts)
        self._ends: memoryview = memoryview(self._tokens.ends)
        self._next_move: int = 0  # The index of its token.
        # The comments, joined with spaces, are the span of `text` from `start` to `end`.
        self.text: str = ""
        self.codes: bytes = b""
        self.start: int = 0
        self.end: int = 0
        self.nags: str | None = None

    def begin(self, game: GameTree) -> None:
        if not isinstance(game, PlayedGame):
            self._game, self._by_ply = None, game.main_line.annotations_by_ply()
            return
        played: PlayedGame = game
        self._game = played
        if played.raw.buffer is not self._tokens:
            self._tokens = played.raw.buffer
            self._token_codes = ascii_codes(self._tokens.text)
            self._starts = memoryview(self._tokens.starts)
            self._ends = memoryview(self._tokens.ends)
        self._scan(played.raw.first, played.raw.last)

    def collect(self, ply: int) -> None:
        """Collect what follows move number `ply`. The moves must be taken in order."""
        self.start = self.end = 0
        self.nags = None
        game: PlayedGame | None = self._game
        if game is None:
            for annotation in self._by_ply.get(ply, ()):
                if isinstance(annotation, Comment):
                    self._add_comment(annotation.text, 0, len(annotation.text))
                elif isinstance(annotation, Nag):
                    self._add_nag(annotation)
        elif game.skipped_tokens is None or ply < len(game.main_line.moves):
            self._scan(self._next_move + 1, game.raw.last)
        else:
            # What was skipped after an error becomes a comment, as it does in `convert`.
            first, stop = game.skipped_tokens
            self._scan(self._next_move + 1, first)
            skipped: str = self._tokens.range_text(first, stop)
            self._add_comment(skipped, 0, len(skipped))

    def comment(self) -> str | None:
        return self.text[self.start : self.end] or None

    def _scan(self, index: int, stop: int) -> None:
        """Go on to the main line's next move, and collect the annotations on the way."""
        depth: int = 0
        while index < stop:
            token: object = self._tokens.instructions[index]
            if depth == 0 and type(token) is MovePattern:
                break
            if type(token) is Comment:  # Compiled, this is quicker than reading its kind.
                if depth == 0:
                    self._add_comment_token(token, index)
            elif type(token) is not MoveNumber:
                other: Instruction = self._tokens.instructions[index]
                if depth == 0 and other.kind == NAG:
                    self._add_nag(other)  # type: ignore[arg-type]
                depth += (other.kind == VARIATION_START) - (other.kind == VARIATION_END)
            index += 1
        self._next_move = index

    def _add_comment_token(self, comment: Comment, index: int) -> None:
        if comment.kind != COMMENT:  # It is a title.
            return
        if comment.opener:  # A placeholder, whose text is still in the input.
            start: int = self._starts[index] + comment.opener
            self._add_comment(self._tokens.text, start, self._ends[index] - comment.closer)
        else:
            self._add_comment(comment.text, 0, len(comment.text))

    def _add_comment(self, text: str, start: int, end: int) -> None:
        start = skip_space(text, start, end)
        end = skip_space_backward(text, start, end)
        if start == end:
            return
        if self.start < self.end:
            text = f"{self.comment()} {text[start:end]}"
            start, end = 0, len(text)
        self.codes = self._token_codes if text is self._tokens.text else ascii_codes(text)
        self.text, self.start, self.end = text, start, end

    def _add_nag(self, nag: Nag) -> None:
        if self._wants_nags:
            self.nags = str(nag.number) if self.nags is None else f"{self.nags} {nag.number}"


class MoveRowCursor:
    """Stands at one move after another. Only the given fields are sure to be worked out."""

    def __init__(self, dialect: Dialect, fields: list[int]) -> None:
        self._wants_san: Final[bool] = SAN in fields
        self._wants_uci: Final[bool] = UCI in fields
        self._wants_fen: Final[bool] = FEN in fields or FEN_BEFORE in fields
        self._wants_spent: Final[bool] = SPENT in fields
        readings = [CLOCK] if CLOCK_TIME in fields or SPENT in fields else []
        readings += [EVALUATION] if PAWNS in fields or MATE in fields else []
        readings += [ELAPSED] if SPENT in fields else []
        self._commands: Final[CommentCommands] = dialect.comment_commands.only(readings)
        self._san_texts: Final[SimpleMoves] = built_in_dialect(DEFAULT_DIALECT).simple_moves
        self._uci_formatter: Final[MoveFormatter] = built_in_dialect("uci").formatter
        # The texts of the plain moves seen so far. Strings would lie scattered, and so be slower.
        self._plain_uci: Final[bytearray] = bytearray(FIRST_SPECIAL_MOVE * _UCI_SLOT)
        self._fen_writer: Final[IncrementalFenWriter] = IncrementalFenWriter()
        self._side_names: Final[list[str]] = list(SIDE_NAMES)
        self._role_names: Final[list[str | None]] = [None, *ROLE_NAMES[1:]]
        self._moves: list[int] = []
        self._replay: Line = Line(STANDARD_START)
        self._has_rules: bool = False
        self._timers: list[MoveTimer] = []

        # The current move.
        self._side: int = WHITE
        self._role: int = 0
        self._captured_role: int = 0
        self.ply: int = 0
        self.san: Final[TextBuffer] = TextBuffer()  # It is empty if SAN cannot express the move.
        self.uci: Final[TextBuffer] = TextBuffer()
        self.fen: TextBuffer = TextBuffer()
        self.fen_before: TextBuffer = TextBuffer()
        self.spent: float = nan
        self.annotations: Final[MoveAnnotations] = MoveAnnotations(NAGS in fields)
        self.values: Final[CommentValues] = CommentValues()

    def begin(self, game: GameTree, timers: list[MoveTimer]) -> None:
        """Stand before a game's first move. For `SPENT`, there must be a timer for each side."""
        line: Line = game.main_line
        self._moves, self._replay = line.moves, Line(line.start, line, 0)
        self._has_rules, self._timers, self.ply = game.has_rules, timers, 0
        self.annotations.begin(game)
        if self._wants_fen:
            self._fen_writer.reset(self._replay.position)
            self._fen_writer.write(self._replay.position, self.fen)

    def moves_left(self) -> int:
        return len(self._moves) - self.ply

    def advance(self) -> bool:
        """Go on to the next move. Return False if there is none."""
        if self.ply == len(self._moves):
            return False
        replay: Line = self._replay
        position: Board = replay.position
        move: int = self._moves[self.ply]
        self._side = position.turn
        self._role, self._captured_role = position.moving_role(move), position.captured_role(move)
        if self._wants_uci:
            self._write_uci(move)
        if self._wants_san:
            self._write_san(move)
        replay.follow_parent(move)
        self.ply += 1
        if self._wants_fen:
            self.fen_before, self.fen = self.fen, self.fen_before
            self._fen_writer.update(position, move)
            self._fen_writer.write(position, self.fen)
        self._read_annotations()
        return True

    def word(self, field: int) -> str | None:
        """Return one of the fields that are short texts of ours, and so never need quotes."""
        if field == SIDE:
            return self._side_names[self._side]
        if field == PIECE:
            return self._role_names[self._role]
        if field == CAPTURED:
            return self._role_names[self._captured_role]
        return self.annotations.nags

    def columns(self, fields: list[int]) -> list[list[Any]]:
        """Go through the rest of the game, and return the values of each field."""
        columns: list[list[Any]] = [[] for _ in fields]
        index: int
        while self.advance():
            for index in range(len(fields)):
                column: list[Any] = columns[index]
                column.append(self._value(fields[index]))
        return columns

    def _value(self, field: int) -> Any:
        if field == PLY:
            return self.ply
        if field == SAN:
            return text_of(self.san.text, self.san.size) or None
        if field == UCI:
            return text_of(self.uci.text, self.uci.size)
        if field == FEN:
            return text_of(self.fen.text, self.fen.size)
        if field == FEN_BEFORE:
            return text_of(self.fen_before.text, self.fen_before.size)
        if field == CLOCK_TIME:
            return unless_nan(self.values.clock)
        if field == SPENT:
            return unless_nan(self.spent)
        if field == PAWNS:
            return unless_nan(self.values.pawns)
        if field == MATE:
            return None if self.values.mate != self.values.mate else int(self.values.mate)
        if field == COMMENTS:
            return self.annotations.comment()
        return self.word(field)

    def _read_annotations(self) -> None:
        found: MoveAnnotations = self.annotations
        values: CommentValues = self.values
        found.collect(self.ply)
        self._commands.read_into(
            values, found.text, found.codes, found.start, found.end, self._side
        )
        if self._wants_spent:
            timer: MoveTimer = self._timers[self._side]
            by_clock: float = timer.spent(values.clock)
            self.spent = values.elapsed if values.elapsed == values.elapsed else by_clock

    def _write_san(self, move: int) -> None:
        simple: SimpleMoves = self._san_texts
        has_reply: bool = self._has_rules and self.moves_left() > 1
        start: int = simple.find(self._replay, move, has_reply) if self._has_rules else NOT_SIMPLE
        if start == NOT_SIMPLE:
            text: str | None = simple.formatter.try_format(self._replay, move, has_reply)
            self.san.size = put(self.san.text, 0, text or "")
        else:
            self.san.size = put_span(self.san.text, 0, simple.texts, start, simple.end_of(start))

    def _write_uci(self, move: int) -> None:
        formatter: MoveFormatter = self._uci_formatter
        replay: Line = self._replay
        if move >= FIRST_SPECIAL_MOVE:
            text: str = formatter.try_format(replay, move) or formatter.all_texts(replay, move)[0]
            self.uci.size = put(self.uci.text, 0, text)
            return
        slot: int = move * _UCI_SLOT  # The text depends on nothing but the two squares.
        if not self._plain_uci[slot]:
            put(self._plain_uci, slot, formatter.all_texts(replay, move)[0])
        self.uci.size = put_span(self.uci.text, 0, self._plain_uci, slot, slot + _UCI_SLOT)
