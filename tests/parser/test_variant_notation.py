"""How variants are named, and how their drops and positions are read and written."""

import pytest

import chesslang
from chesslang.grammar.variant_names import canonical_variant

KINGS = "4k3/8/8/8/8/8/8/4K3"
DROPS = f'[Variant "Crazyhouse"]\n[FEN "{KINGS}[NPnp] w - - 0 1"]\n\n'


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("standard", "Standard,From Position,chess"),
        ("chess960", "Chess960,fischerandom"),
        ("crazyhouse", "Crazyhouse,crazyhouse,Crazy House,zh"),
        ("atomic", "Atomic,atomic"),
        ("antichess", "Antichess,suicide,Giveaway"),
        ("three-check", "Three-check,3-check,3check,threeCheck,Three Check"),
        ("king-of-the-hill", "King of the Hill,kingofthehill,kingOfTheHill,KOTH"),
        ("horde", "Horde,horde"),
        ("racing-kings", "Racing Kings,racingkings,racingKings"),
    ],
)
def test_the_tag_and_the_option_take_the_same_spellings(name, spellings):
    for spelling in [name, *spellings.split(",")]:
        [game] = chesslang.run(f'[Variant "{spelling}"]\n\n*', "pgn")
        assert game.variant == canonical_variant(spelling) == name


@pytest.mark.parametrize("spelling", ["Bughouse", "losers", "5check", "Capablanca"])
def test_other_variants_are_refused(spelling):
    with pytest.raises(chesslang.ChesslangError, match="the variants are"):
        canonical_variant(spelling)


@pytest.mark.parametrize(
    ("dialect", "written", "also_read"),
    [
        ("pgn", "1. N@f3 @e4", "1. n@f3 P@e4"),
        ("german", "1. S@f3 @e4", "1. S@f3 P@e4"),
        ("dutch", "1. P@f3 @e4", "1. P@f3 @e4"),  # The Dutch knight comes before the English pawn.
        ("russian", "1. К@f3 @e4", "1. K@f3 @e4"),
        ("figurine", "1. ♘@f3 @e4", "1. ♘@f3 ♟@e4"),
        ("lan", "1. N@f3 @e4", "1. N@f3 P@e4"),
    ],
)
def test_a_notation_gains_drops_from_the_grammar_that_it_builds_on(
    command, dialect, written, also_read
):
    status, printed, _ = command("convert", "--to", dialect, stdin=DROPS + "1. N@f3 @e4 *")
    assert status == 0
    assert written in printed
    for moves in (written, also_read):
        [game] = chesslang.run(DROPS + moves, dialect)
        assert [move.uci for move in game.moves] == ["N@f3", "P@e4"]


@pytest.mark.parametrize(
    ("dialect", "moves", "what"),
    [
        ("iccf", "1. N@f3", "a knight dropped on f3"),
        ("descriptive", "1. @e4", "a pawn dropped on e4"),
        ("diagram", "1. Kd1", "pieces in a pocket"),
    ],
)
def test_a_dialect_says_what_it_cannot_express(command, dialect, moves, what):
    status, printed, errors = command("convert", "--to", dialect, stdin=f"{DROPS}{moves} *")
    assert (status, printed) == (1, "")
    assert f"{dialect} cannot express" in errors
    assert what in errors


@pytest.mark.parametrize(
    ("variant", "given", "written"),
    [
        ("crazyhouse", f"{KINGS} w - - 0 1", f"{KINGS}[] w - - 0 1"),
        ("crazyhouse", f"{KINGS}[-] w - - 0 1", f"{KINGS}[] w - - 0 1"),
        ("crazyhouse", f"{KINGS}/ w - - 0 1", f"{KINGS}[] w - - 0 1"),
        ("crazyhouse", f"{KINGS}/nPQ w - - 0 1", f"{KINGS}[QPn] w - - 0 1"),
        ("crazyhouse", f"{KINGS}[pnPNBRQq] b - -", f"{KINGS}[QRBNPqnp] b - - 0 1"),
        ("crazyhouse", "4k2n~/8/8/8/8/8/8/Q~3K3/ w - -", "4k2n~/8/8/8/8/8/8/Q~3K3[] w - - 0 1"),
        ("atomic", "4k3/8/8/8/8/8/8/4K1R1 w G - 0 1", "4k3/8/8/8/8/8/8/4K1R1 w G - 0 1"),
        ("3check", f"{KINGS} w - - 4 5", f"{KINGS} w - - 3+3 4 5"),
        ("3check", f"{KINGS} w - - 1+2 4 5", f"{KINGS} w - - 1+2 4 5"),
        ("3check", f"{KINGS} w - - 4 5 +2+1", f"{KINGS} w - - 1+2 4 5"),
        ("3check", f"{KINGS} w - - +2+1", f"{KINGS} w - - 1+2 0 1"),
    ],
)
def test_each_form_of_fen_is_written_in_one_way(variant, given, written):
    assert chesslang.Position.from_fen(given, variant=variant).fen == written


def test_a_users_grammar_that_builds_on_san_gains_drops(tmp_path):
    grammar = tmp_path / "own.lark"
    grammar.write_text(
        "%import .san (move, piece)\n"
        '%override piece: "Ş" -> king | "V" -> queen | "K" -> rook | "F" -> bishop'
        ' | "A" -> knight\n',
        "utf-8",
    )
    [game] = chesslang.run(DROPS + "1. A@f3 @e4", grammar)
    assert [move.spell(grammar) for move in game.moves] == ["A@f3", "@e4"]
    assert game.moves[0].san == "N@f3"


def test_a_users_rule_may_have_the_name_of_a_new_word(tmp_path):
    grammar = tmp_path / "own.lark"
    grammar.write_text(
        "%import .shared.squares (square)\n"
        'move: origin drop target\ndrop: "@"\norigin: square\ntarget: square\n'
    )
    [game] = chesslang.run("1. g1@f3", grammar)
    assert game.moves[0].san == "Nf3"


def test_a_users_own_meaning_for_the_sign_of_a_drop_is_kept(tmp_path):
    grammar = tmp_path / "own.lark"
    grammar.write_text('%import .san (move, capture)\n%override capture: "@"\n')
    [game] = chesslang.run("1. e4 d5 2. e@d5 Q@d5", grammar)
    assert game.moves[-1].san == "Qxd5"
