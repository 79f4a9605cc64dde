"""Choosing a dialect from the grammars, and from which reading of the input is legal."""

from contextlib import suppress
from dataclasses import dataclass, field

from chesslang import ir
from chesslang.diagnostics import ChesslangError, Diagnostic, Excerpt, Severity, listed
from chesslang.engine.notation import DEFAULT_DIALECT, Library, Notation
from chesslang.machine.findings import Answer, Finding
from chesslang.machine.game import Game
from chesslang.machine.interpreter import Interpreter

SAMPLE_CHARACTERS = 24_000
_GLANCE_CHARACTERS = 3_000
_SCRIPT_DIALECT = "commands"


@dataclass
class _Trial:
    """How one dialect fares on the sample."""

    notation: Notation
    batches: list[ir.Batch]
    unreadable: int
    statements: int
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
    unreadable = sum(isinstance(instruction, ir.Fault) for instruction in instructions)
    statements = sum(isinstance(item, ir.Move | ir.Command | ir.SetUp) for item in instructions)
    return _Trial(notation, batches, unreadable, statements)


def detect(
    library: Library, file: str, sample: str, whole: bool, rules: bool
) -> tuple[Notation | None, Diagnostic | None]:
    """The dialect of a file that starts with `sample`, or the reason why none can be chosen."""
    default = _read(library.notation(DEFAULT_DIALECT), sample, whole).play(rules, whole)
    if not default.errors:
        return default.notation, None

    others = [notation for notation in library.working if notation is not default.notation]
    glance = sample[:_GLANCE_CHARACTERS]
    is_all = whole and glance == sample
    trials = [_read(notation, glance, is_all) for notation in others]
    fewest = min((trial.unreadable for trial in trials if trial.statements), default=0)
    trials = [trial for trial in trials if trial.unreadable <= 2 * fewest + 2]
    if glance != sample:
        trials = [_read(trial.notation, sample, whole) for trial in trials]
    ranked = sorted([default, *(trial.play(rules, whole) for trial in trials)], key=_Trial.rank)
    best = ranked[0]
    if best is default or not best.statements:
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


def script_dialect(library: Library, head: str) -> Notation | None:
    """The dialect of board commands that reads all of `head`, if there is one."""
    # Users' grammars aside, only this needs loading to find out.
    for name in [*library.catalog.user_files(), _SCRIPT_DIALECT]:
        with suppress(ChesslangError):
            notation = library.notation(name)
            if notation.dialect.is_script:
                trial = _read(notation, head[: head.rfind("\n") + 1], True)
                if trial.statements and not trial.unreadable:
                    return notation
    return None


def _at_start(file: str, sample: str, severity: Severity, code: str, message: str) -> Diagnostic:
    excerpt = Excerpt(sample[:200].partition("\n")[0])
    return Diagnostic(
        file, 1, 1, 1, 1, severity, code, message, "choose with --dialect", _excerpt=excerpt
    )
