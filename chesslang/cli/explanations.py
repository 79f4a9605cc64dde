"""Explains the diagnostic codes, for the `explain` command.

The texts are in the TOML files of `codes/`. Each has an example, which is run whenever it is shown.
"""

import io
import tomllib
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill, indent

from chesslang.api import games as api
from chesslang.api.extracting import extract
from chesslang.api.fixing import fix
from chesslang.diagnostics import (
    ChesslangError,
    Diagnostic,
    NotationError,
    join_words,
    quoted,
)
from chesslang.explain import formats
from chesslang.grammar.catalog import Catalog
from chesslang.openings.loading import load_openings

_WIDTH = 79


@dataclass(frozen=True)
class CodeEntry:
    """One table of those files: what a code means, and how to run its example."""

    severity: str
    summary: str
    explanation: str
    example: str = ""
    grammar: str = ""
    """An example that is a grammar file."""
    dialect: str | None = "pgn"
    """Empty to have it detected."""
    to: str = ""
    strict: bool = False
    rules: bool = True
    saved_as: str = "utf-8"
    times: int = 1
    where: str = ""
    """A query to run the example with."""
    is_openings: bool = False
    """Whether the example is a table of opening names."""
    extract: bool = False
    fix: list[str] | None = None
    """The options, for an example that is to be repaired."""
    other: str | None = None
    """The opponent's sheet."""

    @property
    def file(self) -> str:
        return "my.lark" if self.grammar else "openings.tsv" if self.is_openings else "example.txt"

    @property
    def command(self) -> str:
        if self.grammar:
            return f"chesslang grammar test {self.file}"
        if self.is_openings:
            return f"chesslang table --openings {self.file} games.pgn"
        if self.extract:
            return f"chesslang extract {self.file}"
        verb = "check" if self.fix is None else " ".join(["fix", *self.fix])
        verb = f"select --where '{self.where}'" if self.where else verb
        words = [
            f"chesslang convert --to {self.to}" if self.to else f"chesslang {verb}",
            self.dialect and f"--dialect {self.dialect}",
            self.strict and "--strict",
            not self.rules and "--no-rules",
            self.file,
        ]
        return " ".join(word for word in words if isinstance(word, str) and word)

    def diagnostics(self) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        text = (self.example * self.times).encode(self.saved_as).decode("utf-8", "surrogateescape")
        if self.grammar or self.is_openings:
            found += self._problems_of_file()
        elif self.extract:
            list(extract(io.BytesIO(text.encode()), on_diagnostic=found.append))
        elif self.where:
            try:
                list(api.run(text, self.dialect, where=self.where, on_diagnostic=found.append))
            except NotationError as error:
                return list(error.diagnostics)
        elif self.fix is not None:
            guess = "--guess" in self.fix
            fix(text, self.dialect, guess=guess, other=self.other, on_diagnostic=found.append)
        elif self.to:
            api.convert(text, self.dialect, to=self.to, on_diagnostic=found.append)
        else:
            found += api.check(text, self.dialect or None, strict=self.strict, rules=self.rules)
        return [each if each.file == "<query>" else replace(each, file=self.file) for each in found]

    def _problems_of_file(self) -> tuple[Diagnostic, ...]:
        """Save a grammar or a table of openings, and return the problems of loading it."""
        with TemporaryDirectory() as folder:
            path = Path(folder, self.file)
            path.write_text(self.grammar or self.example, encoding="utf-8")
            try:
                if self.is_openings:
                    load_openings(path)
                else:
                    return Catalog().load(str(path)).warnings
            except NotationError as error:
                return error.diagnostics
        return ()


@cache
def entries() -> dict[str, CodeEntry]:
    text = "\n".join(
        file.read_text("utf-8") for file in files("chesslang.cli").joinpath("codes").iterdir()
    )
    return {code: CodeEntry(**fields) for code, fields in sorted(tomllib.loads(text).items())}


def summaries() -> str:
    width = max(map(len, entries()))
    return "\n".join(
        f"{code:<{width}}  {entry.severity:<7}  {entry.summary}"
        for code, entry in entries().items()
    )


def explanation(code: str, colour: bool) -> str:
    # The code may be pasted with its brackets, as in error[pinned-piece].
    name = code.lower().rpartition("[")[2].strip("]: ").replace("_", "-")
    if name not in entries():
        raise ChesslangError(
            f"there is no diagnostic code {quoted(code)}; {_advice_for_unknown_code(name)}"
        )
    entry = entries()[name]
    remarks = [
        f", {entry.times:,} times over" if entry.times > 1 else "",
        f", saved as {entry.saved_as}" if entry.saved_as != "utf-8" else "",
    ]
    try:
        shown = [formats.full(found, colour) for found in entry.diagnostics() if found.code == name]
    except ChesslangError as error:  # The example needs an extra that is not installed.
        shown = [f"error: {error}"]
    return "\n\n".join(
        [
            f"{name} ({entry.severity}): {entry.summary}",
            fill(" ".join(entry.explanation.split()), _WIDTH, break_on_hyphens=False),
            f"Example. With this in {entry.file}{''.join(remarks)}:",
            indent((entry.grammar or entry.example).rstrip() or "(nothing)", "    "),
            *(["And this in other.txt:", indent(entry.other, "    ")] if entry.other else []),
            f"`{entry.command}` reports:",
            *(indent(text, "    ") for text in shown),
        ]
    )


def _advice_for_unknown_code(name: str) -> str:
    holding = [code for code in entries() if len(name) > 2 and name in code]
    near = holding[:5] or get_close_matches(name[:100], list(entries()), 3)
    if near:
        return f"did you mean {join_words([quoted(code) for code in near])}?"
    return "`chesslang explain` lists them all"
