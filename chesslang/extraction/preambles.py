"""What stands before a game's moves and fixes how it starts: tags, or a position."""

from dataclasses import dataclass, field, replace

from chesslang import ir
from chesslang.extraction.cues import is_filler
from chesslang.extraction.runs import Run
from chesslang.extraction.tokens import Token
from chesslang.interpreter.setup import build_position, infer_turn
from chesslang.rules.board import STANDARD_START, Board
from chesslang.rules.pieces import NO_SIDE, WHITE


@dataclass(eq=False)
class Preamble:
    tokens: list[Token] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def has_tags(self) -> bool:
        return any(token.kind == ir.TAG for token in self.tokens[:1])

    def _meanings(self) -> list[object]:
        items = (token.instruction for token in self.tokens)
        return [item.meaning if isinstance(item, ir.Tag) else item for item in items]

    @property
    def position(self) -> ir.SetUp | None:
        return next((one for one in self._meanings() if isinstance(one, ir.SetUp)), None)

    def board(self, run: Run) -> Board | None:
        """The position that a run would start from, or None if its number does not fit."""
        variant = next(
            (one.name for one in self._meanings() if isinstance(one, ir.VariantName)), ""
        )
        given, first = self.position, run.moves[0]
        if given is None:
            return STANDARD_START if run.ply in (0, None) else None
        if given.fullmove_number > 1 and first.value not in (None, 1, given.fullmove_number):
            return None
        board, errors, _ = build_position(
            replace(given, fullmove_number=first.value or given.fullmove_number), variant
        )
        if given.turn == NO_SIDE and isinstance(first.token.instruction, ir.MovePattern):
            board = infer_turn(board, first.token.instruction, first.for_black)
            board.fullmove_number = first.value or 1
        is_out_of_turn = first.for_black and board.turn == WHITE
        return None if is_out_of_turn or (errors and not self.has_tags) else board


def preambles(text: str, tokens: list[Token]) -> list[Preamble]:
    """Each position, also one that is all of an aside, and each block of tags."""
    found: list[Preamble] = []
    names: set[str] = set()
    for token in tokens:
        item = token.instruction
        if isinstance(item, ir.Tag):
            last = found[-1] if found and found[-1].has_tags else None
            if last is None or item.name in names or not _is_close(text, last.end, token.start):
                found.append(Preamble())
                names = set()
            found[-1].tokens.append(token)
            names.add(item.name)
        else:
            inside = [token, *token.inner] if len(token.inner) < 3 else []
            found += [Preamble([one]) for one in inside if one.kind == ir.SET_UP]
    return found


def _is_close(text: str, start: int, end: int) -> bool:
    """A tag that cannot be read does not divide its block."""
    between = text[start:end].strip() if end - start < 300 else "…" * 3
    return not between or (between[0] == "[" and "\n" not in between) or is_filler(text, start, end)
