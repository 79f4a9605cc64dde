"""Plays a path's moves with the interpreter, and repairs its misprints."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import count_of, join_words, quoted
from chesslang.extraction.documents.document import Document
from chesslang.extraction.documents.figurines import FIGURINES, with_knights
from chesslang.extraction.games.mapped_tokens import MappedTokens
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.moves.sequences import PrintedMove
from chesslang.extraction.moves.tokenizer import ProseToken
from chesslang.extraction.search.beam_search import MAX_GAME_PLIES
from chesslang.extraction.search.candidates import CandidateGame
from chesslang.extraction.search.legality import try_moves
from chesslang.extraction.search.scoring import BeamState
from chesslang.extraction.search.unknown_pieces import possible_roles
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.repair.line_repair import MoveChange, repair_line
from chesslang.repair.written_line import ILLEGIBLE, WrittenToken
from chesslang.rules.pieces import NO_SIDE, PAWN, ROLE_NAMES

_SHORTEST_LINE = 4  # Fewer plies than this in a sentence may be a note's.
_FARTHEST_EVIDENCE = 2_000  # Moves this many characters away cannot prove a legal move wrong.
_BEYOND_REPAIR = ""  # The text of a ply that the repair search must not be given.


@dataclass
class MainLinePly:
    """A move of the main line. Its token is where the document has the move, or should have it."""

    token: ProseToken
    text: str
    printed: PrintedMove | None = None
    number_token: ProseToken | None = None
    is_in_sentence: bool = False
    """It stands almost alone in a sentence."""
    is_distant: bool = False
    """A heading or much prose stands between it and the move before."""
    repair: Message | None = None
    is_guess: bool = False


class MainLine:
    """A candidate's moves as a played game. `span` is the part of the text that it may draw on."""

    def __init__(
        self,
        document: Document,
        breaks: SectionBreaks,
        candidate: CandidateGame,
        span: ir.Span,
        result: ProseToken | None,
    ) -> None:
        self._document, self._breaks = document, breaks
        self._path, self._dialect = candidate.path, candidate.scope.dialect
        self._result = result
        self._span = span
        self.plies = [ply for state in self._path.states for ply in self._plies_of(state)]
        self._enforce_limit()
        self._name_unknown_pieces()
        self.game, self.tokens = self._play()

    @property
    def is_cut_short(self) -> bool:
        return len(self.game.main_line.moves) < len(self.plies)

    @property
    def played_plies(self) -> list[MainLinePly]:
        return self.plies[: len(self.game.main_line.moves)]

    def _plies_of(self, state: BeamState) -> Iterator[MainLinePly]:
        fragment, first = state.fragment, state.moves[0]
        if state.missing_plies:
            message = f"{count_of(state.missing_plies, 'move')} before this cannot be found"
            error = ir.ErrorToken("statement", Code.MISSING_MOVES, message)
            text = ILLEGIBLE if state.missing_plies == 1 else _BEYOND_REPAIR
            yield MainLinePly(ProseToken(error, first.start, first.end), text)
        is_in_sentence = not fragment.is_prominent and len(fragment.sequence.moves) < _SHORTEST_LINE
        gap_start = (
            state.parent.fragment.end if state.parent and not state.is_first else first.start
        )
        is_distant = first.start - gap_start > _FARTHEST_EVIDENCE
        is_distant = is_distant or self._breaks.headings.any_between(gap_start, first.start)
        has_numbers = self._has_true_numbers()
        for move in state.moves:
            text = " ".join(self._document.text[move.token.start : move.token.end].split())
            number = move.number_token if has_numbers else None
            ply = MainLinePly(move.token, with_knights(text), move, number, is_in_sentence)
            ply.is_distant = is_distant and move is first
            yield ply

    def _has_true_numbers(self) -> bool:
        """Whether the move numbers are the game's. After a FEN, a book may count from 1 again."""
        given = self._path.preamble.position if self._path.preamble else None
        if given is None or given.turn == NO_SIDE:
            return True
        return given.fullmove_number == self._path.moves[0].number

    def _enforce_limit(self) -> None:
        if len(self.plies) > MAX_GAME_PLIES:
            message = f"this game has more than {MAX_GAME_PLIES:,} plies"
            error = ir.ErrorToken("statement", Code.LIMIT_EXCEEDED, message)
            token = replace(self.plies[MAX_GAME_PLIES].token, instruction=error, by_role=None)
            self.plies[MAX_GAME_PLIES:] = [MainLinePly(token, _BEYOND_REPAIR)]

    def _name_unknown_pieces(self) -> None:
        """Choose a piece for each figurine that the document as a whole has not settled."""
        tokens = [ply.token for ply in self.plies]
        by_move = possible_roles(self._document.text, self._path.start_position(), tokens)
        for ply, roles in zip(self.plies, by_move, strict=False):
            if ply.token.by_role is not None:
                role, others = roles[0], [f"a {ROLE_NAMES[other]}" for other in roles[1:]]
                ply.token = replace(ply.token, instruction=ply.token.by_role[role], by_role=None)
                ply.text = FIGURINES[role] * (role != PAWN) + ply.text[1:]
                label = f"it could also be {join_words(others)}" if others else "nothing else fits"
                message = f"the unknown piece in this move is read as a {ROLE_NAMES[role]}"
                ply.repair, ply.is_guess = Message(Code.UNKNOWN_PIECE, message, label), bool(others)
        for ply in self.plies[len(by_move) :]:
            if ply.token.by_role is not None:
                error = ir.ErrorToken("statement", Code.BAD_MOVE, "no piece can make this move")
                ply.token, ply.text = replace(ply.token, instruction=error), _BEYOND_REPAIR

    def _play(self) -> tuple[PlayedGame, MappedTokens]:
        tokens, preamble = MappedTokens(self._document, self._span), self._path.preamble
        repairs = list[PendingDiagnostic]()
        for token in preamble.tokens if preamble else ():
            tokens.add(token)
        for ply in self.plies:
            if ply.number_token is not None and ply.printed is not None:
                number = ir.MoveNumber(ply.printed.number or 0, True, ply.printed.for_black)
                tokens.add(replace(ply.number_token, instruction=number))
            span = tokens.add(ply.token)
            if ply.repair is not None:
                repairs.append(PendingDiagnostic(False, span, ply.repair))
        if self._result is not None:
            tokens.add(self._result)
        game = self._dialect.interpreter(partial=True).play(tokens.raw)
        self._number_like_document(game.main_line)
        # The first error ends the game, and what follows it may not even be moves.
        errors = [problem for problem in game.diagnostics if problem.is_error][:1]
        last = errors[0].span.index if errors else tokens.raw.last
        warnings = [problem for problem in game.diagnostics + repairs if not problem.is_error]
        game.diagnostics = [warning for warning in warnings if warning.span.index <= last] + errors
        game.main_line.annotations.clear()
        return game, tokens

    def _number_like_document(self, line: Line) -> None:
        """Give a game that starts from a diagram the document's move numbers, and not 1, 2, 3."""
        given = self._path.preamble.position if self._path.preamble else None
        if given is not None and given.cells and "fullmove_number" not in given.spans:
            shift = self._path.start_position().fullmove_number - line.start.fullmove_number
            line.start = line.start.copy()
            line.start.fullmove_number += shift
            line.position.fullmove_number += shift

    def repair(self, guess: bool, most_changes: int | None) -> None:
        """Make the repairs up to the first one that is not sure or, with `guess`, all of them.

        No repair is made if the line needs more than `most_changes`.
        """
        plies = list(takewhile(lambda ply: ply.text != _BEYOND_REPAIR, self.plies))
        if self.game.failed or len(self.game.main_line.moves) >= len(plies):
            return
        tokens, ply_indexes = list[WrittenToken](), list[int]()
        for index, ply in enumerate(plies):
            if ply.number_token and ply.printed:
                tokens.append(WrittenToken(str(ply.printed.number), ply.printed.number or 0))
            tokens.append(WrittenToken(ply.text))
            ply_indexes += [index] * (len(tokens) - len(ply_indexes))
        repair = repair_line(self._dialect, Line(self.game.main_line.start), tokens, guess=guess)
        # The interpreter accepts a false mark, and warns of it.
        changes = [change for change in repair.changes if not change.is_mark_only]
        slips = sum(not change.habit for change in changes)
        if most_changes is not None and (slips > most_changes or not repair.is_complete):
            return
        located = [(ply_indexes[change.index], change) for change in changes]
        accepted = list(takewhile(lambda pair: self._accepts(*pair, guess), located))
        for index, change in reversed(accepted):
            self._apply(index, change)
        if accepted:
            self.game, self.tokens = self._play()

    def _accepts(self, index: int, change: MoveChange, guess: bool) -> bool:
        if ILLEGIBLE in change.new or self._serves_only_distant_moves(index, change):
            return False
        # An illegal move that stands alone in a sentence may be a note's, and no misprint.
        changed = self.plies[index:][: len(change.old) or 1]
        return guess or (change.is_sure and not any(ply.is_in_sentence for ply in changed))

    def _serves_only_distant_moves(self, index: int, change: MoveChange) -> bool:
        """Whether the moves are legal as printed from a change up to a heading or a long gap.

        What follows there may be another game, so it is no evidence against these moves.
        """
        later = enumerate(self.plies[index + 1 :], index + 1)
        end = next((at for at, ply in later if ply.is_distant), None)
        if end is None:
            return False
        moves = [ply.printed for ply in self.plies[index:end] if ply.printed is not None]
        return len(moves) == end - index and bool(try_moves([change.line], moves)[0])

    def _apply(self, index: int, change: MoveChange) -> None:
        count = len(change.old)
        old, nearest = self.plies[index : index + count], self.plies[: index + 1][-1]
        new = []
        for position, text in enumerate(change.new):
            source = old[position] if position < count else MainLinePly(nearest.token, "")
            token = replace(source.token, instruction=self._dialect.read(text))
            new.append(MainLinePly(token, text, source.printed))
        self.plies[index : index + count] = new
        for ply in self.plies[: index + 1][-1:]:
            ply.repair, ply.is_guess = _describe(change), not change.is_sure


def _describe(change: MoveChange) -> Message:
    old, new = (quoted(" ".join(texts), 80) for texts in (change.old, change.new))
    if set(change.old) <= {ILLEGIBLE}:
        message = f"{new} is supplied before this"
    else:
        message = f"{old} is read as {new}" if change.new else f"{old} is left out before this"
    label = change.outcome if change.is_sure else f"a guess: {change.outcome}"
    return Message(Code.REPAIRED_MOVE, message, label)
