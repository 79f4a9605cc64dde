"""Formats a diagnostic in each of the ways that `--format` offers, with no final line end."""

from typing import Final

from chesslang.diagnostics import Diagnostic, Related, printable
from chesslang.io.json_text import json_line
from chesslang.pictures.text_board import marked_board

_LINE_CELLS: Final = 100
_SPAN_CELLS: Final = 70
_TAB: Final = " " * 4

_SEVERITY_STYLES: Final = {"error": "1;31", "warning": "1;33"}
_GUTTER_STYLE: Final = "1;34"
_BOLD: Final = "1"

_RANGE_KEYS: Final = ("line", "column", "end_line", "end_column")
_JSON_KEYS: Final = ("file", *_RANGE_KEYS, "severity", "code", "message", "notes", "help")


def full(diagnostic: Diagnostic, colour: bool) -> str:
    """Return the heading, the underlined source, any board and related spans, notes and help."""
    excerpt, label = diagnostic._excerpt, diagnostic._label
    indent = " " * len(str(max([diagnostic.line, *(other.line for other in diagnostic.related)])))
    bar = _paint(f"{indent} |", _GUTTER_STYLE, colour)
    blocks = []
    notes = diagnostic.notes
    if excerpt.source:
        style = _SEVERITY_STYLES[diagnostic.severity]
        blocks.append(_underline(diagnostic, "^", label, len(indent), style, colour))
        notes = notes[1:] if label else notes
    if excerpt.board:
        blocks.append([f"{bar} {row}" for row in marked_board(excerpt.board, excerpt.marked)])
    for related in diagnostic.related:
        where = f"{printable(diagnostic.file)}:{related.line}:{related.column}"
        blocks.append([f"{_paint(f'{indent}:::', _GUTTER_STYLE, colour)} {where}"])
        blocks.append(_underline(related, "-", related.message, len(indent), _GUTTER_STYLE, colour))
    remarks = [("note:", note) for note in notes]
    if diagnostic.help:
        remarks.append(("help:", diagnostic.help))
    if remarks:
        sign = _paint(f"{indent} =", _GUTTER_STYLE, colour)
        blocks.append(
            [f"{sign} {_paint(kind, _BOLD, colour)} {printable(text)}" for kind, text in remarks]
        )
    arrow = _paint(f"{indent}-->", _GUTTER_STYLE, colour)
    lines = [_heading(diagnostic, colour), f"{arrow} {_location(diagnostic)}"]
    for block in blocks:
        lines += [bar, *block]
    return "\n".join(lines)


def _underline(
    located: Diagnostic | Related, sign: str, label: str, width: int, style: str, colour: bool
) -> list[str]:
    before, span, after = _visible_parts(located)
    underline = f"{sign * max(1, _width(span))} {printable(label)}".rstrip(" ")
    number, bar = (
        _paint(f"{text:>{width}} |", _GUTTER_STYLE, colour) for text in (located.line, "")
    )
    return [
        f"{number} {before}{span}{after}".rstrip(" "),
        f"{bar} {' ' * _width(before)}{_paint(underline, style, colour)}",
    ]


def concise(diagnostic: Diagnostic, colour: bool) -> str:
    line = f"{_location(diagnostic)}: {_heading(diagnostic, colour)}"
    return f"{line}: {printable(diagnostic._label)}" if diagnostic._label else line


def as_json(diagnostic: Diagnostic) -> str:
    fields = {key: getattr(diagnostic, key) for key in _JSON_KEYS}
    fields["related"] = [
        {key: getattr(related, key) for key in (*_RANGE_KEYS, "message")}
        for related in diagnostic.related
    ]
    return json_line(fields)


def github(diagnostic: Diagnostic) -> str:
    """Return a workflow command for each span, which GitHub Actions shows as an annotation."""
    lines = [diagnostic.message, *(f"note: {note}" for note in diagnostic.notes)]
    if diagnostic.help:
        lines.append(f"help: {diagnostic.help}")
    commands = [_annotation(diagnostic.severity, diagnostic, diagnostic, lines)]
    for related in diagnostic.related:
        lines = [related.message, f"note: line {diagnostic.line}: {diagnostic.message}"]
        commands.append(_annotation("notice", diagnostic, related, lines))
    return "\n".join(commands)


def _annotation(
    kind: str, diagnostic: Diagnostic, located: Diagnostic | Related, lines: list[str]
) -> str:
    properties = {
        "file": diagnostic.file,
        "line": located.line,
        "col": located.column,
        "endLine": located.end_line,
        "endColumn": located.end_column,
        "title": diagnostic.code,
    }
    settings = ",".join(f"{key}={_github_property(str(v))}" for key, v in properties.items())
    return f"::{kind} {settings}::{'%0A'.join(map(_github_data, lines))}"


def _github_data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _github_property(text: str) -> str:
    return _github_data(text).replace(":", "%3A").replace(",", "%2C")


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text


def _location(diagnostic: Diagnostic) -> str:
    return f"{printable(diagnostic.file)}:{diagnostic.line}:{diagnostic.column}"


def _heading(diagnostic: Diagnostic, colour: bool) -> str:
    kind = f"{diagnostic.severity}[{diagnostic.code}]"
    message = _paint(printable(diagnostic.message), _BOLD, colour)
    return f"{_paint(kind, _SEVERITY_STYLES[diagnostic.severity], colour)}: {message}"


def _visible_parts(diagnostic: Diagnostic | Related) -> tuple[str, str, str]:
    """Return the source line before, within and after the span, escaped and cut to fit."""
    excerpt = diagnostic._excerpt
    source = excerpt.source.removesuffix("\n").removesuffix("\r")
    start = max(0, diagnostic.column - excerpt.first_column)
    end = max(start, diagnostic.end_column - excerpt.first_column)
    if diagnostic.end_line > diagnostic.line:
        end = len(source)
    before, span, after = source[:start], source[start:end], source[end:]

    shown_span = _fit(span, _SPAN_CELLS)
    if shown_span != span:
        after = ""
    room = _LINE_CELLS - _width(_escape(shown_span))
    # Either side may use the room that the other does not need.
    room_before = room - _width(_escape(_fit(after, room // 2)))
    shown_before = _fit(before[::-1], room_before)[::-1]
    shown_after = _fit(after, room - _width(_escape(shown_before)))

    cut_before = shown_before != before or excerpt.first_column > 1
    cut_after = shown_span != span or shown_after != after or excerpt.cut_short
    return (
        ("…" if cut_before else "") + _escape(shown_before),
        _escape(shown_span),
        _escape(shown_after) + ("…" if cut_after else ""),
    )


def _fit(text: str, room: int) -> str:
    """Return the longest start of a text that fits in `room` cells of a terminal."""
    # Combining marks take no room, so the number of characters needs a limit too.
    text = text[: room * 4]
    for index, character in enumerate(text):
        room -= _width(_escape(character))
        if room < 0:
            return text[:index]
    return text


def _escape(text: str) -> str:
    return printable(text.replace("\t", _TAB))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
