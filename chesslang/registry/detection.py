"""Choosing a dialect from the grammars, and from which reading of the input is legal."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from chesslang import ir
from chesslang.diagnostics import Diagnostic, Excerpt, Severity, join_words
from chesslang.grammar.expression import expanded_size
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.io.text_stream import normalize_text
from chesslang.limits import MAX_COMMENT_CHARACTERS
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.registry.lookup import Registry

SAMPLE_WORDS = 1_500  # Outside tags and comments.

_LONGEST_SAMPLE = 2 * MAX_COMMENT_CHARACTERS
_FIRST_LOOK = 16_000
_TYPED_LINES = 200
_A_WORD_OR_TWO = 2
_ASIDES = (ir.COMMENT, ir.TAG, ir.ESCAPE_LINE)
_STATEMENTS = (ir.MOVE, ir.COMMAND, ir.SET_UP)
_OF_SYNTAX = ("misplaced-variation", "unclosed-variation", "after-result")
_OF_A_CUT_GAME = ("wrong-count", "unclosed-variation")


@dataclass(frozen=True)
class Detection:
    dialect: Dialect | None
    diagnostic: Diagnostic | None
    """A warning about the choice, or the reason why none can be made."""
    chunks: Iterator[str]
    """The whole input, with what was read to decide."""


@dataclass
class _Trial:
    """How one dialect fares on the sample."""

    dialect: Dialect
    kinds: list[int] = field(default_factory=list)
    claims: dict[int, object] = field(default_factory=dict)
    """What each statement says, by its offset."""
    spellings: dict[int, str] = field(default_factory=dict)
    errors: list[PendingDiagnostic] = field(default_factory=list)
    warnings: int = 0
    played: int = 0
    outcome: list[object] = field(default_factory=list)
    operands: int = 0

    def rank(self) -> tuple[int, ...]:
        passed_over = self.kinds.count(ir.TITLE)
        # Of readings that fail alike, that of a dialect whose sign is in the text says why.
        is_unmarked = bool(self.errors) and not self._is_marked()
        faults = len(self.errors), passed_over, -self.played, is_unmarked, self.warnings
        return not self.has_evidence(), *faults

    def has_evidence(self) -> bool:
        return bool(self.claims) or self._is_marked()

    def _is_marked(self) -> bool:
        return "telltale" in self.dialect.grammar.layout_names

    def is_all_in_standard_form(self) -> bool:
        """Whether its errors are all of chess, in moves that are spelt as the dialect writes."""
        is_written = self.dialect.reader.lexer.recovery.is_written
        return ir.ERROR not in self.kinds and all(
            is_written(error.span.text())
            if error.instruction is not None
            else error.cause is not None and error.cause.code not in _OF_SYNTAX
            for error in self.errors
        )

    def has_only_misspelt_positions(self) -> bool:
        faults = [error.instruction for error in self.errors]
        return bool(faults) and all(
            isinstance(f, ir.ErrorToken) and f.expected_kind == "set_up" for f in faults
        )


def detect(registry: Registry, file: str, chunks: Iterator[str], rules: bool = True) -> Detection:
    default = registry.dialect(DEFAULT_DIALECT)
    head, wanted = "", _FIRST_LOOK
    while True:
        # A script is answered line by line, so it cannot wait for a full sample.
        if len(head) < _TYPED_LINES and (script := _script_dialect(registry, normalize_text(head))):
            return Detection(script, None, chain([head], chunks))
        chunk = next(chunks, None)
        head += chunk or ""
        if chunk is None or len(head) >= wanted:
            text = normalize_text(head)
            end = _sample_end(default, text)
            if end or chunk is None or len(head) > _LONGEST_SAMPLE:
                break
            wanted = 2 * len(head)
    sample = text[: end or len(text)]
    dialect, doubt = _choose(registry, sample, not end and chunk is None, rules)
    said = None if doubt is None else _at_start(file, sample, *doubt)
    return Detection(dialect, said, chain([head], chunks))


def _sample_end(default: Dialect, text: str) -> int:
    """Where a sample of enough moves ends, or 0 if the text is too short for one."""
    end = _FIRST_LOOK
    while True:
        batch, words = default.reader.lexer.tokenize(text, 0, min(end, len(text))), 0
        for index, instruction in enumerate(batch.instructions[:-1]):
            words += 0 if instruction.kind in _ASIDES else len(batch.token_text(index).split())
            # Other dialects may cut differently, but all of them can stop at a line's end.
            if words >= SAMPLE_WORDS and (batch.starts_line(index) or words > 2 * SAMPLE_WORDS):
                return batch.starts[index]
        if end >= len(text):
            return 0
        end *= 2


def _choose(
    registry: Registry, sample: str, whole: bool, rules: bool
) -> tuple[Dialect | None, tuple[Severity, str, str] | None]:
    default = _trial(registry.dialect(DEFAULT_DIALECT), sample, whole, rules)
    # A user's notation may look like nothing but comments.
    has_moves = default.claims or not registry.catalog.user_files()
    accounts_for_all = ir.TITLE not in default.kinds and ir.SET_UP not in default.kinds
    if has_moves and accounts_for_all and default.is_all_in_standard_form():
        return default.dialect, None

    trials = []
    for group in _contenders(registry, sample):
        trials += _tried(group, default, sample, whole, rules)
        if any(trial.claims and not trial.errors for trial in trials):
            break
    ranked = sorted([*trials, default], key=_Trial.rank)
    ranked = [trial for trial in ranked if default.errors or not trial.errors]
    best = ranked[0]
    if not (best.has_evidence() or best.has_only_misspelt_positions()):
        best = next((one for one in ranked if one.has_only_misspelt_positions()), default)
    is_alike = best.dialect.grammar.layout is default.dialect.grammar.layout
    if is_alike and default.claims and default.is_all_in_standard_form():
        best = default
    if best.dialect is default.dialect:
        return default.dialect, None

    level = [trial for trial in ranked if trial.rank() == best.rank()]
    if not best.errors and any(trial.outcome != best.outcome for trial in level):
        names = join_words(list(dict.fromkeys(trial.dialect.name for trial in level)), "and")
        return None, (
            "error",
            "ambiguous-dialect",
            f"this reads as {names}, with different results",
        )
    if any(_is_close(best, rival) for rival in ranked) or _has_only_loose_words(best):
        message = f"this is read as {best.dialect.name}, but only a word or two says so"
        return best.dialect, ("warning", "guessed-dialect", message)
    return best.dialect, None


def _is_close(best: _Trial, rival: _Trial) -> bool:
    """Whether a slip or two in another dialect with the same layout would give this text."""
    if best.outcome == rival.outcome or "movetext" not in best.dialect.grammar.layout_names:
        return False
    words = [
        best.spellings[at] for at, claim in best.claims.items() if rival.claims.get(at) != claim
    ]
    if (
        not best.claims
        or len(words) > _A_WORD_OR_TWO
        or "movetext" not in rival.dialect.grammar.layout_names
    ):
        return False
    return all(map(rival.dialect.reader.lexer.recovery.is_near_statement, words))


def _has_only_loose_words(best: _Trial) -> bool:
    """Any word after a position passes for an operation, unless something marks it as one."""
    return ir.OPERATION in best.kinds and ir.PUNCTUATION not in best.kinds and not best.operands


def _trial(dialect: Dialect, sample: str, whole: bool, rules: bool) -> _Trial:
    trial, play = _Trial(dialect), dialect.interpreter(rules=rules, notes=False).play
    scores = dialect.reader.read_text(sample)
    for score in scores:
        game, batch = play(score), score.buffer
        for index in range(score.first, score.last):
            instruction = batch.instructions[index]
            trial.kinds.append(instruction.kind)
            if instruction.kind in _STATEMENTS:
                trial.claims[batch.ends[index]] = _gist(instruction)
                trial.spellings[batch.ends[index]] = batch.token_text(index)
        is_cut = not whole and score is scores[-1]
        for finding in game.diagnostics:
            if not finding.is_error:
                trial.warnings += 1
            elif not (is_cut and finding.cause and finding.cause.code in _OF_A_CUT_GAME):
                trial.errors.append(finding)
        trial.played += len(game.main_line.moves) + (game.set_up is not None and not game.failed)
        trial.operands += len(game.operands)
        trial.outcome.append((game.main_line.moves, game.final_cells(), game.answers))
    return trial


def _gist(statement: ir.Instruction) -> object:
    if isinstance(statement, ir.MovePattern):
        return statement.role, statement.promotion, statement.origin.files, statement.target.square
    return statement.kind


def _contenders(registry: Registry, sample: str) -> Iterator[list[Dialect]]:
    """The dialects that leave the fewest words unread, and then those that come close."""
    from chesslang.registry.quick_score import could_hold, survey

    # Of dialects that agree, the first is named: a user's own, or else the one that allows least.
    own = registry.catalog.user_files()
    possible = [one for one in registry.all_dialects() if could_hold(one.grammar, sample)]
    ordered = sorted(
        possible, key=lambda one: (one.name not in own, expanded_size(one.grammar.layout))
    )
    surveys = {dialect: survey(dialect.grammar, sample) for dialect in ordered}
    strays = {
        dialect: found.strays
        for dialect, found in surveys.items()
        if found.statements or dialect.grammar.layout_names & {"set_up", "movetext"} == {"set_up"}
    }
    fewest = min((found.strays for found in surveys.values() if found.statements), default=0)
    yield [dialect for dialect, count in strays.items() if count <= fewest]
    yield [dialect for dialect, count in strays.items() if fewest < count <= 2 * fewest + 2]


def _tried(
    dialects: list[Dialect], default: _Trial, sample: str, whole: bool, rules: bool
) -> list[_Trial]:
    """Of dialects that are alike in all but name, only the first is run."""

    def key(dialect: Dialect) -> object:
        return dialect.grammar.statement, dialect.grammar.layout, dialect.grammar.ignored

    known = {key(default.dialect): default}
    for dialect in dialects:
        if key(dialect) not in known:
            known[key(dialect)] = _trial(dialect, sample, whole, rules)
    return [replace(known[key(dialect)], dialect=dialect) for dialect in dialects]


def _script_dialect(registry: Registry, head: str) -> Dialect | None:
    """The dialect of board commands that reads all of `head`, if there is just one."""
    lines = head[: head.rfind("\n") + 1]

    def kinds(dialect: Dialect) -> set[int]:
        return {one.kind for one in dialect.reader.tokenize(lines).instructions}

    if not lines or ir.ERROR not in kinds(registry.dialect(DEFAULT_DIALECT)):
        return None
    scripts = [dialect for dialect in registry.all_dialects() if dialect.grammar.is_script]
    readers = [one for one in scripts if kinds(one) & {ir.COMMAND, ir.ERROR} == {ir.COMMAND}]
    return readers[0] if len(readers) == 1 else None


def _at_start(file: str, sample: str, severity: Severity, code: str, message: str) -> Diagnostic:
    excerpt = Excerpt(sample[:200].partition("\n")[0])
    return Diagnostic(
        file, 1, 1, 1, 1, severity, code, message, "choose with --dialect", _excerpt=excerpt
    )
