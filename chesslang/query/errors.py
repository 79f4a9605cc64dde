"""Problems in the text of a query, and the diagnostics that point at them."""

from dataclasses import dataclass

from lark import Token

from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, Excerpt, Severity

QUERY_FILE = "<query>"


@dataclass
class QueryProblem(Exception):
    """A message about the span of a query from `start` to `end`."""

    start: int
    end: int
    message: str
    advice: str | None = None
    label: str = ""

    def diagnostic(self, query: str, severity: Severity, code: Code) -> Diagnostic:
        line_start = query.rfind("\n", 0, self.start) + 1
        line, column = query.count("\n", 0, self.start) + 1, self.start - line_start + 1
        return Diagnostic(
            QUERY_FILE,
            line,
            column,
            line,
            column + self.end - self.start,
            severity,
            code,
            self.message,
            self.advice,
            _label=self.label,
            _excerpt=Excerpt(query[line_start:].partition("\n")[0]),
        )


def span_of(first: Token, last: Token | None = None) -> tuple[int, int]:
    """Return the offsets of a token, or of a run of tokens."""
    return first.start_pos or 0, (first if last is None else last).end_pos or 0


def problem_at(token: Token, message: str, advice: str | None = None) -> QueryProblem:
    return QueryProblem(*span_of(token), message, advice)


def quoting_advice(text: str) -> str:
    return f'write "{text}", and keep the shell from removing the quotes'
