"""Repairs of single items that need no position: tags, numbers, results, spaces and commands."""

import re
from collections.abc import Iterator

from chesslang import ir
from chesslang.diagnostics import count_of
from chesslang.explain.expected import find_mismatch
from chesslang.fixing.fix import Candidate, Doubt, sure
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.registry.dialect import Dialect
from chesslang.repair.suggestions import MAX_SUGGESTION_LENGTH, Repairs, as_digits, lookalikes
from chesslang.repair.text_changes import TextChange, replacing
from chesslang.repair.written_line import main_line
from chesslang.writer.template import build_template

_LONGEST_TAG = 2_000
_LONGEST_RUN = 2_000
_DIGITS = re.compile(r"\d+")
# Whatever people put around a value, when they do not put what the layout asks for.
_QUOTES = "\"'`´‘’“”„«»"
_BRACKETS = "[]{}()"


def item_doubts(dialect: Dialect, game: PlayedGame) -> Iterator[Doubt]:
    score, batch = game.raw, game.raw.buffer
    number = done = 0
    for index in range(score.first, score.last):
        instruction, span = batch.instructions[index], (batch.starts[index], batch.ends[index])
        doubt = None
        if span[0] < done:
            continue
        if isinstance(instruction, ir.MoveNumber):
            number = instruction.value if instruction.dotted else number
        elif isinstance(instruction, ir.Tag) and instruction.warning is not None:
            value = (span[0] + instruction.start, span[0] + instruction.end)
            escaped = dialect.grammar.tags.escape_value(instruction.value)
            doubt = sure(replacing(batch.text, value, escaped), "the same value, escaped")
        elif not isinstance(instruction, ir.ErrorToken) or instruction.code:
            continue
        elif dialect.grammar.is_script:
            doubt = _command(dialect, batch.text, span)
        elif (
            not (doubt := _tag(dialect, score, index)) and instruction.expected_kind == "statement"
        ):
            doubt, number = _number_or_result(dialect, batch.text, span, number)
        if doubt is not None:
            done = doubt.candidates[0].change.span[1]
            yield doubt


def _tag(dialect: Dialect, score: RawGame, index: int) -> Doubt | None:
    """Take the name and the value from whatever stands around them, and write the tag afresh."""
    batch, grammar = score.buffer, dialect.grammar
    form = (
        build_template(grammar.rule("tag"), ["tag_name", "tag_value"])
        if "tag" in grammar.layout_names
        else None
    )
    if form is None:
        return None
    opener, middle, closer = form.fill({"tag_name": "\0", "tag_value": "\0"}).split("\0")
    fault, start, end = batch.instructions[index], batch.starts[index], batch.ends[index]
    rest = batch.text[start : start + _LONGEST_TAG].partition("\n")[0].rstrip()
    assert isinstance(fault, ir.ErrorToken)
    if fault.expected_kind not in ("tag", "position_tag"):
        whole = (
            dialect.reader.token_rules.lower(opener + rest) if batch.starts_line(index) else None
        )
        change = replacing(batch.text, (start, start + len(rest)), opener + rest)
        return sure(change, "a tag that lacked its start") if isinstance(whole, ir.Tag) else None
    later = batch.instructions[index + 1 : min(index + 2, score.last)]
    if later and later[0].kind == ir.ERROR and opener not in batch.text[end : start + len(rest)]:
        end = max(end, start + len(rest))  # A bracket in its value has cut it short.
    text = batch.text[start:end].rstrip()
    quotes = _QUOTES + middle.strip()
    inner = text.removeprefix(opener).lstrip(opener + " ").rstrip(_BRACKETS + closer[1:] + " ")
    found = re.fullmatch(rf"(\w[\w -]*?)(?:[\s=:]+|(?=\"))[{re.escape(quotes)}]+(?=.)(.*)", inner)
    is_sure = found is not None
    if (found := found or re.fullmatch(r"(\w+)[\s=:]*(.*)", inner)) is None:
        return None
    name, value = "".join(found[1].split()), found[2]
    if not value.endswith(tuple(quotes)):  # Then a bracket at its end may be its own.
        value = text[text.rindex(value) :].removesuffix(closer[-1:]).rstrip() if value else ""
    value = grammar.tags.escape_value(grammar.tags.unescape_value(value.rstrip(quotes)))
    new = opener + name + middle + value + closer
    tag = dialect.reader.token_rules.lower(new)
    if not isinstance(tag, ir.Tag) or tag.warning or isinstance(tag.meaning, ir.ErrorToken):
        return None
    # Without a quote, only a known name shows where the name ends and that this is a tag at all.
    is_known = name in grammar.tags.required or bool(grammar.tags.role(name))
    is_known = is_known and batch.text.count(f"{opener}{name} ", score.begin, score.end) < 2
    is_sure = is_sure or is_known or (" " not in value and found[2] != value)
    change = replacing(batch.text, (start, start + len(text)), new)
    candidate = Candidate(change, "the same name and value, in the form of a tag")
    return Doubt([candidate], is_sure, "this tag cannot be read")


def _number_or_result(
    dialect: Dialect, text: str, span: ir.Span, number: int
) -> tuple[Doubt | None, int]:
    """Unreadable text that is, or runs into, the next move number; and the last number then."""
    items, (start, end) = dialect.reader.token_rules, span
    word = text[start:end]
    if len(word) > _LONGEST_RUN:
        return None, number
    meant = items.token_at(as_digits(word) + text[end : end + 3], 0, len(word) + 3)[0]
    is_next = isinstance(meant, ir.MoveNumber) and meant.dotted and meant.value == number + 1
    if is_next and as_digits(word) != word:
        return sure(replacing(text, span, as_digits(word)), f"move {number + 1} is due"), number + 1
    for other in [as_digits(word), *lookalikes(word[:MAX_SUGGESTION_LENGTH])]:
        if items.lower(other).kind == ir.RESULT and not text[end:].strip():
            return sure(replacing(text, span, other), "a result is due"), number
    gaps, last = [], start
    for at in range(start + 2, end):
        found, stop = items.token_at(text, at, len(text))
        is_next = isinstance(found, ir.MoveNumber) and found.dotted and found.value == number + 1
        is_end = isinstance(found, ir.Result) and stop == end and not text[end:].strip()
        if at >= last + 2 and (is_next or is_end):
            gaps.append(at)
            number, last = number + is_next, stop
    if not gaps:
        return None, number
    spaced = " ".join(text[a:b] for a, b in zip([start, *gaps], [*gaps, end], strict=True))
    change = TextChange(span, word, spaced, tuple((at, at, " ") for at in gaps))
    return sure(change, "a space was missing"), number


def _command(dialect: Dialect, text: str, span: ir.Span) -> Doubt | None:
    word, grammar = text[span[0] : span[1]], dialect.grammar
    if len(word) > MAX_SUGGESTION_LENGTH:
        return None
    found = find_mismatch(grammar.statement, grammar.statement_regexes, word)
    stop = found.offset + len(word[found.offset :].partition(" ")[0])
    texts = Repairs(dialect, word, None).of_unreadable((found.offset, stop), found.literals, [])
    if not texts:
        return None
    return sure(replacing(text, span, texts[0]), "the only near command")


def count_doubts(dialect: Dialect, game: PlayedGame) -> Iterator[Doubt]:
    """For a game whose lines can all be read."""
    score, batch = game.raw, game.raw.buffer
    seen = len(main_line(dialect.grammar, score).entries)
    for index in range(score.first, score.last):
        count = batch.instructions[index]
        digits = _DIGITS.search(batch.text, batch.starts[index], batch.ends[index])
        if isinstance(count, ir.Count) and count.value != seen and digits:
            noun = "command" if game.is_script else "move"
            evidence = f"{count_of(seen, noun)} follow{'s' * (seen == 1)}"
            yield sure(replacing(batch.text, digits.span(), str(seen)), evidence)
