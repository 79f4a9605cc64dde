"""Measures `fix` and `check` on real games with seeded slips of a keyboard, in any dialect.

python tests/bench/repair.py GAMES.pgn [--dialect NAME] [--slips N] [--games N] [--seed N]

A game is restored if every move is the true one again, and wrong if it was made legal but is not.
docs/accuracy.md has the results.
"""

import argparse
import random
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import chesslang
from chesslang.registry.lookup import find_dialect

# Each kind of slip takes a game's moves, a ply and a random number generator. It returns what is
# written for the move at that ply and, if it moves them, for the next ones.


def other_character(moves, at, rng):
    """Put in a character that the game has elsewhere: a digit for a digit, and so on."""
    text = moves[at]
    place = rng.randrange(len(text))
    tests = (str.isdigit, str.islower, str.isupper)
    alike = {c for c in "".join(moves) if all(test(c) == test(text[place]) for test in tests)}
    return [text[:place] + rng.choice(sorted(alike)) + text[place + 1 :]]


def next_character(moves, at, rng):
    text = moves[at]
    place = rng.choice([place for place, character in enumerate(text) if character.isalnum()])
    other = chr(ord(text[place]) + rng.choice((-1, 1)))
    return [text[:place] + (other if other.isalnum() else "") + text[place + 1 :]]


def lost_character(moves, at, rng):
    place = rng.randrange(len(moves[at]))
    return [moves[at][:place] + moves[at][place + 1 :]]


def swapped_characters(moves, at, rng):
    text, place = moves[at], rng.randrange(len(moves[at]) - 1)
    return [text[:place] + text[place + 1] + text[place] + text[place + 2 :]]


def letter_case(moves, at, rng):
    return [rng.choice((str.lower, str.upper))(moves[at])]


def illegible(moves, at, rng):
    return ["?"]


def missing(moves, at, rng):
    return [""]


def doubled(moves, at, rng):
    return [f"{moves[at]}\n{moves[at]}"]


def swapped_with_next(moves, at, rng):
    return [moves[at + 1], moves[at]]


def swapped_with_own_next(moves, at, rng):
    return [moves[at + 2], moves[at + 1], moves[at]]


WEIGHTS = {
    other_character: 25,
    next_character: 25,
    lost_character: 12,
    swapped_characters: 6,
    letter_case: 6,
    illegible: 5,
    missing: 6,
    doubled: 5,
    swapped_with_next: 5,
    swapped_with_own_next: 5,
}


def type_up(moves, dialect):
    """Write a move on each line, after one line of heading."""
    if dialect == "record":
        return f"{len(moves)}\n" + "".join(f"{move}\n" for move in moves)
    if dialect == "uci":
        return "position startpos moves\n" + "".join(f"{move}\n" for move in moves)
    rows = (move if ply % 2 else f"{ply // 2 + 1}. {move}" for ply, move in enumerate(moves))
    return '[Event "?"]\n' + "\n".join(rows) + "\n*\n"


def play(text, dialect):
    """Return a game's moves, or None if it has an error. No time is spent on explaining that."""
    games = list(find_dialect(dialect).play_games([text]))
    return games[0].main_line.moves if len(games) == 1 and games[0].is_valid() else None


def damage(moves, count, dialect, rng):
    """Make slips that would each make the game illegal alone. Return the moves and each kind."""
    written, kinds = list(moves), {}
    while len(kinds) < count:
        at, slip = rng.randrange(len(moves) - 3), rng.choices(list(WEIGHTS), WEIGHTS.values())[0]
        texts = slip(moves, at, rng)
        alone = moves[:at] + texts + moves[at + len(texts) :]
        is_apart = all(abs(at - other) > 3 for other in kinds)
        if is_apart and play(type_up(alone, dialect), dialect) is None:
            written[at : at + len(texts)] = texts
            kinds[at] = slip.__name__
    return written, kinds


def move_texts(game, dialect):
    text = chesslang.convert(game, to=dialect, on_diagnostic=lambda _: None)
    return [move.text for move in next(chesslang.run(text, dialect)).moves]


def is_blamed(text, dialect, ply, tolerance):
    """Say whether the first error of `check`, or its first related span, is at a ply."""
    error = next(found for found in chesslang.check(text, dialect) if found.severity == "error")
    return abs((error.related or [error])[0].line - 2 - ply) <= tolerance


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--dialect", default="pgn")
    parser.add_argument("--slips", type=int, default=1)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="list what was not restored")
    given = parser.parse_args()
    dialect, rng, counts, seconds = given.dialect, random.Random(given.seed), Counter(), 0
    games = chesslang.run(given.file, "pgn", on_diagnostic=lambda _: None)
    usable = (game for game in games if 40 <= len(game.moves) <= 120 and "FEN" not in game.tags)
    for game in islice(usable, given.games):
        moves = move_texts(game, dialect)
        truth = play(type_up(moves, dialect), dialect)
        written, kinds = damage(moves, given.slips, dialect, rng)
        text, began = type_up(written, dialect), time.process_time()
        fixed = chesslang.fix(text, dialect)
        seconds += time.process_time() - began
        sure = play(fixed.text, dialect)
        guessed = sure or play(chesslang.fix(text, dialect, guess=True).text, dialect)
        first = min(kinds)
        is_moved = written[first] in ("", *moves[first + 1 : first + 3]) or "\n" in written[first]
        counts["games"] += 1
        counts["restored"] += sure == truth
        counts["legal but wrong"] += sure not in (None, truth)
        counts["restored with --guess"] += guessed == truth
        counts["check points at the first slip"] += is_blamed(text, dialect, first, 2 * is_moved)
        if given.misses and sure != truth:
            slips = [(kind, at, moves[at], written[at]) for at, kind in kinds.items()]
            said = [f"{repair.line - 2} {repair.old}>{repair.new}" for repair in fixed.repairs]
            said += [note for problem in fixed.problems for note in problem.notes[1:3]]
            print("WRONG" if sure else "guessed" if guessed == truth else "missed", slips, said)
    shares = (f"{name} {count / counts['games']:.1%}" for name, count in list(counts.items())[1:])
    print(f"{counts['games']} games:", ", ".join(shares), f"{seconds / counts['games']:.3f} s each")


if __name__ == "__main__":
    main()
