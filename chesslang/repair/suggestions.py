"""What a faulty spelling was probably meant to be. Every guess is read and played to prove it."""

from collections.abc import Container, Iterable, Iterator
from difflib import get_close_matches

from chesslang import ir
from chesslang.grammar.expression import Expression, Literal, NamedRule, walk
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.pieces import KNIGHT, ROLE_NAMES

MAX_SUGGESTIONS = 4
MAX_SUGGESTION_LENGTH = 60

# What typists and scanners put for one another.
_LOOKALIKES = {"I": "1", "l": "1", "O": "0", "o": "0", "0": "O", "S": "5"}


def written_literals(rule: Expression | None) -> list[str]:
    """The texts in a rule that the dialect also writes."""
    parts = walk(rule, "also") if rule is not None else ()
    return list(dict.fromkeys(part.text for part in parts if isinstance(part, Literal)))


def lookalikes(text: str) -> Iterator[str]:
    for at, character in enumerate(text):
        if character in _LOOKALIKES:
            yield text[:at] + _LOOKALIKES[character] + text[at + 1 :]


def as_digits(text: str) -> str:
    return "".join(_LOOKALIKES[one] if one in _LOOKALIKES and one != "0" else one for one in text)


def read(dialect: Dialect, text: str) -> ir.Instruction | None:
    """The move or command that a text spells, if any."""
    found = dialect.read(text)
    return None if isinstance(found, ir.ErrorToken) else found


def other_readings(
    registry: Registry, dialect: Dialect, text: str, line: Line | None
) -> dict[Dialect, list[int]]:
    """The other dialects that read a spelling and, if the position is known, its legal moves."""
    readings = {}
    for other in registry.all_dialects():
        found = None if other.name == dialect.name else read(other, text)
        if isinstance(found, ir.MovePattern) and line is not None:
            if moves := resolve(line, found):
                readings[other] = moves
        elif found is not None:
            readings[other] = []
    default = next((other for other in readings if other.name == DEFAULT_DIALECT), None)
    if default is None:
        return readings
    # Most dialects read what the default one does. Only those that add something are named.
    return {
        other: moves
        for other, moves in readings.items()
        if other is default
        or moves != readings[default]
        or (writes(other, text, line, moves) and not writes(default, text, line, moves))
    }


def writes(dialect: Dialect, text: str, line: Line | None, moves: list[int]) -> bool:
    """Whether a text is one of the dialect's own two best spellings of a move."""
    if line is None:
        return False
    return any(text in dialect.formatter.all_texts(line, move)[:2] for move in moves)


class Repairs:
    """Replacements for a spelling, as the notation writes them."""

    def __init__(self, dialect: Dialect, text: str, line: Line | None) -> None:
        self._dialect = dialect
        self._text = text
        self._line = line

    def of_illegal(self) -> list[str]:
        """For a text that can be read, but not played."""
        return self._proved([self._text[:1].swapcase() + self._text[1:]]) or self._two_moves()

    def of_case(self) -> list[str]:
        text = self._text
        swaps = [text[:at] + text[at].swapcase() + text[at + 1 :] for at in range(len(text))]
        return self._proved([*swaps, text.lower(), text.capitalize(), text.upper()])

    def of_unreadable(
        self, span: tuple[int, int], expected: list[str], foreign: Iterable[int]
    ) -> list[str]:
        """`span` is where reading stopped, and `foreign` are the moves that other dialects see."""
        if len(self._text) < 2:
            return []
        words = [word.strip() for word in expected if len(word.strip()) > 1]
        close = get_close_matches(self._text[span[0] : span[1]].lower(), words, 2)
        repairs = (
            self.of_case()
            or self._spelt(foreign)
            or self._proved(lookalikes(self._text))
            or self._proved(self._text[: span[0]] + word + self._text[span[1] :] for word in close)
            or self._proved(map(self._text.removeprefix, self._names(["pawn"])))
            or self._two_moves()
            or self._proved(self._edits([span[0]], expected))
            or self._proved(self._edits(range(len(self._text) + 1), self._alphabet()))
        )
        # With no position to test them on, several guesses are just noise.
        return repairs if len(repairs) <= (1 if self._line is None else MAX_SUGGESTIONS) else []

    def _alphabet(self) -> list[str]:
        whole = written_literals(self._dialect.grammar.statement)
        return list(dict.fromkeys([*whole, *"".join(whole)]))

    def _names(self, roles: Container[str]) -> list[str]:
        rules = [
            part for part in walk(self._dialect.grammar.statement) if isinstance(part, NamedRule)
        ]
        return [name for rule in rules if rule.name in roles for name in written_literals(rule)]

    def _edits(self, places: Iterable[int], pieces: list[str]) -> Iterator[str]:
        """One insertion, replacement, deletion or swap."""
        text, usual = self._text, set(self._alphabet())
        if self._dialect.grammar.is_script:
            # Any cell is as legal as another, so only the gaps between operands are guessed at.
            for at in places:
                is_stray = text[at : at + 1] not in usual and not text[at - 1 : at].isspace()
                yield text[:at] + " " + text[at + (is_stray and not text[at : at + 1].isalnum()) :]
            return
        for at in places:
            before, after = text[:at], text[at + 1 :]
            for piece in filter(usual.__contains__, pieces):
                yield from (before + piece + text[at:], before + piece + after)
                if before.endswith(" "):
                    yield f"{before}{piece} {text[at:]}"
            if at:  # Without its first letter, a piece's move would pass for a pawn's.
                yield before + after
            yield before + after[:1] + text[at : at + 1] + after[1:]
            if at == 1 and text[:2].istitle():  # A piece's name of two letters.
                yield from (piece + after for piece in self._names(ROLE_NAMES[KNIGHT:]))

    def _two_moves(self) -> list[str]:
        line, speller = self._line, self._dialect.formatter
        if line is None:
            return []
        for at in range(1, len(self._text)):
            first = self._moves(line, self._text[:at])
            if len(first) == 1:
                after = line.branch_at(len(line.moves))
                after.play(first[0])
                second = self._moves(after, self._text[at:])
                if len(second) == 1:
                    spelt = [
                        speller.try_format(line, first[0]),
                        speller.try_format(after, second[0]),
                    ]
                    return [" ".join(filter(None, spelt))] if all(spelt) else []
        return []

    def _moves(self, line: Line, attempt: str) -> list[int]:
        found = read(self._dialect, attempt)
        if not isinstance(found, ir.MovePattern) or found.null:
            return []
        moves = resolve(line, found)
        return [m for m in moves if line.position.captured_role(m) or not found.marks & ir.CAPTURE]

    def _spelt(self, moves: Iterable[int]) -> list[str]:
        line = self._line
        spelt = [self._dialect.formatter.try_format(line, move) for move in moves] if line else []
        return list(dict.fromkeys(filter(None, spelt)))

    def _proved(self, attempts: Iterable[str]) -> list[str]:
        attempts = [attempt for attempt in dict.fromkeys(attempts) if attempt != self._text]
        if (line := self._line) is not None:
            return self._spelt(move for attempt in attempts for move in self._moves(line, attempt))
        return list(
            dict.fromkeys(
                " ".join(attempt.split())
                for attempt in attempts
                if (found := read(self._dialect, attempt)) is not None
                and not (isinstance(found, ir.MovePattern) and found.null)
            )
        )
