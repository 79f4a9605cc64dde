"""A disassembler: each statement, its instruction, and its effect."""

from chesslang import ir
from chesslang.diagnostics import printable
from chesslang.machine.explain import describe_move, region_name
from chesslang.machine.findings import Step, player
from chesslang.machine.position import CASTLING, NO_MOVE, NULL_MOVE, PASSING, promotion_of
from chesslang.machine.rules import can_move
from chesslang.writing.positions import position_writer

_MARKS = {
    ir.CAPTURE: "capture",
    ir.CHECK: "check",
    ir.CHECKMATE: "checkmate",
    ir.EN_PASSANT: "en_passant",
}
_WINGS = {ir.KING_WING: "king", ir.QUEEN_WING: "queen", ir.EITHER_WING: "either"}


def trace_line(step: Step) -> str:
    place = step.place
    line, column = place.batch.locate(place.offsets()[0])
    statement = "  " * step.depth + _shortened(place.text(), 24)
    row = f"{f'{line}:{column}':<8} {statement:<26} {disassemble(step):<52} {_effect(step)}"
    return printable(row.rstrip()) + "\n"


def _shortened(text: str, longest: int) -> str:
    text = " ".join(text[: longest * 4].split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def disassemble(step: Step) -> str:
    match step.instruction:
        case ir.Move() as move:
            side = ir.NO_SIDE
            if step.line is not None:
                side = step.line.position_at(max(step.ply - 1, 0)).turn
            return " or ".join(_pattern(reading, side) for reading in (move, *move.others))
        case ir.Command() as command:
            cells = [divmod(at, 8) for at in (command.origin, command.target) if at != ir.NO_SQUARE]
            return " ".join([command.action, *map(str, cells), command.symbol]).rstrip()
        case ir.Number() | ir.Count() as number:
            return f"{type(number).__name__.lower()} {number.value}"
        case ir.Tag() | ir.Operation() as pair:
            return f"{type(pair).__name__.lower()} {_shortened(f'{pair.name} = {pair.value}', 40)}"
        case ir.Glyph() as glyph:
            return f"glyph {glyph.number}"
        case ir.Result() as result:
            return f"result {result.outcome}"
        case ir.Fault():
            return "unreadable"
    name = type(step.instruction).__name__
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)[1:]


def _pattern(move: ir.Move, side: int) -> str:
    claims = {
        "": "" if move.side == ir.NO_SIDE else ir.SIDE_NAMES[move.side],
        "piece=": move.role and ir.ROLE_NAMES[move.role],
        "wing=": _WINGS.get(move.wing),
        "castle=": _WINGS.get(move.castle),
        "from=": _region(move.origin, side),
        "to=": _region(move.target, side),
        "takes=": move.captured and ir.ROLE_NAMES[move.captured],
        "becomes=": move.promotion and ir.ROLE_NAMES[move.promotion],
    }
    words = [
        f"{name}{value}".replace("the ", "").replace(" or ", "|")
        for name, value in claims.items()
        if value
    ]
    marks = [word for mark, word in _MARKS.items() if move.marks & mark]
    return " ".join(["null_move" if move.null else "move", *words, *marks])


def _region(region: ir.Region, side: int) -> str:
    """Once a game has failed the mover is unknown, and ranks may count from either side."""
    sides = (ir.WHITE, ir.BLACK) if side == ir.NO_SIDE else (side,)
    return " or ".join(dict.fromkeys(region_name(region, one) for one in sides))


def _effect(step: Step) -> str:
    instruction, line = step.instruction, step.line
    if line is None:
        return "not executed" if isinstance(instruction, ir.Move | ir.Command) else ""
    if isinstance(instruction, ir.SetUp):
        return position_writer().write(line.start, True)
    if isinstance(instruction, ir.Command):
        return _command_effect(instruction, step.board)
    if step.move == NO_MOVE:
        return ""
    before = line.position_at(step.ply - 1)
    if step.move == NULL_MOVE:
        return f"{player(before.turn)} passes"
    after, victim = before.after(step.move), before.victim(step.move)
    effects = [
        f"{player(1 - after.turn)}: {describe_move(before, step.move)}",
        step.move & CASTLING and "castles",
        victim and f"takes a {ir.ROLE_NAMES[victim]}{' en passant' if step.move & PASSING else ''}",
        promotion_of(step.move) and f"becomes a {ir.ROLE_NAMES[promotion_of(step.move)]}",
        after.in_check and ("check" if can_move(after) else "checkmate"),
    ]
    return ", ".join(str(effect) for effect in effects if effect)


def _command_effect(command: ir.Command, board: str) -> str:
    if command.action == "display":
        return "prints " + "/".join(board[start : start + 8] for start in range(0, 64, 8))
    if command.action == "query":
        return f"prints {board[command.target].replace('.', 'empty')}"
    cells = dict.fromkeys(at for at in (command.target, command.origin) if at != ir.NO_SQUARE)
    return ", ".join(f"{divmod(at, 8)} = {board[at]}" for at in cells)
