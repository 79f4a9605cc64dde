"""An input's games as the interpreter has them, for callers that pick their own problems."""

from collections.abc import Iterator

from chesslang.diagnostics import Diagnostic
from chesslang.engine.files import detected
from chesslang.engine.job import Job, execute
from chesslang.engine.notation import Library, Notation
from chesslang.engine.reporting import diagnose
from chesslang.machine.findings import Finding
from chesslang.machine.interpreter import Event, Interpreter


class Replay:
    """The dialect is chosen as for any job. If it cannot be, there are no events."""

    def __init__(
        self, library: Library, dialect: str | None, file: str, chunks: Iterator[str]
    ) -> None:
        self.notation: Notation | None
        self.doubt: Diagnostic | None = None
        if dialect is None:
            self.notation, self.doubt, chunks = detected(Job(library), file, chunks)
        else:
            self.notation = library.notation(dialect)
        self._library = library
        self._file = file
        self._chunks = chunks

    def events(self) -> Iterator[Event]:
        """The input is read only as far as these are taken."""
        if self.notation is not None:
            interpreter = Interpreter(self.notation.settings())
            for events in execute(self.notation, interpreter, self._chunks):
                yield from events

    def diagnose(self, finding: Finding) -> Diagnostic:
        assert self.notation is not None
        return diagnose(self._library, self.notation, self._file, finding)
