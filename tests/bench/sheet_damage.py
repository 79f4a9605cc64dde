"""Measures `fix` on real games with seeded damage that spans several moves.

python tests/bench/sheet_damage.py GAMES.pgn [--games N] [--seed N] [--kinds NAME ...]

A game is restored if it ends in the true position, and wrong if it was made legal but does not.
docs/accuracy.md has the results.
"""

import argparse
import random
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import chesslang
from chesslang.registry.dialect import built_in_dialect

# Each kind of damage takes a game's moves in SAN, the ply of one of White's moves and a random
# number generator. It returns the moves as they are written, with None for those of a lost row.


def lost_rows(moves, at, rng):
    count = 2 * rng.randint(2, 4)
    return [*moves[:at], *[None] * count, *moves[at + count :]]


def lost_row(moves, at, rng):
    return [*moves[:at], None, None, *moves[at + 2 :]]


def renumbered_row(moves, at, rng):
    return moves[:at] + moves[at + 2 :]


def renumbered_rows(moves, at, rng):
    return moves[:at] + moves[at + 2 * rng.randint(2, 3) :]


def swapped_columns(moves, at, rng):
    end = at + 2 * rng.randint(3, 5)
    return [moves[ply ^ 1] if at <= ply < end else move for ply, move in enumerate(moves)]


def swapped_rows(moves, at, rng):
    return [*moves[:at], *moves[at + 2 : at + 4], *moves[at : at + 2], *moves[at + 4 :]]


def lower_case(moves, at, rng):
    return [move.lower() for move in moves]


def upper_case(moves, at, rng):
    return [move.upper() for move in moves]


def named_captures(moves, at, rng):
    game = next(chesslang.run(" ".join(moves), "pgn"))
    letters = {"pawn": "P", "knight": "N", "bishop": "B", "rook": "R", "queen": "Q"}
    return [
        f"{text[0]}x{letters[move.captured]}" if move.captured and text[0] in "QRBN" else text
        for text, move in zip(moves, game.moves, strict=True)
    ]


def foreign_letters(moves, at, rng):
    letters = rng.choice(["KDTLS", "RDTFC", "RDTAC", "KDTLP", "KHWGS"])
    return [move.translate(str.maketrans("KQRBN", letters)) for move in moves]


# The repair search has no model of the next two kinds, and its costs were not chosen on them.


def slipped_column(moves, at, rng):
    """One of Black's moves is written several rows late, and those between move up a row."""
    written, end = list(moves), at + 2 * rng.randint(3, 5)
    black = written[at + 1 : end : 2]
    written[at + 1 : end : 2] = [*black[1:], black[0]]
    return written


def ranks_from_black(moves, at, rng):
    """For several moves in a row, the ranks are counted from Black's side."""
    end, mirror = at + rng.randint(4, 8), str.maketrans("12345678", "87654321")
    return [*moves[:at], *(move.translate(mirror) for move in moves[at:end]), *moves[end:]]


KINDS = {
    kind.__name__: kind
    for kind in (
        lost_rows,
        lost_row,
        renumbered_row,
        renumbered_rows,
        swapped_columns,
        swapped_rows,
        lower_case,
        upper_case,
        named_captures,
        foreign_letters,
        slipped_column,
        ranks_from_black,
    )
}


def scoresheet(moves):
    rows = (
        f"{ply // 2 + 1}. {' '.join(moves[ply : ply + 2])}\n"
        for ply in range(0, len(moves), 2)
        if moves[ply] is not None
    )
    return f'[Event "?"]\n\n{"".join(rows)}*\n'


def final_placement(text):
    """Return where the pieces stand at the end, or None if the game has an error."""
    games = list(built_in_dialect("pgn").play_games([text]))
    return games[0].final_cells() if len(games) == 1 and games[0].is_valid() else None


def real_games(path, count, skip=0):
    games = chesslang.run(path, "pgn", on_diagnostic=lambda _: None)
    usable = (game for game in games if 50 <= len(game.moves) <= 100 and "FEN" not in game.tags)
    return [[move.san for move in game.moves] for game in islice(usable, skip, skip + count)]


def measure(games, damage, rng, on_miss=None):
    """Count the outcomes on the games that the damage makes illegal."""
    counts = Counter()
    for moves in games:
        at = rng.randrange(10, len(moves) - 24, 2)
        text = scoresheet(damage(moves, at, rng))
        if final_placement(text) is not None:
            continue
        began = time.process_time()
        fixed = chesslang.fix(text, "pgn")
        counts["seconds"] += time.process_time() - began
        placement = final_placement(fixed.text)
        if placement is None:
            outcome = "left alone" if fixed.text == text else "partly changed"
        else:
            outcome = "restored" if placement == final_placement(scoresheet(moves)) else "wrong"
        counts.update(["games", outcome])
        if on_miss and outcome != "restored":
            on_miss(outcome, moves, at, fixed)
    return counts


def print_miss(outcome, moves, at, fixed):
    repairs = [f"{repair.line - 2}. {repair.old}>{repair.new}" for repair in fixed.repairs]
    problems = [(problem.message, *problem.notes[1:3]) for problem in fixed.problems]
    print(" ", outcome, f"{at // 2 + 1}.", *moves[at : at + 4], repairs, problems[:3])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0, help="start after so many usable games")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--misses", action="store_true", help="list what was not restored")
    given = parser.parse_args()
    games = real_games(given.file, given.games, given.skip)
    for name in given.kinds:
        rng = random.Random(given.seed)
        counts = measure(games, KINDS[name], rng, print_miss if given.misses else None)
        seconds = counts.pop("seconds", 0) / max(counts["games"], 1)
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        print(f"{name}: {outcomes}, {seconds:.3f} s each", flush=True)


if __name__ == "__main__":
    main()
