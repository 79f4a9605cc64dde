"""Turns a stream of text into raw games, in bounded memory.

The reader tokenizes the text that has arrived and splits it into games. It releases a game only
once it has seen the start of the next, so each raw game is whole and lies in one token buffer.
The text of the last game is held back, and tokenized again when more has arrived.

A script is the exception. Its lines are released at once, so that typed commands are answered.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from operator import attrgetter

from chesslang import ir
from chesslang.codes import Code
from chesslang.grammar.expression import NamedRule, alternatives, literals, rule_names, walk
from chesslang.io.text_stream import BYTE_ORDER_MARK, CHUNK_SIZE, TextChunk, normalize_chunks
from chesslang.limits import MAX_COMMENT_CHARACTERS, MAX_GAME_TOKENS, MAX_TOKEN_CHARACTERS
from chesslang.parser.error_tokens import binary_input_token
from chesslang.parser.lexer import Lexer
from chesslang.parser.lowering import Lowering
from chesslang.parser.original_text import OriginalText
from chesslang.parser.raw_game_checks import (
    enforce_limits,
    is_too_long,
    read_forfeit,
    warn_of_foreign_bytes,
)
from chesslang.parser.splitter import MISSING_RESULT, GameSplitter, RawGame, number_games
from chesslang.parser.titles import MAX_TITLE_CHARACTERS
from chesslang.parser.token_rules import TokenRules
from chesslang.parser.tokens import LEX_EVERYTHING, LEX_KINDS, TokenBuffer

# So many characters are kept before a buffer, for excerpts. As many at its end are held back,
# since the text that follows could change their tokens.
_CONTEXT = 300
_LONG_GAME = 200_000  # In characters.
# How much of an input's first game is looked at to tell whether each line is a game of its own.
_SAMPLED_LINES = 30
_SAMPLED_CHARACTERS = 20_000
_LINES_PER_BAD_LINE = 10
_GAME_PER_LINE = ir.LexWarning(
    Code.GAME_PER_LINE,
    "each line is read as a game of its own",
    label="the lines are not legal as one game, but are from the start position",
)

_BLANK = ir.Instruction(ir.PUNCTUATION)

_has_result = attrgetter("has_result")


@dataclass
class StreamOffset:
    """Where in an input the reading starts, and what has been seen before that."""

    line: int = 1
    games: int = 0
    warned_of_bytes: bool = False


class Reader:
    """Reads the texts of one dialect.

    `is_legal` says whether a raw game can be played. It serves only to recognise opening books.
    """

    def __init__(self, lowering: Lowering, is_legal: Callable[[RawGame], bool]) -> None:
        self.lowering = lowering
        self.token_rules = TokenRules(lowering)
        self.lexer = Lexer(self.token_rules)
        self.is_line_based = not re.fullmatch(lowering.grammar.regex("space"), "\n")
        self._is_legal = is_legal

    def read_games(
        self,
        chunks: Iterable[str],
        start: StreamOffset | None = None,
        keep_source: bool = False,
        detail: int = LEX_EVERYTHING,
    ) -> Iterator[list[RawGame]]:
        """Yield a list of raw games for each stretch of input, without waiting for later text.

        With `keep_source`, the sources of the raw games add up to the input, even where a fatal
        error ends the reading. `detail` is one of the lexer's modes.
        """
        return _Stream(self, start or StreamOffset(), keep_source, detail).read(iter(chunks))

    def read_text(self, text: str, line: int = 1) -> list[RawGame]:
        """Return the raw games of a complete text, whose line ends are already normalized."""
        return _Stream(self, StreamOffset(line), False, LEX_EVERYTHING).read_text(text)

    def tokenize(self, text: str) -> TokenBuffer:
        """Return the tokens of a complete, normalized text. No line is taken for a title."""
        return self.lexer.tokenize(text, 0, len(text))

    def split(self, buffer: TokenBuffer) -> list[RawGame]:
        """Return the numbered raw games of a complete buffer, such as one record of a table."""
        games = GameSplitter(buffer, False).split(len(buffer.text))
        enforce_limits(games)
        number_games(games, 0, False)
        self.read_forfeits(games)
        return games

    def read_forfeits(self, games: list[RawGame]) -> None:
        """Give a result to each game with tags that ends in the sign of a forfeit."""
        if "forfeit_result" in self.lowering.grammar.layout_names:
            for game in filterfalse(_has_result, games):
                if game.tag_indexes:
                    read_forfeit(game, self.lowering)

    def has_game_per_line(self, text: str) -> bool:
        """Return whether lines of moves are separate games, as in an engine's opening book.

        They are if they are not legal as one game, and each is legal from the start position. One
        line in ten may have a mistake. Lines of one move each are more likely a game with a slip.
        """
        lines = [line for line in text.split("\n") if line.strip()][:_SAMPLED_LINES]
        if len(lines) < 2 or self._is_legal(self._as_one_game("\n".join(lines))):
            return False
        games = [self._as_one_game(line) for line in lines]
        bad_lines = sum(not self._is_legal(game) for game in games)
        has_long_line = any(game.last > 1 for game in games)
        return has_long_line and bad_lines <= len(lines) // _LINES_PER_BAD_LINE

    def _as_one_game(self, text: str) -> RawGame:
        return GameSplitter(self.tokenize(text), False).split(len(text))[0]

    @cached_property
    def strict_comment_openers(self) -> tuple[str, ...]:
        """The texts that open a comment which is unreadable until its end has arrived."""
        comments = [
            rule
            for rule in walk(self.lowering.grammar.layout)
            if isinstance(rule, NamedRule)
            and rule.name == "comment"
            and "unclosed" not in rule_names(rule)
        ]
        forms = (list(literals(form)) for rule in comments for _, form in alternatives(rule))
        return tuple(texts[0] for texts in forms if len(texts) > 1)


class _Stream:
    """The state of reading one input."""

    def __init__(self, reader: Reader, start: StreamOffset, keep_source: bool, mode: int) -> None:
        self._reader = reader
        self._mode = mode
        self._is_script = reader.lowering.grammar.is_script
        self._original = OriginalText() if keep_source else None
        # The text in hand. What lies before `_begin` has been released, and is kept as context.
        self._text, self._begin = "", 0
        self._line, self._column = start.line, 1  # Of the first character in hand.
        self._last_line = start.line  # Of the last one.
        self._game_count = start.games
        self._at_top = start.line == 1  # Nothing of the input has been released yet.
        self._continues = False  # The last raw game that was released is not finished.
        self._is_in_game = False  # That raw game was no stray text.
        self._seeks_foreign_bytes = not start.warned_of_bytes
        self._is_clean = True  # No chunk so far can hold a NUL or an undecodable byte.
        self._lacks_result_above = False
        self._game_per_line: bool | None = None  # None until the first game has shown it.

    def read(self, texts: Iterator[str]) -> Iterator[list[RawGame]]:
        chunks = normalize_chunks(self._strip_byte_order_mark(texts), CHUNK_SIZE)
        pending, new_characters = [self._text], 0
        for chunk in chunks:
            if chunk is not None:
                pending.append(chunk.normalized)
                new_characters += len(chunk.normalized)
                self._last_line += chunk.line_count
                self._is_clean &= chunk.is_clean
                if self._original is not None:
                    self._original.add(chunk)
                is_trickling = len(chunk.normalized) < CHUNK_SIZE // 2
                if new_characters < _characters_to_wait_for(len(self._text), is_trickling):
                    continue
            self._text = "".join(pending)
            games = self._take_complete_games(chunk is None)
            if games:
                yield self._release(games)
            if games and games[-1].stops_reading:
                if self._original is not None:
                    yield from ([_unread_text(rest)] for rest in chunks if rest is not None)
                return
            pending, new_characters = [self._text], 0

    def read_text(self, text: str) -> list[RawGame]:
        self._text, self._is_clean = text, False
        return self._release(self._take_complete_games(True))

    def _strip_byte_order_mark(self, texts: Iterator[str]) -> Iterator[str]:
        first = next(filter(None, texts), "")
        mark = BYTE_ORDER_MARK * (self._line == 1 and first.startswith(BYTE_ORDER_MARK))
        if self._original is not None:
            self._original.byte_order_mark = mark
        yield first.removeprefix(mark)
        yield from texts

    def _take_complete_games(self, is_final: bool) -> list[RawGame]:
        """Return the raw games in hand that no further text could change."""
        buffer, end = self._tokenize(is_final)
        games = GameSplitter(buffer, self._continues, bool(self._game_per_line)).split(end)
        if self._lacks_result_above and buffer.instructions:
            games[0].problems.insert(0, (max(games[0].opener, 0), MISSING_RESULT))
        if _ends_fatally(buffer):
            self._mark_stop(games[-1])
            return games
        if self._game_per_line is None and self._detect_game_per_line(games, is_final):
            return self._take_games_by_line(is_final)
        return games if is_final else self._hold_back_last(games, end)

    def _mark_stop(self, game: RawGame) -> None:
        """Turn the game that ends in a fatal error into stray text, which every command reports.

        Its other tokens are blanked, since they may be placeholders that cannot be played.
        """
        game.stops_reading, game.opener = True, -1
        if not self._is_script:
            count = game.last - 1 - game.first
            game.buffer.instructions[game.first : game.last - 1] = [_BLANK] * count
            game.tag_indexes.clear()
            game.problems.clear()

    def _tokenize(self, is_final: bool) -> tuple[TokenBuffer, int]:
        """Return the tokens that no further text could change, and where their text ends."""
        text, begin = self._text, self._begin
        if self._at_top and (binary := binary_input_token(text)):
            buffer = TokenBuffer(text)
            buffer.add(binary, 0, len(text))
            return buffer, len(text)
        end, margin = len(text), 0
        if not is_final:
            end = text.rfind("\n", max(begin, len(text) - MAX_TOKEN_CHARACTERS)) + 1
            margin = 0 if self._reader.is_line_based else _CONTEXT
            if not end:
                end, margin = len(text), MAX_TOKEN_CHARACTERS
        titles_before = MAX_TITLE_CHARACTERS * self._at_top if self._is_script else end
        buffer = self._reader.lexer.tokenize(text, begin, end, titles_before, self._mode)
        buffer.line, buffer.column = self._line, self._column
        if is_final or _ends_fatally(buffer):
            return buffer, len(text)
        count = min(bisect_right(buffer.ends, end - margin), self._first_open_comment(buffer))
        end = buffer.starts[count] if count < len(buffer.starts) else end
        buffer.truncate(count)
        return buffer, end

    def _first_open_comment(self, buffer: TokenBuffer) -> int:
        """Return the index of the first error token that could become a comment, or the count."""
        openers = self._reader.strict_comment_openers
        for index, instruction in enumerate(buffer.instructions if openers else []):
            if instruction.kind == ir.ERROR:
                start = buffer.starts[index]
                is_near_end = len(buffer.text) - start < MAX_COMMENT_CHARACTERS
                if is_near_end and buffer.text.startswith(openers, start):
                    return index
        return len(buffer.instructions)

    def _detect_game_per_line(self, games: list[RawGame], is_final: bool) -> bool:
        """Decide from the first game whether each line is a game, if enough of it is in hand."""
        first = next((game for game in games if game.opener >= 0), None)
        if first is None:
            return False
        buffer = first.buffer
        if buffer.instructions[first.opener].kind != ir.MOVE:
            self._game_per_line = False
            return False
        start = buffer.starts[first.opener]
        sample = buffer.text[start : min(first.end, start + _SAMPLED_CHARACTERS)]
        is_cut = first.end > start + _SAMPLED_CHARACTERS
        if is_cut or is_final or any(game.opener > first.opener for game in games):
            whole_lines = sample.rpartition("\n")[0] if is_cut else sample
            self._game_per_line = self._reader.has_game_per_line(whole_lines)
        return bool(self._game_per_line)

    def _take_games_by_line(self, is_final: bool) -> list[RawGame]:
        """Split the text in hand again, now that each line is known to be a game."""
        self._mode = max(self._mode, LEX_KINDS)  # No placeholder may cover a line end.
        games = self._take_complete_games(is_final)
        numbered = [game for game in games if game.opener >= 0]
        if self._at_top and numbered:
            warned = numbered[:2][-1]
            warned.problems.append((warned.opener, _GAME_PER_LINE))
        return games

    def _hold_back_last(self, games: list[RawGame], end: int) -> list[RawGame]:
        """Return the games without those that the next text may go on with."""
        last = games[-1]
        if self._is_script:
            may_be_title = self._at_top and last.opener < 0 and end < MAX_TITLE_CHARACTERS
            last.is_open = True
            return [] if may_be_title else games
        if is_too_long(last) or last.continues:
            last.is_open, self._lacks_result_above = True, False
            return games
        # Stray text may yet turn out to be a title, unless there is too much of it for that.
        held = next((index for index in reversed(range(len(games))) if games[index].opener >= 0), 0)
        held = -1 if end - games[held].begin > _LONG_GAME else held
        self._lacks_result_above = games[held].lacks_result_above()
        return games[:held]

    def _release(self, games: list[RawGame]) -> list[RawGame]:
        """Number and check complete games, and move past their text."""
        buffer = games[-1].buffer
        if not self._is_script and (games[0].continues or len(buffer.text) > MAX_GAME_TOKENS):
            enforce_limits([game for game in games if not game.stops_reading])
        goes_on = games[0].continues and self._is_script and self._is_in_game
        self._game_count = number_games(games, self._game_count, goes_on)
        self._is_in_game = games[-1].number > 0
        self._reader.read_forfeits(games)
        if self._seeks_foreign_bytes and not self._is_clean:
            self._seeks_foreign_bytes = not warn_of_foreign_bytes(games)
        self._at_top, self._continues = False, games[-1].is_open
        if not self._is_script:
            games[-1].is_open = games[0].continues = False
        self._advance(buffer, games[-1].end)
        return games

    def _advance(self, buffer: TokenBuffer, resume: int) -> None:
        """Drop the text before `resume`, except for some context from the same line."""
        text = buffer.text
        keep = max(text.rfind("\n", 0, resume) + 1, resume - _CONTEXT)
        line_start = text.rfind("\n", 0, keep) + 1
        self._line = self._last_line - text.count("\n", keep)
        self._column = keep - line_start + (1 if line_start else self._column)
        self._text, self._begin = text[keep:], resume - keep
        if self._original is not None:
            buffer.original_text, self._original = self._original, self._original.after(keep)


def _characters_to_wait_for(held: int, is_trickling: bool) -> int:
    """Return how much new text is worth tokenizing the `held` characters again for."""
    if held > _LONG_GAME:
        return held
    return 0 if is_trickling else 16 * held


def _ends_fatally(buffer: TokenBuffer) -> bool:
    last = buffer.instructions[-1] if buffer.instructions else None
    return isinstance(last, ir.ErrorToken) and last.fatal


def _unread_text(chunk: TextChunk) -> RawGame:
    """Return a raw game with no tokens, which only carries the source of text after a stop."""
    buffer = TokenBuffer(chunk.normalized)
    buffer.original_text = OriginalText()
    buffer.original_text.add(chunk)
    game = RawGame(buffer, 0, 0)
    game.end = len(buffer.text)
    return game
