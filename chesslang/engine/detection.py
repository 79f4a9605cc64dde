"""Choosing a dialect from the grammars, and from which reading of the input is legal."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from chesslang import ir
from chesslang.diagnostics import ChesslangError, Diagnostic, Excerpt, Severity, listed
from chesslang.engine.notation import DEFAULT_DIALECT, Library, Notation
from chesslang.grammar.loading import size
from chesslang.machine.findings import Answer, Finding
from chesslang.machine.game import Game
from chesslang.machine.interpreter import Interpreter

SAMPLE_CHARACTERS = 24_000


@dataclass
class _Trial:
    """How one dialect fares on the sample."""

    notation: Notation
    batches: list[ir.Batch]
    unreadable: int
    statements: int
    misspelt_positions: int
    errors: int = 0
    warnings: int = 0
    played: int = 0
    outcome: list[object] = field(default_factory=list)

    def play(self, rules: bool, whole: bool) -> "_Trial":
        interpreter = Interpreter(self.notation.settings(rules))
        events = [event for batch in self.batches for event in interpreter.run(batch)]
        for index, event in enumerate([*events, *interpreter.finish()]):
            if isinstance(event, Finding):
                cause = event.cause.code if event.cause else ""
                # The sample's end cuts a game short.
                if (
                    whole
                    or index < len(events)
                    or cause not in ("wrong-count", "unclosed-variation")
                ):
                    self.errors += event.is_error
                    self.warnings += not event.is_error
            elif isinstance(event, Game):
                self.played += len(event.line.moves) + (
                    event.set_up is not None and not event.failed
                )
                self.outcome.append((event.line.moves, event.line.position.cells))
            elif isinstance(event, Answer):
                self.outcome.append(event.text)
        return self

    def rank(self) -> tuple[int, ...]:
        return self.statements == 0, self.errors, -self.played, self.warnings


def _read(notation: Notation, sample: str, whole: bool) -> _Trial:
    batches = list(notation.reader.batches([sample]))
    if not whole:
        # The last batch is what the reader holds back until it knows that the input has ended.
        batches = batches[:-1] if any(batch.spellings for batch in batches[:-1]) else batches
    instructions = [instruction for batch in batches for instruction in batch.instructions]
    faults = [item.meant for item in instructions if isinstance(item, ir.Fault)]
    statements = sum(isinstance(item, ir.Move | ir.Command | ir.SetUp) for item in instructions)
    return _Trial(notation, batches, len(faults), statements, faults.count("set_up"))


def detect(
    library: Library, file: str, sample: str, whole: bool, rules: bool
) -> tuple[Notation | None, Diagnostic | None]:
    """The dialect of a file that starts with `sample`, or the reason why none can be chosen."""
    default = _read(library.notation(DEFAULT_DIALECT), sample, whole).play(rules, whole)
    if not default.errors and (default.statements or not library.catalog.user_files()):
        return default.notation, None

    trials = [default]
    for group in _contenders(library, sample):
        others = [notation for notation in group if notation is not default.notation]
        trials += _tried(others, sample, whole, rules)
        if any(trial.statements and not trial.errors for trial in trials):
            break
    # A user's notation may look like nothing but comments, yet real comments are no mistakes.
    ranked = sorted((t for t in trials if default.errors or not t.errors), key=_Trial.rank)
    best = ranked[0]
    if best is default or not (best.statements or best.misspelt_positions >= best.errors > 0):
        return default.notation, None

    rivals = [t for t in ranked if t.rank() == best.rank() and t.outcome != best.outcome]
    if rivals and not best.errors:
        names = listed(
            [trial.notation.name for trial in ranked if trial.rank() == best.rank()], "and"
        )
        message = f"this reads as {names}, with different results"
        return None, _at_start(file, sample, "error", "ambiguous-dialect", message)
    if not default.unreadable and default.statements >= best.statements:
        message = (
            f"this is read as {best.notation.name}, since it is not legal as {DEFAULT_DIALECT}"
        )
        return best.notation, _at_start(file, sample, "warning", "guessed-dialect", message)
    return best.notation, None


def _contenders(library: Library, sample: str) -> Iterator[list[Notation]]:
    """The dialects that leave the fewest words unread, and then those that come close."""
    from chesslang.engine.survey import survey

    # Of dialects that agree, the first is named: a user's own, or else the one that allows least.
    own = library.catalog.user_files()
    ordered = sorted(
        library.working, key=lambda one: (one.name not in own, size(one.dialect.layout))
    )
    surveys = {notation: survey(notation.dialect, sample) for notation in ordered}
    strays = {
        notation: found.strays
        for notation, found in surveys.items()
        if found.statements or "set_up" in notation.dialect.words
    }
    fewest = min((found.strays for found in surveys.values() if found.statements), default=0)
    yield [notation for notation, count in strays.items() if count <= fewest]
    yield [notation for notation, count in strays.items() if fewest < count <= 2 * fewest + 2]


def _tried(notations: list[Notation], sample: str, whole: bool, rules: bool) -> list[_Trial]:
    """Of dialects that are alike in all but name, only the first is run."""
    known: dict[object, _Trial] = {}
    trials = []
    for notation in notations:
        key = (notation.dialect.statement, notation.dialect.layout, notation.dialect.ignored)
        if key not in known:
            known[key] = _read(notation, sample, whole).play(rules, whole)
        trials.append(replace(known[key], notation=notation))
    return trials


def script_dialect(library: Library, head: str) -> Notation | None:
    """The dialect of board commands that reads all of `head`, if there is just one."""
    lines = head[: head.rfind("\n") + 1]
    if not _read(library.notation(DEFAULT_DIALECT), lines, True).unreadable:
        return None
    readers = []
    for name in library.catalog.names():
        with suppress(ChesslangError, OSError):
            # A file must name the rule to have it, so most need no loading.
            if "command" in library.catalog.text(library.catalog.path(name)):
                notation = library.notation(name)
                if notation.dialect.is_script:
                    trial = _read(notation, lines, True)
                    readers += [notation] if trial.statements and not trial.unreadable else []
    return readers[0] if len(readers) == 1 else None


def _at_start(file: str, sample: str, severity: Severity, code: str, message: str) -> Diagnostic:
    excerpt = Excerpt(sample[:200].partition("\n")[0])
    return Diagnostic(
        file, 1, 1, 1, 1, severity, code, message, "choose with --dialect", _excerpt=excerpt
    )
