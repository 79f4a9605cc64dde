"""Where one game ends and the next begins, and what was found in each."""

from typing import Final

from chesslang.ir import Batch, Comment, Instruction, Notice, Place, Result
from chesslang.limits import MAX_GAME_ITEMS
from chesslang.machine.counting import Counter
from chesslang.machine.findings import Answer, Cause, Finding, Step
from chesslang.machine.game import Game, Line
from chesslang.machine.geometry import EMPTY
from chesslang.machine.header import Header
from chesslang.machine.lookahead import Lookahead
from chesslang.machine.position import STANDARD_START, Position
from chesslang.machine.problems import Problems
from chesslang.machine.warnings import false_result

Event = Game | Finding | Answer | Step

# Where a game stands: nothing of it read yet, in its tags, in its moves, or past its result.
IDLE: Final = 0
HEADER: Final = 1
MOVES: Final = 2
ENDED: Final = 3

_NOWHERE: Final = Place(Batch("", 0, [""], [Instruction()]), 0)


class Settings:
    def __init__(
        self, *, script: bool, needs_position: bool, rules: bool = True, steps: bool = False
    ) -> None:
        self.script: Final = script
        self.needs_position: Final = needs_position
        self.rules: Final = rules
        self.steps: Final = steps


class Branch:
    """An open variation."""

    def __init__(self, parent: Line, opener: Place, findings: int, number: int) -> None:
        self.parent: Final = parent
        self.opener: Final = opener
        self.findings: Final = findings  # How many were held when it opened.
        self.number: Final = number


class Sequencer:
    """The state that the interpreter's instructions act on."""

    def __init__(self, settings: Settings) -> None:
        self.settings: Final = settings
        self.games = 0
        self.stopped = False
        self.keeps_notes = True  # If not, comments, glyphs and variations are checked only.
        self._events: list[Event] = []
        self._problems: Final = Problems()
        self._loose: list[Comment] = []  # Comments that no game has taken yet.
        self._loose_starts_line = False
        self._phase = IDLE
        self._game = Game(STANDARD_START, _NOWHERE)
        self._line = self._game.line
        self._header = Header()
        self._branches: list[Branch] = []
        self._counter: Counter | None = None
        self._inner_result: tuple[Result, Place] | None = None
        self._lookahead = Lookahead()
        self._room = MAX_GAME_ITEMS
        self._last_number = 0
        self._muted = False

    def _take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def _spend(self, size: int, place: Place) -> None:
        if self.settings.script or self._muted:
            return
        self._room -= size
        if self._room < 0 and not self._game.failed:
            self._enter_game(place)
            self._error(
                place, "limit-exceeded", f"this game has more than {MAX_GAME_ITEMS:,} items"
            )
            self._muted = True

    # Findings.

    def _report(self, finding: Finding) -> None:
        if self._muted:
            return
        if finding.is_error:
            self._game.failed = True
        self._problems.held.append(finding)
        if self.settings.script or self._phase == IDLE or self._problems.is_full():
            self._release_findings()

    def _report_all(self, findings: list[Finding]) -> None:
        for finding in findings:
            self._report(finding)

    def _error(self, place: Place, code: str, message: str, label: str = "") -> None:
        self._report(Finding(True, place, Cause(code, message, label)))

    def _warn(self, place: Place, code: str, message: str, label: str = "") -> None:
        self._report(Finding(False, place, Cause(code, message, label)))

    def _release_findings(self) -> None:
        numbered = self._phase != IDLE and not self.settings.script
        self._events.extend(self._problems.release(self._game.number if numbered else 0))

    def _notice(self, notice: Notice, place: Place) -> None:
        cause = Cause(notice.code, notice.message, advice=notice.advice)
        self._report(Finding(False, place.within(notice.span), cause))

    # The start and end of a game.

    def _begin(self, place: Place, phase: int, numbered: bool) -> None:
        own_comments = self._phase == IDLE or (phase == MOVES and self._loose_starts_line)
        comments = self._loose if own_comments else []
        if own_comments:
            self._loose = []
        escape_lines = self._game.escape_lines if self._phase == IDLE else 0
        self._end_game()
        start = Position([EMPTY] * 64) if self.settings.script else STANDARD_START
        game = self._game = Game(start, place)
        game.is_script, game.escape_lines = self.settings.script, escape_lines
        game.line.position.odd = not self.settings.rules
        game.line.start = game.line.position.copy() if game.line.position.odd else start
        if phase == HEADER:
            game.preamble = comments
        else:
            game.line.notes.extend([(0, comment) for comment in comments])
        self._phase, self._line = phase, game.line
        self._header, self._lookahead = Header(), Lookahead()
        self._room, self._last_number = MAX_GAME_ITEMS, 0
        if numbered:
            self._number_game()

    def _number_game(self) -> None:
        if not self._game.number:
            self.games += 1
            self._game.number = self.games

    def _enter_game(self, place: Place) -> None:
        """Make sure that a game is in its moves."""
        if self._phase == IDLE or self._phase == ENDED:
            self._begin(place, MOVES, True)
            if self.settings.needs_position:
                self._error(place, "missing-position", "there is no position before this")
        elif self._phase == HEADER:
            self._phase = MOVES
            if not self._game.failed:
                self._report_all(self._header.apply(self._game, self.settings.rules))
        self._number_game()

    def _end_game(self) -> None:
        if self._phase == IDLE:
            return
        game = self._game
        if self._phase == HEADER:
            self._enter_game(game.place)
        if self._branches and not self._muted:
            self._problems.forget_rules_since(self._branches[0].findings)
            self._error(
                self._branches[0].opener, "unclosed-variation", "this variation is never closed"
            )
        if self._counter is not None:
            wrong_count = self._counter.finding("command" if game.is_script else "move")
            if wrong_count is not None:
                self._report(wrong_count)
        if not game.result and self._header.result_place is not None:
            self._check_result(self._header.result_place)
        game.line.notes.extend([(len(game.line.moves), comment) for comment in self._loose])
        self._release_findings()
        if game.number:
            self._events.append(game)
        self._phase, self._muted, self._loose, self._loose_starts_line = IDLE, False, [], False
        self._branches, self._counter, self._inner_result = [], None, None

    def _settle_inner_result(self) -> None:
        """A result in a variation ended the game after all, since no bracket followed it."""
        if self._inner_result is not None:
            self._inner_result, self._phase = None, ENDED

    def _check_result(self, place: Place) -> None:
        cause = None if self._game.failed or not self.settings.rules else false_result(self._game)
        if cause is not None:
            self._report(Finding(False, place, cause))
