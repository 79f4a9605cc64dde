"""Measures `fix` and `check` on real games with seeded slips. docs/repair.md has the method.

python tests/bench/repair.py GAMES.pgn [--dialect NAME] [--slips N] [--games N] [--seed N]
"""

import argparse
import random
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import chesslang


def other_character(moves, at, rng):
    """One that the game has elsewhere, and of the same class: a digit for a digit, and so on."""
    text = moves[at]
    place = rng.randrange(len(text))
    kind = (str.isdigit, str.islower, str.isupper)
    alike = {c for c in "".join(moves) if all(test(c) == test(text[place]) for test in kind)}
    return [text[:place] + rng.choice(sorted(alike)) + text[place + 1 :], *moves[at + 1 :]]


def next_character(moves, at, rng):
    text = moves[at]
    place = rng.choice([place for place, c in enumerate(text) if c.isalnum()])
    other = chr(ord(text[place]) + rng.choice((-1, 1)))
    return [text[:place] + (other if other.isalnum() else "") + text[place + 1 :], *moves[at + 1 :]]


def lost_character(moves, at, rng):
    place = rng.randrange(len(moves[at]))
    return [moves[at][:place] + moves[at][place + 1 :], *moves[at + 1 :]]


def swapped_characters(moves, at, rng):
    text, place = moves[at], rng.randrange(len(moves[at]) - 1)
    return [text[:place] + text[place + 1] + text[place] + text[place + 2 :], *moves[at + 1 :]]


def letter_case(moves, at, rng):
    return [rng.choice((str.lower, str.upper))(moves[at]), *moves[at + 1 :]]


# Each gives the moves from one on, in their places: an empty text is a move that is left out.
SLIPS = {
    other_character: 25,
    next_character: 25,
    lost_character: 12,
    swapped_characters: 6,
    letter_case: 6,
    (unreadable := lambda moves, at, rng: ["?", *moves[at + 1 :]]): 5,
    (missing := lambda moves, at, rng: ["", *moves[at + 1 :]]): 6,
    (doubled := lambda moves, at, rng: [f"{moves[at]}\n{moves[at]}", *moves[at + 1 :]]): 5,
    (swapped := lambda moves, at, rng: [moves[at + 1], moves[at], *moves[at + 2 :]]): 5,
    (
        early := lambda moves, at, rng: [moves[at + 2], moves[at + 1], moves[at], *moves[at + 3 :]]
    ): 5,
}
NAMES = {unreadable: "unreadable", missing: "missing", doubled: "doubled", swapped: "swapped"}


def typed(moves, dialect):
    """A move a line, after one line of heading."""
    if dialect == "record":
        return f"{len(moves)}\n" + "".join(f"{move}\n" for move in moves)
    if dialect == "uci":
        return "position startpos moves\n" + "".join(f"{move}\n" for move in moves)
    rows = (move if ply % 2 else f"{ply // 2 + 1}. {move}" for ply, move in enumerate(moves))
    return '[Event "?"]\n' + "\n".join(rows) + "\n*\n"


def played(text, dialect):
    """None if it has an error."""
    games = list(chesslang.run(text, dialect, on_diagnostic=(said := []).append))
    is_sound = len(games) == 1 and all(one.severity != "error" for one in said)
    return [move.uci for move in games[0].moves] if is_sound else None


def damaged(moves, count, dialect, rng):
    """Slips that would each make the game illegal alone, with their plies and their kinds."""
    written, slips = list(moves), {}
    while len(slips) < count:
        at, slip = rng.randrange(len(moves) - 3), rng.choices(list(SLIPS), SLIPS.values())[0]
        once = moves[:at] + slip(moves, at, rng)
        is_apart = all(abs(at - other) > 3 for other in slips)
        if is_apart and played(typed(once, dialect), dialect) is None:
            written[at : at + 3] = once[at : at + 3]
            slips[at] = NAMES.get(slip, "early" if slip is early else slip.__name__)
    return written, slips


def spelt(game, dialect):
    text = chesslang.convert(game, to=dialect, on_diagnostic=lambda _: None)
    return [move.text for move in next(chesslang.run(text, dialect)).moves]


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
    usable = (one for one in games if 40 <= len(one.moves) <= 120 and "FEN" not in one.tags)
    for game in islice(usable, given.games):
        truth, moves = [move.uci for move in game.moves], spelt(game, dialect)
        written, slips = damaged(moves, given.slips, dialect, rng)
        text, began = typed(written, dialect), time.process_time()
        fixed = chesslang.fix(text, dialect)
        seconds += time.process_time() - began
        sure = played(fixed.text, dialect)
        guessed = sure or played(chesslang.fix(text, dialect, guess=True).text, dialect)
        error = next(one for one in chesslang.check(text, dialect) if one.severity == "error")
        blamed, first = (error.related or [error])[0].line - 2, min(slips)
        is_moved = written[first] in ("", *moves[first + 1 : first + 3]) or "\n" in written[first]
        counts["games"] += 1
        counts["restored"] += sure == truth
        counts["legal but wrong"] += sure not in (None, truth)
        counts["restored with --guess"] += guessed == truth
        counts["check points at the first slip"] += abs(blamed - first) <= 2 * is_moved
        if given.misses and sure != truth:
            changes = [(kind, at, moves[at], written[at]) for at, kind in slips.items()]
            said = [f"{one.line - 2} {one.old}>{one.new}" for one in fixed.repairs]
            said += [note for one in fixed.problems for note in one.notes[1:3]]
            print("WRONG" if sure else "guessed" if guessed == truth else "missed", changes, said)
    shares = (f"{name} {count / counts['games']:.1%}" for name, count in list(counts.items())[1:])
    print(f"{counts['games']} games:", ", ".join(shares), f"{seconds / counts['games']:.3f} s each")


if __name__ == "__main__":
    main()
