"""Why a spelling cannot be read, and what was probably meant."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches

from chesslang import ir
from chesslang.diagnostics import listed, quoted
from chesslang.engine.notation import Library, Notation
from chesslang.grammar.expression import Literal, walk
from chesslang.machine.findings import Cause
from chesslang.machine.game import Line
from chesslang.machine.resolve import candidates
from chesslang.machine.rules import legal_moves
from chesslang.reading.expected import Mismatch, mismatch
from chesslang.reading.items import ENCODING_ADVICE
from chesslang.reading.statements import UNDECODED

MOST_SUGGESTED = 4

_LONGEST_EXPLAINED = 2_000
_LONGEST_REPAIRED = 60
_NOUNS = {"tag": "tag", "set_up": "position", "position": "position", "operation": "operation"}


def explain_syntax(
    library: Library, notation: Notation, fault: ir.Fault, text: str, line: Line | None
) -> tuple[Cause, list[str]]:
    """The cause, and texts that could replace the whole item."""
    if undecoded := UNDECODED.search(text) if not fault.code else None:
        message = "these bytes are not text in the encoding that the file is read with"
        return Cause("wrong-encoding", message, advice=ENCODING_ADVICE, span=undecoded.span()), []
    if fault.code:
        cause = Cause(fault.code, fault.message, advice=fault.advice, span=fault.span)
        return cause, _legal(
            notation, _case_repairs(text), line
        ) if fault.code == "bad-move" else []
    items = notation.reader.items
    dialect = items.positions.dialect if fault.meant == "position" else notation.dialect
    is_statement = fault.meant not in _NOUNS
    rule = dialect.statement if is_statement else dialect.rule(fault.meant)
    lexicon = dialect.lexicon if is_statement else dialect.layout_lexicon
    indent = len(text) - len(text.lstrip())
    text = text.strip()[:_LONGEST_EXPLAINED]
    found = mismatch(rule, lexicon, text)
    noun = rule.name if is_statement else _NOUNS[fault.meant]
    start, end = _faulty_span(text, found)
    cause = Cause(
        f"bad-{noun}",
        f"{quoted(text)} is not a {noun}" if is_statement else f"this {noun} cannot be read",
        _expectation(found, noun),
        span=(indent + start, indent + end),
    )
    if not is_statement or len(text) > _LONGEST_REPAIRED:
        return cause, []
    if others := _other_readers(library, notation, text, line):
        cause.notes = (f"it would be a {noun} in {listed(others, 'and')}",)
        cause.advice = f"if the file is in another notation, name it, as in --dialect {others[0]}"
    return cause, _repairs(notation, text, found, line, bool(others))


def _expectation(found: Mismatch, noun: str) -> str:
    phrases = found.expected + ([f"the end of the {noun}"] if found.could_end else [])
    if not phrases:
        return ""
    if len(phrases) > 1 and any("," in phrase for phrase in phrases):
        phrases = [re.sub(r"^([^`,]+), (.*)", r"\1 (\2)", phrase) for phrase in phrases]
    return f"expected {listed(phrases)}"


def _faulty_span(text: str, found: Mismatch) -> tuple[int, int]:
    """One character or, where the grammar expects a word, the word."""
    word = re.compile(r"\w+").match(text, found.offset)
    expects_words = found.literals and all(len(literal) > 1 for literal in found.literals)
    return found.offset, word.end() if word and expects_words else min(found.offset + 1, len(text))


def _other_readers(library: Library, notation: Notation, text: str, line: Line | None) -> list[str]:
    """The dialects that read a spelling: as a legal move, if the position is known."""
    others = []
    for other in library.working:
        items = other.reader.items
        if other.name != notation.name and items.statement.fullmatch(text):
            read = items.statements.lower(text)
            if isinstance(read, ir.Move) and line is not None:
                others += [other.name] if candidates(line, read) else []
            elif not isinstance(read, ir.Fault):
                others.append(other.name)
    return others


def _repairs(
    notation: Notation, text: str, found: Mismatch, line: Line | None, foreign: bool
) -> list[str]:
    for attempts in (
        _case_repairs(text),
        _word_repairs(text, found),
        _edits(notation, text, found),
    ):
        repairs = _legal(notation, attempts, line)
        if repairs:
            return repairs if len(repairs) <= MOST_SUGGESTED else []
    starts_well = found.offset > 0 and not foreign
    return _nearest_moves(notation, text, line) if line is not None and starts_well else []


def _case_repairs(text: str) -> Iterator[str]:
    yield from (text[:at] + text[at].swapcase() + text[at + 1 :] for at in range(len(text)))
    yield from (text.lower(), text.capitalize(), text.upper())


def _word_repairs(text: str, found: Mismatch) -> Iterator[str]:
    start, end = _faulty_span(text, found)
    words = [literal.strip() for literal in found.literals if len(literal.strip()) > 1]
    for word in get_close_matches(text[start:end].lower(), words, 2):
        yield text[:start] + word + text[end:]


def _edits(notation: Notation, text: str, found: Mismatch) -> Iterator[str]:
    """One insertion, replacement, deletion or swap at the place where reading stopped."""
    at = found.offset
    usual = {p.text for p in walk(notation.dialect.statement, "also") if isinstance(p, Literal)}
    for literal in found.literals:
        if literal in usual:
            yield from (text[:at] + literal + text[at:], text[:at] + literal + text[at + 1 :])
    if at:  # Without its first letter, a piece's move would pass for a pawn's.
        yield text[:at] + text[at + 1 :]
    yield text[:at] + text[at + 1 : at + 2] + text[at : at + 1] + text[at + 2 :]


def _legal(notation: Notation, attempts: Iterator[str], line: Line | None) -> list[str]:
    """The attempts that can be read and played, as the notation writes them."""
    items, repairs = notation.reader.items, []
    for attempt in attempts:
        read = items.statements.lower(attempt) if items.statement.fullmatch(attempt) else None
        if isinstance(read, ir.Move) and line is not None:
            repairs += [
                notation.speller.move(line, move) or attempt for move in candidates(line, read)
            ]
        elif isinstance(read, ir.Move | ir.Command):
            repairs.append(attempt)
    return list(dict.fromkeys(repairs))


def _nearest_moves(notation: Notation, text: str, line: Line) -> list[str]:
    def squeezed(spelling: str) -> str:
        return "".join(spelling.split())

    spelt = filter(None, (notation.speller.move(line, move) for move in legal_moves(line.position)))
    likeness = {
        move: SequenceMatcher(None, squeezed(text), squeezed(move)).ratio() for move in spelt
    }
    best = max(likeness.values(), default=0.0)
    nearest = sorted(move for move, ratio in likeness.items() if ratio == best)
    return nearest[:MOST_SUGGESTED] if best >= 0.4 else []
