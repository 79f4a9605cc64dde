"""The visitor of `trace`, a disassembler: it shows each token, its instruction and its effect."""

from collections.abc import Iterator

from lark import Token, Tree

from chesslang import ir
from chesslang.diagnostics import printable, quoted, shorten
from chesslang.explain.illegal_moves import region_name
from chesslang.interpreter.problems import Step, describe_move
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import fen_writer
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    NO_MOVE,
    NULL_MOVE,
    Board,
    promotion_of,
)
from chesslang.rules.movegen import has_ended
from chesslang.rules.outcome import find_ending
from chesslang.rules.pieces import (
    BLACK,
    EITHER_WING,
    KING_WING,
    NO_SIDE,
    NO_SQUARE,
    QUEEN_WING,
    ROLE_NAMES,
    SIDE_NAMES,
    WHITE,
)
from chesslang.rules.wording import player
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

_MARKS = {
    ir.CAPTURE: "capture",
    ir.CHECK: "check",
    ir.CHECKMATE: "checkmate",
    ir.EN_PASSANT: "en_passant",
}
_PLAIN = {
    ir.COMMENT: "comment",
    ir.TITLE: "comment",
    ir.PUNCTUATION: "punctuation",
    ir.VARIATION_START: "variation_start",
    ir.VARIATION_END: "variation_end",
    ir.ESCAPE_LINE: "escape_line",
    ir.SET_UP: "set_up",
}
_WINGS = {KING_WING: "king", QUEEN_WING: "queen", EITHER_WING: "either"}


class TraceVisitor(Visitor):
    """Writes a line for each token. With `trees`, the token's parse tree follows its line."""

    needs_steps = True

    def __init__(self, context: VisitorContext, trees: bool = False) -> None:
        super().__init__(context)
        self._trees = trees

    def visit(self, game: PlayedGame) -> list[Output]:
        lines = (line for step in game.steps for line in self._lines(step))
        return [printable(line.rstrip()) + "\n" for line in lines]

    def _lines(self, step: Step) -> Iterator[str]:
        span = step.span
        line, column = span.line_column_range()[:2]
        statement = "  " * step.depth + shorten(span.text(), 24)
        yield f"{f'{line}:{column}':<8} {statement:<26} {disassemble(step):<52} {_effect(step)}"
        if self._trees and step.instruction.kind not in (ir.ERROR, ir.TITLE):
            tree = self.context.dialect.reader.token_rules.parse_tree(
                span.buffer.text, *span.offsets()
            )
            yield from _branches(tree, 11) if tree else ()


def _branches(node: Tree[Token] | str, indent: int) -> Iterator[str]:
    """Yield a parse tree's lines. A node with no name is a group, so only its children show."""
    if isinstance(node, str):
        name = f"{node.type} " if isinstance(node, Token) else ""
        yield f"{' ' * indent}{name}{quoted(node)}"
        return
    if node.data and len(node.children) == 1 and type(node.children[0]) is str:
        yield f"{' ' * indent}{node.data} {quoted(str(node.children[0]))}"
        return
    if node.data:
        yield " " * indent + node.data
    for child in node.children:
        if isinstance(child, Token) and child.type in ("item", node.data):
            continue  # It is the whole token again.
        yield from _branches(child, indent + 2 * bool(node.data))


def disassemble(step: Step) -> str:
    """Return a step's instruction in words."""
    match step.instruction:
        case ir.MovePattern() as move:
            side = NO_SIDE
            if step.line is not None:
                side = step.line.position_at(max(step.ply - 1, 0)).turn
            return " or ".join(_pattern(reading, side) for reading in (move, *move.alternatives))
        case ir.Command() as command:
            cells = [divmod(at, 8) for at in (command.origin, command.target) if at != NO_SQUARE]
            return " ".join([command.action, *map(str, cells), command.symbol]).rstrip()
        case ir.MoveNumber() as number:
            return f"number {number.value}"
        case ir.Count() as count:
            return f"count {count.value}"
        case ir.Tag() | ir.Operation() as pair:
            return f"{type(pair).__name__.lower()} {shorten(f'{pair.name} = {pair.value}', 40)}"
        case ir.Nag() as glyph:
            return f"glyph {glyph.number}"
        case ir.Result() as result:
            return f"result {result.outcome}"
        case ir.ErrorToken():
            return "unreadable"
    return _PLAIN[step.instruction.kind]


def _pattern(move: ir.MovePattern, side: int) -> str:
    """Return all that one reading of a move says, as `name=value` words."""
    fields = {
        "": "" if move.side == NO_SIDE else SIDE_NAMES[move.side],
        "piece=": move.role and ROLE_NAMES[move.role],
        "wing=": _WINGS.get(move.wing),
        "castle=": _WINGS.get(move.castle),
        "from=": _region(move.origin, side),
        "to=": _region(move.target, side),
        "takes=": move.captured and ROLE_NAMES[move.captured],
        "becomes=": move.promotion and ROLE_NAMES[move.promotion],
    }
    words = [
        f"{name}{value}".replace("the ", "").replace(" or ", "|")
        for name, value in fields.items()
        if value
    ]
    marks = [word for mark, word in _MARKS.items() if move.marks & mark]
    kind = "null_move" if move.null else "drop" if move.is_drop else "move"
    return " ".join([kind, *words, *marks])


def _region(region: ir.Region, side: int) -> str:
    """Name a region. After an error the side is unknown, and ranks may count from either."""
    sides = (WHITE, BLACK) if side == NO_SIDE else (side,)
    return " or ".join(dict.fromkeys(region_name(region, mover) for mover in sides))


def _effect(step: Step) -> str:
    """Return what a step did to the board, in words."""
    instruction, line = step.instruction, step.line
    if line is None:
        return "not executed" if isinstance(instruction, ir.MovePattern | ir.Command) else ""
    if isinstance(instruction, ir.SetUp):
        return fen_writer().write(line.start, True)
    if isinstance(instruction, ir.Command):
        return _command_effect(instruction, step.board)
    if step.move == NO_MOVE:
        return ""
    before = line.position_at(step.ply - 1)
    if step.move == NULL_MOVE:
        return f"{player(before.turn)} passes"
    after, victim = before.after(step.move), before.captured_role(step.move)
    effects = [
        f"{player(1 - after.turn)}: {describe_move(before, step.move)}",
        step.move & CASTLING_FLAG and "castles",
        victim
        and f"takes a {ROLE_NAMES[victim]}{' en passant' if step.move & EN_PASSANT_FLAG else ''}",
        promotion_of(step.move) and f"becomes a {ROLE_NAMES[promotion_of(step.move)]}",
        _situation(after),
    ]
    return ", ".join(str(effect) for effect in effects if effect)


def _situation(position: Board) -> str:
    """Return what a move has brought about, such as "check", or "" if nothing special."""
    ending = find_ending(position)
    if ending is None:
        return "check" if position.in_check else ""
    return f"ends the game: {ending.reason}" if has_ended(position) else ending.status


def _command_effect(command: ir.Command, board: str) -> str:
    if command.action == "display":
        return "prints " + "/".join(board[start : start + 8] for start in range(0, 64, 8))
    if command.action == "query":
        return f"prints {board[command.target].replace('.', 'empty')}"
    cells = dict.fromkeys(at for at in (command.target, command.origin) if at != NO_SQUARE)
    return ", ".join(f"{divmod(at, 8)} = {board[at]}" for at in cells)
