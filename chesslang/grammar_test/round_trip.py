"""Checks that a grammar can write every kind of move, and reads each back as the same move."""

from collections.abc import Iterator
from dataclasses import dataclass

from chesslang import ir
from chesslang.diagnostics import join_words, quoted
from chesslang.grammar_test.layout_tester import Failure, LayoutTester
from chesslang.grammar_test.random_games import RandomGame
from chesslang.interpreter.problems import describe_move
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import Dialect
from chesslang.rules.board import STANDARD_START, dropped_role
from chesslang.rules.movegen import legal_moves
from chesslang.rules.pieces import NO_SQUARE, SQUARE_NAMES
from chesslang.rules.variants import start_position, variant_with


@dataclass
class RoundTripFailure:
    """A kind of thing that does not survive writing and reading."""

    summary: str
    example: str
    """The first case of it."""
    times: int = 1


def round_trip_failures(dialect: Dialect, games: list[RandomGame]) -> list[RoundTripFailure]:
    """Write and read back each move and then each whole game, and group the failures by kind."""
    failures: dict[str, RoundTripFailure] = {}
    for summary, example in _failures(dialect, games):
        if summary in failures:
            failures[summary].times += 1
        else:
            failures[summary] = RoundTripFailure(summary, example)
    return list(failures.values())


def _failures(dialect: Dialect, games: list[RandomGame]) -> Iterator[Failure]:
    is_script = dialect.grammar.is_script
    if is_script:
        yield from _command_failures(dialect)
    # A game can be tried as a whole only as far as its first move that cannot be written.
    writable_games: list[list[int]] = []
    for game in games:
        line, writable = Line(STANDARD_START), list[int]()
        for move, kind in game:
            if not is_script and dialect.formatter.try_format(line, move) is None:
                yield _move_failure(dialect, line, move, kind)
            elif len(writable) == len(line.moves):
                writable.append(move)
            line.play(move)
        writable_games += [writable] if writable else []
    if "drop" in dialect.grammar.statement_names:
        yield from _drop_failures(dialect)
    yield from LayoutTester(dialect).failures(writable_games)


def _move_failure(dialect: Dialect, line: Line, move: int, kind: str) -> Failure:
    """Say why a move cannot be written: every text for it is ambiguous, or there is none."""
    position = line.position
    # The last texts are those that say the most.
    for text in reversed(dialect.formatter.all_texts(line, move)):
        pattern = dialect.read(text)
        moves = resolve(line, pattern) if isinstance(pattern, ir.MovePattern) else []
        if move in moves:
            meanings = join_words([describe_move(position, meaning) for meaning in moves])
            return f"cannot tell apart {kind}", f"{quoted(text)} could be {meanings}"
    return f"cannot express {kind}", describe_move(position, move)


def _drop_failures(dialect: Dialect) -> Iterator[Failure]:
    """Try each drop that White could make at the start, with one of every piece in hand."""
    start = start_position(variant_with("has_pockets").name).copy()
    start.pockets = b"BNPQR"
    line = Line(start)
    for move in filter(dropped_role, legal_moves(start)):
        if dialect.formatter.try_format(line, move) is None:
            yield _move_failure(dialect, line, move, "a drop")


def _command_failures(dialect: Dialect) -> Iterator[Failure]:
    """Try each board command on each square."""
    commands = [ir.Command("display")]
    for square in range(64):
        commands += [
            ir.Command("place", target=square, symbol="KQRBNPkqrbnp"[square % 12]),
            ir.Command("remove", target=square),
            ir.Command("query", target=square),
            ir.Command("relocate", square, (square * 5 + 3) % 64),
        ]
    for command in commands:
        text = dialect.formatter.generator.command_text(command, dialect.read)
        if text is None:
            yield f"cannot express the command `{command.action}`", " ".join(_operands(command))
        elif not _is_same_command(dialect.read(text), command):
            yield f"cannot tell apart the command `{command.action}`", quoted(text)


def _is_same_command(read: ir.Instruction, command: ir.Command) -> bool:
    if not isinstance(read, ir.Command):
        return False
    return read.action == command.action and _operands(read) == _operands(command)


def _operands(command: ir.Command) -> list[str]:
    squares = [square for square in (command.origin, command.target) if square != NO_SQUARE]
    names = [SQUARE_NAMES[square] for square in squares]
    return [*names, command.symbol] if command.symbol else names
