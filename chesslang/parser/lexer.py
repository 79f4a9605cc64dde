"""Divides a text into tokens, with regexes that are generated from the grammar.

Ordinary text goes through one of two fast loops, which give the same tokens: one uses `re`, and
the other the lazy DFA. Both stop at trouble, which is unreadable text, an error token or an
operation. The lexer then looks for a title on that line or recovers from the error, and goes on.
"""

import math
import re
from bisect import bisect_left
from functools import cached_property
from itertools import compress, islice, takewhile
from operator import attrgetter, not_
from typing import Any

from chesslang import build, ir
from chesslang.parser.dfa.dfa_lexer import DfaLexer
from chesslang.parser.recovery import Recovery
from chesslang.parser.rows import expand_rows
from chesslang.parser.titles import TitleFinder
from chesslang.parser.token_rules import TokenRules
from chesslang.parser.tokens import LEX_BOUNDARIES, LEX_EVERYTHING, LEX_KINDS, TokenBuffer

# The DFA repays the cost of building it only on long input, and beats `re` only when compiled.
_CHARACTERS_BEFORE_DFA = 30_000 if build.build_kind() == "compiled" else math.inf

_last_group = attrgetter("lastindex")
_kind = attrgetter("kind")
_is_trouble_kind = ir.OPERATION.__le__


class Lexer:
    """Tokenizes texts for one dialect. It never fails: bad text becomes error tokens."""

    def __init__(self, token_rules: TokenRules) -> None:
        self._token_rules = token_rules
        self._regex_lexer = RegexLexer(token_rules)
        self.recovery = Recovery(token_rules)
        self._titles = TitleFinder(token_rules, self.recovery, self.tokenize)
        field_rules = token_rules.move_field_rules
        self._move_field_lexer = Lexer(field_rules) if field_rules else self
        self.characters_before_dfa = _CHARACTERS_BEFORE_DFA

    def tokenize(
        self, text: str, begin: int, end: int, titles_before: int = 0, mode: int = LEX_EVERYTHING
    ) -> TokenBuffer:
        """Return the tokens of `text[begin:end]`.

        A line that starts before the offset `titles_before` may be taken for a title.
        """
        buffer, position, wanted_mode = TokenBuffer(text, begin), begin, mode
        self.characters_before_dfa -= end - begin
        fast_lexer = self._dfa_lexer if self.characters_before_dfa < 0 else self._regex_lexer
        while position < end:
            count, start = len(buffer.instructions), position
            position = fast_lexer.tokenize(buffer, position, end, mode)
            took_trouble = _ends_in_trouble(buffer, count)
            if not took_trouble and position == end:
                break
            trouble = buffer.starts[-1] if took_trouble else position
            if mode == LEX_BOUNDARIES:
                # Trouble is judged by its whole line, so read that again with nothing skipped.
                kept = bisect_left(buffer.ends, text.rfind("\n", start, trouble), count)
                position, mode = buffer.ends[kept - 1] if kept > count else start, LEX_KINDS
                buffer.truncate(kept)
                continue
            mode = wanted_mode
            if trouble < titles_before and (after := self._titles.take_title(buffer, trouble, end)):
                position = after
            elif not took_trouble:
                position = self.recovery.recover(buffer, position, end)
            last = buffer.instructions[-1]
            if isinstance(last, ir.ErrorToken) and last.fatal:
                break
        if self._token_rules.has_rows:
            tags = self._token_rules.grammar.tags
            return expand_rows(buffer, self._move_field_lexer.tokenize, tags)
        return buffer

    @cached_property
    def _dfa_lexer(self) -> DfaLexer:
        return DfaLexer(self._token_rules)


class RegexLexer:
    """The fast loop for short inputs, and for all inputs when nothing is compiled."""

    def __init__(self, token_rules: TokenRules) -> None:
        self._token_rules = token_rules
        self._rules = dict(enumerate(token_rules.rules, 1))  # By group number in `token_regex`.
        self._caches = {group: rule.cache for group, rule in self._rules.items()}

    def tokenize(self, buffer: TokenBuffer, position: int, end: int, mode: int) -> int:
        """Do as `DfaLexer.tokenize` does, but give no placeholders in any mode."""
        text, token_rules, limit = buffer.text, self._token_rules, 1
        while (position := token_rules.skip_gaps(text, position, end)) < end:
            # Matches past trouble are wasted, and trouble comes in clusters, so start with few.
            matches = list(islice(token_rules.token_regex.finditer(text, position, end), limit))
            limit *= 4
            before = len(buffer.instructions)
            self._add_matches(buffer, matches, end)
            added = len(buffer.instructions) - before
            if added < len(matches) and not _ends_in_trouble(buffer, before):
                start = matches[added].start()
                rare_token, stop = token_rules.token_at(text, start, end)
                if rare_token is None:
                    return start
                buffer.add(rare_token, start, stop)
                limit = 1
            position = buffer.ends[-1]
            if _ends_in_trouble(buffer, before):
                return position
        return end

    def _add_matches(self, buffer: TokenBuffer, matches: list[re.Match[str]], end: int) -> None:
        """Add the matches up to the first that is trouble, or that no common rule made.

        This uses `map` throughout because, uncompiled, that is much faster than a loop.
        """
        text = buffer.text
        groups = list(takewhile(bool, map(_last_group, matches)))
        starts, ends = list(map(re.Match.start, matches)), list(map(re.Match.end, matches, groups))
        texts = map(text.__getitem__, map(slice, starts, ends))
        instructions: list[Any] = list(map(dict.get, map(self._caches.__getitem__, groups), texts))
        count = len(instructions)
        for index in compress(range(count), map(not_, instructions)):  # Those not in a cache.
            if starts[index] == ends[index]:
                count = index
                break
            rule = self._rules[groups[index]]
            instructions[index] = rule.lower(text, starts[index], ends[index], end)
        are_trouble = map(_is_trouble_kind, map(_kind, instructions))
        count = next(compress(range(1, count + 1), are_trouble), count)
        buffer.instructions.extend(instructions[:count])
        buffer.starts.fromlist(starts[:count])
        buffer.ends.fromlist(ends[:count])


def _ends_in_trouble(buffer: TokenBuffer, count: int) -> bool:
    """Return whether a buffer has grown past `count` tokens, and the last is trouble."""
    return len(buffer.instructions) > count and buffer.instructions[-1].kind >= ir.OPERATION
