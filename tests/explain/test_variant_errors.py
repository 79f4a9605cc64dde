"""What is said of a move or a position that a variant refuses."""

import pytest

import chesslang

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
KINGS = "4k3/8/8/8/8/8/8/4K3"


def problems(variant, fen, moves):
    tags = "".join(
        f'[{name} "{value}"]\n' for name, value in [("Variant", variant), ("FEN", fen)] if value
    )
    return list(chesslang.check(f"{tags}\n{moves}", "pgn"))


# fmt: off
ILLEGAL_MOVES = [
    ("", "", "1. e4 d5 2. exd5 Qxd5 3. P@e4", "variant-needed", '[Variant "Crazyhouse"]'),
    ("Atomic", "", "1. N@e4", "variant-needed", "there are no drops in Atomic"),
    ("Crazyhouse", "", "1. N@e4", "empty-pocket", "White has no knight in the pocket"),
    ("Crazyhouse", f"{KINGS}[RPPn] w - -", "1. N@e4", "empty-pocket", "1 rook and 2 pawns"),
    ("Crazyhouse", f"{KINGS}[P] w - -", "1. @a8", "illegal-drop", "rank 1 or 8"),
    ("Crazyhouse", f"{KINGS}[N] w - -", "1. N@e8", "illegal-drop", "the king on e8 is in the way"),
    ("Crazyhouse", "4k3/8/8/8/8/8/8/r3K3[N] w - -", "1. N@a2", "ignored-check", "does not block"),
    ("Crazyhouse", f"{KINGS}[N] w - -", "1. Nf3", "missing-piece", "`N@f3`"),
    ("Crazyhouse", "4k3/8/8/8/8/8/3q~4/4K3 w", "1. Kxd2 Ke7 2. Q@a1", "empty-pocket", "1 pawn"),
    ("Antichess", "", "1. e4 d5 2. Nf3", "compulsory-capture", "a capture is compulsory: `exd5`"),
    ("Antichess", "4k3/8/8/8/8/8/8/4K2R w - -", "1. O-O", "castling-right-lost", "no castling"),
    ("Antichess", "7k/P7/8/8/8/8/8/8 w - -", "1. a8=P", "invalid-promotion", "knight or king"),
    ("Horde", "7k/P7/8/8/8/8/8/8 w - -", "1. a8=K", "invalid-promotion", "bishop or knight"),
    ("Horde", "7k/8/8/8/8/1p6/8/P7 w - -", "1. a3 bxa2", "nothing-to-capture", "a2"),
    ("Horde", "7k/8/8/8/8/8/n7/P6P w - -", "1. a3", "blocked-path", "the knight on a2"),
    ("Atomic", "4k3/8/8/8/8/8/3n4/3QK3 w - -", "1. Qxd2", "exploding-own-king", "White's own king"),
    ("Atomic", "4k3/8/8/8/8/8/3n4/4K3 w - -", "1. Kxd2", "exploding-own-king", "cannot capture"),
    ("Atomic", "k3r3/8/8/3p4/4N3/8/8/3RK3 w", "1. Rxd5", "pinned-piece", "explosion would expose"),
    ("Atomic", "k3r3/8/8/p7/8/8/8/R3K3 w - -", "1. Rxa5", "ignored-check", "the rook on e8"),
    ("Atomic", "4k3/8/8/8/8/1b6/P7/R3K3 b Q -", "1... Bxa2 2. O-O-O", "castling-right-lost", "a1"),
    ("Atomic", "", "1. Nf3 d5 2. Ne5 a6 3. Nxf7 a5", "game-over", "Black's king has exploded"),
    ("Racing Kings", "", "1. Nc3", "forbidden-check", "would attack the king on a2"),
    ("Racing Kings", "8/7K/k7/8/8/8/8/8 w - -", "1. Kh8 Ka7", "game-over", "reached rank 8"),
    ("3-check", "4k3/8/8/8/8/8/8/R3K3 w - - 1+3", "1. Ra8+ Ke7", "game-over", "three checks"),
    ("King of the Hill", "4k3/8/8/8/8/4K3/8/8 w - -", "1. Ke4 --", "game-over", "reached e4"),
]
IMPOSSIBLE_POSITIONS = [
    ("", f"{START}[] w KQkq - 0 1", "variant-needed", "there are no pockets in standard chess"),
    ("", f"{START}/ w KQkq - 0 1", "bad-position", "9 ranks"),
    ("", f"{START}/pp w KQkq - 0 1", "bad-position", "9 ranks"),
    ("", "4k3/8/8/8/8/8/8/Q~3K3 w - - 0 1", "variant-needed", "promoted pieces"),
    ("", f"{START} w KQkq - 3+3 0 1", "variant-needed", "--variant three-check"),
    ("Three-check", f"{START} w KQkq - 0 1 +4+0", "impossible-position", "over 3"),
    ("Three-check", f"{START} w KQkq - 3+3 0 1 +1+0", "impossible-position", "contradict"),
    ("Crazyhouse", f"{KINGS}[K] w - - 0 1", "impossible-position", "a king in a pocket"),
    ("Crazyhouse", "4k3/8/8/8/8/8/P~7/4K3[] w - - 0 1", "impossible-position", "as promoted"),
    ("Crazyhouse", "4k3/8/8/8/8/8/1~R6/4K3[] w - - 0 1", "bad-position", "no piece before it"),
    ("Crazyhouse", f"{KINGS}/Q[n] w - - 0 1", "bad-position", "9 ranks"),
    ("Horde", f"{START} w kq - 0 1", "impossible-position", "White has a king"),
    ("Horde", "4k3/8/8/8/8/8/8/Pp6 w - - 0 1", "impossible-position", "a pawn on b1"),
    ("Racing Kings", "8/8/8/8/8/8/k6K/7r w - - 0 1", "impossible-position", "White is in check"),
    ("Atomic", "8/8/8/8/8/8/8/4K3 w - - 0 1", "impossible-position", "Black has no king"),
    ("Antichess", f"{START} w KQkq - 0 1", "mended-position", "no castling in Antichess"),
]
# fmt: on


def words_of(problem):
    return "\n".join([problem.message, *problem.notes, problem.help or ""])


@pytest.mark.parametrize(("variant", "fen", "moves", "code", "words"), ILLEGAL_MOVES)
def test_an_illegal_move_has_its_cause_named(variant, fen, moves, code, words):
    [problem] = problems(variant, fen, moves)
    assert (problem.code, problem.column) == (code, moves.rindex(" ") + 2)
    assert words in words_of(problem)


@pytest.mark.parametrize(("variant", "fen", "code", "words"), IMPOSSIBLE_POSITIONS)
def test_a_position_is_judged_by_its_variant(variant, fen, code, words):
    [problem] = problems(variant, fen, "*")
    assert problem.code == code
    assert words in words_of(problem)


@pytest.mark.parametrize(
    ("variant", "fen", "moves", "codes"),
    [
        ("King of the Hill", "4k3/8/8/8/8/4K3/8/8 w - -", "1. Ke4# 1-0", []),
        ("King of the Hill", "4k3/8/8/8/8/4K3/8/8 w - -", "1. Ke4 0-1", ["result-mismatch"]),
        ("King of the Hill", "4k3/8/8/8/8/4K3/8/8 w - -", "1. Kf4# *", ["false-mark"]),
        ("Antichess", "8/8/8/p7/8/P7/8/8 w - -", "1. a4# 0-1", []),
        ("Antichess", "8/8/8/p7/8/P7/8/8 w - -", "1. a4 1/2-1/2", ["result-mismatch"]),
        ("Antichess", "4k3/8/8/8/8/8/8/R7 w - -", "1. Ra8+ *", ["false-mark"]),
        ("Crazyhouse", "4k3/8/4K3/8/8/8/8/R7[n] w - -", "1. Ra8# *", ["false-mark"]),
    ],
)
def test_marks_and_results_follow_the_variant(variant, fen, moves, codes):
    assert [problem.code for problem in problems(variant, fen, moves)] == codes


def test_a_slash_after_the_last_rank_is_not_taken_for_crazyhouse():
    [error] = chesslang.check("4k3/8/8/8/8/8/8/4K3/ w - - 0 1", "fen")
    assert "remove what follows the eighth rank" in error.help
