"""Counting move sequences, the usual proof that the rules are right."""

from chesslang.diagnostics import ChesslangError, NotationError
from chesslang.engine.notation import Library
from chesslang.engine.reporting import diagnose
from chesslang.ir import Batch
from chesslang.limits import MAX_PERFT_DEPTH
from chesslang.machine.findings import Finding
from chesslang.machine.game import Game
from chesslang.machine.interpreter import Interpreter
from chesslang.machine.rules import perft


def count_sequences(library: Library, fen: str, depth: int) -> int:
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise ChesslangError(f"the depth must be from 0 to {MAX_PERFT_DEPTH}")
    notation = library.notation("fen")
    fen = fen.strip()
    interpreter = Interpreter(notation.settings())
    batch = Batch(fen, 0, [fen], [notation.reader.items.positions.read(fen)])
    events = interpreter.run(batch) + interpreter.finish()
    if errors := [event for event in events if isinstance(event, Finding) and event.is_error]:
        raise NotationError([diagnose(library, notation, "<fen>", error) for error in errors])
    game = next(event for event in events if isinstance(event, Game))
    return perft(game.line.position, depth)
