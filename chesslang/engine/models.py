"""From the interpreter's games to the library's values."""

from typing import cast

from chesslang import ir, model
from chesslang.engine.notation import built_in_notation
from chesslang.machine.game import Game, Line
from chesslang.machine.geometry import cell_text
from chesslang.machine.position import NO_MOVE, NULL_MOVE, Position, landing_of, origin_of
from chesslang.machine.status import status
from chesslang.writing.movetext import Movetext
from chesslang.writing.positions import is_chess, position_writer


def position_model(position: Position, fen: str | None, last_move: int = NO_MOVE) -> model.Position:
    squares = (
        None if last_move in (NO_MOVE, NULL_MOVE) else (origin_of(last_move), landing_of(last_move))
    )
    check = position.kings[position.turn] if position.in_check else None
    return model.Position(fen, cell_text(position.cells), squares, check)


class Modeller:
    def __init__(self, file: str, dialect: str, rules: bool, always_en_passant: bool) -> None:
        self._file = file
        self._dialect = dialect
        self._rules = rules
        self._always_en_passant = always_en_passant
        self._fen = position_writer()
        pgn = built_in_notation("pgn")
        self._san, self._uci = pgn.speller, built_in_notation("uci").speller
        self._movetext = Movetext(pgn.dialect, pgn.reader.scanner.lower)

    def game(self, game: Game, answers: list[str]) -> model.Game:
        line = game.line
        main = self._variation(line)
        if game.is_script:
            fen = self._fen.bare(line.position) if is_chess(line.position) else None
        else:
            fen = self._fen.final(game, self._always_en_passant)
        outcome = game.result or game.tagged_result
        has_status = self._rules and not game.is_script
        return model.Game(
            file=self._file,
            number=game.number,
            line=game.place.batch.locate(game.place.offsets()[0])[0],
            dialect=self._dialect,
            tags=game.tags,
            operations=game.operations,
            comments=(*(comment.text for comment in game.preamble), *main.comments),
            glyphs=main.glyphs,
            moves=main.moves,
            result=self._movetext.fixed("result", outcome) if outcome else None,
            start=position_model(line.start, self._fen.write(line.start, True)),
            position=position_model(line.position, fen, line.moves[-1] if line.moves else NO_MOVE),
            status=cast(model.Status, status(line.position, line.start, line.moves))
            if has_status
            else None,
            answers=tuple(answers),
        )

    def _variation(self, line: Line) -> model.Variation:
        notes: dict[int, list[ir.Comment | ir.Glyph | Line]] = {}
        for ply, note in line.notes:
            notes.setdefault(ply, []).append(note)
        replay, moves = line.branch_at(0), []
        for ply, move in enumerate(line.moves, 1):
            san = self._san.move(replay, move)
            uci = self._uci.move(replay, move) or self._uci.spellings(replay, move)[0]
            replay.play(move)
            fen = self._fen.write(replay.position, self._always_en_passant)
            after = notes.get(ply, [])
            variations = tuple([self._variation(note) for note in after if isinstance(note, Line)])
            position = position_model(replay.position, fen, move)
            moves.append(model.Move(san, uci, position, *_remarks(after), variations))
        return model.Variation(tuple(moves), *_remarks(notes.get(0, [])))


def _remarks(notes: list[ir.Comment | ir.Glyph | Line]) -> tuple[tuple[str, ...], tuple[int, ...]]:
    if not notes:
        return (), ()
    comments = tuple(note.text for note in notes if isinstance(note, ir.Comment))
    return comments, tuple(note.number for note in notes if isinstance(note, ir.Glyph))
