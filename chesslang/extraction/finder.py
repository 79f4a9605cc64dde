"""One pass over one document: find its games, and feed the product."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.explain.reporting import diagnose
from chesslang.extraction.extraction import Extraction, Find, State, Wishes
from chesslang.extraction.markup import page_of
from chesslang.io.text_stream import normalize_text
from chesslang.parser.error_tokens import ENCODING_ADVICE, UNDECODED, unreadable_token
from chesslang.parser.tokens import TokenBuffer
from chesslang.pipeline.job import Job, Stats, made_by
from chesslang.visitors.visitor import Output, VisitorContext

MAX_DOCUMENT_CHARACTERS = 20_000_000


class ExtractingPass:
    """`states` counts what has become of the games."""

    def __init__(self, job: Job, wishes: Wishes, tally: Stats) -> None:
        self._job = job
        self._wishes = wishes
        self._tally = tally
        self.states: Counter[State] = Counter()
        if job.dialect is not None and job.dialect.grammar.is_script:
            raise ChesslangError(f"{job.dialect.name} has board commands, and no games to extract")

    def outputs(self, file: str, chunks: Iterable[str]) -> Iterator[list[Output]]:
        """A list for each game."""
        source, games = _whole(file, chunks), self._tally.games
        if problem := _encoding_problem(file, source):
            yield self._shown(problem)
            if problem.severity == "error":
                return
        extraction = Extraction(page_of(source, file, self._wishes.markup), file, self._wishes)
        for find in extraction.finds(self._job.registry, self._job.dialect):
            yield self._made(file, find)
        if games == self._tally.games:
            message = "no game was found here"
            advice = "--min-plies admits shorter ones, and --dialect names the notation"
            yield self._shown(
                Diagnostic(file, 1, 1, 1, 1, "warning", "empty-input", message, advice)
            )

    def _shown(self, diagnostic: Diagnostic) -> list[Output]:
        is_shown = self._tally.count(diagnostic.severity == "error", self._job.max_errors)
        return [diagnostic] if is_shown else []

    def _made(self, file: str, find: Find) -> list[Output]:
        job, tally, game = self._job, self._tally, find.game
        made: list[Output] = []
        self.states[find.state] += 1
        if find.state != "lost":
            tally.games += 1
            tally.moves += len(game.main_line.moves)
            context = VisitorContext(job.registry, find.dialect, file, left_out=tally.left_out)
            made = made_by(job.product(context), game)
        shown = [one for one in game.diagnostics if tally.count(one.is_error, job.max_errors)]
        said = [diagnose(job.registry, find.dialect, file, one, game) for one in shown]
        return [*(_with_fate(one, find) for one in said), *made]


def _with_fate(diagnostic: Diagnostic, find: Find) -> Diagnostic:
    if diagnostic.severity != "error" or find.state not in ("cut short", "lost"):
        return diagnostic
    fate = "the game is kept up to here" if find.state == "cut short" else "the game is left out"
    return replace(diagnostic, _remarks=(*diagnostic._remarks, fate))


def _whole(file: str, chunks: Iterable[str]) -> str:
    pieces, size = [], 0
    for chunk in chunks:
        pieces.append(chunk)
        size += len(chunk)
        if size > MAX_DOCUMENT_CHARACTERS:
            raise ChesslangError(
                f"{file} is longer than {MAX_DOCUMENT_CHARACTERS:,} characters; "
                "divide it or, if it is a file of games, use `convert`"
            )
    return normalize_text("".join(pieces))


def _encoding_problem(file: str, source: str) -> Diagnostic | None:
    fault, found = unreadable_token(source), UNDECODED.search(source)
    span = fault.span or (found.span() if found else None)
    if span is None:
        return None
    first, last = map(TokenBuffer(source).line_and_column, span)
    if fault.fatal:
        return Diagnostic(file, *first, *last, "error", fault.code, fault.message, fault.advice)
    message = "these bytes are not valid in the file's encoding"
    return Diagnostic(file, *first, *last, "warning", "foreign-bytes", message, ENCODING_ADVICE)
