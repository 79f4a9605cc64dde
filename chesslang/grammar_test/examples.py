"""The examples in a grammar's comments: each a text, and what it must mean in PGN."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from textwrap import dedent

from chesslang.diagnostics import Diagnostic, count_of, quoted
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, fen_writer
from chesslang.rules.board import Board
from chesslang.writer.movetext import MovetextWriter

# Explaining belongs to a higher layer, so the caller lends it.
Explain = Callable[[Dialect, PendingDiagnostic, PlayedGame], Diagnostic]

_KEYS = ("example", "after", "means", "fails")

_COMMENT = re.compile(r"[ \t]*(?://|#)(.*)")
_KEYED = re.compile(rf"\s*({'|'.join(_KEYS)}):")


@dataclass
class Example:
    line: int
    parts: dict[str, str] = field(default_factory=dict)
    """By key."""

    def is_prose(self) -> bool:
        """A comment may start with one of the keys and be no test."""
        return len(self.parts) == 1


def find_examples(grammar_text: str) -> list[Example]:
    found: list[Example] = []
    for line, key, text, is_adjacent in _entries(grammar_text):
        if key == "example" or not is_adjacent or key in found[-1].parts:
            found.append(Example(line))
        found[-1].parts[key] = text
    return found


def _entries(grammar_text: str) -> Iterator[tuple[int, str, str, bool]]:
    """Each key with its line, its text, and whether it directly follows another's text."""
    matches = [_COMMENT.fullmatch(line) for line in grammar_text.split("\n")]
    comments = [found[1].rstrip() if found else None for found in matches]
    at, last_end = 0, -1
    while at < len(comments):
        start, comment = at, comments[at] or ""
        at += 1
        if keyed := _KEYED.match(comment):
            lines = [" " * keyed.end() + comment[keyed.end() :]]
            # A text goes on in the lines that are indented past its key.
            while at < len(comments) and (more := comments[at]) is not None:
                if more[: keyed.end()].strip():
                    break
                lines.append(more)
                at += 1
            yield start + 1, keyed[1], dedent("\n".join(lines)).strip("\n"), start == last_end
            last_end = at


class _Unmet(Exception):
    pass


def check_example(dialect: Dialect, example: Example, explain: Explain) -> str:
    """What is wrong with the reading of an example, if anything is."""
    parts, pgn = example.parts, built_in_dialect(DEFAULT_DIALECT)
    try:
        if "example" not in parts or ("means" in parts) == ("fails" in parts):
            raise _Unmet("a test is `example:`, perhaps `after:`, and either `means:` or `fails:`")
        start = None
        if "after" in parts:
            start = _sound(pgn, parts["after"], None, explain, "`after:`")[-1].main_line.position
        if "fails" in parts:
            _must_fail(dialect, parts["example"], start, explain, parts["fails"])
            return ""
        meant = _sound(pgn, parts["means"], start, explain, "`means:`, which is in PGN,")
        read = _sound(dialect, parts["example"], start, explain, "this example")
        if len(read) != len(meant):
            raise _Unmet(f"this example is {count_of(len(read), 'game')}, not {len(meant)}")
        for ours, theirs in zip(read, meant, strict=True):
            _compare(ours, theirs)
    except _Unmet as unmet:
        return str(unmet)
    return ""


def played(dialect: Dialect, text: str, start: Board | None = None) -> list[PlayedGame]:
    play = dialect.interpreter().play
    return [play(score, start) for score in dialect.reader.read_text(text)]


def errors_in(games: list[PlayedGame]) -> list[tuple[PendingDiagnostic, PlayedGame]]:
    return [(finding, game) for game in games for finding in game.diagnostics if finding.is_error]


def said(diagnostic: Diagnostic) -> str:
    return ": ".join(filter(None, [diagnostic.message, diagnostic._label]))


def _sound(
    dialect: Dialect, text: str, start: Board | None, explain: Explain, what: str
) -> list[PlayedGame]:
    games = played(dialect, text + "\n", start)
    if errors := errors_in(games):
        place, cause = errors[0][0].span.text(), said(explain(dialect, *errors[0]))
        raise _Unmet(f"{what} has an error at {quoted(place)}: {cause}")
    if not any(game.raw.number for game in games):
        raise _Unmet(f"{what} holds no game")
    return [game for game in games if game.raw.number]


def _must_fail(
    dialect: Dialect, text: str, start: Board | None, explain: Explain, code: str
) -> None:
    errors = errors_in(played(dialect, text + "\n", start))
    if not errors:
        raise _Unmet("this example is read with no error")
    if code and (first := explain(dialect, *errors[0])).code != code:
        raise _Unmet(f"this example fails with {first.code}, not {code}: {said(first)}")


def _compare(ours: PlayedGame, meant: PlayedGame) -> None:
    """Tags, annotations, a result and a position's state count only if the meaning has them."""
    fen, tags = fen_writer(), ours.tags | ours.operations
    position = fen.placement if meant.placement_only else fen.write
    facts = [("the position", position(ours.main_line.start), position(meant.main_line.start))]
    if ours.is_script:
        facts = [("the board", ours.final_cells(), meant.final_cells())]
    if not meant.main_line.annotations:
        ours.main_line.annotations.clear()
    facts.append(("the moves", movetext(ours), movetext(meant)))
    if meant.final_result():
        facts.append(("the result", ours.final_result(), meant.final_result()))
    role = built_in_dialect(DEFAULT_DIALECT).grammar.tags.role
    facts += [
        (f"the tag {name}", tags.get(name, ""), value)
        for name, value in meant.tags.items()
        if not role(name)
    ]
    for what, read, wanted in facts:
        if read != wanted:
            raise _Unmet(f"this example gives {what} {shown(read)}, not {shown(wanted)}")


def shown(text: str) -> str:
    return quoted(text, 120) if text else "(nothing)"


def movetext(game: PlayedGame) -> str:
    """A game's moves and annotations, in PGN on one line."""
    pgn = built_in_dialect(DEFAULT_DIALECT)
    return " ".join(
        MovetextWriter(pgn.exporter.templates, pgn.formatter, set()).format(game, "").split()
    )
