"""Merging games into one tree, and splitting a tree into games."""

import random
from collections import Counter

import pytest

import chesslang
from chesslang.editing import merger
from chesslang.visitors import convert

GAMES = """[White "Ann"] [Black "Bob"] 1. d4 d5 1-0
[White "Ann"] [Black "Cy"] 1. e4! {King's pawn} e5 2. Nf3 1-0
[White "Ann"] [Black "Di"] 1. e4! {King's
  pawn} {Best} c5 ({Or} 1... e6 2. d4) 2. Nf3 1/2-1/2
[White "Ann"] [Black "Ed"] 1. e4 c5 2. c3 *
"""
ENDING = '[FEN "4k3/8/8/8/8/8/5P2/4K3 w - - 0 1"]'


def movetext(game):
    return " ".join(chesslang.convert(game, to="pgn").split("\n\n", 1)[1].split())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            {},
            "1. e4 $1 {King's pawn} {Best} (1. d4 d5) 1... c5 (1... e5 2. Nf3) "
            "({Or} 1... e6 2. d4) 2. Nf3 (2. c3) *",
        ),
        ({"max_plies": 1}, "1. e4 $1 {King's pawn} {Best} (1. d4) *"),
        ({"min_games": 2}, "1. e4 $1 {King's pawn} {Best} 1... c5 *"),
        ({"min_games": 5}, "*"),
        (
            {"min_games": 3, "stats": True},
            "1. e4 $1 {King's pawn} {Best} {3 games, +1 =1 -0, 75% for White} *",
        ),
    ],
)
def test_merge(options, expected):
    assert movetext(chesslang.merge(chesslang.run(GAMES), **options)) == expected


def test_only_the_tags_that_all_games_share_are_kept():
    assert chesslang.merge(GAMES).tags == {"White": "Ann"}


def test_a_played_move_comes_before_one_that_is_only_mentioned():
    merged = chesslang.merge("1. e4 (1. c4) *\n1. d4 (1. c4) *", stats=True)
    assert movetext(merged) == "1. e4 {1 game} (1. d4 {1 game}) (1. c4) *"


def test_each_start_position_and_variant_has_its_own_tree(command):
    text = f'1. f4 *\n\n{ENDING} 1. f4 *\n\n[Variant "Atomic"] 1. f3 *\n\n{ENDING} 1. f3 *\n'
    merged = chesslang.merge(text, by_start=True)
    assert list(map(movetext, merged)) == ["1. f4 *", "1. f4 (1. f3) *", "1. f3 *"]
    assert [game.variant for game in merged] == ["standard", "standard", "atomic"]
    assert command("merge", stdin=text)[:2] == (0, chesslang.convert(merged, to="pgn"))
    with pytest.raises(chesslang.ChesslangError, match="3 different start positions"):
        chesslang.merge(text)


@pytest.mark.parametrize(
    "call",
    [
        lambda: chesslang.merge([]),
        lambda: chesslang.merge(GAMES, max_plies=0),
        lambda: chesslang.merge(GAMES, min_games=0),
        lambda: chesslang.merge([*chesslang.run(GAMES), "1. e4"]),
        lambda: chesslang.merge(chesslang.run("place 0 0 K", "commands")),
    ],
)
def test_misuse(call):
    with pytest.raises(chesslang.ChesslangError):
        call()


def test_the_command(command, tmp_path):
    options = ["--max-plies", "2", "--min-games", "2", "--strip", "comments,glyphs", "--to", "lan"]
    status, out, _ = command("merge", *options, stdin=GAMES + "\n1. e4 e5 2. Ke3 *")
    assert status == 1 and out.endswith("1. e2-e4 c7-c5 *\n\n")
    path = tmp_path / "games.pgn"
    path.write_text(GAMES)
    assert command("merge", str(path), "-o", str(path))[0] == 2
    assert path.read_text() == GAMES


def random_games(seed):
    rng, start = random.Random(seed), chesslang.GameNode().position
    for _ in range(40):
        node = chesslang.GameNode(start=start)
        for _ in range(rng.randint(1, 6)):
            node = node.add(rng.choice(node.position.legal_moves()[:3]))
        yield node.to_game()


def prefixes(game):
    moves = tuple(move.uci for move in game.moves)
    return [moves[:length] for length in range(1, len(moves) + 1)]


@pytest.mark.parametrize(("seed", "min_games"), [(1, 1), (2, 2), (3, 4)])
def test_splitting_a_merged_game_gives_back_the_shared_lines(seed, min_games):
    games = list(random_games(seed))
    counts = Counter(prefix for game in games for prefix in prefixes(game))
    merged = chesslang.merge(games, min_games=min_games)
    lines = list(chesslang.run(chesslang.convert(merged, to="pgn", split_variations=True)))
    found = {prefix for line in lines for prefix in prefixes(line)}
    assert found == {prefix for prefix, count in counts.items() if count >= min_games}
    for prefix in prefixes(merged):
        rivals = [count for other, count in counts.items() if other[:-1] == prefix[:-1]]
        assert counts[prefix] == max(rivals)


def test_each_line_becomes_a_game():
    text = """[White "A"] [PlyCount "3"] {Start} 1. e4 {a} e5 {b}
        ({Or} 1... c5! 2. Nf3 (2. c3) ({Empty})) 2. Nf3 1-0"""
    games = list(chesslang.run(chesslang.convert(text, to="pgn", split_variations=True)))
    assert list(map(movetext, games)) == [
        "{Start} 1. e4 {a} 1... e5 {b} 2. Nf3 1-0",
        "{Start} 1. e4 {a} {Or} 1... c5 $1 2. Nf3 *",
        "{Start} 1. e4 {a} {Or} 1... c5 $1 2. c3 *",
    ]
    assert [(game.tags["White"], "PlyCount" in game.tags) for game in games[:2]] == [
        ("A", True),
        ("A", False),
    ]


def test_the_limits(monkeypatch):
    monkeypatch.setattr(merger, "MAX_MERGED_PLIES", 5)
    with pytest.raises(chesslang.ChesslangError, match="--max-plies"):
        chesslang.merge(GAMES)
    monkeypatch.setattr(convert, "MAX_SPLIT_PLIES", 3)
    with pytest.raises(chesslang.NotationError, match="more than 3 plies"):
        chesslang.convert("1. e4 e5 2. f4 (2. d4) (2. c4)", to="pgn", split_variations=True)
