"""The ways to print a diagnostic. None ends in a newline."""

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

_PLACE_KEYS: Final = ("line", "column", "end_line", "end_column")
_JSON_KEYS: Final = ("file", *_PLACE_KEYS, "severity", "code", "message", "notes", "help")


def full(diagnostic: Diagnostic, colour: bool) -> str:
    """The heading, the span underlined, the board, related spans, the notes and the help."""
    excerpt, label = diagnostic._excerpt, diagnostic._label
    indent = " " * len(str(max([diagnostic.line, *(one.line for one in diagnostic.related)])))
    bar = _paint(f"{indent} |", _GUTTER_STYLE, colour)
    blocks = []
    notes = diagnostic.notes
    if excerpt.source:
        style = _SEVERITY_STYLES[diagnostic.severity]
        blocks.append(_underlined(diagnostic, "^", label, len(indent), style, colour))
        notes = notes[1:] if label else notes
    if excerpt.board:
        blocks.append([f"{bar} {row}" for row in marked_board(excerpt.board, excerpt.marked)])
    for related in diagnostic.related:
        where = f"{printable(diagnostic.file)}:{related.line}:{related.column}"
        blocks.append([f"{_paint(f'{indent}:::', _GUTTER_STYLE, colour)} {where}"])
        blocks.append(
            _underlined(related, "-", related.message, len(indent), _GUTTER_STYLE, colour)
        )
    remarks = [("note:", note) for note in notes]
    if diagnostic.help:
        remarks.append(("help:", diagnostic.help))
    if remarks:
        sign = _paint(f"{indent} =", _GUTTER_STYLE, colour)
        blocks.append(
            [f"{sign} {_paint(kind, _BOLD, colour)} {printable(text)}" for kind, text in remarks]
        )
    arrow = _paint(f"{indent}-->", _GUTTER_STYLE, colour)
    lines = [_heading(diagnostic, colour), f"{arrow} {_place(diagnostic)}"]
    for block in blocks:
        lines += [bar, *block]
    return "\n".join(lines)


def _underlined(
    place: Diagnostic | Related, sign: str, label: str, width: int, style: str, colour: bool
) -> list[str]:
    before, span, after = _visible_parts(place)
    underline = f"{sign * max(1, _cells(span))} {printable(label)}".rstrip(" ")
    number, bar = (_paint(f"{text:>{width}} |", _GUTTER_STYLE, colour) for text in (place.line, ""))
    return [
        f"{number} {before}{span}{after}".rstrip(" "),
        f"{bar} {' ' * _cells(before)}{_paint(underline, style, colour)}",
    ]


def concise(diagnostic: Diagnostic, colour: bool) -> str:
    line = f"{_place(diagnostic)}: {_heading(diagnostic, colour)}"
    return f"{line}: {printable(diagnostic._label)}" if diagnostic._label else line


def as_json(diagnostic: Diagnostic) -> str:
    fields = {key: getattr(diagnostic, key) for key in _JSON_KEYS}
    fields["related"] = [
        {key: getattr(one, key) for key in (*_PLACE_KEYS, "message")} for one in diagnostic.related
    ]
    return json_line(fields)


def github(diagnostic: Diagnostic) -> str:
    """Workflow commands, which GitHub Actions shows as annotations: a line for each span."""
    lines = [diagnostic.message, *(f"note: {note}" for note in diagnostic.notes)]
    if diagnostic.help:
        lines.append(f"help: {diagnostic.help}")
    commands = [_annotation(diagnostic.severity, diagnostic, diagnostic, lines)]
    for related in diagnostic.related:
        lines = [related.message, f"note: line {diagnostic.line}: {diagnostic.message}"]
        commands.append(_annotation("notice", diagnostic, related, lines))
    return "\n".join(commands)


def _annotation(
    kind: str, diagnostic: Diagnostic, place: Diagnostic | Related, lines: list[str]
) -> str:
    properties = {
        "file": diagnostic.file,
        "line": place.line,
        "col": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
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


def _place(diagnostic: Diagnostic) -> str:
    return f"{printable(diagnostic.file)}:{diagnostic.line}:{diagnostic.column}"


def _heading(diagnostic: Diagnostic, colour: bool) -> str:
    kind = f"{diagnostic.severity}[{diagnostic.code}]"
    message = _paint(printable(diagnostic.message), _BOLD, colour)
    return f"{_paint(kind, _SEVERITY_STYLES[diagnostic.severity], colour)}: {message}"


def _visible_parts(diagnostic: Diagnostic | Related) -> tuple[str, str, str]:
    """The source line before, within and after the span, escaped and cut to fit."""
    excerpt = diagnostic._excerpt
    source = excerpt.source.removesuffix("\n").removesuffix("\r")
    start = max(0, diagnostic.column - excerpt.first_column)
    end = max(start, diagnostic.end_column - excerpt.first_column)
    if diagnostic.end_line > diagnostic.line:
        end = len(source)
    before, span, after = source[:start], source[start:end], source[end:]

    shown_span = _fitting(span, _SPAN_CELLS)
    if shown_span != span:
        after = ""
    room = _LINE_CELLS - _cells(_shown(shown_span))
    # Either side may use the room that the other does not need.
    room_before = room - _cells(_shown(_fitting(after, room // 2)))
    shown_before = _fitting(before[::-1], room_before)[::-1]
    shown_after = _fitting(after, room - _cells(_shown(shown_before)))

    cut_before = shown_before != before or excerpt.first_column > 1
    cut_after = shown_span != span or shown_after != after or excerpt.cut_short
    return (
        ("…" if cut_before else "") + _shown(shown_before),
        _shown(shown_span),
        _shown(shown_after) + ("…" if cut_after else ""),
    )


def _fitting(text: str, room: int) -> str:
    """The longest start of the text that can be shown in so many cells."""
    # Combining marks take no room, so the number of characters needs a limit too.
    text = text[: room * 4]
    for index, character in enumerate(text):
        room -= _cells(_shown(character))
        if room < 0:
            return text[:index]
    return text


def _shown(text: str) -> str:
    return printable(text.replace("\t", _TAB))


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
