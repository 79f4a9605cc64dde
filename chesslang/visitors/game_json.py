"""A game as one line of JSON."""

from chesslang.interpreter.tree import PlayedGame
from chesslang.io.json_text import json_line
from chesslang.model import Game, Move, Variation
from chesslang.visitors.values import GameVisitor
from chesslang.visitors.visitor import Output, VisitorContext


class JsonVisitor(GameVisitor):
    def __init__(self, context: VisitorContext, each_move: bool = False) -> None:
        super().__init__(context)
        self._each_move = each_move

    def visit_game(self, game: PlayedGame) -> list[Output]:
        return [game_json(self.value(game), self._each_move) + "\n"]


def game_json(game: Game, each_move: bool) -> str:
    def line(moves: Game | Variation) -> dict[str, object]:
        return {
            "comments": moves.comments,
            "glyphs": moves.glyphs,
            "moves": [played(move) for move in moves.moves],
        }

    def played(move: Move) -> dict[str, object]:
        return {
            "san": move.san,
            "uci": move.uci,
            **({"fen": move.position.fen} if each_move else {}),
            "comments": move.comments,
            "glyphs": move.glyphs,
            "clock": move.clock,
            "evaluation": move.evaluation,
            "mate": move.mate,
            "variations": [line(variation) for variation in move.variations],
        }

    return json_line(
        {
            "file": game.file,
            "line": game.line,
            "dialect": game.dialect,
            "tags": game.tags,
            "operations": game.operations,
            "start_fen": game.start.fen,
            **line(game),
            "result": game.result,
            "fen": game.position.fen,
            "board": game.position.board.split("\n"),
            "status": game.status,
            "answers": game.answers,
        }
    )
