"""Detects the dialect of a text, even if the text has mistakes.

1. A sample from the start of the input is played in the default dialect. If all of it is written
   as that dialect would write it, detection stops there and no other grammar is loaded.
2. If the sample is a long stretch of prose, in which no dialect's regexes find more than a stray
   move, no dialect fits and none is tried.
3. Otherwise each dialect's regexes are run over the sample (see `quick_score`), and the dialects
   that leave the fewest words unmatched are given a trial: the sample is played in each.
4. If every trial has errors or doubtful tokens, more dialects are tried: those whose unmatched
   words are the fewest edits away from valid ones.
5. The dialect whose trial needs the fewest edits wins. If that is more than one edit for every
   two characters, no dialect fits.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, Excerpt, Severity, join_words
from chesslang.grammar.vocabulary import TOKEN_WORDS
from chesslang.io.text_stream import normalize_text
from chesslang.limits import MAX_COMMENT_CHARACTERS
from chesslang.parser.tokens import TokenBuffer
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.registry.lookup import Registry
from chesslang.registry.no_fit import fits_no_dialect
from chesslang.registry.quick_score import (
    QuickScore,
    estimate_edits,
    fewest_edits,
    has_telltale,
    quick_score,
)
from chesslang.registry.trial import Trial, is_flawless, run_trial
from chesslang.registry.typo_cost import visible_length

SAMPLE_WORDS = 1_500  # Outside tags and comments.

_FIRST_SAMPLE_CHARACTERS = 16_000
_MAX_SAMPLE_CHARACTERS = 2 * MAX_COMMENT_CHARACTERS
_QUICK_SCORE_CHARACTERS = 100_000
_TYPED_CHARACTERS = 200  # Input shorter than this may be a script that is being typed.
_UNCOUNTED_KINDS = (ir.COMMENT, ir.TAG, ir.ESCAPE_LINE)

_MAX_NEAR_DIALECTS = 8
_ESTIMATE_ERROR = 1.5  # An estimate may be too high by this factor.
# This is added to the cost of a trial with errors, in any other dialect that numbers its moves.
# The default dialect is far more common than those, so it should win a close contest.
_RARE_DIALECT_COST = 0.5
_NO_FIT_COST_PER_CHARACTER = 0.5
_FEW_WORDS = 2


@dataclass(frozen=True)
class Detection:
    """The result of detection. Its `dialect` is None if several fit but give different games."""

    dialect: Dialect | None
    diagnostic: Diagnostic | None
    """A warning about the choice, or the reason why none can be made."""
    chunks: Iterator[str]
    """The whole input, including what was read to decide."""
    note: str = ""
    """What the input's first error should say about the choice. See `with_note`."""


def detect(
    registry: Registry, file: str, chunks: Iterator[str], rules: bool = True, variant: str = ""
) -> Detection:
    """Choose a dialect from the start of an input, reading no more of it than is needed."""
    default = registry.dialect(DEFAULT_DIALECT)
    head, wanted = "", _FIRST_SAMPLE_CHARACTERS
    while True:
        # A script is answered line by line, so it cannot wait for a full sample.
        if len(head) < _TYPED_CHARACTERS and (script := _script_dialect(registry, head)):
            return Detection(script, None, chain([head], chunks), _note(script, True))
        chunk = next(chunks, None)
        head += chunk or ""
        if chunk is None or len(head) >= wanted:
            text = normalize_text(head)
            # A folder may hold thousands of small, sound files, so they take the shortest way.
            if chunk is None and len(text) < _FIRST_SAMPLE_CHARACTERS:
                interpreter = default.interpreter(rules=rules, annotations=False, variant=variant)
                if is_flawless(default, interpreter, text):
                    return Detection(default, None, iter([head]), _note(default, True))
            end = _sample_end(default, text)
            if end or chunk is None or len(head) > _MAX_SAMPLE_CHARACTERS:
                break
            wanted = 2 * len(head)
    sample, is_whole = text[: end or len(text)], not end and chunk is None
    chooser = _Chooser(registry, sample, is_whole, rules, variant)
    return chooser.choose(file, chain([head], chunks))


def with_note(diagnostic: Diagnostic, note: str) -> Diagnostic:
    """Return a diagnostic with one more note."""
    return replace(diagnostic, _remarks=(*diagnostic._remarks, note)) if note else diagnostic


def _note(dialect: Dialect, fits: bool) -> str:
    if fits:
        return f"the notation was detected as {dialect.name}; name another with --dialect"
    return f"no notation fits this text, so it is read as {dialect.name}; name one with --dialect"


def _script_dialect(registry: Registry, head: str) -> Dialect | None:
    """Return the dialect of board commands that reads every line of `head`, if just one does."""
    text = normalize_text(head)
    lines = text[: text.rfind("\n") + 1]

    def kinds(dialect: Dialect) -> set[int]:
        return {token.kind for token in dialect.reader.tokenize(lines).instructions}

    if not lines or ir.ERROR not in kinds(registry.dialect(DEFAULT_DIALECT)):
        return None
    readers = [
        dialect
        for dialect in registry.all_dialects()
        if dialect.grammar.is_script and kinds(dialect) & {ir.COMMAND, ir.ERROR} == {ir.COMMAND}
    ]
    return readers[0] if len(readers) == 1 else None


def _sample_end(default: Dialect, text: str) -> int:
    """Return the offset at which a sample of `SAMPLE_WORDS` words ends, or 0 if there are fewer."""
    end = _FIRST_SAMPLE_CHARACTERS
    while True:
        tokens, words = default.reader.lexer.tokenize(text, 0, min(end, len(text))), 0
        for index, token in enumerate(tokens.instructions[:-1]):
            words += 0 if token.kind in _UNCOUNTED_KINDS else len(tokens.token_text(index).split())
            # Other dialects may find other tokens, but all of them can stop at the end of a line.
            if words >= SAMPLE_WORDS and (tokens.starts_line(index) or words > 2 * SAMPLE_WORDS):
                return tokens.starts[index]
        if tokens.instructions and _is_endless_word(tokens, len(tokens.instructions) - 1):
            return max(tokens.starts[-1], 1)  # Leave it out: it is slow to try and no evidence.
        if end >= len(text):
            return 0
        end *= 2


def _is_endless_word(tokens: TokenBuffer, index: int) -> bool:
    """Return whether a token is over the size limit for a word, but not that for a comment."""
    token, length = tokens.instructions[index], tokens.ends[index] - tokens.starts[index]
    is_oversized = isinstance(token, ir.ErrorToken) and token.code == Code.LIMIT_EXCEEDED
    return is_oversized and length < MAX_COMMENT_CHARACTERS


class _Chooser:
    """Compares the dialects on one sample."""

    def __init__(
        self, registry: Registry, sample: str, is_whole: bool, rules: bool, variant: str
    ) -> None:
        self._registry = registry
        self._sample = sample
        self._is_whole = is_whole
        self._rules = rules
        self._variant = variant
        self._trials: dict[object, Trial] = {}
        self._default = self._trial(registry.dialect(DEFAULT_DIALECT))

    def choose(self, file: str, chunks: Iterator[str]) -> Detection:
        """Pick the best dialect. A tie gives an error, and a narrow win gives a warning."""
        default = self._default
        if self._is_plainly_default():
            return Detection(default.dialect, None, chunks, _note(default.dialect, True))
        if fits_no_dialect(self._registry, self._sample[:_QUICK_SCORE_CHARACTERS]):
            return Detection(default.dialect, None, chunks, _note(default.dialect, False))
        ranked = self._rank(self._shortlist())
        best = ranked[0]
        fits = best.cost <= _NO_FIT_COST_PER_CHARACTER * visible_length(self._sample)
        if best.errors and not fits and len(best.statements) <= len(default.statements):
            best = default
        is_alike = best.dialect.grammar.layout is default.dialect.grammar.layout
        if is_alike and default.statements and default.is_all_in_standard_form():
            best = default
        note = _note(best.dialect, fits or not best.errors or best.played > 1)
        if best.dialect is default.dialect:
            return Detection(default.dialect, None, chunks, note)
        tied = [trial for trial in ranked if self._sort_key(trial) == self._sort_key(best)]
        if not best.errors and any(trial.outcome != best.outcome for trial in tied):
            names = join_words([trial.dialect.name for trial in tied], "and")
            message = f"this reads as {names}, with different results"
            error = self._diagnostic(file, "error", Code.AMBIGUOUS_DIALECT, message)
            return Detection(None, error, chunks)
        warning = None
        if best.has_loose_operations or any(_differs_by_slips(best, rival) for rival in ranked):
            message = f"this is read as {best.dialect.name}, but only a word or two says so"
            warning = self._diagnostic(file, "warning", Code.GUESSED_DIALECT, message)
        return Detection(best.dialect, warning, chunks, note)

    def _is_plainly_default(self) -> bool:
        """Return whether the default dialect can be chosen without trying any other."""
        default = self._default
        if default.is_stopped:
            return True
        if not default.statements and self._registry.catalog.user_files():
            return False  # A user's notation may look like nothing but comments.
        is_certain = not default.doubt_cost and default.kinds.isdisjoint({ir.TITLE, ir.SET_UP})
        return is_certain and default.is_all_in_standard_form()

    def _shortlist(self) -> list[Trial]:
        """Play the dialects that may be the best, and return them in order of preference."""
        text = self._sample[:_QUICK_SCORE_CHARACTERS]
        scores = self._quick_scores(text)
        fewest = min(
            (len(score.unread) for score in scores.values() if score.statements), default=0
        )
        chosen = {
            dialect
            for dialect, score in scores.items()
            if len(score.unread) <= fewest and (score.statements or _is_of_positions(dialect))
        }
        chosen.add(self._default.dialect)
        trials = [self._trial(dialect) for dialect in chosen]
        if not any(trial.statements and not (trial.errors or trial.doubt_cost) for trial in trials):
            if ir.SET_UP in self._default.kinds:
                chosen.update(filter(_is_of_positions, scores))
            others = {dialect: score for dialect, score in scores.items() if dialect not in chosen}
            chosen.update(_nearest_dialects(others, text, min(trial.cost for trial in trials)))
        return [self._trial(dialect) for dialect in scores if dialect in chosen]

    def _quick_scores(self, text: str) -> dict[Dialect, QuickScore]:
        """Return the quick score of each dialect that the text could be in, in order of preference.

        The order breaks ties. The user's own dialects come first, the rare ones last, and within
        each group those whose layout has the fewest kinds of token lead.
        """
        default, user_names = self._default, self._registry.catalog.user_files()

        def preference(dialect: Dialect) -> tuple[bool, bool, int]:
            token_kinds = len(dialect.grammar.layout_names & TOKEN_WORDS)
            return dialect.name not in user_names, self._is_rare(dialect), token_kinds

        scores = {
            dialect: quick_score(dialect.grammar, text)
            for dialect in sorted(self._registry.all_dialects(), key=preference)
            if dialect is default.dialect or has_telltale(dialect.grammar, self._sample)
        }
        if not scores[default.dialect].unread:
            return scores
        # A dialect with the default's layout cannot do better if it fails on the very same words.
        return {
            dialect: score
            for dialect, score in scores.items()
            if dialect is default.dialect
            or dialect.name in user_names
            or dialect.grammar.layout is not default.dialect.grammar.layout
            or score.unread != scores[default.dialect].unread
        }

    def _trial(self, dialect: Dialect) -> Trial:
        """Play the sample in a dialect. Those that differ only in name share one trial."""
        key = dialect.grammar.statement, dialect.grammar.layout, dialect.grammar.ignored
        if key not in self._trials:
            interpreter = dialect.interpreter(
                rules=self._rules, annotations=False, variant=self._variant
            )
            self._trials[key] = run_trial(dialect, interpreter, self._sample, self._is_whole)
        trial = self._trials[key]
        return trial if trial.dialect is dialect else replace(trial, dialect=dialect)

    def _rank(self, trials: list[Trial]) -> list[Trial]:
        """Return the trials that are worth comparing, the best first."""
        clean_layouts = {
            trial.dialect.grammar.layout
            for trial in trials
            if trial.statements and not trial.errors
        }

        def is_contender(trial: Trial) -> bool:
            if trial.dialect is self._default.dialect:
                return True
            # A dialect with errors must not beat an error-free one that has the same layout. It
            # could do so by reading as a misspelt move what the other skips as a title.
            if trial.errors:
                return trial.dialect.grammar.layout not in clean_layouts
            return bool(trial.statements) or trial.has_telltale()

        return sorted(filter(is_contender, trials), key=self._sort_key)

    def _sort_key(self, trial: Trial) -> tuple[float, ...]:
        """Return the key that ranks trials. The lowest is the best."""
        dialect, cost = trial.dialect, trial.cost
        if trial.errors and self._is_rare(dialect):
            cost += _RARE_DIALECT_COST
        # If trials with errors tie, prefer the dialect whose `telltale` rule matched the text.
        lacks_telltale = bool(trial.errors) and not trial.has_telltale()
        return cost, -trial.played, lacks_telltale, not trial.statements, trial.warnings

    def _is_rare(self, dialect: Dialect) -> bool:
        """Return whether a dialect numbers its moves, as the default one does, but is another."""
        return _numbers_moves(dialect) and dialect is not self._default.dialect

    def _diagnostic(self, file: str, severity: Severity, code: Code, message: str) -> Diagnostic:
        """Return a diagnostic about the whole input, placed at its start."""
        excerpt = Excerpt(self._sample[:200].partition("\n")[0])
        advice = "choose with --dialect"
        return Diagnostic(file, 1, 1, 1, 1, severity, code, message, advice, _excerpt=excerpt)


def _nearest_dialects(
    scores: dict[Dialect, QuickScore], text: str, cost_to_beat: float
) -> Iterable[Dialect]:
    """Return the few dialects whose estimated cost in edits could match `cost_to_beat`."""
    estimates = {
        dialect: estimate_edits(dialect.grammar, text, score)
        for dialect, score in scores.items()
        if fewest_edits(dialect.grammar, score) <= cost_to_beat
    }
    limit = _ESTIMATE_ERROR * min([cost_to_beat, *estimates.values()])
    nearest = sorted(estimates, key=estimates.__getitem__)[:_MAX_NEAR_DIALECTS]
    return [dialect for dialect in nearest if estimates[dialect] <= limit]


def _differs_by_slips(best: Trial, rival: Trial) -> bool:
    """Return whether the text could as well be in the rival's dialect, with a typo or two."""
    if best.outcome == rival.outcome or not best.statements:
        return False
    if not (_numbers_moves(best.dialect) and _numbers_moves(rival.dialect)):
        return False
    words = [
        text
        for end, (text, meaning) in best.statements.items()
        if rival.statements.get(end, ("", None))[1] != meaning
    ]
    is_near = rival.dialect.reader.lexer.recovery.is_near_statement
    return len(words) <= _FEW_WORDS and all(map(is_near, words))


def _numbers_moves(dialect: Dialect) -> bool:
    return "movetext" in dialect.grammar.layout_names


def _is_of_positions(dialect: Dialect) -> bool:
    """Return whether a dialect is for lists of positions, as FEN and EPD are."""
    return "set_up" in dialect.grammar.layout_names and not _numbers_moves(dialect)
