"""A language server: it gives an editor our diagnostics, quick fixes, and a board on hover."""

import asyncio
from typing import Final

from lsprotocol import types
from pygls.exceptions import FeatureNotificationError
from pygls.lsp.server import LanguageServer

from chesslang import build
from chesslang.diagnostics import Diagnostic, Related, TextRange, count_of, printable, quoted
from chesslang.editor.document import EditorDocument, Point
from chesslang.pictures.text_board import unicode_board
from chesslang.pipeline.options import ReadOptions

_NAME: Final = "chesslang"
_TYPING_PAUSE_SECONDS: Final = 0.15
_BYTE_ORDER_MARK: Final = "\ufeff"
_SEVERITIES: Final = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
}


class _Buffer:
    """An open document. It translates between our lines and columns and the editor's."""

    def __init__(self, server: "_Server", uri: str) -> None:
        source = server.workspace.get_text_document(uri).source
        self.uri = uri
        self.document = EditorDocument(server.options, uri, source)
        # UTF-16 code units, unless the editor has asked for others.
        self._codec = server.workspace.position_codec
        has_mark = source.startswith(_BYTE_ORDER_MARK)
        self._mark_units = self._codec.client_num_units(_BYTE_ORDER_MARK) if has_mark else 0

    def range(self, start: Point, end: Point) -> types.Range:
        return types.Range(self._position(*start), self._position(*end))

    def point(self, position: types.Position) -> Point:
        text, hidden = self._line(position.line + 1)
        on_line = types.Position(0, max(position.character - hidden, 0))
        found = self._codec.position_from_client_units([text + "\n"], on_line)
        return position.line + 1, found.character + 1

    def _position(self, line: int, column: int) -> types.Position:
        text, hidden = self._line(line)
        return types.Position(line - 1, hidden + self._codec.client_num_units(text[: column - 1]))

    def _line(self, number: int) -> tuple[str, int]:
        """Return a line's text, and the width of a byte order mark that the editor counts in it."""
        text = "".join(self.document.lines[number - 1 : number])
        return text, self._mark_units if number == 1 else 0

    def diagnostic(self, problem: Diagnostic) -> types.Diagnostic:
        lines = [problem.message, *(f"note: {note}" for note in problem.notes)]
        if problem.help:
            lines.append(f"help: {problem.help}")
        return types.Diagnostic(
            self._span(problem),
            "\n".join(map(printable, lines)),
            _SEVERITIES[problem.severity],
            code=problem.code,
            source=_NAME,
            related_information=[
                types.DiagnosticRelatedInformation(
                    types.Location(self.uri, self._span(related)), printable(related.message)
                )
                for related in problem.related
            ]
            or None,
        )

    def _span(self, place: Diagnostic | Related) -> types.Range:
        return self.range(*_ends(place))

    def quick_fixes(self, problem: Diagnostic, first: Point, last: Point) -> list[types.CodeAction]:
        """Return a problem's quick fixes, if its token or its cause lies between two points."""
        token = problem._item
        is_here = token is not None and token[:2] <= last and first <= token[2:]
        fixes: list[tuple[str, tuple[tuple[TextRange, str], ...]]] = [
            (f"Line {related.line}: {related._change}", related._splices)
            for related in problem.related
            if is_here or (_ends(related)[0] <= last and first <= _ends(related)[1])
        ]
        if token is not None and is_here:
            fixes += [
                (f"Replace with {quoted(text, 80)}", ((token, text),))
                for text in problem.suggestions
            ]
        return [
            types.CodeAction(
                title,
                types.CodeActionKind.QuickFix,
                [self.diagnostic(problem)],
                is_preferred=len(problem.related) + len(problem.suggestions) == 1,
                edit=types.WorkspaceEdit(
                    {
                        self.uri: [
                            types.TextEdit(self.range(at[:2], at[2:]), text) for at, text in edits
                        ]
                    }
                ),
            )
            for title, edits in fixes
        ]


def _ends(place: Diagnostic | Related) -> tuple[Point, Point]:
    return (place.line, place.column), (place.end_line, place.end_column)


class _Server(LanguageServer):
    def __init__(self, options: ReadOptions) -> None:
        # pygls would misplace a partial change after a form feed or U+2028, which it takes to
        # end a line.
        super().__init__(_NAME, build.VERSION, types.TextDocumentSyncKind.Full)
        self.options = options
        self._buffers: dict[str, _Buffer] = {}
        self._checks: dict[str, asyncio.Task[None]] = {}

    def buffer(self, uri: str) -> _Buffer | None:
        """Return a document, or None unless the editor has it open."""
        if uri not in self._buffers and uri in self._checks:
            self._buffers[uri] = _Buffer(self, uri)
        return self._buffers.get(uri)

    def forget(self, uri: str) -> None:
        self._buffers.pop(uri, None)
        if check := self._checks.pop(uri, None):
            check.cancel()

    def check_soon(self, uri: str, seconds: float) -> None:
        """Check a document after a pause, in place of any check of it that is under way."""
        self.forget(uri)
        self._checks[uri] = asyncio.create_task(self._check(uri, seconds))

    async def _check(self, uri: str, seconds: float) -> None:
        await asyncio.sleep(seconds)
        try:
            await self._publish(uri)
        except Exception as error:  # Nothing awaits this task, so nothing else would tell.
            self.report_server_error(error, FeatureNotificationError)

    async def _publish(self, uri: str) -> None:
        buffer = self.buffer(uri)
        assert buffer is not None
        while buffer.document.read_more():
            await asyncio.sleep(0)  # Lets a request in, or a change that cancels this.
        found = [buffer.diagnostic(problem) for problem in buffer.document.diagnostics]
        if held_back := buffer.document.held_back:
            note = f"{count_of(held_back, 'more problem')} held back"
            information = types.DiagnosticSeverity.Information
            found.append(types.Diagnostic(found[-1].range, note, information, source=_NAME))
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))


# pygls passes the server to a handler whose first parameter is named `ls`.
def _opened(ls: _Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.check_soon(params.text_document.uri, 0)


def _changed(ls: _Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.check_soon(params.text_document.uri, _TYPING_PAUSE_SECONDS)


def _closed(ls: _Server, params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.forget(uri)
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


def _quick_fixes(ls: _Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    buffer = ls.buffer(params.text_document.uri)
    if buffer is None:
        return []
    first, last = buffer.point(params.range.start), buffer.point(params.range.end)
    buffer.document.read_past(last[0])
    problems = buffer.document.diagnostics
    return [fix for problem in problems for fix in buffer.quick_fixes(problem, first, last)]


def _hover(ls: _Server, params: types.HoverParams) -> types.Hover | None:
    buffer = ls.buffer(params.text_document.uri)
    hover = buffer.document.hover_at(buffer.point(params.position)) if buffer else None
    if buffer is None or hover is None:
        return None
    scene = hover.position._scene()
    board = unicode_board(
        scene.cells,
        colour=False,
        last_move=scene.last_move,
        check=scene.check,
        pockets=scene.pockets,
    )
    text = "\n\n".join(filter(None, [hover.heading, board, hover.position.fen]))
    abilities = ls.client_capabilities.text_document
    kinds = abilities.hover.content_format if abilities and abilities.hover else None
    if types.MarkupKind.Markdown in (kinds or ()):
        content = types.MarkupContent(types.MarkupKind.Markdown, f"```text\n{text}\n```")
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, text)
    return types.Hover(content, buffer.range(hover.start, hover.end))


def serve(options: ReadOptions) -> None:
    server = _Server(options)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    fixes_only = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, fixes_only)(_quick_fixes)
    server.start_io()
