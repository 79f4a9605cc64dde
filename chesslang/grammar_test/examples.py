"""Finds and runs the examples in a grammar's comments. Each is a text and its meaning in PGN:

// example: 2. e x d5
//   after: 1. e4 d5
//   means: 2. exd5
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import dedent
from typing import NamedTuple

from chesslang.diagnostics import count_of, quoted
from chesslang.grammar_test.comparison import (
    GameComparison,
    ReadBack,
    compare_games,
    error_summary,
    first_difference,
)
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, fen_writer
from chesslang.rules.board import Board

_COMMENT = re.compile(r"[ \t]*(?://|#)(.*)")
_KEY = re.compile(r"\s*(example|after|means|fails):")


@dataclass
class Example:
    line: int
    parts: dict[str, str] = field(default_factory=dict)
    """The text after each key."""

    def is_prose(self) -> bool:
        """Return whether this is only a comment that happens to start with one of the keys."""
        return len(self.parts) == 1


class _ExamplePart(NamedTuple):
    line: int
    key: str
    text: str
    follows_another: bool


class _ExampleError(Exception):
    """An example does not hold."""


def find_examples(grammar_text: str) -> list[Example]:
    examples: list[Example] = []
    for part in _parts(grammar_text):
        if part.key == "example" or not part.follows_another or part.key in examples[-1].parts:
            examples.append(Example(part.line))
        examples[-1].parts[part.key] = part.text
    return examples


def _parts(grammar_text: str) -> Iterator[_ExamplePart]:
    """Yield each key with its text, which goes on in the lines that are indented past the key."""
    matches = [_COMMENT.fullmatch(line) for line in grammar_text.split("\n")]
    comments = [match[1].rstrip() if match else None for match in matches]
    index, last_end = 0, -1
    while index < len(comments):
        start, comment = index, comments[index] or ""
        index += 1
        if key := _KEY.match(comment):
            lines = [" " * key.end() + comment[key.end() :]]
            while index < len(comments) and (more := comments[index]) is not None:
                if more[: key.end()].strip():
                    break
                lines.append(more)
                index += 1
            yield _ExamplePart(
                start + 1, key[1], dedent("\n".join(lines)).strip("\n"), start == last_end
            )
            last_end = index


def check_example(dialect: Dialect, example: Example) -> str:
    """Run an example. Return what is wrong with it, or "" if it holds."""
    try:
        _run(dialect, example.parts)
    except _ExampleError as error:
        return str(error)
    return ""


def _run(dialect: Dialect, parts: dict[str, str]) -> None:
    if "example" not in parts or ("means" in parts) == ("fails" in parts):
        message = "a test is `example:`, perhaps `after:`, and either `means:` or `fails:`"
        raise _ExampleError(message)
    pgn, start = built_in_dialect(DEFAULT_DIALECT), None
    if "after" in parts:
        start = _valid_games(pgn, parts["after"], None, "`after:`")[-1].main_line.position
    if "fails" in parts:
        _expect_error(ReadBack(dialect, parts["example"] + "\n", start), parts["fails"])
        return
    expected = _valid_games(pgn, parts["means"], start, "`means:`, which is in PGN,")
    actual = _valid_games(dialect, parts["example"], start, "this example")
    if len(actual) != len(expected):
        raise _ExampleError(f"this example is {count_of(len(actual), 'game')}, not {len(expected)}")
    for games in zip(actual, expected, strict=True):
        if wrong := first_difference(_compare_boards(*games), *compare_games(*games)):
            message = f"this example gives {wrong.subject} {wrong.actual}, not {wrong.expected}"
            raise _ExampleError(message)


def _valid_games(dialect: Dialect, text: str, start: Board | None, name: str) -> list[PlayedGame]:
    """Read a text that must hold at least one game, and no error. `name` is for messages."""
    read = ReadBack(dialect, text + "\n", start)
    if read.has_error:
        cause = error_summary(read.first_error())
        raise _ExampleError(f"{name} has an error at {quoted(read.error_text)}: {cause}")
    if not read.games:
        raise _ExampleError(f"{name} holds no game")
    return read.games


def _expect_error(read: ReadBack, code: str) -> None:
    if not read.has_error:
        raise _ExampleError("this example is read with no error")
    if code and (error := read.first_error()).code != code:
        summary = error_summary(error)
        raise _ExampleError(f"this example fails with {error.code}, not {code}: {summary}")


def _compare_boards(actual: PlayedGame, expected: PlayedGame) -> GameComparison:
    """Compare a script's last board, or a game's first position as far as it was given."""
    if actual.is_script:
        return GameComparison("the board", actual.final_cells(), expected.final_cells())
    write = fen_writer().placement if expected.placement_only else fen_writer().write
    return GameComparison(
        "the position", write(actual.main_line.start), write(expected.main_line.start)
    )
