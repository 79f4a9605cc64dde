"""Playing a chain's moves, and mending its misprints."""

from dataclasses import dataclass, replace
from itertools import takewhile

from chesslang import ir
from chesslang.diagnostics import count_of, quoted
from chesslang.extraction.candidates import Candidate
from chesslang.extraction.chains import LONGEST_GAME
from chesslang.extraction.page import Page
from chesslang.extraction.quoting import Quotation
from chesslang.extraction.runs import SET_OFF
from chesslang.extraction.stretches import Written
from chesslang.extraction.tokens import Token
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.repair.line_repair import MoveChange, mend
from chesslang.rules.pieces import NO_SIDE

_A_LINE = 4  # Plies.
_ILLEGIBLE, _PAST_MENDING = "?", ""
_TOO_LONG = ir.ErrorToken(
    "statement", "limit-exceeded", f"this game has more than {LONGEST_GAME:,} plies"
)


@dataclass
class Ply:
    """A move of the main line. Its token is where the page has it, or should have it."""

    token: Token
    text: str
    written: Written | None = None
    number: Token | None = None
    is_loose: bool = False
    """It stands almost alone in a sentence."""
    repair: Message | None = None


class MainLine:
    """`extent` is the part of the page's text that the game may draw on."""

    def __init__(
        self, page: Page, candidate: Candidate, extent: ir.Span, result: Token | None
    ) -> None:
        self._page = page
        self._candidate = candidate
        self._result = result
        self._extent = extent
        self.plies = self._written_plies()
        self.game, self.quotation = self._played()

    @property
    def is_cut_short(self) -> bool:
        return len(self.game.main_line.moves) < len(self.plies)

    @property
    def repairs(self) -> int:
        return sum(ply.repair is not None for ply in self.plies[: len(self.game.main_line.moves)])

    def _written_plies(self) -> list[Ply]:
        plies, chain = list[Ply](), self._candidate.chain
        given = chain.preamble.position if chain.preamble else None
        # A page may count from 1 after a position that has its own count.
        has_numbers = given is None or given.turn == NO_SIDE
        has_numbers = has_numbers or (
            given is not None and given.fullmove_number == chain.moves[0].value
        )
        for link in chain.links:
            first = link.moves[0]
            message = f"{count_of(link.missing, 'move')} before this cannot be found"
            gap = Token(
                ir.ErrorToken("statement", "missing-moves", message), first.start, first.end
            )
            if link.missing:
                plies.append(Ply(gap, _ILLEGIBLE if link.missing == 1 else _PAST_MENDING))
            is_loose = not link.run.setting & SET_OFF and len(link.run.stretch.moves) < _A_LINE
            for move in link.moves:
                text = " ".join(self._page.text[move.token.start : move.token.end].split())
                number = move.number if has_numbers else None
                plies.append(Ply(move.token, text, move, number, is_loose))
        for ply in plies[LONGEST_GAME:][:1]:
            plies[LONGEST_GAME:] = [Ply(replace(ply.token, instruction=_TOO_LONG), _PAST_MENDING)]
        return plies

    def _played(self) -> tuple[PlayedGame, Quotation]:
        quotation, preamble = Quotation(self._page, self._extent), self._candidate.chain.preamble
        score, repairs = quotation.score, list[PendingDiagnostic]()
        for token in preamble.tokens if preamble else ():
            quotation.add(token)
        for ply in self.plies:
            if ply.number is not None and ply.written is not None:
                number = ir.MoveNumber(ply.written.value or 0, True, ply.written.for_black)
                quotation.add(replace(ply.number, instruction=number))
            place = quotation.add(ply.token)
            if ply.repair is not None:
                repairs.append(PendingDiagnostic(False, place, ply.repair))
        if self._result is not None:
            quotation.add(self._result)
        game = self._candidate.dialect.interpreter(partial=True).play(score)
        # The first error ends the game, and what follows it may not even be moves.
        errors = [one for one in game.diagnostics if one.is_error][:1]
        warnings = [one for one in game.diagnostics + repairs if not one.is_error]
        last = errors[0].span.index if errors else score.last
        game.diagnostics = [one for one in warnings if one.span.index <= last] + errors
        game.diagnostics.sort(key=PendingDiagnostic.offset)
        game.main_line.annotations.clear()
        return game, quotation

    def mend(self, guess: bool, most: int | None) -> None:
        """Make the repairs before the first that is not sure or, with `guess`, all of them.

        None is made if the line needs more than `most`.
        """
        plies = list(takewhile(lambda ply: ply.text != _PAST_MENDING, self.plies))
        if self.game.failed or len(self.game.main_line.moves) >= len(plies):
            return
        start, dialect = self.game.main_line.start, self._candidate.dialect
        has_numbers = not self.game.placement_only
        written = [
            (ply.text, ply.written.value if has_numbers and ply.written and ply.number else None)
            for ply in plies
        ]
        mended = mend(dialect, Line(start), written)
        line = Line(start)
        for move in mended.moves:
            line.play(move)
        changes = [one for one in mended.changes if not self._keeps_move(one, line)]
        if most is not None and (len(changes) > most or mended.reach < len(written)):
            return
        doubt = next((one for one in changes if not (guess or self._is_sure(one))), None)
        made = changes[: changes.index(doubt)] if doubt else changes
        for change in reversed(made):
            self._apply(change)
        if made:
            self.game, self.quotation = self._played()

    def _is_sure(self, change: MoveChange) -> bool:
        """A loose move that is not legal may be a note's, and no misprint."""
        changed = self.plies[change.index :][: len(change.old) or 1]
        return change.is_sure and not any(ply.is_loose for ply in changed)

    def _keeps_move(self, change: MoveChange, line: Line) -> bool:
        """Whether a change is only to a mark, which the interpreter will warn of."""
        if len(change.old) != 1 or len(change.new) != 1:
            return False
        pattern = self.plies[change.index].token.instruction
        fits = (
            resolve(line.branch_at(change.ply), pattern)
            if isinstance(pattern, ir.MovePattern)
            else []
        )
        return fits == line.moves[change.ply : change.ply + 1]

    def _apply(self, change: MoveChange) -> None:
        index, count = change.index, len(change.old)
        old, near = self.plies[index : index + count], self.plies[min(index, len(self.plies) - 1)]
        new = [
            Ply(replace(source.token, instruction=self._candidate.dialect.read(text)), text)
            for source, text in zip([*old, *[near] * len(change.new)], change.new, strict=False)
        ]
        for ply, source in zip(new, old, strict=False):
            ply.written = source.written
        self.plies[index : index + count] = new
        if self.plies:
            self.plies[min(index, len(self.plies) - 1)].repair = _report(change)


def _report(change: MoveChange) -> Message:
    old, new = (quoted(" ".join(texts), 80) for texts in (change.old, change.new))
    if set(change.old) <= {_ILLEGIBLE}:
        message = f"{new} is supplied before this"
    else:
        message = f"{old} is read as {new}" if change.new else f"{old} is left out before this"
    label = change.evidence if change.is_sure else f"a guess: {change.evidence}"
    return Message("repaired-move", message, label)
