"""Finds the boards that a document draws in text, with the grammars that read such boards."""

import re
from functools import lru_cache

from chesslang import ir
from chesslang.extraction.moves.tokenizer import ProseToken
from chesslang.registry.dialect import Dialect

# A diagram needs eight neighbouring lines that are short and do not look like prose.
_SHORT_LINES = re.compile(
    r"(?m)(?:^(?![^\n]{0,80}[aeiou][a-z]{2} [a-z]{3})[^\n]{8,80}(?:\n\n?|\Z)){8,}"
)
_LINE_START = re.compile(r"(?m)^[ \t]*+(?=\S)")
_CAPTION_REACH = 80
_LONGEST_DIAGRAM = 2_000


def find_diagrams(text: str, dialects: list[Dialect]) -> list[ProseToken]:
    """Return a token for each diagram that one of the dialects reads without an error."""
    drawn = [dialect for dialect in dialects if _draws_boards(dialect)]
    found: list[ProseToken] = []
    for block in _SHORT_LINES.finditer(text):
        start = max(block.start() - _CAPTION_REACH, 0)
        for line in _LINE_START.finditer(text, start, block.end()):
            if not found or line.end() >= found[-1].end:
                tokens = (_read_diagram(text, line.end(), dialect) for dialect in drawn)
                found += [token for token in tokens if token][:1]
    return found


def _draws_boards(dialect: Dialect) -> bool:
    """Return whether a dialect's positions have a line for each rank."""
    grammar = dialect.grammar
    if not grammar.needs_position or "row_separator" not in grammar.layout_names:
        return False
    return re.fullmatch(grammar.regex("row_separator"), "\n") is not None


def _read_diagram(text: str, start: int, dialect: Dialect) -> ProseToken | None:
    found = _position_pattern(dialect).match(text, start, start + _LONGEST_DIAGRAM)
    position = dialect.lowering.positions.read(found[0]) if found else None
    return ProseToken(position, *found.span()) if found and isinstance(position, ir.SetUp) else None


@lru_cache(16)
def _position_pattern(dialect: Dialect) -> re.Pattern[str]:
    return re.compile(dialect.grammar.regex("position"))
