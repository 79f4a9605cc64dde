"""Crazyhouse: a captured piece joins the capturer's pocket, and can be dropped on an empty square.

A piece that was promoted returns to being a pawn when it is captured.
"""

from chesslang.codes import Code
from chesslang.rules.attacks import EMPTY, PIECES, ROLE_OF, SIDE_OF
from chesslang.rules.board import (
    NULL_MOVE,
    Board,
    drop_move,
    dropped_role,
    origin_of,
    promotion_of,
    target_of,
)
from chesslang.rules.pieces import BISHOP, KING, KNIGHT, PAWN, ROLE_NAMES, SQUARE_NAMES
from chesslang.rules.variant import END_RANKS, Objection, Variant, squares_without_kings
from chesslang.rules.wording import piece_on, player, pocket_contents


class Crazyhouse(Variant):
    """The rules of Crazyhouse. Each move also updates `Board.pockets` and `Board.promoted`."""

    name = "crazyhouse"
    title = "Crazyhouse"
    has_pockets = True
    has_fifty_move_rule = False

    def drops(self, position: Board) -> list[int]:
        roles = {ROLE_OF[piece] for piece in position.pockets if SIDE_OF[piece] == position.turn}
        empty = [square for square, cell in enumerate(position.cells) if cell == EMPTY]
        return [drop_move(role, square) for role in sorted(roles) for square in empty]

    def allows(self, position: Board, move: int, is_safe: bool) -> bool:
        return is_safe and not (dropped_role(move) and self.objection(position, move))

    def objection(self, position: Board, move: int) -> Objection | None:
        role, target, side = dropped_role(move), target_of(move), position.turn
        if not role:
            return None
        if PIECES[side][role] not in position.pockets:
            message = f"{player(side)} has no {ROLE_NAMES[role]} in the pocket"
            contents = pocket_contents(position, side)
            label = f"it holds {contents}" if contents else "it is empty"
            return Objection(message, label, [target], Code.EMPTY_POCKET)
        if position.cells[target] != EMPTY:
            label = f"{piece_on(position, target)} is in the way, and a drop never captures"
        elif role == PAWN and target in END_RANKS:
            label = "no pawn is dropped on rank 1 or 8"
        else:
            return None
        message = f"a {ROLE_NAMES[role]} cannot be dropped on {SQUARE_NAMES[target]}"
        return Objection(message, label, [target], Code.ILLEGAL_DROP)

    def play(self, position: Board, move: int) -> None:
        pieces, promoted = PIECES[position.turn], position.promoted
        if role := dropped_role(move):
            position.pockets = position.pockets.replace(pieces[role : role + 1], b"", 1)
        elif role := position.captured_role(move):
            role = PAWN if target_of(move) in promoted else role
            position.pockets = bytes(sorted([*position.pockets, pieces[role]]))
        if (promoted or promotion_of(move)) and move != NULL_MOVE:
            origin, target = origin_of(move), target_of(move)
            arriving = {target} if origin in promoted or promotion_of(move) else set()
            position.promoted = (promoted - {origin, target}) | arriving
        position.move_pieces(move)

    def lacks_winning_material(self, position: Board) -> bool:
        """No piece ever leaves the game, so this holds only of positions that were set up."""
        pieces = [position.cells[square] for square in squares_without_kings(position)]
        roles = [ROLE_OF[piece] for piece in (*pieces, *position.pockets)]
        return roles in ([], [KNIGHT], [BISHOP]) and not position.promoted

    def flaws(self, position: Board) -> list[Objection]:
        flaws = super().flaws(position)
        if any(ROLE_OF[piece] == KING for piece in position.pockets):
            flaws.append(Objection("there is a king in a pocket", "kings are never captured", []))
        if wrong := [sq for sq in position.promoted if ROLE_OF[position.cells[sq]] in (PAWN, KING)]:
            message = f"{piece_on(position, min(wrong))} is marked as promoted"
            flaws.append(Objection(message, "no pawn becomes a pawn or a king", wrong))
        return flaws
