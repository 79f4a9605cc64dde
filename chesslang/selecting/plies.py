"""The columns that a table has for each move. This is the hot part of `table --per move`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from chesslang.ir import ROLE_NAMES, SIDE_NAMES, Comment
from chesslang.machine.game import Line, PlayedGame
from chesslang.rules.board import NULL_MOVE, Board, origin_of
from chesslang.rules.geometry import ROLE_OF
from chesslang.rules.moves import legal_en_passant
from chesslang.writing.speller import Speller

_NAMES: Final = [None, *ROLE_NAMES[1:]]


class MoveColumns:
    def __init__(self, san: Speller, uci: Speller, fen: Any) -> None:
        self._san: Final[Speller] = san
        self._uci: Final[Speller] = uci
        self._form: Final[Callable[[Board], str]] = fen.form
        self._placement: Final[Callable[[Board], str]] = fen.placement
        # By all of a position's state but its counters: the texts around the three holes.
        self._around: Final[dict[int, list[str]]] = {}
        self._digits: Final[list[str]] = [str(number) for number in range(1_000)]
        self._plain_uci: Final[list[str | None]] = [None] * 4_096

    def of(self, game: PlayedGame) -> list[list[Any]]:
        """Side, SAN, UCI, piece, captured piece, FEN and comment."""
        line, read = game.line, game.score.batch.instructions
        sides, sans, ucis, pieces, victims, fens = [], [], [], [], [], []
        replay: Line
        move: int
        for replay, move in line.plies():
            position = replay.position
            if replay.moves:
                fens.append(self._fen(position))
            proved = read[line.items[len(replay.moves)]] if game.has_rules else None
            sides.append(SIDE_NAMES[position.turn])
            sans.append(self._san.move(replay, move, proved))
            ucis.append(self._coordinates(replay, move))
            role: int = 0 if move == NULL_MOVE else ROLE_OF[position.cells[origin_of(move)]]
            pieces.append(_NAMES[role])
            victims.append(_NAMES[position.victim(move)])
        if line.moves:
            fens.append(self._fen(line.position))
        comments: list[str | None] = [None] * len(line.moves)
        ply: int
        for ply, note in line.notes:
            if ply and isinstance(note, Comment) and note.text:
                before = comments[ply - 1]
                comments[ply - 1] = note.text if before is None else f"{before} {note.text}"
        return [sides, sans, ucis, pieces, victims, fens, comments]

    def _coordinates(self, line: Line, move: int) -> str:
        """A plain move's spelling depends on nothing but its two squares."""
        text: str | None = self._plain_uci[move] if move < len(self._plain_uci) else None
        if text is None:
            text = self._uci.move(line, move) or self._uci.spellings(line, move)[0]
            if move < len(self._plain_uci):
                self._plain_uci[move] = text
        return text

    def _fen(self, position: Board) -> str:
        if position.chess960 or max(position.clock, position.number) >= len(self._digits):
            form: str = self._form(position)
            return form.format(self._placement(position), position.clock, position.number)
        state = (legal_en_passant(position) + 1) << 5 | position.rights << 1 | position.turn
        around: list[str] | None = self._around.get(state)
        if around is None:
            around = self._around[state] = self._form(position).format(*"\0\0\0").split("\0")
        clock, number = self._digits[position.clock], self._digits[position.number]
        placement: str = self._placement(position)
        return "".join([around[0], placement, around[1], clock, around[2], number, around[3]])


def joined_rows(columns: list[list[Any]], separator: str) -> list[str]:
    """None is an empty cell."""
    rows, cells = [], [""] * len(columns)
    column: list[Any]
    row: int
    at: int
    for row in range(len(columns[0])):
        for at in range(len(columns)):
            column = columns[at]
            cells[at] = "" if column[row] is None else column[row]
        rows.append(separator.join(cells))
    return rows
