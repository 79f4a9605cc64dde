"""Finds preambles. A preamble is a block of tags or a position, which says how a game starts."""

from dataclasses import dataclass, field, replace

from chesslang import ir
from chesslang.extraction.cues import is_filler
from chesslang.extraction.moves.fragments import Fragment
from chesslang.extraction.moves.tokenizer import ProseToken
from chesslang.interpreter.setup import build_position, infer_turn
from chesslang.rules.board import STANDARD_START, Board
from chesslang.rules.pieces import NO_SIDE, WHITE

_LONGEST_TAG = 300


@dataclass(eq=False)
class Preamble:
    """A block of tags or a position before a game. With no tokens, it is the initial position."""

    tokens: list[ProseToken] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def has_tags(self) -> bool:
        return any(token.kind == ir.TAG for token in self.tokens[:1])

    @property
    def position(self) -> ir.SetUp | None:
        return next((fact for fact in self._facts() if isinstance(fact, ir.SetUp)), None)

    def _facts(self) -> list[object]:
        instructions = (token.instruction for token in self.tokens)
        return [said.meaning if isinstance(said, ir.Tag) else said for said in instructions]

    def board_for(self, fragment: Fragment) -> Board | None:
        """Return the position that a fragment would start from, or None if it cannot be first."""
        variants = (fact.name for fact in self._facts() if isinstance(fact, ir.VariantName))
        given, first = self.position, fragment.moves[0]
        if given is None:
            return STANDARD_START if fragment.ply in (0, None) else None
        if given.fullmove_number > 1 and first.number not in (None, 1, given.fullmove_number):
            return None
        numbered = replace(given, fullmove_number=first.number or given.fullmove_number)
        board, errors, _ = build_position(numbered, next(variants, ""))
        if given.turn == NO_SIDE and isinstance(first.token.instruction, ir.MovePattern):
            board = infer_turn(board, first.token.instruction, first.for_black)
            board.fullmove_number = first.number or 1
        is_out_of_turn = first.for_black and board.turn == WHITE
        return None if is_out_of_turn or (errors and not self.has_tags) else board


def find_preambles(text: str, tokens: list[ProseToken]) -> list[Preamble]:
    """Return each block of tags and each position, even one that has brackets to itself."""
    found: list[Preamble] = []
    names: set[str] = set()
    for token in tokens:
        tag = token.instruction
        if isinstance(tag, ir.Tag):
            last = found[-1] if found and found[-1].has_tags else None
            if last is None or tag.name in names or not _is_same_block(text, last.end, token.start):
                found.append(Preamble())
                names = set()
            found[-1].tokens.append(token)
            names.add(tag.name)
        elif len(token.inner) < 3:
            found += [Preamble([part]) for part in (token, *token.inner) if part.kind == ir.SET_UP]
    return found


def _is_same_block(text: str, start: int, end: int) -> bool:
    """Return whether the text between two tags is only filler, or one tag that cannot be read."""
    between = text[start:end].strip() if end - start < _LONGEST_TAG else "…"
    return not between or (between[0] == "[" and "\n" not in between) or is_filler(text, start, end)
