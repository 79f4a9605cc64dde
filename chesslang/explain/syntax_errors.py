"""Why a spelling cannot be read."""

import re
import unicodedata
from difflib import get_close_matches

from chesslang import ir
from chesslang.diagnostics import join_words, quoted
from chesslang.explain.expected import Mismatch, find_mismatch
from chesslang.grammar.expression import find_rule
from chesslang.interpreter.problems import Message
from chesslang.interpreter.tree import Line
from chesslang.parser.error_tokens import ENCODING_ADVICE, UNDECODED
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.registry.lookup import Registry
from chesslang.repair.suggestions import (
    MAX_SUGGESTION_LENGTH,
    Repairs,
    lookalikes,
    other_readings,
    written_literals,
)

_LONGEST_EXPLAINED = 2_000
# By the rule that was meant: the code, and what the user calls it.
_KINDS = {
    "move": ("bad-move", "move"),
    "command": ("bad-command", "command"),
    "tag": ("bad-tag", "tag"),
    "set_up": ("bad-position", "position"),
    "position": ("bad-position", "position"),
    "operation": ("bad-operation", "operation"),
}
_HTML = re.compile(r"</?[A-Za-z][A-Za-z0-9]*(?:/?>|\Z|\s)|&(?:nbsp|amp|quot|#\d+)\b")
_WORD = re.compile(r"\w+")
_PROSE = re.compile(r"[^\W\d]{3,}\b")
_NUMBER = re.compile(r"-?[0-9]+")


def explain_syntax(
    registry: Registry, dialect: Dialect, fault: ir.ErrorToken, text: str, line: Line | None
) -> tuple[Message, list[str]]:
    """The cause, and texts that could replace the whole item."""
    if fault.code:
        cause = Message(fault.code, fault.message, advice=fault.advice, span=fault.span)
        return cause, Repairs(dialect, text, line).of_case() if fault.code == "bad-move" else []
    if undecoded := UNDECODED.search(text):
        what = "this NUL byte is" if undecoded[0] == "\0" else "these bytes are"
        message = f"{what} not text in the encoding that the file is read with"
        return Message("wrong-encoding", message, advice=ENCODING_ADVICE, span=undecoded.span()), []
    grammar = (
        dialect.lowering.positions.grammar if fault.expected_kind == "position" else dialect.grammar
    )
    meant = "tag" if fault.expected_kind == "position_tag" else fault.expected_kind
    is_statement = meant not in _KINDS
    rule = grammar.statement if is_statement else grammar.rule(meant)
    indent = len(text) - len(text.lstrip())
    text = text.strip()[:_LONGEST_EXPLAINED]
    found = find_mismatch(
        rule, grammar.statement_regexes if is_statement else grammar.layout_regexes, text
    )
    code, noun = _KINDS[rule.name]
    start, end = _faulty_span(text, found)
    cause = Message(
        code,
        f"{quoted(text)} is not a {noun}" if is_statement else f"this {noun} cannot be read",
        _expectation(found, noun),
        notes=_character_note(text[start:end]),
        span=(indent + start, indent + end),
    )
    if markup := _HTML.search(text):
        cause.label, cause.span = (
            "this is an HTML tag",
            (indent + markup.start(), len(text) + indent),
        )
        cause.advice = "`chesslang extract` reads web pages"
        return cause, []
    if not is_statement or len(text) > MAX_SUGGESTION_LENGTH:
        return cause, []
    if spaced := _spaced_out(dialect, text):
        cause.label = "a space is missing"
        return cause, [spaced]
    others = other_readings(registry, dialect, text, line)
    foreign = [move for moves in others.values() for move in moves]
    repairs = Repairs(dialect, text, line).of_unreadable((start, end), found.literals, foreign)
    if others:
        names = [other.name for other in others]
        cause.notes += (f"it would be a {noun} in {join_words(names, 'and')}",)
        choice = f" {names[0]}" if len(names) == 1 or names[0] == DEFAULT_DIALECT else ""
        cause.advice = f"if the file is in another notation, say so with --dialect{choice}"
    elif not repairs:
        repairs = _as_another_item(dialect, text, found, cause)
    return cause, repairs


def _spaced_out(dialect: Dialect, text: str) -> str:
    """The text as a move and then a number, if that is what has run together."""
    for at in range(1, len(text)):
        if dialect.read(text[:at]).kind == ir.MOVE:
            first, *rest = dialect.reader.tokenize(text[at:]).instructions or [ir.ErrorToken("")]
            is_number = isinstance(first, ir.MoveNumber) and first.dotted
            if is_number and all(one.kind != ir.ERROR for one in rest):
                return f"{text[:at]} {text[at:]}"
    return ""


def _expectation(found: Mismatch, noun: str) -> str:
    phrases = found.expected + ([f"the end of the {noun}"] if found.could_end else [])
    if not phrases:
        return ""
    if len(phrases) > 1:
        phrases = [re.sub(r"^([^`,]+), (.*)", r"\1 (\2)", phrase) for phrase in phrases]
    return f"expected {'a space, then ' if found.after_space else ''}{join_words(phrases)}"


def _faulty_span(text: str, found: Mismatch) -> tuple[int, int]:
    """One character or, where the grammar expects a word or a lone digit, the word or number."""
    at = found.offset
    if text[at : at + 1].isspace() and (found.could_end or not found.literals):
        return len(text) - len(text[at:].lstrip()), len(text)
    whole = None
    if found.literals and not found.after_space:
        if all(len(literal) > 1 for literal in found.literals):
            whole = _WORD.match(text, at)
        elif all(map(str.isdecimal, found.literals)) and text[at - 1 : at].isspace():
            whole = _NUMBER.match(text, at)
    return at, whole.end() if whole else min(at + 1, len(text))


def _character_note(culprit: str) -> tuple[str, ...]:
    """A character from outside ASCII can look just like the right one."""
    name = unicodedata.name(culprit, "") if len(culprit) == 1 and not culprit.isascii() else ""
    return (f"{quoted(culprit)} is U+{ord(culprit):04X}, {name.lower()}",) if name else ()


def _is_prose(text: str, found: Mismatch) -> bool:
    word = _PROSE.match(text)
    return word is not None and not get_close_matches(word[0], found.literals, 1, 0.7)


def _as_another_item(dialect: Dialect, text: str, found: Mismatch, cause: Message) -> list[str]:
    """Reword the cause of a text that looks more like a result, a comment or a count."""
    grammar = dialect.grammar
    results = written_literals(find_rule(grammar.layout, "result"))
    if found.offset == 0 and get_close_matches(text, results, 1):
        cause.message = f"{quoted(text)} is neither a {grammar.statement.name} nor a result"
        cause.label, cause.span = f"a result is {join_words(list(map(quoted, results)))}", None
        return [attempt for attempt in lookalikes(text) if attempt in results]
    comment = dialect.exporter.templates.comment("…").strip()
    if comment.endswith(f"…{text}"):
        cause.label = "there is no open comment for this to close, and comments do not nest"
    elif comment and found.offset < 2 and _is_prose(text, found):
        cause.advice = f"if this is a remark, make it a comment: {quoted(comment)}"
    elif "count" in grammar.layout_names and found.offset == 0 and _NUMBER.match(text):
        cause.notes += ("a count is a whole number, alone on its line",)
    return []
