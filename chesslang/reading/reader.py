"""From a stream of text to batches of instructions."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from chesslang import ir
from chesslang.grammar.dialect import Dialect
from chesslang.limits import MAX_COMMENT_CHARACTERS, MAX_TOKEN_CHARACTERS
from chesslang.reading.items import ENCODING_ADVICE, Items
from chesslang.reading.scanner import Scanner
from chesslang.reading.statements import UNREADABLE

FOREIGN_BYTES = "foreign-bytes"

_FOREIGN = re.compile("[\udc80-\udcff]+")
_CONTEXT = 300  # Kept before a batch for excerpts, and held back after it in case more follows.
_TITLE_LINES = 5
_TITLE_CHARACTERS = 2_000
_LONGEST_LOOKAHEAD_WAIT = 500_000
_LONG_ITEM = 50_000


class Reader:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.items = Items(dialect)
        self.scanner = Scanner(self.items)
        self._by_line = not re.fullmatch(dialect.regex("space"), "\n")
        self._looks_ahead = "resolve_by_lookahead" in dialect.statement_words

    def batches(self, chunks: Iterable[str], first_line: int = 1) -> Iterator[ir.Batch]:
        """`first_line` is above 1 for a later part of a file, which has no title."""
        source = iter(chunks)
        text, begin, line, column = "", 0, first_line, 1
        seeking_title, seeking_foreign, final = first_line == 1, True, False
        wanted = 0
        while not final:
            chunk = next(source, None)
            text += chunk or ""
            # An item past the limit ends the input, so nothing more is needed to refuse it.
            final = (
                chunk is None or len(text) > MAX_COMMENT_CHARACTERS + _LONGEST_LOOKAHEAD_WAIT * 2
            )
            if len(text) < wanted and not final:
                continue
            batches = []
            if seeking_title:
                title = self._title(text, final)
                if title is None:
                    continue
                seeking_title = False
                if title.spellings:
                    batches.append(title)
                    begin = title.start(0) + len(title.spellings[0])
            batch, resume = self._settled(text, begin, final)
            for part in [*batches, batch]:
                part.line, part.column = line, column
                if seeking_foreign and not text.isascii():
                    seeking_foreign = not _note_foreign_bytes(part)
                yield part
            keep = max(text.rfind("\n", 0, resume) + 1, resume - _CONTEXT)
            line, column = batch.locate(keep)
            text, begin = text[keep:], resume - keep
            # What is unsettled is cut again, so a long item first gets more text than one chunk.
            growth = min(len(text), _LONGEST_LOOKAHEAD_WAIT) if len(text) > _LONG_ITEM else 0
            wanted = len(text) + growth

    def _settled(self, text: str, begin: int, final: bool) -> tuple[ir.Batch, int]:
        """The items that no further text could change, and where the rest starts."""
        end, margin = len(text), 0
        if not final:
            end = text.rfind("\n", max(begin, len(text) - MAX_TOKEN_CHARACTERS)) + 1
            margin = 0 if self._by_line else _CONTEXT
            if not end:
                end, margin = len(text), MAX_TOKEN_CHARACTERS
        batch = self.scanner.cut(text, begin, end)
        count, resume = len(batch.spellings), end
        waits = self._looks_ahead and not final and end - begin < _LONGEST_LOOKAHEAD_WAIT
        while count and (margin or waits):
            spelling = batch.spellings[count - 1]
            start = text.rfind(spelling, 0, resume)
            ends_game = isinstance(
                batch.instructions[count - 1], ir.Tag | ir.Count | ir.SetUp | ir.Result
            )
            if start + len(spelling) <= end - margin and (ends_game or not waits):
                break
            count, resume = count - 1, start
        del batch.spellings[count:], batch.instructions[count:]
        return batch, resume

    def _title(self, text: str, final: bool) -> ir.Batch | None:
        """Unreadable lines above the first game, as a comment. None if more text is needed."""
        head = text[:_TITLE_CHARACTERS]
        complete = final or len(text) >= _TITLE_CHARACTERS
        lines = list(islice(re.finditer(r"\S[^\n]*(\n)?", head), _TITLE_LINES + 1))
        for line in lines if "\0" not in head else []:
            if not (line[1] or complete):
                return None
            items = self.scanner.cut(head, line.start(), line.end()).instructions or [UNREADABLE]
            if line is not lines[0] and _opens_game(items[0]):
                return self._title_batch(text, lines[0].start(), line.start())
            is_game = isinstance(items[0], ir.Move | ir.Command | ir.Tag | ir.Count | ir.SetUp)
            is_faulty = isinstance(items[0], ir.Fault) and items[0].meant in ("tag", "set_up")
            if (
                is_game
                or is_faulty
                or not re.fullmatch(self.dialect.regex("title"), line[0].strip())
            ):
                break
        else:
            if not complete and len(lines) <= _TITLE_LINES and "\0" not in head:
                return None
        return ir.Batch(text, 0, [], [])

    def _title_batch(self, text: str, start: int, end: int) -> ir.Batch:
        above = self.scanner.cut(text, start, end).instructions
        if not any(map(_could_be_prose, above)):
            return ir.Batch(text, 0, [], [])
        title = text[start:end].rstrip()
        notice = ir.Notice("title-line", "this is read as a title, not as moves", (0, len(title)))
        return ir.Batch(text, start, [title, ""], [ir.Comment(title), notice], [start, start])


def _could_be_prose(instruction: ir.Instruction) -> bool:
    if isinstance(instruction, ir.Fault):
        return instruction is UNREADABLE or instruction.meant == "operation"
    return isinstance(instruction, ir.Operation)


def _opens_game(instruction: ir.Instruction) -> bool:
    if isinstance(instruction, ir.Number):
        return instruction.value == 1
    return isinstance(instruction, ir.Tag | ir.Count | ir.SetUp)


def _note_foreign_bytes(batch: ir.Batch) -> bool:
    """Warn of the first undecodable bytes that are passed through. Elsewhere they are errors."""
    with suppress(UnicodeEncodeError):
        batch.text.encode("utf-16")  # Much faster than a search.
        return False
    for index, spelling in enumerate(batch.spellings):
        found = _FOREIGN.search(spelling)
        if found and not isinstance(batch.instructions[index], ir.Fault):
            message = "these bytes are not valid in the file's encoding, and are kept as they are"
            batch.start(len(batch.spellings) - 1)
            batch.starts.insert(index + 1, batch.starts[index])
            batch.spellings.insert(index + 1, "")
            notice = ir.Notice(FOREIGN_BYTES, message, found.span(), ENCODING_ADVICE)
            batch.instructions.insert(index + 1, notice)
            return True
    return False
