"""Repairs the tokens that need no position: tags, numbers, results, spaces and commands."""

import re
from collections.abc import Iterator
from itertools import pairwise

from chesslang import ir
from chesslang.fixing.fix import Fix
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.registry.dialect import Dialect
from chesslang.repair.error_model import as_digits, lookalikes
from chesslang.repair.suggestions import MAX_SUGGESTION_LENGTH, suggest
from chesslang.repair.text_changes import TextChange, TextEdit, replace_span
from chesslang.writer.template import build_template

_MAX_TOKEN_LENGTH = 2_000  # A longer tag, or a longer run of moves without spaces, is left.
# What people put around a tag's value, when they do not put what the layout asks for.
_QUOTES = "\"'`´‘’“”„«»"
_BRACKETS = "[]{}()"


def token_fixes(dialect: Dialect, game: PlayedGame) -> Iterator[Fix]:
    raw, buffer = game.raw, game.raw.buffer
    numbers = _NumberFixes(dialect, buffer.text)
    done = 0  # The end of the last fix, which may cover several tokens.
    for index in range(raw.first, raw.last):
        instruction, span = buffer.instructions[index], (buffer.starts[index], buffer.ends[index])
        fix = None
        if span[0] < done:
            continue
        if isinstance(instruction, ir.MoveNumber) and instruction.dotted:
            numbers.last_number = instruction.value
        elif isinstance(instruction, ir.Tag) and instruction.warning is not None:
            value = (span[0] + instruction.start, span[0] + instruction.end)
            escaped = dialect.grammar.tags.escape_value(instruction.value)
            fix = Fix.sure(replace_span(buffer.text, value, escaped, "the same value, escaped"))
        elif not isinstance(instruction, ir.ErrorToken) or instruction.code:
            continue
        elif dialect.grammar.is_script:
            fix = _command_fix(dialect, buffer.text, span)
        elif instruction.expected_kind in ("tag", "position_tag"):
            fix = _broken_tag_fix(dialect, raw, index)
        else:
            fix = _unopened_tag_fix(dialect, raw, index)
            if fix is None and instruction.expected_kind == "statement":
                fix = numbers.fix(span)
        if fix is not None:
            done = fix.span[1]
            yield fix


def _command_fix(dialect: Dialect, text: str, span: ir.Span) -> Fix | None:
    commands = suggest(dialect, text[span[0] : span[1]], None)
    if not commands:
        return None
    return Fix.sure(replace_span(text, span, commands[0], "the only similar command"))


# Tags.


def _tag_punctuation(dialect: Dialect) -> list[str] | None:
    """Return what the layout writes before a tag's name, before its value and after that."""
    grammar = dialect.grammar
    if "tag" not in grammar.layout_names:
        return None
    template = build_template(grammar.rule("tag"), ["tag_name", "tag_value"])
    return template.fill({"tag_name": "\0", "tag_value": "\0"}).split("\0") if template else None


def _rest_of_line(text: str, start: int) -> str:
    return text[start : start + _MAX_TOKEN_LENGTH].partition("\n")[0].rstrip()


def _unopened_tag_fix(dialect: Dialect, raw: RawGame, index: int) -> Fix | None:
    buffer, punctuation = raw.buffer, _tag_punctuation(dialect)
    if punctuation is None or not buffer.starts_line(index):
        return None
    start = buffer.starts[index]
    old = _rest_of_line(buffer.text, start)
    new = punctuation[0] + old
    if not isinstance(dialect.reader.token_rules.lower(new), ir.Tag):
        return None
    span = (start, start + len(old))
    return Fix.sure(replace_span(buffer.text, span, new, "a tag that lacked its start"))


def _broken_tag_fix(dialect: Dialect, raw: RawGame, index: int) -> Fix | None:
    """Take the name and the value from whatever stands around them, and write the tag afresh."""
    buffer, tags, punctuation = raw.buffer, dialect.grammar.tags, _tag_punctuation(dialect)
    if punctuation is None:
        return None
    opener, middle, closer = punctuation
    start, end = buffer.starts[index], buffer.ends[index]
    line_end = start + len(_rest_of_line(buffer.text, start))
    has_error_next = index + 1 < raw.last and buffer.instructions[index + 1].kind == ir.ERROR
    if has_error_next and opener not in buffer.text[end:line_end]:
        end = max(end, line_end)  # A bracket in its value has cut the token short.
    old = buffer.text[start:end].rstrip()

    quotes = _QUOTES + middle.strip()
    inner = old.removeprefix(opener).lstrip(opener + " ").rstrip(_BRACKETS + closer[1:] + " ")
    with_quote = re.fullmatch(
        rf"(\w[\w -]*?)(?:[\s=:]+|(?=\"))[{re.escape(quotes)}]+(?=.)(.*)", inner
    )
    parts = with_quote or re.fullmatch(r"(\w+)[\s=:]*(.*)", inner)
    if parts is None:
        return None
    name, value = "".join(parts[1].split()), parts[2]
    if value and not value.endswith(tuple(quotes)):  # Then a bracket at its end may be its own.
        value = old[old.rindex(value) :].removesuffix(closer[-1:]).rstrip()
    value = tags.escape_value(tags.unescape_value(value.rstrip(quotes)))
    new = opener + name + middle + value + closer
    tag = dialect.reader.token_rules.lower(new)
    if not isinstance(tag, ir.Tag) or tag.warning or isinstance(tag.meaning, ir.ErrorToken):
        return None

    # Without a quote, only a known name shows where the name ends and that this is a tag at all.
    is_known = name in tags.required or bool(tags.role(name))
    is_repeated = buffer.text.count(f"{opener}{name} ", raw.begin, raw.end) > 1
    is_one_quoted_word = " " not in value and parts[2] != value
    is_sure = with_quote is not None or (is_known and not is_repeated) or is_one_quoted_word
    evidence = "the same name and value, in the form of a tag"
    change = replace_span(buffer.text, (start, start + len(old)), new, evidence)
    return Fix(change.span, [change], is_sure, "this tag cannot be read")


# Move numbers and results.


class _NumberFixes:
    """Repairs unreadable text that is, or runs into, the next move number or the result."""

    def __init__(self, dialect: Dialect, text: str) -> None:
        self._rules = dialect.reader.token_rules
        self._text = text
        self.last_number = 0

    def fix(self, span: ir.Span) -> Fix | None:
        if span[1] - span[0] > _MAX_TOKEN_LENGTH:
            return None
        change = self._misread_number(span) or self._misread_result(span) or self._lost_spaces(span)
        return Fix.sure(change) if change else None

    def _is_next_number(self, instruction: ir.Instruction | None) -> bool:
        if not isinstance(instruction, ir.MoveNumber):
            return False
        return instruction.dotted and instruction.value == self.last_number + 1

    def _misread_number(self, span: ir.Span) -> TextChange | None:
        word, following = self._text[span[0] : span[1]], self._text[span[1] : span[1] + 3]
        digits = as_digits(word)
        instruction = self._rules.token_at(digits + following, 0, len(digits + following))[0]
        if digits == word or not self._is_next_number(instruction):
            return None
        self.last_number += 1
        return replace_span(self._text, span, digits, f"move {self.last_number} is due")

    def _misread_result(self, span: ir.Span) -> TextChange | None:
        if self._text[span[1] :].strip():
            return None
        word = self._text[span[0] : span[1]]
        for other in [as_digits(word), *lookalikes(word[:MAX_SUGGESTION_LENGTH])]:
            if self._rules.lower(other).kind == ir.RESULT:
                return replace_span(self._text, span, other, "a result is due")
        return None

    def _lost_spaces(self, span: ir.Span) -> TextChange | None:
        text, (start, end) = self._text, span
        cuts, last_stop = [], start
        for at in range(start + 2, end):
            instruction, stop = self._rules.token_at(text, at, len(text))[:2]
            is_number = self._is_next_number(instruction)
            is_result = (
                isinstance(instruction, ir.Result) and stop == end and not text[end:].strip()
            )
            if at >= last_stop + 2 and (is_number or is_result):
                cuts.append(at)
                self.last_number, last_stop = self.last_number + is_number, stop
        if not cuts:
            return None
        spaced = " ".join(text[first:last] for first, last in pairwise([start, *cuts, end]))
        edits = tuple(TextEdit(at, at, " ") for at in cuts)
        return TextChange(span, text[start:end], spaced, edits, "a space was missing")
