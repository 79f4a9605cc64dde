"""From a page to its games."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from chesslang import ir
from chesslang.diagnostics import join_words
from chesslang.extraction.candidates import Candidate, candidates
from chesslang.extraction.contenders import contenders
from chesslang.extraction.doubts import doubts
from chesslang.extraction.landmarks import Landmarks
from chesslang.extraction.main_lines import MainLine
from chesslang.extraction.notes import Annotator
from chesslang.extraction.page import Page
from chesslang.extraction.quoting import embedded_game
from chesslang.extraction.sifting import FEWEST_PLIES, LONG_SCORE, may_be_game, outermost
from chesslang.extraction.surroundings import Surroundings
from chesslang.extraction.tokens import Token
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.movegen import is_checkmate
from chesslang.rules.pieces import SIDE_NAMES, WHITE

SOURCE_TAG = "ExtractedFrom"

_PLIES_PER_GUESS = 10
# A search is slow, so a page may have only so many that leave their game cut short.
_VAIN_SEARCHES, _CHARACTERS_PER_VAIN_SEARCH = 20, 3_000

State = Literal["whole", "repaired", "cut short", "lost"]


@dataclass(frozen=True)
class Wishes:
    markup: str | None = None
    notes: bool = True
    guess: bool = False
    min_plies: int | None = None


@dataclass
class Find:
    """A lost one goes wrong too soon to leave a game, and is only to be reported."""

    game: PlayedGame
    dialect: Dialect
    state: State


class Extraction:
    def __init__(self, page: Page, file: str, wishes: Wishes) -> None:
        self._page = page
        self._file = file
        self._wishes = wishes
        self._fewest = FEWEST_PLIES if wishes.min_plies is None else wishes.min_plies
        self._marks = Landmarks(page)
        self._searches_left = _VAIN_SEARCHES + len(page.text) // _CHARACTERS_PER_VAIN_SEARCH

    def finds(self, registry: Registry, dialect: Dialect | None) -> Iterator[Find]:
        dialects = [dialect] if dialect else contenders(registry, self._page.text)
        found = candidates(self._page, self._marks, dialects)
        chosen = list(outermost([one for one in found if may_be_game(one, self._wishes.min_plies)]))
        starts = [one.chain.start for one in chosen] + [len(self._page.text)]
        reached = games = 0
        for index, candidate in enumerate(chosen):
            chain = candidate.chain
            following = index + 1
            while starts[following] < chain.end:
                following += 1
            room = (min(reached, chain.start), starts[following])
            around = Surroundings(self._page, self._marks, candidate, room)
            if find := self._find(candidate, around):
                games += find.state != "lost"
                find.game.raw.number = games * (find.state != "lost")
                yield find
            reached = max(reached, chain.links[-1].run.stretch.end)

    def _find(self, candidate: Candidate, around: Surroundings) -> Find | None:
        find = self._embedded(candidate, around) or self._threaded(candidate, around)
        if find is not None and find.state != "lost":
            game = find.game
            game.tags[SOURCE_TAG] = f"{self._file}:{game.line_number()}"
            if candidate.rivals:
                game.diagnostics.append(
                    PendingDiagnostic(False, game.span, _guessed_dialect(candidate))
                )
            game.diagnostics.sort(key=PendingDiagnostic.offset)
        return find

    def _embedded(self, candidate: Candidate, around: Surroundings) -> Find | None:
        game = embedded_game(self._page, candidate, around.extent)
        if game is not None and not self._wishes.notes:
            game.main_line.annotations.clear()
        return None if game is None else Find(game, candidate.dialect, "whole")

    def _threaded(self, candidate: Candidate, around: Surroundings) -> Find | None:
        page = self._page
        main = MainLine(page, candidate, around.extent, around.result)
        # Moves from a diagram would be legal too, with enough guesses.
        is_begun = len(main.game.main_line.moves) >= FEWEST_PLIES or candidate.chain.has_tags
        most = None if is_begun else len(main.plies) // _PLIES_PER_GUESS + 1
        if self._searches_left:
            main.mend(self._wishes.guess, most)
            self._searches_left -= main.is_cut_short
        game = main.game
        if game.failed or len(game.main_line.moves) < self._fewest:
            is_meant = game.failed or game.tags or len(main.plies) >= LONG_SCORE
            return Find(game, candidate.dialect, "lost") if is_meant else None
        if self._wishes.notes:
            Annotator(page, candidate, main, around.footnotes()).annotate(
                around.lead(), around.tail()
            )
        if not game.tags and (players := around.players()):
            game.tags.update(zip(map(str.capitalize, SIDE_NAMES), players, strict=True))
        for run, cause in doubts(page.text, candidate):
            place = main.quotation.add(Token(ir.Instruction(ir.PUNCTUATION), run.start, run.end))
            game.diagnostics.append(PendingDiagnostic(False, place, cause))
        if main.is_cut_short:
            return Find(game, candidate.dialect, "cut short")
        if not game.final_result() and is_checkmate(game.main_line.position):
            game.result = ir.BLACK_WINS if game.main_line.position.turn == WHITE else ir.WHITE_WINS
        return Find(game, candidate.dialect, "repaired" if main.repairs else "whole")


def _guessed_dialect(candidate: Candidate) -> Message:
    names = join_words([one.name for one in candidate.rivals])
    message = f"this is read as {candidate.dialect.name}, but is another game in {names}"
    return Message("guessed-dialect", message, advice="choose with --dialect")
