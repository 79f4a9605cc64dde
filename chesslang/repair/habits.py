"""Finds a writer's habits: the ways in which a whole game departs from its dialect.

A habit is one decision for the whole game, and not a slip in each move. Three are known, and they
combine: one letter case, another language's piece letters, and naming the captured piece in place
of its square (`BxN`). The letters and the names all come from the grammars.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice, product

from chesslang import ir
from chesslang.diagnostics import join_words
from chesslang.grammar.expression import NamedRule, walk
from chesslang.grammar.grammar import Grammar
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.registry.lookup import Registry
from chesslang.repair.error_model import written_literals
from chesslang.rules.pieces import KNIGHT, PAWN, ROLE_NAMES, SQUARE_NAMES

# A habit of case or language must explain this many moves, and this share of all. Fewer are slips.
_MIN_MOVES, _MIN_SHARE = 2, 0.1
_MAX_CASE_FORMS = 64
_MAX_MOVE_LENGTH = 40
_SAMPLE_SQUARE = "d4"

Letters = tuple[tuple[str, int], ...]  # The name of each piece, with its role.


@dataclass(frozen=True)
class Habit:
    """How to read one writer's moves. With the defaults, it reads them as the dialect does."""

    dialect: Dialect
    letter_case: Callable[[str], str] | None = None
    """`str.lower` or `str.upper`, if all letters are written in one case."""
    foreign_letters: Letters = ()
    languages: tuple[str, ...] = ()
    """The dialects that have those letters."""
    names_captured: bool = False
    _cache: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False, compare=False)

    def __bool__(self) -> bool:
        return bool(self.letter_case or self.foreign_letters or self.names_captured)

    def __str__(self) -> str:
        case = "lower" if self.letter_case is str.lower else "upper"
        parts = [
            f"is written in {case} case" if self.letter_case else "",
            f"has the piece letters of {join_words(self.languages)}" if self.languages else "",
            "names the captured pieces" if self.names_captured else "",
        ]
        return f"the game {join_words([part for part in parts if part], 'and')}"

    def readings(self, text: str) -> tuple[str, ...]:
        """List what a text may stand for, in the dialect's own case and piece letters.

        In lower case, `bxc4` is both `bxc4` and `Bxc4`. With no readable form, it is the text.
        """
        if not (self.letter_case or self.foreign_letters) or len(text) > _MAX_MOVE_LENGTH:
            return (text,)
        if text not in self._cache:
            forms = dict.fromkeys(map(self._translate, self._case_forms(text)))
            self._cache[text] = tuple(filter(self.pattern, forms)) or (self._translate(text),)
        return self._cache[text]

    def pattern(self, reading: str) -> ir.MovePattern | None:
        """Return what one of a text's readings says about a move, or None if it is no move."""
        instruction = self.dialect.read(reading)
        if isinstance(instruction, ir.MovePattern):
            return instruction
        return _named_capture(self.dialect, reading) if self.names_captured else None

    def explains(self, text: str) -> bool:
        """Say whether a text is a move, if it is read with this habit."""
        return self.pattern(self.readings(text)[0]) is not None

    def affects(self, text: str) -> bool:
        """Say whether a text is a move that the dialect alone would not read in the same way."""
        if not (self and self.explains(text)):
            return False
        return self.readings(text) != (text,) or self.dialect.read(text).kind != ir.MOVE

    def respelling(self, text: str) -> str | None:
        """Return the dialect's own form of an affected text, if it takes no position to tell."""
        first, *others = self.readings(text)
        is_plain = not others and first != text and self.dialect.read(first).kind == ir.MOVE
        return first if is_plain else None

    def _case_forms(self, text: str) -> Iterator[str]:
        """Yield the text with each letter in every case in which the notation has it."""
        if self.letter_case is None or (
            self.letter_case(text) != text and self.pattern(self._translate(text))
        ):
            yield text
            return
        choices = [
            [form for form in (letter, letter.swapcase()) if form in self._characters] or [letter]
            for letter in text
        ]
        distinct = (dict.fromkeys(forms) for forms in choices)
        yield from map("".join, islice(product(*distinct), _MAX_CASE_FORMS))

    @cached_property
    def _characters(self) -> frozenset[str]:
        literals = written_literals(self.dialect.grammar.statement)
        names = [*dict(self.foreign_letters), *_captured_names(self.dialect)]
        return frozenset("".join(literals + names))

    def _translate(self, text: str) -> str:
        if not self.foreign_letters:
            return text
        roles = dict(self.foreign_letters)
        own = {role: name for name, role in piece_letters(self.dialect.grammar)}
        return re.sub(_any_of(roles), lambda name: own[roles[name[0]]], text)


def detect_habit(dialect: Dialect, start: Line, texts: list[str]) -> Habit:
    """Choose the simplest habit that makes the most of a game's moves readable.

    `texts` are its moves, those of the main line first, and `start` is the position before them.
    """
    habit = Habit(dialect)
    unreadable = [text for text in texts if not habit.explains(text)]
    if not unreadable:
        return habit
    enough = max(_MIN_MOVES, _MIN_SHARE * len(texts))

    def count_explained(candidate: Habit) -> int:
        return sum(map(candidate.explains, unreadable))

    habit = Habit(dialect, names_captured=True)
    in_one_case = [replace(habit, letter_case=case) for case in _usual_cases(texts)]
    for candidate in in_one_case:
        if count_explained(candidate) >= count_explained(habit) + enough:
            habit = candidate
    if len(unreadable) - count_explained(habit) >= enough:
        foreign = _best_language([habit, *in_one_case], start, texts)
        gain = count_explained(foreign) - count_explained(habit) if foreign else 0
        # What is left must be slips. Otherwise this is another notation, or no game at all.
        if foreign and gain >= enough and count_explained(foreign) >= 0.75 * len(unreadable):
            habit = foreign
    without_captures = replace(habit, names_captured=False)
    return habit if count_explained(habit) > count_explained(without_captures) else without_captures


def _usual_cases(texts: list[str]) -> list[Callable[[str], str]]:
    """List the letter cases that most of the texts are wholly in."""
    cases = (str.lower, str.upper)
    return [
        case for case in cases if 3 * sum(case(text) == text for text in texts) > 2 * len(texts)
    ]


def _best_language(habits: list[Habit], start: Line, texts: list[str]) -> Habit | None:
    """Add to one of the habits the piece letters that fit best. In a real tie, return None."""
    candidates = [
        replace(habit, foreign_letters=letters, languages=tuple(languages))
        for habit in habits
        for letters, languages in _foreign_letters(habits[0].dialect).items()
    ]
    counts = [sum(map(candidate.explains, texts)) for candidate in candidates]
    tied = [habit for habit, count in zip(candidates, counts, strict=True) if count == max(counts)]
    # A letter can name different pieces in two languages: R is the king in French.
    fits = [(_count_legal(habit, start, texts), -_count_own_names(habit, texts)) for habit in tied]
    tied = [habit for habit, fit in zip(tied, fits, strict=True) if fit == max(fits)]
    tied = [habit for habit in tied if habit.letter_case is tied[0].letter_case]
    if len({tuple(map(habit.readings, texts)) for habit in tied}) != 1:
        return None
    languages = sorted({language for habit in tied for language in habit.languages})
    return replace(tied[0], languages=tuple(languages))


def _count_legal(habit: Habit, start: Line, texts: list[str]) -> int:
    """Count the moves that can be played from the start, each in its first legal reading."""
    line = start.branch_at(len(start.moves))
    for text in texts:
        patterns = filter(None, map(habit.pattern, habit.readings(text)))
        moves = [move for pattern in patterns for move in resolve(line, pattern)]
        if not moves:
            break
        line.play(moves[0])
    return len(line.moves)


def _count_own_names(habit: Habit, texts: list[str]) -> int:
    """Count the moves that name a piece as the dialect does, but as the language would not."""
    names = dict(piece_letters(habit.dialect.grammar)).keys() - dict(habit.foreign_letters).keys()
    return sum(text.startswith(tuple(names)) for text in texts)


def _foreign_letters(dialect: Dialect) -> dict[Letters, list[str]]:
    """Find every other set of piece letters, each with the names of the dialects that use it."""
    own, found = piece_letters(dialect.grammar), dict[Letters, list[str]]()
    for other in Registry(dialect.catalog.folders).all_dialects() if own else []:
        letters = piece_letters(other.grammar)
        if letters and letters != own:
            found.setdefault(letters, []).append(other.name)
    # Many dialects have the English letters, and to name them all would only confuse.
    return {
        letters: [DEFAULT_DIALECT] if DEFAULT_DIALECT in names else names
        for letters, names in found.items()
    }


@lru_cache(128)
def piece_letters(grammar: Grammar) -> Letters:
    """Return how a notation writes each piece from knight to king, or nothing if it lacks one."""
    names = [role_names(grammar, role, "also") for role in range(KNIGHT, len(ROLE_NAMES))]
    return tuple((found[0], role) for role, found in enumerate(names, KNIGHT)) if all(names) else ()


def role_names(grammar: Grammar, role: int, skipping: str = "") -> list[str]:
    """List a notation's names for a piece, but for those under the rule named `skipping`."""
    rules = (part for part in walk(grammar.statement, skipping) if isinstance(part, NamedRule))
    return [
        name for rule in rules if rule.name == ROLE_NAMES[role] for name in written_literals(rule)
    ]


@lru_cache(64)
def _captured_names(dialect: Dialect) -> dict[str, int]:
    """Map each name of a piece to its role. A notation with none for pawns borrows the default."""
    default = built_in_dialect(DEFAULT_DIALECT).grammar
    pawn_names = role_names(dialect.grammar, PAWN) or role_names(default, PAWN)
    letters = dict(piece_letters(dialect.grammar))
    return dict.fromkeys(pawn_names, PAWN) | letters if letters else {}


@lru_cache(1_024)
def _named_capture(dialect: Dialect, text: str) -> ir.MovePattern | None:
    """Read a capture such as `BxN`, by having the grammar read it with a square for the name."""
    roles = _captured_names(dialect)
    names = list(re.finditer(_any_of(roles), text[:_MAX_MOVE_LENGTH])) if roles else []
    # The grammar may have no name for a pawn that moves, so a knight stands in for it.
    is_pawn_named = bool(names) and names[0].start() == 0 and roles[names[0][0]] == PAWN
    for name in (name for name in names if name.start() > 0):
        mover = text[: name.start()]
        if is_pawn_named:
            mover = piece_letters(dialect.grammar)[0][0] + mover[names[0].end() :]
        sample = dialect.read(mover + _SAMPLE_SQUARE + text[name.end() :])
        if (
            isinstance(sample, ir.MovePattern)
            and sample.marks & ir.CAPTURE
            and sample.target.square == SQUARE_NAMES.index(_SAMPLE_SQUARE)
        ):
            return ir.MovePattern(
                role=PAWN if is_pawn_named else sample.role,
                origin=sample.origin,
                promotion=sample.promotion,
                captured=roles[name[0]],
                marks=sample.marks,
                lookahead=True,
            )
    return None


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
