"""Counting move sequences, the usual proof that the rules are right."""

from chesslang.diagnostics import ChesslangError, NotationError
from chesslang.engine.job import execute
from chesslang.engine.notation import Library
from chesslang.engine.reporting import diagnose
from chesslang.limits import MAX_PERFT_DEPTH
from chesslang.machine.findings import Finding
from chesslang.machine.game import Game
from chesslang.machine.interpreter import Interpreter
from chesslang.machine.rules import perft


def count_sequences(library: Library, fen: str, depth: int) -> int:
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise ChesslangError(f"the depth must be from 0 to {MAX_PERFT_DEPTH}")
    notation = library.notation("fen")
    batches = execute(notation, Interpreter(notation.settings()), [fen])
    events = [event for events in batches for event in events]
    if errors := [event for event in events if isinstance(event, Finding) and event.is_error]:
        raise NotationError([diagnose(library, notation, "<fen>", error) for error in errors])
    games = [event for event in events if isinstance(event, Game)]
    if len(games) != 1:
        raise ChesslangError("give exactly one FEN")
    return perft(games[0].line.position, depth)
