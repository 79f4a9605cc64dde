"""The rows that a table has for each move. This is the hot part of `table --per move`."""

from __future__ import annotations

import re
from typing import Any, Final

from chesslang.diagnostics import valid_unicode
from chesslang.ir import (
    COMMENT,
    MOVE,
    ROLE_NAMES,
    SIDE_NAMES,
    VARIATION_END,
    VARIATION_START,
    Instruction,
    RawBuffer,
)
from chesslang.machine.game import Line, PlayedGame
from chesslang.reading.batch import Batch
from chesslang.reading.readings import Readings
from chesslang.rules.board import FIRST_SPECIAL, NULL_MOVE, Board, origin_of
from chesslang.rules.geometry import ROLE_OF
from chesslang.rules.moves import legal_en_passant
from chesslang.writing.placement import LetterWriter
from chesslang.writing.speller import Speller

_FORMULA: Final = re.compile(r"\s*[-+=@＝＋－＠]|[\t\r]")
_HARMLESS: Final = re.compile(r"-|[-+]?[0-9]+(?:\.[0-9]+)?")

_LONGEST_PLAIN: Final = 64
_LONGEST_ROW: Final = 1_024  # Several times what our own cells and a plain comment can take.
_COMMA: Final = 44
_ZERO: Final = 48


class Plies:
    """Goes through a game's main line."""

    def __init__(self, san: Speller, uci: Speller, fen: Any, readings: Readings) -> None:
        self._speller: Final[Speller] = san
        self._uci_speller: Final[Speller] = uci
        self._positions: Final[Any] = fen
        self._board: Final[LetterWriter] = fen.board
        self._readings: Final[Readings] = readings
        self._sides: Final[list[str]] = list(SIDE_NAMES)
        self._roles: Final[list[str | None]] = [None, *ROLE_NAMES[1:]]
        # By all of a position's state but its counters: the texts around the three holes.
        self._around: Final[list[list[str] | None]] = [None] * (65 << 5)
        self._plain_uci: Final[list[str | None]] = [None] * FIRST_SPECIAL
        # Texts are put together here, which spares an object for each part.
        self._text: Final[bytearray] = bytearray(_LONGEST_ROW)
        # Of the last move.
        self._side: str = ""
        self._san: str | None = None
        self._uci: str = ""
        self._piece: str | None = None
        self._victim: str | None = None
        self._comment: str | None = None
        self._item: int = 0  # The next one to look at.

    def rows(self, game: PlayedGame) -> list[tuple[object, ...]]:
        replay: Line = Line(game.line.start)
        rows: list[tuple[object, ...]] = []
        while self._play(game, replay):
            comment = self._comment
            fen = self._text[: self._put_fen(0, replay.position)].decode("ascii")
            move = (len(replay.moves), self._side, self._san, self._uci, self._piece, self._victim)
            rows.append((*move, fen, *self._readings.of_text(comment or ""), comment))
        return rows

    def csv_lines(self, game: PlayedGame, ending: str) -> list[str]:
        """The same rows, each with an ending."""
        replay: Line = Line(game.line.start)
        text: RawBuffer = self._text
        lines = []
        while self._play(game, replay):
            comment = self._comment
            at = _put_whole(text, 0, len(replay.moves))
            at = _put_cell(text, at, self._side)
            at = _put_cell(text, at, self._san)
            at = _put_cell(text, at, self._uci)
            at = _put_cell(text, at, self._piece)
            at = _put_cell(text, at, self._victim)
            at = self._put_fen(_put_cell(text, at, None), replay.position)
            clock, pawns, mate = self._readings.of_text(comment) if comment else (None, None, None)
            at = _put_number(text, _put_number(text, _put_number(text, at, clock), pawns), mate)
            rest: str = ending
            if comment is None or _is_plain(comment):
                at = _put_cell(text, at, comment)
            else:
                at, rest = _put_cell(text, at, None), csv_cell(comment) + ending
            line: str = self._text[:at].decode("ascii")
            lines.append(line + rest if rest else line)
        return lines

    def _play(self, game: PlayedGame, replay: Line) -> bool:
        """Play the next move, if there is one."""
        position, ply = replay.position, len(replay.moves)
        if ply == len(game.line.moves):
            return False
        if ply == 0:
            self._to_next_move(game, game.score.first, game.score.last)
        move: int = game.line.moves[ply]
        proved = game.score.batch.instructions[self._item] if game.has_rules else None
        role: int = 0 if move == NULL_MOVE else ROLE_OF[position.cells[origin_of(move)]]
        self._side = self._sides[position.turn]
        self._san = self._speller.move(replay, move, proved)
        self._uci = self._coordinates(replay, move)
        self._piece, self._victim = self._roles[role], self._roles[position.victim(move)]
        replay.play(move)
        if game.unread is None or ply + 1 < len(game.line.moves):
            self._to_next_move(game, self._item + 1, game.score.last)
        else:
            self._to_next_move(game, self._item + 1, game.unread[0])
            self._add_comment(game.score.batch.text_of(game.unread[0], game.unread[1]))
        return True

    def _to_next_move(self, game: PlayedGame, index: int, stop: int) -> None:
        """Gather the main line's comments on the way. That is quicker than having notes kept."""
        batch: Batch = game.score.batch
        depth: int = 0
        self._comment = None
        while index < stop:
            instruction: Instruction = batch.instructions[index]
            if depth == 0 and instruction.kind == MOVE:
                break
            if depth == 0 and instruction.kind == COMMENT:
                self._add_comment(batch.comment_text(index))
            depth += (instruction.kind == VARIATION_START) - (instruction.kind == VARIATION_END)
            index += 1
        self._item = index

    def _add_comment(self, text: str) -> None:
        if text:
            self._comment = text if self._comment is None else f"{self._comment} {text}"

    def _coordinates(self, line: Line, move: int) -> str:
        """A plain move's spelling depends on nothing but its two squares."""
        if move >= FIRST_SPECIAL:
            return self._uci_speller.move(line, move) or self._uci_speller.spellings(line, move)[0]
        text: str | None = self._plain_uci[move]
        if text is None:
            text = self._plain_uci[move] = self._uci_speller.spellings(line, move)[0]
        return text

    def _put_fen(self, at: int, position: Board) -> int:
        text: RawBuffer = self._text
        if position.chess960:
            return _put(text, at, self._positions.write(position))
        state = (legal_en_passant(position) + 1) << 5 | position.rights << 1 | position.turn
        around: list[str] | None = self._around[state]
        if around is None:
            form = self._positions.form(position)
            around = self._around[state] = form.format(*"\0\0\0").split("\0")
        at = self._board.put(position, self._text, _put(text, at, around[0]))
        at = _put_whole(text, _put(text, at, around[1]), position.clock)
        at = _put_whole(text, _put(text, at, around[2]), position.number)
        return _put(text, at, around[3])


# These write ASCII at an offset, and return its end.


def _put(text: RawBuffer, at: int, part: str) -> int:
    for character in part:
        text[at] = ord(character)
        at += 1
    return at


def _put_cell(text: RawBuffer, at: int, cell: str | None) -> int:
    text[at] = _COMMA
    return at + 1 if cell is None else _put(text, at + 1, cell)


def _put_whole(text: RawBuffer, at: int, number: int) -> int:
    if number > 9:
        at = _put_whole(text, at, number // 10)
    text[at] = _ZERO + number % 10
    return at + 1


def _put_number(text: RawBuffer, at: int, value: Any) -> int:
    """As a cell. Most are whole seconds, for which `str` is slow."""
    text[at] = _COMMA
    if value is None:
        return at + 1
    number: float = value if isinstance(value, float) else 0
    whole: int = int(number) if 0 < number < 1e9 else 0
    if whole and whole == number:
        return _put(text, _put_whole(text, at + 1, whole), ".0")
    return _put(text, at + 1, str(value))


def _is_plain(text: str) -> bool:
    """Whether a text is short, in ASCII, and a cell as it is."""
    if not 0 < len(text) <= _LONGEST_PLAIN or not _starts_plainly(text):
        return False
    for character in text:
        point: int = ord(character)
        if not 32 <= point < 127 or character in '",;':
            return False
    return True


def _starts_plainly(text: str) -> bool:
    return not text or ord("A") <= ord(text[0]) <= ord("z")


def csv_cell(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    if not text.isascii():
        text = valid_unicode(text)
    if not _starts_plainly(text) and _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = f"'{text}"
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    is_special: bool = "," in text or "\n" in text or ";" in text or "\r" in text or "\t" in text
    return f'"{text}"' if is_special else text
