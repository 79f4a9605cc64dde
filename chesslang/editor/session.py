"""Keeps the state of the prompt: a text that grows a line at a time, and never has an error."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, NamedTuple

from chesslang import ir
from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.grammar.expression import Literal, rule_names, walk
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.io.text_stream import normalize_text
from chesslang.limits import MAX_TOKEN_CHARACTERS
from chesslang.parser.tokens import TokenBuffer
from chesslang.pipeline.options import ReadOptions
from chesslang.registry.dialect import Dialect
from chesslang.rules.board import Board
from chesslang.rules.movegen import legal_moves
from chesslang.rules.variants import start_position
from chesslang.snippet import Snippet, play_tokens

# Each new line runs all the lines again, since some problems show only at the end of a game.
MAX_LINES: Final = 2_000

_MOST_EXPLAINED: Final = 10
_LONGEST_COMPLETED: Final = 60
_QUESTIONS: Final = ("query", "display")
_NOTHING: Final = ir.Instruction(ir.PUNCTUATION)


class _TypedLine(NamedTuple):
    text: str
    number: int
    tokens: TokenBuffer


@dataclass(frozen=True)
class Reply:
    """What came of one line."""

    diagnostics: list[Diagnostic]
    answers: list[str]


class Session:
    """The lines that have been accepted so far, and the games that they make."""

    def __init__(self, options: ReadOptions, dialect: Dialect, file: str) -> None:
        self._options = options
        self._dialect = dialect
        self._file = file
        self._typed: list[_TypedLine] = []
        self._played = Snippet(dialect, [], file)

    @property
    def games(self) -> list[PlayedGame]:
        return _games(self._played)

    @property
    def texts(self) -> list[str]:
        return [typed.text for typed in self._typed]

    @property
    def line(self) -> Line | None:
        """The line that is being played. None until a dialect that needs a position has one."""
        return self._current_line(self._played)

    def enter(self, text: str, line_number: int) -> Reply:
        """Add a line, unless it has an error or only asks a question."""
        check_length(text)
        if len(self._typed) >= MAX_LINES:
            raise ChesslangError(f"the prompt holds at most {MAX_LINES:,} lines")
        typed = _TypedLine(text, line_number, self._tokenize(text))
        played = self._replay([*self._typed, typed])
        has_failed = _has_errors(played)
        known = {_identity(pending) for game in self._played.games for pending in game.diagnostics}
        new = [
            (pending, game)
            for game in played.games
            for pending in game.diagnostics
            if _identity(pending) not in known and pending.is_error == has_failed
        ]
        diagnostics = [played.explain(pending, game) for pending, game in new[:_MOST_EXPLAINED]]
        if has_failed:
            return Reply(diagnostics, [])
        answers = _answers(played)[len(_answers(self._played)) :]
        if any(map(_changes_state, typed.tokens.instructions)):
            self._typed.append(typed)
            self._played = played
        return Reply(diagnostics, answers)

    def undo(self) -> str:
        """Take back the last line that was kept, and return it."""
        if not self._typed:
            raise ChesslangError("there is nothing to undo")
        text = self._typed.pop().text
        self._played = self._replay(self._typed)
        return text

    def completions(self, text: str) -> tuple[int, list[str]]:
        """Return where the unfinished move or command starts, and what it could become."""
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
            played = self._replay([*self._typed, _TypedLine(text, 0, self._tokenize(text))])
            line = None if _has_errors(played) else self._current_line(played)
            if line is not None and not any(game.result for game in _games(played)[-1:]):
                write = self._dialect.formatter.try_format
                yield from filter(None, (write(line, move) for move in legal_moves(line.position)))

    def _current_line(self, played: Snippet) -> Line | None:
        if games := _games(played):
            return games[-1].main_line
        grammar = self._dialect.grammar
        if grammar.is_script:
            return Line(Board())
        return None if grammar.needs_position else Line(start_position(self._options.variant))

    def _tokenize(self, text: str) -> TokenBuffer:
        tokens = self._dialect.reader.tokenize(normalize_text(text) + "\n")
        # A count of the lines to come is wrong until the last of them is typed, so it is ignored.
        tokens.instructions[:] = [
            _NOTHING if token.kind == ir.COUNT else token for token in tokens.instructions
        ]
        return tokens

    def _replay(self, typed_lines: list[_TypedLine]) -> Snippet:
        """Join the lines and play them. A line that was not kept is blank, to keep its number."""
        texts, line_number = [], 1
        for _, number, tokens in typed_lines:
            texts.append("\n" * (number - line_number) + tokens.text)
            line_number = max(number, line_number) + tokens.text.count("\n")
        joined, offset = TokenBuffer("".join(texts)), 0
        for text, (_, _, tokens) in zip(texts, typed_lines, strict=True):
            offset += len(text)
            shift = offset - len(tokens.text)
            for instruction, start, end in zip(
                tokens.instructions, tokens.starts, tokens.ends, strict=True
            ):
                joined.add(instruction, start + shift, end + shift)
        registry, variant = self._options.registry, self._options.variant
        return play_tokens(
            joined, self._dialect, registry=registry, file=self._file, variant=variant
        )


def _games(played: Snippet) -> list[PlayedGame]:
    """Return the games, without the stray text between them."""
    return [game for game in played.games if game.raw.number]


def _answers(played: Snippet) -> list[str]:
    return [answer for game in played.games for answer in game.answers]


def _has_errors(played: Snippet) -> bool:
    return any(pending.is_error for game in played.games for pending in game.diagnostics)


def check_length(text: str) -> None:
    if len(text) > MAX_TOKEN_CHARACTERS:
        raise ChesslangError(f"a line is limited to {MAX_TOKEN_CHARACTERS:,} characters")


def _identity(pending: PendingDiagnostic) -> object:
    """Return what stays the same about a problem when the lines are played again."""
    return pending.span.index, pending.cause and pending.cause.code


def _changes_state(instruction: ir.Instruction) -> bool:
    if isinstance(instruction, ir.Command):
        return instruction.action not in _QUESTIONS
    return instruction.kind != ir.PUNCTUATION
