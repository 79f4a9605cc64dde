"""Plays a sample of text in one dialect, and measures how badly the dialect fits it.

The measure is a cost in edits: the number of typos that the text must have if it is in that
dialect. An illegal move counts as one typo. Text that the dialect skips, such as a title, also has
a cost, since otherwise the most tolerant dialect would always win.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from chesslang import ir
from chesslang.codes import Code
from chesslang.interpreter.interpreter import Interpreter
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.registry.dialect import Dialect
from chesslang.registry.typo_cost import nearest_position, statement_cost, visible_length, word_cost

# A doubtful token costs a little more than a typo, so a dialect that needs just one typo wins.
_DOUBT_COST = 1.25
_SKIPPED_CHARACTER_COST = 0.25
# A position with no numbered moves after it is more likely to be from a list of positions.
_UNNUMBERED_POSITION_COST = 0.5
_MAX_MEASURED_ERRORS = 12

_STATEMENT_KINDS = (ir.MOVE, ir.COMMAND, ir.SET_UP)
# A game that has tags and no token of these kinds leaves no doubt about its dialect.
_DOUBTFUL_KINDS = frozenset({ir.ERROR, ir.TITLE, ir.SET_UP, ir.OPERATION})
_STRUCTURE_CODES = (Code.MISPLACED_VARIATION, Code.UNCLOSED_VARIATION, Code.AFTER_RESULT)
_CUT_OFF_CODES = (Code.WRONG_COUNT, Code.UNCLOSED_VARIATION)  # The end of a sample can cause these.


@dataclass
class Trial:
    """The result of playing a sample in one dialect."""

    dialect: Dialect
    kinds: set[int] = field(default_factory=set)
    """The kinds of token that it found."""
    statements: dict[int, tuple[str, object]] = field(default_factory=dict)
    """The text and the meaning of each move, command and position, by the offset of its end."""
    errors: list[PendingDiagnostic] = field(default_factory=list)
    warnings: int = 0
    played: int = 0
    """How many moves and positions were legal."""
    outcome: list[object] = field(default_factory=list)
    """Each game's moves, final board and answers. If these are equal, either dialect will do."""
    skipped_cost: float = 0
    """The cost of skipped text: titles, and comments that may really be part of a position."""
    doubt_cost: float = 0
    """The cost of tokens that are valid here, but more likely belong to another dialect."""
    has_loose_operations: bool = False
    """Whether words with no moves and no semicolon were read as EPD operations."""
    is_stopped: bool = False
    """Whether a fatal error ended the reading."""

    @cached_property
    def cost(self) -> float:
        """The total cost in edits. Only the first errors are measured; the rest get their mean."""
        measured = self.errors[:_MAX_MEASURED_ERRORS]
        costs = [self._error_cost(error) for error in measured]
        for index, (first, second) in enumerate(pairwise(measured)):
            if costs[index] and self._is_split_statement(first, second):
                costs[index], costs[index + 1] = 1, 0
        error_cost = sum(costs) * len(self.errors) / max(len(costs), 1)
        return error_cost + self.skipped_cost + self.doubt_cost

    def has_telltale(self) -> bool:
        """Return whether the dialect has a `telltale` rule.

        Such a dialect gets a trial only if that rule matches somewhere in the text.
        """
        return "telltale" in self.dialect.grammar.layout_names

    def is_all_in_standard_form(self) -> bool:
        """Return whether the sample is written as the dialect would write it.

        Errors such as an illegal move are allowed. Unreadable tokens, errors in the structure of
        a game, and errors in a move whose text the dialect would not write are not.
        """
        is_written = self.dialect.reader.lexer.recovery.is_written
        return ir.ERROR not in self.kinds and all(
            is_written(error.span.text())
            if error.instruction is not None
            else _code(error) not in _STRUCTURE_CODES
            for error in self.errors
        )

    def _is_split_statement(self, first: PendingDiagnostic, second: PendingDiagnostic) -> bool:
        """Return whether two errors come from one stray space, as in `e2 e4`."""
        if second.span.index != first.span.index + 1:
            return False
        return self.dialect.read(first.span.text() + second.span.text()).kind != ir.ERROR

    def _error_cost(self, error: PendingDiagnostic) -> float:
        """Return the number of edits that one error stands for."""
        grammar, token, text = self.dialect.grammar, error.instruction, error.span.text()
        if isinstance(token, ir.MoveNumber):
            return statement_cost(grammar, text)
        if not isinstance(token, ir.ErrorToken):
            return 1
        kind = token.expected_kind
        if kind == "statement" and not token.code:
            return word_cost(grammar, text)
        if kind == "operation" and ir.SET_UP not in self.kinds:
            return visible_length(text)
        if kind == "operation" or (kind == "set_up" and grammar.has_named_fields):
            return _skipping_cost(text)  # Any line is a few edits from an operation or a row.
        is_whole_token = error.span.span is None
        if kind in ("set_up", "position") and is_whole_token and "set_up" in grammar.layout_names:
            return self._position_cost(text)
        return 1

    def _position_cost(self, text: str) -> int:
        """Return the cost of a bad position, and of what is unreadable in the rest of its line."""
        nearest = nearest_position(self.dialect.grammar, text)
        if nearest is None:
            return visible_length(text)
        edits, length = nearest
        rest = self.dialect.reader.tokenize(text[length:])
        unread = [index for index, token in enumerate(rest.instructions) if token.kind == ir.ERROR]
        return max(edits + sum(visible_length(rest.token_text(index)) for index in unread), 1)

    def add_game(self, game: PlayedGame, is_cut_off: bool) -> None:
        """Record a played game. With `is_cut_off`, the sample may end in the middle of it."""
        self._add_tokens(game.raw)
        for problem in game.diagnostics:
            if not problem.is_error:
                self.warnings += 1
            elif not (is_cut_off and _code(problem) in _CUT_OFF_CODES):
                self.errors.append(problem)
        self.played += len(game.main_line.moves) + (game.set_up is not None and not game.failed)
        self.outcome.append((game.main_line.moves, game.final_cells(), game.answers))
        self.is_stopped |= game.raw.stops_reading

    def _add_tokens(self, game: RawGame) -> None:
        buffer = game.buffer
        tokens = dict(enumerate(buffer.instructions[game.first : game.last], game.first))
        kinds = {token.kind for token in tokens.values()}
        self.kinds |= kinds
        has_doubtful_comments = ir.ERROR in kinds and ir.MOVE_NUMBER not in kinds
        for index, token in tokens.items():
            if token.kind in _STATEMENT_KINDS:
                self.statements[buffer.ends[index]] = buffer.token_text(index), _meaning(token)
            elif token.kind == ir.TITLE or (token.kind == ir.COMMENT and has_doubtful_comments):
                self.skipped_cost += _skipping_cost(buffer.token_text(index))
            elif isinstance(token, ir.Operation) and not (token.moves or ir.PUNCTUATION in kinds):
                # If the semicolon is optional, any words after a position parse as an operation.
                text = buffer.token_text(index)
                self.doubt_cost += _skipping_cost(text) if ir.SET_UP in kinds else len(text)
                self.has_loose_operations = True
        numbers = [index for index, token in tokens.items() if token.kind == ir.MOVE_NUMBER]
        if len(numbers) == 1 and not game.tag_indexes and _looks_like_count(game, numbers[0]):
            self.doubt_cost += _DOUBT_COST
        elif ir.SET_UP in kinds and "movetext" in self.dialect.grammar.layout_names:
            is_numbered = any(_is_dotted(tokens[index]) for index in numbers)
            self.doubt_cost += 0 if is_numbered else _UNNUMBERED_POSITION_COST


def run_trial(dialect: Dialect, interpreter: Interpreter, sample: str, is_whole: bool) -> Trial:
    """Play a sample in a dialect. `is_whole` says that the sample is the entire input."""
    trial, games = Trial(dialect), dialect.reader.read_text(sample)
    for game in games:
        trial.add_game(interpreter.play(game), not is_whole and game is games[-1])
    return trial


def is_flawless(dialect: Dialect, interpreter: Interpreter, text: str) -> bool:
    """Return whether a whole text is games with tags and moves, and has no error or doubtful token.

    Its trial would then cost nothing. This finds that out without recording each token.
    """
    games = dialect.reader.read_text(text)
    for game in games:
        kinds = set(map(attrgetter("kind"), game.buffer.instructions[game.first : game.last]))
        if not game.tag_indexes or ir.MOVE not in kinds or kinds & _DOUBTFUL_KINDS:
            return False
        if any(problem.is_error for problem in interpreter.play(game).diagnostics):
            return False
    return bool(games)


def _looks_like_count(game: RawGame, index: int) -> bool:
    """Return whether a move number has no dot and is alone on its line."""
    buffer = game.buffer
    ends_line = index + 1 == game.last or buffer.starts_line(index + 1)
    return not _is_dotted(buffer.instructions[index]) and buffer.starts_line(index) and ends_line


def _is_dotted(token: ir.Instruction) -> bool:
    return isinstance(token, ir.MoveNumber) and token.dotted


def _skipping_cost(text: str) -> float:
    return _DOUBT_COST + _SKIPPED_CHARACTER_COST * visible_length(text)


def _code(problem: PendingDiagnostic) -> str:
    return problem.cause.code if problem.cause else ""


def _meaning(statement: ir.Instruction) -> object:
    """Return enough of a statement to tell whether two dialects read its text alike."""
    if isinstance(statement, ir.MovePattern):
        return statement.role, statement.promotion, statement.origin.files, statement.target.square
    return statement.kind
