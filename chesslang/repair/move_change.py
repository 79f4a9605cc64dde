"""Describes one edit of the repair search to its callers: the old moves, the new ones, and why."""

from dataclasses import dataclass
from functools import cached_property

from chesslang import ir
from chesslang.diagnostics import count_of
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.repair.error_model import SLIP, typo_candidates
from chesslang.repair.hypothesis import Edit, Hypothesis
from chesslang.repair.problem import RepairProblem
from chesslang.repair.written_line import ILLEGIBLE, WrittenToken


@dataclass(frozen=True, eq=False)
class MoveChange:
    """The moves `new` take the place of `old`, which are in the `taken` tokens from `index` on."""

    problem: RepairProblem
    edit: Edit
    hypothesis: Hypothesis
    """The likeliest one that makes this edit."""
    chance: float
    is_sure: bool = False
    rivals: tuple["MoveChange", ...] = ()
    """What other hypotheses do in its place, likeliest first."""
    is_only: bool = False
    """Every hypothesis that was found makes it."""
    is_order_open: bool = False
    """It swaps two moves of one side, and the replies may have been swapped as well."""

    @property
    def index(self) -> int:
        return self.edit.index

    @property
    def taken(self) -> int:
        return self.edit.taken

    @property
    def ply(self) -> int:
        """The number of moves before it in the repaired line."""
        return self.edit.ply

    @property
    def token(self) -> WrittenToken:
        """The first token that it takes or, if it only puts moves in, the one after them."""
        return self.problem.tokens[self.index]

    @property
    def tokens(self) -> list[WrittenToken]:
        return self.problem.tokens[self.index : self.index + self.taken]

    @cached_property
    def line(self) -> Line:
        """The repaired line up to this change."""
        return self.problem.line_after(self.hypothesis.moves()[: self.ply])

    @property
    def old(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.tokens if not token.is_number)

    @cached_property
    def new(self) -> tuple[str, ...]:
        """The texts of the new moves. One that the dialect cannot write is `ILLEGIBLE`."""
        line, texts, new = self.line.branch_at(len(self.line.moves)), self._texts_at_hand(), []
        for move in self.edit.moves:
            kept = next((text for text in texts if self.problem.is_exact(text, line, move)), None)
            new.append(kept or self._format_like(texts[0], line, move) or ILLEGIBLE)
            line.play(move)
        return tuple(new)

    @property
    def following(self) -> int:
        """The number of legal moves after it, up to the next slip."""
        edits = self.hypothesis.edits
        later = (edit.ply for edit in edits if edit.index > self.index and edit.cost >= SLIP)
        return next(later, self.hypothesis.plies) - self.ply - len(self.edit.moves)

    def with_text(self, text: str) -> "MoveChange | None":
        """Return a change at the same place to the moves in a text, or None if they are illegal."""
        line = self.line.branch_at(len(self.line.moves))
        for instruction in self.problem.dialect.reader.tokenize(text).instructions:
            if instruction.kind != ir.MOVE_NUMBER:
                moves = (
                    resolve(line, instruction) if isinstance(instruction, ir.MovePattern) else []
                )
                if len(moves) != 1:
                    return None
                line.play(moves[0])
        taken = 0 if self.token.is_number else min(self.taken, 1)
        edit = Edit(self.index, taken, line.moves, 0, self.ply)
        return MoveChange(self.problem, edit, self.hypothesis, 1.0) if line.moves else None

    # What kind of change it is.

    @property
    def is_renumbering(self) -> bool:
        return self.problem.is_renumbering(self.edit)

    @property
    def replaces_one_move(self) -> bool:
        return self.taken == len(self.edit.moves) == 1

    @property
    def habit(self) -> str:
        """The writer's habit in words, if that is all that this changes."""
        is_slip = not self.replaces_one_move or self.edit.cost >= SLIP
        return "" if is_slip or not self._is_affected_by_habit else str(self.problem.habit)

    @cached_property
    def is_tolerated(self) -> bool:
        """Whether the interpreter too gets past the text, with at most a warning."""
        token = self.token
        if not self.replaces_one_move:
            is_skip = self.taken == 1 and not self.edit.moves
            return is_skip and (token.is_number or token.may_be_nag or not token.text)
        pattern = self.problem.dialect_pattern(token.text)
        if pattern is None or token.text not in self.problem.readings(token, token.text):
            return False
        moves = resolve(self.line, pattern)
        return moves == self.edit.moves or (pattern.lookahead and self.edit.moves[0] in moves)

    @property
    def is_mark_only(self) -> bool:
        """Whether the move stays, and only a false mark of capture or check is taken off."""
        if not (self.replaces_one_move and self.is_tolerated):
            return False
        return self.problem.has_false_mark(self.token.text, self.line, self.edit.moves[0])

    @property
    def changes_text(self) -> bool:
        """False if it only chooses among the ways to read the text as it stands."""
        if not self.is_tolerated or self.problem.is_abbreviated(self.token, self.token.text):
            return True
        return self.is_mark_only or self.token.is_number

    @property
    def is_ambiguous(self) -> bool:
        """Whether the token's own text fits several legal moves."""
        readings = self.problem.readings(self.token, self.token.text)
        patterns = filter(None, map(self.problem.habit.pattern, readings))
        return len({move for pattern in patterns for move in resolve(self.line, pattern)}) > 1

    @property
    def _is_affected_by_habit(self) -> bool:
        return self.problem.habit.affects(self.token.text)

    # In words.

    @property
    def outcome(self) -> str:
        """What the change achieves, as a clause such as "the next 9 moves are legal"."""
        if self.following == 0:
            return "the line is legal"
        if self.following == 1:
            return "the next move is legal"
        return f"the next {count_of(self.following, 'move')} are legal"

    @property
    def evidence(self) -> str:
        """Why the change is believed, as a phrase that can follow it after a comma."""
        if self.habit:
            return f"since {self.habit}"
        if self.is_order_open:
            return f"and then {self.outcome}; the replies may be out of order too"
        if self.taken > 1 or len(self.edit.moves) != 1:
            return f"and then {self.outcome}"
        token = self.token
        if self.taken:
            if self.problem.is_abbreviated(token, token.text) and self._is_said_by(token.text):
                return "the same move in full"
            if token.other_text and self._is_said_by(token.other_text):
                return f"as on the other sheet, and then {self.outcome}"
            if self.is_mark_only:
                other = "no other" if self.is_only else "only a less likely"
                return f"its mark is false, and {other} slip would explain it"
        rank = "only" if self.is_only else "likeliest"
        what = "similar move" if self.taken and token.text.strip(ILLEGIBLE) else "move"
        if not self.following:
            return f"the {rank} {what} that is legal"
        return f"the {rank} {what} after which {self.outcome}"

    def _is_said_by(self, text: str) -> bool:
        return self.problem.is_exact(text, self.line, self.edit.moves[0])

    # Writing the new moves.

    def _texts_at_hand(self) -> list[str]:
        """List the texts that can be kept for the new moves, if they were only out of place."""
        problem, moves = self.problem, [token for token in self.tokens if not token.is_number]
        texts = [
            reading
            for token in moves
            for text in token.sheet_texts()
            if not problem.is_abbreviated(token, text)
            for reading in problem.readings(token, text)
        ]
        if texts and len(self.edit.moves) > len(moves) == 1:  # Two moves have run together.
            parts = [part for at in range(len(texts[0])) for part in (texts[0][:at], texts[0][at:])]
            return sorted(map(str.strip, parts), key=len, reverse=True)
        return texts or [""]

    def _format_like(self, text: str, line: Line, move: int) -> str | None:
        """Write a move as the dialect does, unless the old text can keep a style of its own.

        For example, `Ng1-f4` in a file of SAN becomes `Ng1-f3`, and not `Nf3`.
        """
        problem = self.problem
        usual = problem.dialect.formatter.try_format(line, move)
        model = problem.dialect_pattern(usual or "")
        if usual is None or model is None or self.habit:
            return usual
        if len(usual) == len(text) and sum(map(str.__ne__, usual, text)) < 2:
            return usual
        similar = [
            candidate.text
            for candidate in typo_candidates(problem.dialect, text, True)
            if candidate.pattern.marks == model.marks
            and problem.is_exact(candidate.text, line, move)
        ]
        if usual in similar or not similar or len(similar[0]) < len(usual):
            return usual
        # A character that is put in would not be spaced as the others are.
        return usual if len(similar[0]) > len(text) and " " in text else similar[0]
