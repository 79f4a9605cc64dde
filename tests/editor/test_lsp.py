import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager
from itertools import count

import pytest

import chesslang
from chesslang.editor.document import MOST_SHOWN, EditorDocument
from chesslang.pipeline.options import ReadOptions
from chesslang.registry.lookup import Registry

pytest_lsp = pytest.importorskip("pytest_lsp")
pytest_asyncio = pytest.importorskip("pytest_asyncio")
types = pytest.importorskip("lsprotocol.types")

COMMAND = [sys.executable, "-m", "chesslang", "lsp"]
REGISTRY = Registry()
URIS = (f"file:///game-{number}.pgn" for number in count())
in_editor = pytest.mark.asyncio(loop_scope="module")


class Editor:
    def __init__(self, client):
        self.client = client

    async def open(self, text):
        self.uri, self.version = next(URIS), 1
        item = types.TextDocumentItem(self.uri, "pgn", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics()

    def change(self, text):
        self.version += 1
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.version, self.uri),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )

    async def diagnostics(self):
        arrival = self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        published = await asyncio.wait_for(arrival, 30)
        assert published.uri == self.uri
        assert published.version in (self.version, None)
        return list(published.diagnostics)

    @property
    def document(self):
        return types.TextDocumentIdentifier(self.uri)

    async def hover(self, line, character):
        params = types.HoverParams(self.document, types.Position(line, character))
        return await self.client.text_document_hover_async(params)

    async def fixes(self, line, character):
        context = types.CodeActionContext([])
        params = types.CodeActionParams(self.document, span(line, character, character), context)
        actions = await self.client.text_document_code_action_async(params)
        assert all(action.kind == types.CodeActionKind.QuickFix for action in actions)
        edits = [edit for action in actions for edit in action.edit.changes[self.uri]]
        return [(edit.range, edit.new_text) for edit in edits]


@asynccontextmanager
async def editing(capabilities, *arguments):
    client = await pytest_lsp.ClientServerConfig([*COMMAND, *arguments]).start()
    try:
        await client.initialize_session(types.InitializeParams(capabilities))
        yield Editor(client)
    finally:
        await client.shutdown_session()
        await client.stop()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def editor():
    async with editing(pytest_lsp.client_capabilities("visual-studio-code"), "--stdio") as made:
        yield made


def span(line, start, end):
    return types.Range(types.Position(line, start), types.Position(line, end))


def fen_after(moves):
    return next(chesslang.run(moves)).position.fen


@in_editor
async def test_diagnostics_follow_the_text(editor):
    assert await editor.open("1. e4 e5") == []
    editor.change("1. e4 e5 2. K")
    editor.change("1. e4+ e5 2. Ke3")
    warning, error = await editor.diagnostics()
    expected = chesslang.check("1. e4+ e5 2. Ke3")[1]
    assert warning.severity == types.DiagnosticSeverity.Warning
    assert error.severity == types.DiagnosticSeverity.Error
    assert (error.range, error.code) == (span(0, 13, 16), expected.code)
    assert error.message.startswith(f"{expected.message}\nnote: {expected.notes[0]}")
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.document))
    assert await editor.diagnostics() == []
    assert await editor.hover(0, 3) is None
    assert await editor.fixes(0, 3) == []


@in_editor
@pytest.mark.parametrize(
    ("before", "line", "column"),
    [
        ("1. e4 ", 0, 6),
        ("\ufeff1. e4 ", 0, 7),
        ("\ufeff1. e4\r\n{😀😀} ", 1, 7),
        ("1. e4\r\r{é} ", 2, 4),
        ("1. e4 {\u2028\x0c\x85} ", 0, 12),
    ],
)
async def test_places_count_utf16_units(editor, before, line, column):
    (error,) = await editor.open(f"{before}nf6 *\r\n")
    assert error.range == span(line, column, column + 1)
    # The fix replaces the whole move, not only the letter at fault.
    assert await editor.fixes(line, column + 2) == [(span(line, column, column + 3), "Nf6")]
    assert await editor.fixes(line, column - 2) == []
    editor.change(f"{before}Nf6 *\r\n")
    assert await editor.diagnostics() == []
    assert (await editor.hover(line, column)).range == span(line, column, column + 3)
    assert await editor.hover(line, column - 1) is None


@in_editor
async def test_each_suggestion_is_a_fix_even_before_diagnostics_arrive(editor):
    await editor.open("")
    editor.change("1. d4 d5 2. Nf3 Nf6 3. Nd2")
    fixes = await editor.fixes(0, 23)
    assert sorted(text for _, text in fixes) == ["Nbd2", "Nfd2"]
    assert len(await editor.diagnostics()) == 1


@in_editor
async def test_an_earlier_cause_is_related_and_has_a_fix_at_either_place(editor):
    [error] = await editor.open("1. e4 e5 2. Nh3 Nc6\n3. Nxe5 Nxe5 4. d4 Ng6 *")
    [related] = error.related_information
    assert related.location.range == span(0, 12, 15) and "`Nf3`" in related.message
    assert await editor.fixes(1, 4) == await editor.fixes(0, 13) == [(span(0, 12, 15), "Nf3")]


@in_editor
async def test_hover_in_variations_and_later_games(editor):
    await editor.open("1. Ke2 *\n\n1. e4 e5 (1... c5 2. Nf3 (2. c3)) 2. Qh5 Ke6 3. d4 *\n")
    for column, moves in [(6, "e4 e5"), (16, "e4 c5"), (29, "e4 c5 c3"), (39, "e4 e5 Qh5")]:
        contents = (await editor.hover(2, column)).contents
        assert contents.kind == types.MarkupKind.Markdown
        assert contents.value.endswith(f"\n{fen_after(moves)}\n```")
    assert "White's move 2: the queen on d1 to h5\n" in contents.value
    assert "5  ·  ·  ·  ·  ♟  ·  · [♕]\n" in contents.value
    for nothing in [(0, 3), (1, 0), (2, 0), (2, 48), (2, 500), (500, 0)]:
        assert await editor.hover(*nothing) is None


@in_editor
async def test_problems_past_the_limit_are_counted(editor):
    found = await editor.open("1. Ke2 *\n" * (MOST_SHOWN + 5))
    assert (len(found), found[-1].message) == (MOST_SHOWN + 1, "5 more problems held back")


@in_editor
async def test_a_grammar_of_ones_own_in_an_editor_that_counts_bytes(tmp_path):
    (tmp_path / "arrow.lark").write_text(
        '%import .shared.squares.square\nmove: origin "»" target\norigin: square\ntarget: square\n',
        "utf-8",
    )
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    arguments = ["--grammar-dir", str(tmp_path), "-d", "arrow"]
    async with editing(types.ClientCapabilities(general=general), *arguments) as editor:
        (error,) = await editor.open("e2»e4 e7»e3")
        assert error.range == span(0, 7, 13)
        contents = (await editor.hover(0, 5)).contents
        assert contents.kind == types.MarkupKind.PlainText
        assert contents.value.endswith(fen_after("e4"))


def test_the_last_statement_shows_the_final_board_in_every_dialect():
    moves = "1. e4 d5 2. exd5 Nf6"
    final = next(chesslang.run(moves)).position.board
    for notation in REGISTRY.all_dialects():
        text = chesslang.convert("1. d4 *\n" + moves, to=notation.name).rstrip("* \n")
        document = EditorDocument(ReadOptions(dialect=notation), "game", text)
        column = 1 if notation.name == "epd" else len(document.lines[-1].rstrip(","))
        moment = document.hover_at((len(document.lines), column))
        assert moment.position.board == final, notation.name


@pytest.mark.parametrize(("word", "moves"), [("d4", "d4"), ("c4", "c4"), ("e5", "e4 e5")])
def test_hover_over_the_moves_of_an_operation(word, moves):
    text = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm d4 c4; pv e4 e5;"
    moment = EditorDocument(ReadOptions(), "suite.epd", text).hover_at((1, text.index(word) + 1))
    assert moment.position.fen == fen_after(moves)


def test_an_unknown_dialect_is_refused_at_the_start():
    done = subprocess.run([*COMMAND, "-d", "x"], input=b"", capture_output=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"there is no dialect `x`" in done.stderr


def test_without_the_extra_it_says_what_to_install():
    start = "import sys; sys.modules['pygls'] = None; from chesslang.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", start, "lsp"], input=b"", capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b'pip install ".[lsp]"' in done.stderr
