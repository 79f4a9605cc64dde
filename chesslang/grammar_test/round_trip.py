"""Testing a grammar: whatever it writes must read back as the same thing."""

from collections.abc import Iterator
from dataclasses import dataclass

from chesslang import ir
from chesslang.diagnostics import join_words, quoted
from chesslang.grammar_test.examples import Explain
from chesslang.grammar_test.layout_tester import LayoutTester
from chesslang.grammar_test.random_games import RandomGame
from chesslang.interpreter.problems import describe_move
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import Dialect
from chesslang.rules.board import STANDARD_START
from chesslang.rules.pieces import NO_SQUARE, SQUARE_NAMES


@dataclass
class RoundTripFailure:
    summary: str
    example: str
    times: int = 1


def round_trip_failures(
    dialect: Dialect, games: list[RandomGame], explain: Explain | None = None
) -> list[RoundTripFailure]:
    """Each kind of thing that does not survive writing and reading, with its first example."""
    found: dict[str, RoundTripFailure] = {}
    for summary, example in _failures(dialect, games, explain):
        if summary in found:
            found[summary].times += 1
        else:
            found[summary] = RoundTripFailure(summary, example)
    return list(found.values())


def _failures(
    dialect: Dialect, games: list[RandomGame], explain: Explain | None
) -> Iterator[tuple[str, str]]:
    if dialect.grammar.is_script:
        yield from _command_failures(dialect)
    # Only the moves up to the first that cannot be spelt can be tried as a whole game.
    playable: list[list[int]] = []
    for moves in games:
        line, spelt = Line(STANDARD_START), list[int]()
        for move, kind in moves:
            if not dialect.grammar.is_script and dialect.formatter.try_format(line, move) is None:
                yield _unspelt(dialect, line, move, kind)
            elif len(spelt) == len(line.moves):
                spelt.append(move)
            line.play(move)
        playable += [spelt] if spelt else []
    yield from LayoutTester(dialect, explain).failures(playable)


def _unspelt(dialect: Dialect, line: Line, move: int, kind: str) -> tuple[str, str]:
    position = line.position
    # The last spellings are those that say the most.
    for text in reversed(dialect.formatter.all_texts(line, move)):
        pattern = dialect.read(text)
        fitting = resolve(line, pattern) if isinstance(pattern, ir.MovePattern) else []
        if move in fitting:
            meanings = join_words([describe_move(position, one) for one in fitting])
            return f"cannot tell apart {kind}", f"{quoted(text)} could be {meanings}"
    return f"cannot express {kind}", describe_move(position, move)


def _command_failures(dialect: Dialect) -> Iterator[tuple[str, str]]:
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
        read = None if text is None else dialect.read(text)
        if text is None:
            yield f"cannot express the command `{command.action}`", " ".join(_operands(command))
        elif not isinstance(read, ir.Command) or _meaning(read) != _meaning(command):
            yield f"cannot tell apart the command `{command.action}`", quoted(text)


def _operands(command: ir.Command) -> list[str]:
    squares = [SQUARE_NAMES[at] for at in (command.origin, command.target) if at != NO_SQUARE]
    return [*squares, command.symbol] if command.symbol else squares


def _meaning(command: ir.Command) -> list[str]:
    return [command.action, *_operands(command)]
