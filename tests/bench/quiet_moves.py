"""Prints the table of chesslang/repair/move_prior.py, from the games of some PGN files.

For each kind of piece and each square, it compares how often a quiet move there is played with
how often it could be. Moves that give the piece away are left out, as they are judged apart.
"""

import sys
from collections import Counter
from math import log

from chesslang.registry.dialect import built_in_dialect
from chesslang.repair.move_prior import NEUTRAL_RARITY, piece_square_index, static_exchange
from chesslang.rules.board import FIRST_SPECIAL_MOVE, origin_of, target_of
from chesslang.rules.movegen import legal_moves

played, possible = Counter(), Counter()
for path in sys.argv[1:]:
    with open(path, encoding="utf-8", errors="replace") as file:
        for game in built_in_dialect("pgn").play_games([file.read()], annotations=False):
            for line, chosen in game.main_line.plies():
                board = line.position
                if board.in_check or board.captured_role(chosen):
                    continue
                moves = legal_moves(board)
                for move in moves:
                    is_quiet = move < FIRST_SPECIAL_MOVE and not board.captured_role(move)
                    if (
                        is_quiet
                        and static_exchange(board.cells, origin_of(move), target_of(move)) == 0
                    ):
                        possible[piece_square_index(board, move)] += 1 / len(moves)
                        played[piece_square_index(board, move)] += move == chosen

for role in range(6):
    cells = range(role * 64, role * 64 + 64)
    nats = [log((possible[cell] + 8) / (played[cell] + 8)) for cell in cells]
    digits = "".join(str(min(max(NEUTRAL_RARITY + round(2.5 * one), 0), 9)) for one in nats)
    print(f'    "{" ".join(digits[at : at + 8] for at in range(0, 64, 8))} "')
