"""A text that grows a line at a time, and takes no line with an error."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from chesslang import ir
from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.explain.reporting import diagnose
from chesslang.grammar.expression import Literal, rule_names, walk
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.io.text_stream import normalize_text
from chesslang.limits import MAX_TOKEN_CHARACTERS
from chesslang.parser.splitter import GameSplitter
from chesslang.parser.tokens import TokenBuffer
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.board import STANDARD_START, Board
from chesslang.rules.movegen import legal_moves

# Each new line runs all the lines again, since some problems show only at the end of a game.
MAX_LINES: Final = 2_000

_MOST_EXPLAINED: Final = 10
_LONGEST_COMPLETED: Final = 60
_QUESTIONS: Final = ("query", "display")
_NOTHING: Final = ir.Instruction(ir.PUNCTUATION)


@dataclass
class _Run:
    games: list[PlayedGame] = field(default_factory=list)
    findings: list[tuple[PendingDiagnostic, PlayedGame]] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return any(finding.is_error for finding, _ in self.findings)


@dataclass(frozen=True)
class Reply:
    """What came of one line."""

    diagnostics: list[Diagnostic]
    answers: list[str]
    is_kept: bool


class Session:
    def __init__(self, registry: Registry, dialect: Dialect, file: str) -> None:
        self._registry = registry
        self._dialect = dialect
        self._file = file
        self._entries: list[tuple[str, int, TokenBuffer]] = []
        self._run = _Run()

    @property
    def games(self) -> list[PlayedGame]:
        return self._run.games

    @property
    def texts(self) -> list[str]:
        return [text for text, _, _ in self._entries]

    @property
    def line(self) -> Line | None:
        """The line that is being played. None until a dialect that needs a position has one."""
        return self._line(self._run)

    def enter(self, text: str, line_number: int) -> Reply:
        check_length(text)
        if len(self._entries) >= MAX_LINES:
            raise ChesslangError(f"the prompt holds at most {MAX_LINES:,} lines")
        batch = self._read(text)
        run = self._replay([*self._entries, (text, line_number, batch)])
        known = {_identity(finding) for finding, _ in self._run.findings}
        fresh = [pair for pair in run.findings if _identity(pair[0]) not in known]
        shown = [pair for pair in fresh if pair[0].is_error == run.failed][:_MOST_EXPLAINED]
        diagnostics = [diagnose(self._registry, self._dialect, self._file, *pair) for pair in shown]
        if run.failed:
            return Reply(diagnostics, [], False)
        answers = run.answers[len(self._run.answers) :]
        is_kept = any(map(_leaves_trace, batch.instructions))
        if is_kept:
            self._entries.append((text, line_number, batch))
            self._run = run
        return Reply(diagnostics, answers, is_kept)

    def undo(self) -> str:
        """Take back the last line that was kept, and return it."""
        if not self._entries:
            raise ChesslangError("there is nothing to undo")
        text = self._entries.pop()[0]
        self._run = self._replay(self._entries)
        return text

    def completions(self, text: str) -> tuple[int, list[str]]:
        """Where the unfinished statement of `text` starts, and what it could become."""
        # A move may hold spaces, and may follow others on its line.
        for start in range(max(len(text) - _LONGEST_COMPLETED, 0), len(text) + 1):
            if start == 0 or text[start - 1].isspace():
                choices = {
                    choice
                    for choice in self._statements_after(text[:start])
                    if choice.startswith(text[start:])
                }
                if choices:
                    return start, sorted(choices)
        return 0, []

    def _statements_after(self, text: str) -> Iterator[str]:
        grammar = self._dialect.grammar
        if grammar.is_script and not text:
            parts = walk(grammar.statement, skipping="also")
            yield from (p.text for p in parts if isinstance(p, Literal) and len(p.text.strip()) > 1)
        elif "MOVE" in rule_names(grammar.rule("item")):
            run = self._replay([*self._entries, (text, 0, self._read(text))])
            line = None if run.failed else self._line(run)
            if line is not None and not (run.games and run.games[-1].result):
                spell = self._dialect.formatter.try_format
                yield from filter(None, (spell(line, move) for move in legal_moves(line.position)))

    def _line(self, run: _Run) -> Line | None:
        if run.games:
            return run.games[-1].main_line
        grammar = self._dialect.grammar
        if grammar.is_script:
            return Line(Board())
        return None if grammar.needs_position else Line(STANDARD_START)

    def _read(self, text: str) -> TokenBuffer:
        batch = self._dialect.reader.tokenize(normalize_text(text) + "\n")
        # A count of the lines to come is wrong until the last of them is typed.
        batch.instructions[:] = [
            _NOTHING if one.kind == ir.COUNT else one for one in batch.instructions
        ]
        return batch

    def _replay(self, entries: list[tuple[str, int, TokenBuffer]]) -> _Run:
        """Each line keeps its number: those that were not kept are left blank."""
        lines, line = [], 1
        for _, number, batch in entries:
            lines.append("\n" * (number - line) + batch.text)
            line = max(number, line) + batch.text.count("\n")
        whole, offset = TokenBuffer("".join(lines)), 0
        for text, (_, _, batch) in zip(lines, entries, strict=True):
            offset += len(text)
            shift = offset - len(batch.text)
            for instruction, start, end in zip(
                batch.instructions, batch.starts, batch.ends, strict=True
            ):
                whole.add(instruction, start + shift, end + shift)
        play, run = self._dialect.interpreter().play, _Run()
        for score in GameSplitter(whole, False).split(offset):
            score.number = len(run.games) + 1 if score.opener >= 0 else 0
            game = play(score)
            run.games += [game] if score.number else []
            run.findings += [(finding, game) for finding in game.diagnostics]
            run.answers += game.answers
        return run


def check_length(text: str) -> None:
    if len(text) > MAX_TOKEN_CHARACTERS:
        raise ChesslangError(f"a line is limited to {MAX_TOKEN_CHARACTERS:,} characters")


def _identity(finding: PendingDiagnostic) -> object:
    return finding.span.index, finding.cause and finding.cause.code


def _leaves_trace(instruction: ir.Instruction) -> bool:
    if isinstance(instruction, ir.Command):
        return instruction.action not in _QUESTIONS
    return instruction.kind != ir.PUNCTUATION
