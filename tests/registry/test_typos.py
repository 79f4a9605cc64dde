"""A text with one random typo gets the same first error whether or not its dialect is named."""

import random

import chess
import pytest

import chesslang
from chesslang.registry.detection import detect
from chesslang.registry.lookup import Registry

REGISTRY = Registry()
FOUNDING = ["record", "fen", "commands"]
OTHERS = [dialect.name for dialect in REGISTRY.all_dialects() if dialect.name not in FOUNDING]
TYPED = "abcdefghxKQRBNPZilo0123456789-/.,=+ "


def random_game(generator, plies):
    board = chess.Board()
    while len(board.move_stack) < plies and not board.is_game_over():
        board.push(generator.choice(sorted(board.legal_moves, key=str)))
    return board


def valid_text(name, generator):
    if name == "commands":
        x, y, z = (generator.randrange(8) for _ in range(3))
        commands = [f"place {x} {y} K", f"move {x} {y} {z} {x}", f"piece {z} {x}", "display"]
        chosen = generator.sample(commands, generator.randint(1, 3))
        return "\n".join([str(len(chosen)), *chosen, ""])
    board = random_game(generator, generator.randint(1 if name == "record" else 8, 12))
    if name == "fen":
        moves = [str(board.pop()) for _ in range(generator.randrange(3))][::-1]
        fen = generator.choice([board.fen(), board.board_fen()])
        return "\n".join([fen, *([str(len(moves)), *moves] if moves else []), ""])
    if name == "epd":
        return f'{board.epd()} bm {board.san(min(board.legal_moves, key=str))}; id "a";\n'
    moves = chess.Board().variation_san(board.move_stack)
    text = chesslang.convert(moves, "pgn", to=name, on_diagnostic=lambda _: None)
    return text.rpartition('"]\n\n')[2]


def with_typo(text, generator):
    at, typed = generator.randrange(len(text.rstrip())), generator.choice(TYPED)
    this, following = text[at], text[at + 1]
    changes = ["", this * 2, typed, typed + this, this.swapcase()]
    pairs = [change + following for change in changes] + [following + this]
    return text[:at] + generator.choice(pairs) + text[at + 2 :]


def first_error(dialect, text):
    """Return where the first faulty token starts, and the error's code if it is known yet."""
    for game in dialect.play_games([text]):
        for problem in game.diagnostics:
            if problem.is_error:
                return problem.span.offsets()[0], problem.cause and problem.cause.code
    return None


def misdetected(name, count):
    """Return those of `count` invalid texts whose first error depends on naming the dialect."""
    generator, named, wrong = random.Random(name), REGISTRY.dialect(name), []
    while count:
        text = with_typo(valid_text(name, generator), generator)
        if expected := first_error(named, text):
            count -= 1
            detected = detect(REGISTRY, "", iter([text])).dialect
            if detected is None or first_error(detected, text) != expected:
                wrong.append(text)
    return wrong


@pytest.mark.parametrize("name", FOUNDING)
def test_a_founding_language_survives_97_typos_in_100(name):
    assert len(misdetected(name, 34)) <= 1


def test_every_other_dialect_survives_most_typos():
    """A typo can make a valid text of a related dialect, so a few may go either way."""
    wrong = {name: misdetected(name, 3) for name in OTHERS}
    assert [name for name in OTHERS if len(wrong[name]) > 1] == [], wrong
    assert sum(map(len, wrong.values())) <= 0.05 * 3 * len(OTHERS), wrong
