"""What a table says of each move. This is the hot part of `table --per move`."""

from __future__ import annotations

from typing import Any, Final

from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.ir import COMMENT, MOVE, VARIATION_END, VARIATION_START, Comment, Instruction
from chesslang.parser.comment_commands import CommentCommands, CommentValues
from chesslang.parser.tokens import TokenBuffer, ascii_codes, skip_space, skip_space_backward
from chesslang.raw import RawBuffer, RawBytes, put, put_span
from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import (
    FIRST_SPECIAL_MOVE,
    NULL_MOVE,
    STANDARD_START,
    origin_of,
    target_of,
)
from chesslang.rules.movegen import legal_en_passant
from chesslang.rules.pieces import ROLE_NAMES, SIDE_NAMES
from chesslang.writer.letter_rows import LONGEST_ROW, LetterWriter
from chesslang.writer.move_formatter import MoveFormatter

_LONGEST_FEN: Final = 256  # With room to spare.
_ZERO: Final = ord("0")


class MoveRowCursor:
    """Stands at one move of a game's main line after another."""

    def __init__(
        self, san: MoveFormatter, uci: MoveFormatter, fen: Any, readings: CommentCommands
    ) -> None:
        self._speller: Final[MoveFormatter] = san
        self._uci_speller: Final[MoveFormatter] = uci
        self._positions: Final[Any] = fen
        self._board: Final[LetterWriter] = fen.placement_writer
        self._readings: Final[CommentCommands] = readings
        self._sides: Final[list[str]] = list(SIDE_NAMES)
        self._roles: Final[list[str | None]] = [None, *ROLE_NAMES[1:]]
        # By all of a position's state but its counters: the texts around the three holes.
        self._around: Final[list[list[str] | None]] = [None] * (65 << 5)
        self._plain_uci: Final[list[str | None]] = [None] * FIRST_SPECIAL_MOVE
        # The board's rows, each in a slot of its own, since a move changes only two.
        self._rows: Final[bytearray] = bytearray(8 * LONGEST_ROW)
        self._row_sizes: Final[bytearray] = bytearray(8)
        self._game: PlayedGame | None = None
        self._batch: TokenBuffer = TokenBuffer("")
        self._codes: bytes = b""
        self._starts: memoryview = memoryview(self._batch.starts)
        self._ends: memoryview = memoryview(self._batch.ends)
        self._replay: Line = Line(STANDARD_START)
        self._item: int = 0  # Of the next move.
        self.ply: int = 0
        self.side: str = ""
        self.san: str | None = None
        self.uci: str = ""
        self.piece: str | None = None
        self.victim: str | None = None
        # The move's comments, as a span of some text.
        self._source: str = ""
        self.source_codes: bytes = b""
        self.comment_start: int = 0
        self.comment_end: int = 0
        self.reading: Final[CommentValues] = CommentValues()

    def begin(self, game: PlayedGame) -> None:
        """Stand before the first move."""
        if game.raw.buffer is not self._batch:
            self._batch, self._codes = game.raw.buffer, ascii_codes(game.raw.buffer.text)
            self._starts, self._ends = memoryview(self._batch.starts), memoryview(self._batch.ends)
        self._game, self._replay, self.ply = game, Line(game.main_line.start), 0
        self._write_rows()
        self._to_next_move(game.raw.first, game.raw.last)

    def advance(self) -> bool:
        """Play the next move, if there is one."""
        game: PlayedGame | None = self._game
        if game is None or self.ply == len(game.main_line.moves):
            return False
        replay = self._replay
        position = replay.position
        move: int = game.main_line.moves[self.ply]
        # After an error, the brackets may not tell which item a move came from.
        is_as_read: bool = game.has_rules and not game.diagnostics
        proved = self._batch.instructions[self._item] if is_as_read else None
        role: int = 0 if move == NULL_MOVE else ROLE_OF[position.cells[origin_of(move)]]
        self.side = self._sides[position.turn]
        self.san = self._speller.try_format(replay, move, proved)
        self.uci = self._coordinates(replay, move)
        self.piece, self.victim = self._roles[role], self._roles[position.captured_role(move)]
        replay.play(move)
        self.ply += 1
        if move < FIRST_SPECIAL_MOVE:
            self._write_row(origin_of(move) >> 3)
            self._write_row(target_of(move) >> 3)
        else:
            self._write_rows()
        if game.skipped_tokens is None or self.ply < len(game.main_line.moves):
            self._to_next_move(self._item + 1, game.raw.last)
        else:
            self._to_next_move(self._item + 1, game.skipped_tokens[0])
            unread = self._batch.range_text(game.skipped_tokens[0], game.skipped_tokens[1])
            self._add_comment(unread, 0, len(unread))
        self._readings.fill(
            self.reading, self._source, self.source_codes, self.comment_start, self.comment_end
        )
        return True

    def rows(self) -> list[tuple[object, ...]]:
        """For the rest of the game."""
        rows: list[tuple[object, ...]] = []
        buffer: bytearray = bytearray(_LONGEST_FEN)
        while self.advance():
            fen = buffer[: self.put_fen(buffer, 0)].decode("ascii")
            move = (self.ply, self.side, self.san, self.uci, self.piece, self.victim, fen)
            rows.append(move + self.reading.values() + (self.comment(),))
        return rows

    def comment(self) -> str | None:
        return self._source[self.comment_start : self.comment_end] or None

    def _to_next_move(self, index: int, stop: int) -> None:
        """Gather the main line's comments on the way. That is quicker than having notes kept."""
        depth: int = 0
        comment: Comment
        self.comment_start = self.comment_end = 0
        while index < stop:
            instruction: Instruction = self._batch.instructions[index]
            if depth == 0 and instruction.kind == MOVE:
                break
            if depth == 0 and instruction.kind == COMMENT:
                comment = instruction  # type: ignore[assignment]
                if comment.opener:
                    start: int = self._starts[index] + comment.opener
                    self._add_comment(self._batch.text, start, self._ends[index] - comment.closer)
                else:
                    self._add_comment(comment.text, 0, len(comment.text))
            depth += (instruction.kind == VARIATION_START) - (instruction.kind == VARIATION_END)
            index += 1
        self._item = index

    def _add_comment(self, text: str, start: int, end: int) -> None:
        start = skip_space(text, start, end)
        end = skip_space_backward(text, start, end)
        if start == end:
            return
        if self.comment_start < self.comment_end:
            text = f"{self.comment()} {text[start:end]}"
            start, end = 0, len(text)
        self.source_codes = self._codes if text is self._batch.text else ascii_codes(text)
        self._source, self.comment_start, self.comment_end = text, start, end

    def _coordinates(self, line: Line, move: int) -> str:
        """A plain move's spelling depends on nothing but its two squares."""
        if move >= FIRST_SPECIAL_MOVE:
            return (
                self._uci_speller.try_format(line, move)
                or self._uci_speller.all_texts(line, move)[0]
            )
        text: str | None = self._plain_uci[move]
        if text is None:
            text = self._plain_uci[move] = self._uci_speller.all_texts(line, move)[0]
        return text

    def _write_rows(self) -> None:
        row: int
        for row in range(8):
            self._write_row(row)

    def _write_row(self, row: int) -> None:
        sizes: RawBuffer = self._row_sizes
        slot = row * LONGEST_ROW
        sizes[row] = self._board.put_row(self._replay.position, row, self._rows, slot) - slot

    def _put_placement(self, text: RawBuffer, at: int) -> int:
        rows: RawBytes = self._rows
        sizes: RawBytes = self._row_sizes
        row: int
        for row in range(8):
            # A whole slot is quicker to copy than a part whose length the processor cannot guess.
            put_span(text, at, rows, row * LONGEST_ROW, (row + 1) * LONGEST_ROW)
            at += sizes[row]
        return at - 1

    def put_fen(self, buffer: bytearray, at: int) -> int:
        text: RawBuffer = buffer
        position = self._replay.position
        if position.chess960:
            return put(text, at, self._positions.write(position))
        state = (
            (legal_en_passant(position) + 1) << 5 | position.castling_rights << 1 | position.turn
        )
        around: list[str] | None = self._around[state]
        if around is None:
            form = self._positions.format_string(position)
            around = self._around[state] = form.format(*"\0\0\0").split("\0")
        at = self._put_placement(text, put(text, at, around[0]))
        at = put_whole(text, put(text, at, around[1]), position.halfmove_clock)
        at = put_whole(text, put(text, at, around[2]), position.fullmove_number)
        return put(text, at, around[3])


def put_whole(text: RawBuffer, at: int, number: int) -> int:
    """Write it where there is room for it, and return its end."""
    if number > 9:
        at = put_whole(text, at, number // 10)
    text[at] = _ZERO + number % 10
    return at + 1
