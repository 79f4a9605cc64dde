"""Building and editing a game as a tree of nodes."""

import copy
import io
import pickle
import random
from pathlib import Path

import chess.pgn
import pytest

import chesslang
from chesslang import ChesslangError, GameNode, NotationError, Position, limits

CORPUS = Path(__file__).resolve().parents[2] / "corpus" / "pgn"
ENDING = "4k3/8/8/8/8/8/5P2/4K3 b - - 0 7"


def movetext(node):
    return chesslang.convert(node.to_game(), to="pgn").split("\n\n", 1)[1].strip()


def edit(text):
    return next(chesslang.run(text, "pgn")).edit()


def test_a_game_is_built():
    root = GameNode(tags={"White": "Ann", "Result": "1-0"})
    first = root.add("e4")
    assert root.add("e2e4", "uci") is first and first.parent is root and root.move is None
    first.add("e5").add("Sf3", "german")
    sicilian = first.add(first.position.play("c5"))
    sicilian.comments.append("sharper")
    sicilian.glyphs.append(1)
    sicilian.clock, sicilian.evaluation = 12.0, 0.3
    assert (sicilian.move.glyphs, sicilian.move.clock, sicilian.evaluation) == ((1,), 12, 0.3)
    first.add("a5").remove()
    sicilian.promote()
    assert movetext(root) == (
        "1. e4 c5 $1 {sharper} {[%clk 0:00:12] [%eval 0.3]} (1... e5 2. Nf3) 1-0"
    )
    game = root.to_game()
    assert (game.tags["White"], game.result, game.position) == ("Ann", "1-0", sicilian.position)


def test_an_illegal_move_is_explained_and_not_added():
    root = GameNode()
    for move in ("Nd2", GameNode().add("e4").position.play("e5")):
        with pytest.raises(NotationError):
            root.add(move)
    assert root.children == []


def test_annotations_come_with_a_move():
    root = GameNode()
    root.add("1. e4! {Best}")
    root.add(next(chesslang.run("1. e4! {Best} {by test} *")).moves[0])
    root.add("{Or} d4")
    assert movetext(root) == "1. e4 $1 {Best} {by test} ({Or} 1. d4) *"


@pytest.mark.parametrize(
    "text",
    [
        "{Before} 1. e4 $1 {a} {b} ($142 {Or} 1. d4 {c} d5 (1... f5)) (1. c4) e5 0-1",
        "1. e4 (1. d4 (1. c4 (1. b3)) (1. f4)) (1. Nf3) *",
        "1. e4 (1. e4 e5) c5 ({Only words}) 2. Nf3 (2. -- d5) *",
        "1. e4 {A line that was wrapped because it had grown longer than the program\nlikes.} *",
        f'[FEN "{ENDING}"]\n7... Kd7 *',
        '[Event "No moves"]\n\n{Forfeit} 1-0',
        *(path.read_text("utf-8") for path in (CORPUS / "tour.pgn", CORPUS / "chess960.pgn")),
    ],
    ids=lambda text: text[:20],
)
def test_editing_loses_nothing(text):
    game = next(chesslang.run(text, "pgn"))
    again = game.edit().to_game()
    assert again == game
    assert chesslang.convert(again, to="pgn") == chesslang.convert(text, "pgn", to="pgn")
    assert [move.column for move in again.moves] == [move.column for move in game.moves]


@pytest.mark.parametrize(
    ("text", "dialect"),
    [("1\nplace 0 0 X\n", "commands"), ('4k3/8/8/8/8/8/8/4K2R w K - bm O-O; id "a";', "epd")],
)
def test_editing_keeps_what_is_not_a_game(text, dialect):
    (game,) = chesslang.run(text, dialect)
    assert game.edit().to_game() == game


def test_a_promoted_variation_keeps_what_stood_before_it():
    root = edit("1. e4 {a} e5 ({Or} $142 1... c5 (1... e6)) *")
    root.children[0].children[1].promote()
    assert movetext(root) == "1. e4 {a} {Or} 1... c5 $142 (1... e5) (1... e6) *"


def test_a_game_does_not_change_with_its_nodes():
    game = next(chesslang.run("1. e4 *"))
    root = game.edit()
    before = root.to_game()
    root.tags["White"] = "Ann"
    root.children[0].comments.append("new")
    assert before == game == next(chesslang.run("1. e4 *")) != root.to_game()


def test_the_start_comes_from_a_position_a_tag_or_a_variant():
    late = GameNode()
    late.tags["FEN"] = ENDING
    for root in (GameNode(start=Position.from_fen(ENDING)), GameNode({"FEN": ENDING}), late):
        assert movetext(root.add("Kd7")) == "7... Kd7 *"
    for root in (GameNode(variant="racingkings"), GameNode({"Variant": "Racing Kings"})):
        text = chesslang.convert(root.add("Kh3").to_game(), to="pgn")
        assert '[Variant "Racing Kings"]' in text and "FEN" not in text


@pytest.mark.parametrize(
    "mistake",
    [
        lambda root: root.promote(),
        lambda root: root.remove(),
        lambda root: root.add(5),
        lambda root: setattr(root, "clock", 1.0),
        lambda root: setattr(root.children[0], "comments", "good"),
        lambda root: root.children[0].glyphs.append("!"),
        lambda root: root.children.append("d4"),
        lambda root: root.children.append(GameNode().add("d4")),
        lambda root: root.tags.update(White=None),
        lambda root: root.tags.update(FEN=ENDING),
        lambda root: GameNode({"FEN": ENDING}, start=root.position),
        lambda root: GameNode({"Variant": "Atomic"}, variant="horde"),
        lambda root: GameNode(start=ENDING),
    ],
)
def test_a_mistake_raises(mistake):
    root = edit("1. e4 *")
    with pytest.raises(ChesslangError):
        mistake(root)
        root.to_game()


def test_a_misspelt_attribute_raises():
    with pytest.raises(AttributeError):
        GameNode().comment = "good"


def test_a_tree_can_be_pruned_while_it_is_walked():
    root, seen = edit("1. e4 (1. d4? d5) (1. c4) e5? (1... c5) 2. Nf3 *"), []
    for node in root.walk():
        seen.append(node.move and node.move.san)
        if 2 in node.glyphs:
            node.remove()
    assert seen == [None, "e4", "e5", "c5", "d4", "c4"]
    assert movetext(root) == "1. e4 (1. c4) 1... c5 *"


def test_a_long_game_needs_no_recursion():
    node = root = GameNode()
    for text in ["Nf3", "Nf6", "Ng1", "Ng8"] * 400:
        node = node.add(text)
    game = root.to_game()
    assert len(game.moves) == len(list(game.edit().walk())) - 1 == 1_600
    assert pickle.loads(pickle.dumps(node)).position == node.position
    assert copy.deepcopy(root).to_game() == game


def test_nesting_that_could_not_be_read_back_is_refused():
    node = root = GameNode()
    for text in ["Nf3", "Nf6", "Ng1", "Ng8"] * (limits.MAX_VARIATION_DEPTH // 4):
        node.add("a3" if node.position.turn == "white" else "a6")
        node = node.add(text)
    assert chesslang.check(chesslang.convert(root.to_game(), to="pgn"), "pgn") == []
    node.add("a3")
    node.add("b3")
    with pytest.raises(ChesslangError, match="nested more than"):
        root.to_game()


def outline(node):
    return [(child.move.uci(), outline(child)) for child in node.variations]


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_agree_with_python_chess(seed):
    rng, root, their_root = random.Random(seed), GameNode(), chess.pgn.Game()
    pairs = [(root, their_root)]
    for _ in range(150):
        ours, theirs = rng.choice(pairs)
        action = rng.random() if ours.parent else 1
        if action < 0.05 and ours in ours.parent.children:
            ours.remove()
            theirs.parent.remove_variation(theirs)
        elif action < 0.3 and ours in ours.parent.children:
            ours.promote()
            theirs.parent.promote_to_main(theirs)
        elif not theirs.has_variation(move := rng.choice(list(theirs.board().legal_moves))):
            pairs.append((ours.add(move.uci(), "uci"), theirs.add_variation(move)))
    text = chesslang.convert(root.to_game(), to="pgn")
    assert outline(chess.pgn.read_game(io.StringIO(text))) == outline(their_root) != []
