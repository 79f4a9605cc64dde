"""Runs the stages on one document, and says how far each game can be trusted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import join_words
from chesslang.extraction.documents.document import Document
from chesslang.extraction.documents.figurines import UNKNOWN_PIECE, with_knights
from chesslang.extraction.games.annotations import Annotator
from chesslang.extraction.games.context import GameContext
from chesslang.extraction.games.main_line import MainLine
from chesslang.extraction.games.mapped_tokens import play_embedded_game
from chesslang.extraction.games.unused_moves import find_unused_moves
from chesslang.extraction.moves.diagrams import find_diagrams
from chesslang.extraction.moves.dialects import shortlist_dialects
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.moves.tokenizer import marker
from chesslang.extraction.search.candidates import (
    CandidateGame,
    Scope,
    find_candidates,
    read_scopes,
)
from chesslang.extraction.search.doubts import find_doubts
from chesslang.extraction.search.filtering import (
    LONG_GAME,
    SHORTEST_GAME,
    fewest_plies,
    select_games,
)
from chesslang.extraction.search.unknown_pieces import infer_figurines, mark_unknown_symbols
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.movegen import is_checkmate
from chesslang.rules.pieces import WHITE

_PLIES_PER_CHANGE = 10
# A repair search that fails is slow, so a document may have only a limited number of those.
_FAILED_REPAIRS, _CHARACTERS_PER_FAILED_REPAIR = 20, 3_000
_FIGURINE_ROUNDS = 3


class Verdict(StrEnum):
    """How a game came out. The middle three are the values of the tag `ExtractedAs`."""

    WHOLE = "whole"
    REPAIRED = "repaired"
    CUT_SHORT = "cut short"
    DOUBTFUL = "doubtful"
    LOST = "lost"  # It goes wrong too soon to leave a game, and is only reported.


@dataclass(frozen=True)
class ExtractOptions:
    markup: str | None = None
    notes: bool = True
    guess: bool = False
    min_plies: int | None = None


@dataclass
class ExtractedGame:
    game: PlayedGame
    dialect: Dialect
    verdict: Verdict


class Extractor:
    """Finds the games of one document. `report_progress` is given the share that is done."""

    def __init__(
        self,
        document: Document,
        registry: Registry,
        options: ExtractOptions,
        report_progress: Callable[[float], None],
    ) -> None:
        self._document = document
        self._options = options
        self._report_progress = report_progress
        self._registry = registry
        self._diagrams = find_diagrams(document.text, registry.all_dialects())
        self._breaks = SectionBreaks(document, self._diagrams)
        self._repairs_left = _FAILED_REPAIRS + len(document.text) // _CHARACTERS_PER_FAILED_REPAIR
        self._scopes: list[Scope] = []
        self._used: list[ir.Span] = []
        self._inferred_figurines: dict[int, str] = {}  # By the offset of each one's first use.
        self.unused_move_count = 0

    def games(self, dialect: Dialect | None) -> Iterator[ExtractedGame]:
        """Yield the games in the order of the text. Without a dialect, each game's is detected."""
        chosen = select_games(self._find_candidates(dialect), self._options.min_plies)
        text = self._document.text
        starts = [candidate.path.start for candidate in chosen] + [len(text)]
        reached = 0
        for index, candidate in enumerate(chosen):
            path, following = candidate.path, index + 1
            while starts[following] < path.end:  # Skip the games that its notes quote.
                following += 1
            room = (min(reached, path.start), starts[following])
            context = GameContext(self._document, self._breaks, candidate, room)
            if extracted := self._embedded(candidate, context) or self._from_prose(
                candidate, context
            ):
                self._mark_as_used(candidate, context)
                self._report_rival_dialects(candidate, extracted)
                extracted.game.diagnostics.sort(key=PendingDiagnostic.offset)
                yield extracted
            reached = max(reached, path.last_fragment.sequence.end)
            self._report_progress(0.5 + 0.5 * reached / len(text))

    def document_warnings(self) -> Iterator[tuple[ir.Span, Message]]:
        """Yield the warnings that concern no single game, with their spans in the source.

        Call this after `games`, since it reports the moves that those have left over.
        """
        document = self._document
        for offset, figurine in sorted(self._inferred_figurines.items()):
            message = f"this unknown piece is read as {figurine} throughout the document"
            warning = Message(Code.UNKNOWN_PIECE, message, "the legal moves show that")
            yield document.source_span(offset, offset + 2), warning
        for passage in find_unused_moves(
            len(document.text), self._scopes, self._used, self._breaks
        ):
            self.unused_move_count += passage.count
            yield document.source_span(*passage.first), passage.describe()

    def _find_candidates(self, dialect: Dialect | None) -> list[CandidateGame]:
        document = self._document

        def shortlist() -> list[Dialect]:
            return (
                [dialect]
                if dialect
                else shortlist_dialects(self._registry, with_knights(document.text))
            )

        dialects = shortlist()
        if (marked := mark_unknown_symbols(document.text, dialects)) != document.text:
            document.text = marked
            dialects = shortlist()
        for rounds_left in reversed(range(_FIGURINE_ROUNDS)):
            self._scopes = []
            for count, shortlisted in enumerate(dialects, 1):
                self._scopes += read_scopes(document, shortlisted, self._diagrams)
                self._report_progress(0.4 * count / len(dialects))
            candidates = find_candidates(document.text, self._scopes, self._breaks)
            # Each figurine that is named lets the search follow the games further.
            if not (rounds_left and self._name_figurines(candidates)):
                break
        return candidates

    def _name_figurines(self, candidates: list[CandidateGame]) -> bool:
        """Replace the unknown pieces that the games prove, and return whether there were any."""
        text = self._document.text
        if not UNKNOWN_PIECE.search(text):
            return False
        figurines = infer_figurines(text, (candidate.path for candidate in candidates))
        self._inferred_figurines |= {text.index(key): value for key, value in figurines.items()}
        self._document.text = text.translate(str.maketrans(figurines))
        return bool(figurines)

    def _embedded(self, candidate: CandidateGame, context: GameContext) -> ExtractedGame | None:
        game = play_embedded_game(self._document, candidate, context.span)
        if game is None:
            return None
        if not self._options.notes:
            game.main_line.annotations.clear()
        return ExtractedGame(game, candidate.scope.dialect, Verdict.WHOLE)

    def _from_prose(self, candidate: CandidateGame, context: GameContext) -> ExtractedGame | None:
        document, path, dialect = self._document, candidate.path, candidate.scope.dialect
        main = MainLine(document, self._breaks, candidate, context.span, context.result)
        if self._repairs_left:
            # With enough changes, even moves that start from a picture could be made legal.
            is_under_way = len(main.played_plies) >= SHORTEST_GAME or path.has_tags
            most_changes = None if is_under_way else len(main.plies) // _PLIES_PER_CHANGE + 1
            main.repair(self._options.guess, most_changes)
            self._repairs_left -= main.is_cut_short
        game = main.game
        if game.failed or len(main.played_plies) < fewest_plies(path, self._options.min_plies):
            is_meant_as_game = game.failed or game.tags or len(main.plies) >= LONG_GAME
            return ExtractedGame(game, dialect, Verdict.LOST) if is_meant_as_game else None
        if self._options.notes:
            Annotator(document, candidate, main, context).annotate()
        if not path.has_tags:
            game.tags.update(context.header_tags())
        position = game.main_line.position
        if not game.final_result() and is_checkmate(position):
            game.result = ir.BLACK_WINS if position.turn == WHITE else ir.WHITE_WINS
        doubts = list(find_doubts(document.text, candidate, self._breaks, context.span[1]))
        for fragment, message in doubts:
            span = main.tokens.add(marker(fragment.start, fragment.end))
            game.diagnostics.append(PendingDiagnostic(False, span, message))
        return ExtractedGame(game, dialect, _verdict(main, bool(doubts)))

    def _mark_as_used(self, candidate: CandidateGame, context: GameContext) -> None:
        start = min(context.introduction_start(), candidate.path.start)
        self._used.append((start, max(context.tail[1], candidate.path.last_fragment.sequence.end)))
        self._used += [(note.start, note.end) for note in context.footnotes().values()]

    def _report_rival_dialects(self, candidate: CandidateGame, extracted: ExtractedGame) -> None:
        if not candidate.rivals or extracted.verdict is Verdict.LOST:
            return
        names = join_words([rival.name for rival in candidate.rivals])
        message = f"this is read as {extracted.dialect.name}, but is another game in {names}"
        warning = Message(Code.GUESSED_DIALECT, message, advice="choose with --dialect")
        extracted.game.diagnostics.append(PendingDiagnostic(False, extracted.game.span, warning))
        if extracted.verdict is not Verdict.CUT_SHORT:
            extracted.verdict = Verdict.DOUBTFUL


def _verdict(main: MainLine, has_doubts: bool) -> Verdict:
    if main.is_cut_short:
        return Verdict.CUT_SHORT
    if has_doubts or any(ply.is_guess for ply in main.plies):
        return Verdict.DOUBTFUL
    return Verdict.REPAIRED if any(ply.repair for ply in main.plies) else Verdict.WHOLE
