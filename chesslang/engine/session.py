"""A text that grows a line at a time, and takes no line with an error."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from chesslang import ir
from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.engine.notation import Library, Notation
from chesslang.engine.reporting import diagnose
from chesslang.grammar.expression import Literal, names, walk
from chesslang.limits import MAX_TOKEN_CHARACTERS
from chesslang.machine.findings import Answer, Finding
from chesslang.machine.game import Game, Line
from chesslang.machine.geometry import EMPTY
from chesslang.machine.interpreter import Interpreter
from chesslang.machine.position import STANDARD_START, Position
from chesslang.machine.rules import legal_moves

# Each new line runs all the lines again, since some problems show only at the end of a game.
MAX_LINES: Final = 2_000

_MOST_EXPLAINED: Final = 10
_LONGEST_COMPLETED: Final = 60
_QUESTIONS: Final = ("query", "display")
_NOTHING: Final = ir.Punctuation()


@dataclass
class _Run:
    games: list[Game] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return any(finding.is_error for finding in self.findings)


@dataclass(frozen=True)
class Reply:
    """What came of one line."""

    diagnostics: list[Diagnostic]
    answers: list[str]
    is_kept: bool


class Session:
    def __init__(self, library: Library, notation: Notation, file: str) -> None:
        self._library = library
        self._notation = notation
        self._file = file
        self._settings = notation.settings()
        self._entries: list[tuple[str, list[ir.Batch]]] = []
        self._run = _Run()

    @property
    def games(self) -> list[Game]:
        return self._run.games

    @property
    def texts(self) -> list[str]:
        return [text for text, _ in self._entries]

    @property
    def line(self) -> Line | None:
        """The line that is being played. None until a dialect that needs a position has one."""
        return self._line(self._run)

    def enter(self, text: str, line_number: int) -> Reply:
        check_length(text)
        if len(self._entries) >= MAX_LINES:
            raise ChesslangError(f"the prompt holds at most {MAX_LINES:,} lines")
        batches = self._read(text, line_number)
        run = self._replay(batches)
        known = set(map(_identity, self._run.findings))
        fresh = [finding for finding in run.findings if _identity(finding) not in known]
        shown = [finding for finding in fresh if finding.is_error == run.failed][:_MOST_EXPLAINED]
        diagnostics = [diagnose(self._library, self._notation, self._file, f) for f in shown]
        if run.failed:
            return Reply(diagnostics, [], False)
        answers = run.answers[len(self._run.answers) :]
        is_kept = any(_leaves_trace(item) for batch in batches for item in batch.instructions)
        if is_kept:
            self._entries.append((text, batches))
            self._run = run
        return Reply(diagnostics, answers, is_kept)

    def undo(self) -> str:
        """Take back the last line that was kept, and return it."""
        if not self._entries:
            raise ChesslangError("there is nothing to undo")
        text, _ = self._entries.pop()
        self._run = self._replay([])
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
        dialect = self._notation.dialect
        if dialect.is_script and not text:
            parts = walk(dialect.statement, skipping="also")
            yield from (p.text for p in parts if isinstance(p, Literal) and len(p.text.strip()) > 1)
        elif "MOVE" in names(dialect.rule("item")):
            run = self._replay(self._read(text, 1))
            line = None if run.failed else self._line(run)
            if line is not None and not (run.games and run.games[-1].result):
                spell = self._notation.speller.move
                yield from filter(None, (spell(line, move) for move in legal_moves(line.position)))

    def _line(self, run: _Run) -> Line | None:
        if run.games:
            return run.games[-1].line
        if self._settings.script:
            return Line(Position([EMPTY] * 64))
        return None if self._settings.needs_position else Line(STANDARD_START)

    def _read(self, text: str, line_number: int) -> list[ir.Batch]:
        batches = list(self._notation.reader.batches([text + "\n"], line_number))
        for batch in batches:
            # A count of the lines to come is wrong until the last of them is typed.
            batch.instructions[:] = [
                _NOTHING if isinstance(item, ir.Count) else item for item in batch.instructions
            ]
        return [batch for batch in batches if batch.instructions]

    def _replay(self, further: list[ir.Batch]) -> _Run:
        interpreter, run = Interpreter(self._settings), _Run()
        batches = [batch for _, batches in self._entries for batch in batches] + further
        events = [event for batch in batches for event in interpreter.run(batch)]
        for event in events + interpreter.finish():
            if isinstance(event, Game):
                run.games.append(event)
            elif isinstance(event, Finding):
                run.findings.append(event)
            elif isinstance(event, Answer):
                run.answers.append(event.text)
        return run


def check_length(text: str) -> None:
    if len(text) > MAX_TOKEN_CHARACTERS:
        raise ChesslangError(f"a line is limited to {MAX_TOKEN_CHARACTERS:,} characters")


def _identity(finding: Finding) -> object:
    return finding.place.batch, finding.place.index, finding.cause and finding.cause.code


def _leaves_trace(instruction: ir.Instruction) -> bool:
    if isinstance(instruction, ir.Command):
        return instruction.action not in _QUESTIONS
    return not isinstance(instruction, ir.Punctuation)
