"""Testing a grammar: whatever it writes must read back as the same thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from chesslang import ir
from chesslang.diagnostics import Inexpressible, listed, quoted
from chesslang.dialects.dialect import Dialect
from chesslang.dialects.random_games import RandomGame
from chesslang.grammar.expression import names
from chesslang.machine.findings import describe_move
from chesslang.machine.game import Line, PlayedGame
from chesslang.machine.resolve import candidates
from chesslang.reading.batch import Batch
from chesslang.reading.scores import Score
from chesslang.rules.board import STANDARD_START

_RESULTS = (ir.UNFINISHED, ir.WHITE_WINS, ir.BLACK_WINS, ir.DRAWN)


@dataclass
class Shortfall:
    summary: str
    example: str
    times: int = 1


def shortfalls(dialect: Dialect, games: list[RandomGame]) -> list[Shortfall]:
    """Each kind of thing that does not survive writing and reading, with its first example."""
    found: dict[str, Shortfall] = {}
    for summary, example in _failures(dialect, games):
        if summary in found:
            found[summary].times += 1
        else:
            found[summary] = Shortfall(summary, example)
    return list(found.values())


def _failures(dialect: Dialect, games: list[RandomGame]) -> Iterator[tuple[str, str]]:
    if dialect.grammar.is_script:
        yield from _command_failures(dialect)
    for number, moves in enumerate(games):
        # Only the moves up to the first that cannot be spelt can be tried as a whole game.
        game, line = PlayedGame(STANDARD_START, Score(Batch(""), 0, 0)), Line(STANDARD_START)
        texts: list[str] = []
        for move, kind in moves:
            text = "" if dialect.grammar.is_script else dialect.speller.move(line, move)
            if text is None:
                yield _unspelt(dialect, line, move, kind)
            elif len(texts) == len(line.moves):
                texts.append(text)
                game.line.play(move)
            line.play(move)
        game.result = _RESULTS[number % len(_RESULTS)]
        if texts:
            yield from _game_failures(dialect, game, texts)


def _unspelt(dialect: Dialect, line: Line, move: int, kind: str) -> tuple[str, str]:
    position = line.position
    # The last spellings are those that say the most.
    for text in reversed(dialect.speller.spellings(line, move)):
        pattern = dialect.read(text)
        fitting = candidates(line, pattern) if isinstance(pattern, ir.MovePattern) else []
        if move in fitting:
            meanings = listed([describe_move(position, one) for one in fitting])
            return f"cannot tell apart {kind}", f"{quoted(text)} could be {meanings}"
    return f"cannot express {kind}", describe_move(position, move)


def _game_failures(
    dialect: Dialect, game: PlayedGame, texts: list[str]
) -> Iterator[tuple[str, str]]:
    try:
        written = dialect.exporter.game(game, set())
    except Inexpressible as error:
        yield "cannot write a whole game", str(error)
        return
    games = list(map(dialect.interpreter().play, dialect.reader.whole(written)))
    read = [one for one in games if one.score.number]
    errors = [finding for one in games for finding in one.findings if finding.is_error]
    holds_moves = not names(dialect.grammar.rule("export")).isdisjoint({"MOVE", "movetext"})
    if len(read) == 1 and not errors:
        same_moves = read[0].line.moves == game.line.moves or not holds_moves
        if same_moves and read[0].cells() == game.cells():
            return
    pairs = zip(read[0].line.moves if read else [], game.line.moves, strict=False)
    ply = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    if holds_moves and ply < len(texts):
        suspect = " ".join(texts[max(ply - 1, 0) : ply + 2])
    else:
        suspect = errors[0].place.text() if errors else written
    example = f"a game goes wrong at {quoted(suspect, 120)}"
    yield "misreads moves that run together or look like part of the layout", example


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
        text = dialect.speller.phrasebook.command(command, dialect.read)
        read = None if text is None else dialect.read(text)
        if text is None:
            yield f"cannot express the command `{command.action}`", " ".join(_operands(command))
        elif not isinstance(read, ir.Command) or _meaning(read) != _meaning(command):
            yield f"cannot tell apart the command `{command.action}`", quoted(text)


def _operands(command: ir.Command) -> list[str]:
    squares = [ir.SQUARE_NAMES[at] for at in (command.origin, command.target) if at != ir.NO_SQUARE]
    return [*squares, command.symbol] if command.symbol else squares


def _meaning(command: ir.Command) -> list[str]:
    return [command.action, *_operands(command)]
