"""The visitor behind `run --show json`, which writes each game as one line of JSON."""

from chesslang.interpreter.tree import PlayedGame
from chesslang.io.json_text import json_line
from chesslang.model import Game, Move, Variation
from chesslang.visitors.values import GameVisitor
from chesslang.visitors.visitor import Output, VisitorContext


class JsonVisitor(GameVisitor):
    """Outputs a line of JSON for each game. With `each_move`, every move has its FEN."""

    def __init__(self, context: VisitorContext, each_move: bool = False) -> None:
        super().__init__(context)
        self._each_move = each_move

    def visit_game(self, game: PlayedGame) -> list[Output]:
        return [json_line(self._game_fields(self.value(game))) + "\n"]

    def _game_fields(self, game: Game) -> dict[str, object]:
        return {
            "file": game.file,
            "line": game.line,
            "dialect": game.dialect,
            "tags": game.tags,
            "operations": game.operations,
            "variant": game.variant,
            "start_fen": game.start.fen,
            **self._line_fields(game),
            "result": game.result,
            "fen": game.position.fen,
            "board": game.position.board.split("\n"),
            "status": game.status,
            "answers": game.answers,
        }

    def _line_fields(self, line: Game | Variation) -> dict[str, object]:
        return {
            "comments": line.comments,
            "glyphs": line.glyphs,
            "moves": [self._move_fields(move) for move in line.moves],
        }

    def _move_fields(self, move: Move) -> dict[str, object]:
        return {
            "san": move.san,
            "uci": move.uci,
            **({"fen": move.position.fen} if self._each_move else {}),
            "comments": move.comments,
            "glyphs": move.glyphs,
            "clock": move.clock,
            "evaluation": move.evaluation,
            "mate": move.mate,
            "variations": [self._line_fields(variation) for variation in move.variations],
        }
