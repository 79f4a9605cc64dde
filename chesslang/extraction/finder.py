"""Connects `extract` to the pipeline: loads each source, and hands over its games and problems."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, Diagnostic, count_of, join_words
from chesslang.extraction.documents import loading
from chesslang.extraction.documents.document import (
    OCR_ADVICE,
    Document,
    UnreadableDocument,
    check_length,
)
from chesslang.extraction.extractor import ExtractedGame, ExtractOptions, Extractor, Verdict
from chesslang.extraction.places import DocumentPlaces
from chesslang.io.text_stream import normalize_text
from chesslang.parser.error_tokens import ENCODING_ADVICE, UNDECODED, binary_input_token
from chesslang.parser.tokens import TokenBuffer
from chesslang.pipeline.pipeline import Pipeline
from chesslang.sources.file_kinds import refuse_unsupported
from chesslang.sources.source import Source
from chesslang.visitors.visitor import Output

SOURCE_TAG = "ExtractedFrom"
VERDICT_TAG = "ExtractedAs"

_PROGRESS_STEPS = 1_000
_LOADING_SHARE = 0.3  # Roughly this share of the time goes into loading a PDF.
_MOST_LISTED = 8
_NO_GAME = "no game was found here"
_FATES = {Verdict.CUT_SHORT: "the game is kept up to here", Verdict.LOST: "the game is left out"}


class DocumentFinder:
    """The pipeline's `GameFinder` for documents. It keeps the counts for the summary."""

    suffixes = loading.SUFFIXES

    def __init__(self, options: ExtractOptions) -> None:
        self._options = options
        self._verdicts = Counter[Verdict]()
        self._unused_moves = 0

    def read(self, pipeline: Pipeline, source: Source) -> Iterator[list[Output]]:
        dialect = pipeline.options.dialect
        if dialect is not None and dialect.grammar.is_script:
            raise ChesslangError(f"{dialect.name} has board commands, and no games to extract")
        try:
            document, problem = self._load(pipeline, source)
        except UnreadableDocument as error:
            raise ChesslangError(f"cannot read {source.name}: {error}") from None
        if problem is not None:
            yield pipeline.report(problem)
        if document is not None:
            yield from self._extract(pipeline, document, source)

    def summary(self) -> str:
        """Return one line on what has been found, or "" if there were no moves at all."""
        counts, lost = self._verdicts, self._verdicts[Verdict.LOST]
        verdicts = [Verdict.WHOLE, Verdict.REPAIRED, Verdict.CUT_SHORT]
        verdicts += [Verdict.DOUBTFUL] * bool(counts[Verdict.DOUBTFUL])
        parts = [f"found {count_of(counts.total() - lost, 'game')}"]
        if counts.total() > lost:
            parts[0] += ": " + ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in verdicts)
        if lost:
            parts.append(f"{lost:,} more could not be read")
        if self._unused_moves:
            parts.append(f"{count_of(self._unused_moves, 'move')} in no game")
        return "; ".join(parts) if counts or self._unused_moves else ""

    def _load(
        self, pipeline: Pipeline, source: Source
    ) -> tuple[Document | None, Diagnostic | None]:
        """Return the document, unless it is not text at all, and any problem in reading it."""
        name, encoding = source.name, pipeline.options.encoding
        data = None if source.stream is None else source.read_bytes(loading.byte_limit(source.head))
        if data is None:
            text = _whole_text(source)
        elif binary_format := loading.binary_format(data, name):
            progress = _progress_reporter(pipeline, 0, _LOADING_SHARE)
            document = loading.read_binary(data, binary_format, progress)
            return document, _scanned_pages_warning(name, document)
        else:
            refuse_unsupported(name, source.head, reads_documents=True)
            text = loading.decode(data, name, self._options.markup, encoding)
        problem = _encoding_problem(name, text)
        if problem is not None and problem.severity == "error":
            return None, problem
        return loading.read_markup(
            text, self._options.markup or loading.markup_of(text, name)
        ), problem

    def _extract(
        self, pipeline: Pipeline, document: Document, source: Source
    ) -> Iterator[list[Output]]:
        places, count = DocumentPlaces(document, source.name), 0
        progress = _progress_reporter(pipeline, _LOADING_SHARE, 1)
        extractor = Extractor(document, pipeline.options.registry, self._options, progress)
        for extracted in extractor.games(pipeline.options.dialect):
            is_kept = extracted.verdict is not Verdict.LOST
            count += is_kept
            extracted.game.raw.number = count * is_kept
            yield self._visit(pipeline, extracted, places)
        for span, message in extractor.document_warnings():
            yield pipeline.report(places.warning(span, message))
        self._unused_moves += extractor.unused_move_count
        if not count and source.is_named:
            advice = "--min-plies admits shorter ones, and --dialect names the notation"
            yield pipeline.report(
                Diagnostic(source.name, 1, 1, 1, 1, "warning", Code.EMPTY_INPUT, _NO_GAME, advice)
            )

    def _visit(
        self, pipeline: Pipeline, extracted: ExtractedGame, places: DocumentPlaces
    ) -> list[Output]:
        game, verdict = extracted.game, extracted.verdict
        self._verdicts[verdict] += 1
        file, lines_above = places.part_of(game.line_number())
        game.raw.buffer.line -= lines_above  # So the game counts its lines from its own page.
        game.tags[SOURCE_TAG] = f"{file}:{game.line_number()}"
        if verdict is not Verdict.WHOLE:
            game.tags[VERDICT_TAG] = verdict.value
        outputs = pipeline.visit(game, extracted.dialect, file)
        return [
            _with_fate(places.relocate(output, lines_above), verdict)
            if isinstance(output, Diagnostic)
            else output
            for output in outputs
        ]


def _progress_reporter(pipeline: Pipeline, low: float, high: float) -> Callable[[float], None]:
    """Return a function that shows the progress of one stage, between two shares of the whole."""

    def report(share: float) -> None:
        pipeline.on_progress(int((low + (high - low) * share) * _PROGRESS_STEPS), _PROGRESS_STEPS)

    return report


def _with_fate(diagnostic: Diagnostic, verdict: Verdict) -> Diagnostic:
    if diagnostic.severity != "error" or verdict not in _FATES:
        return diagnostic
    return replace(diagnostic, _remarks=(*diagnostic._remarks, _FATES[verdict]))


def _whole_text(source: Source) -> str:
    chunks, length = [], 0
    for chunk in source.chunks("utf-8"):
        chunks.append(chunk)
        check_length(length := length + len(chunk))
    return normalize_text("".join(chunks))


def _scanned_pages_warning(file: str, document: Document) -> Diagnostic | None:
    if not document.scanned_pages:
        return None
    numbers = [str(number) for number in document.scanned_pages]
    listed = join_words(numbers[:_MOST_LISTED] + ["more"] * (len(numbers) > _MOST_LISTED), "and")
    message = f"{count_of(len(numbers), 'page')} without text could not be read: {listed}"
    file += document.parts[document.scanned_pages[0] - 1].suffix
    return Diagnostic(file, 1, 1, 1, 1, "warning", Code.SCANNED_PAGES, message, OCR_ADVICE)


def _encoding_problem(file: str, text: str) -> Diagnostic | None:
    if error := binary_input_token(text):
        return Diagnostic(
            file, 1, 1, 1, 1, "error", Code.WRONG_ENCODING, error.message, error.advice
        )
    if (found := UNDECODED.search(text)) is None:
        return None
    first, last = map(TokenBuffer(text).line_and_column, found.span())
    message = "these bytes are not valid in the file's encoding"
    return Diagnostic(file, *first, *last, "warning", Code.FOREIGN_BYTES, message, ENCODING_ADVICE)
