"""Cuts text into items, with patterns that are generated from the grammar."""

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

# Tables pay for their making only on long input, and only compiled are they faster than `re`.
_TABLES_AFTER = 30_000 if build.build_kind() == "compiled" else math.inf
_KIND_GROUP, _KIND, _IS_ODD = attrgetter("lastindex"), attrgetter("kind"), ir.OPERATION.__le__


class Lexer:
    def __init__(self, items: TokenRules) -> None:
        self._items = items
        self._kinds = dict(enumerate(items.rules, 1))  # By the number of its group.
        self._known = {number: kind.cache for number, kind in self._kinds.items()}
        self.recovery = Recovery(items)
        self._titles = TitleFinder(items, self.recovery, self.tokenize)
        self._moves = Lexer(items.move_field_rules) if items.move_field_rules else self
        self.characters_before_dfa = _TABLES_AFTER

    def tokenize(
        self, text: str, begin: int, end: int, titles_before: int = 0, detail: int = LEX_EVERYTHING
    ) -> TokenBuffer:
        """Lines that start before the offset `titles_before` may be taken for a title."""
        batch, position = TokenBuffer(text, begin), begin
        self.characters_before_dfa -= end - begin
        quick_cut = self._tables.tokenize if self.characters_before_dfa < 0 else self._regex_cut
        wanted = detail
        while position < end:
            count, start = len(batch.instructions), position
            position = quick_cut(batch, position, end, detail)
            took_odd_one = len(batch.starts) > count and batch.instructions[-1].kind >= ir.OPERATION
            if not took_odd_one and position == end:
                break
            trouble = batch.starts[-1] if took_odd_one else position
            if (
                detail == LEX_BOUNDARIES
            ):  # Trouble is judged by its whole line, so that is cut again.
                kept = bisect_left(batch.ends, text.rfind("\n", start, trouble), count)
                position, detail = batch.ends[kept - 1] if kept > count else start, LEX_KINDS
                batch.truncate(kept)
                continue
            detail = wanted
            if trouble < titles_before and (after := self._titles.take_title(batch, trouble, end)):
                position = after
            elif not took_odd_one:
                position = self.recovery.recover(batch, position, end)
            last = batch.instructions[-1]
            if isinstance(last, ir.ErrorToken) and last.fatal:
                break
        if self._items.has_rows:
            return expand_rows(batch, self._moves.tokenize, self._items.grammar.tags)
        return batch

    @cached_property
    def _tables(self) -> DfaLexer:
        return DfaLexer(self._items)

    def _regex_cut(self, batch: TokenBuffer, position: int, end: int, _: int) -> int:
        """Add items up to unreadable text, or through an irregular item; return how far that is."""
        text, items, size = batch.text, self._items, 1
        while (position := items.skip_gaps(text, position, end)) < end:
            # Trouble tends to come soon after trouble, so the runs of matches start short.
            found, size = (
                list(islice(items.token_regex.finditer(text, position, end), size)),
                4 * size,
            )
            before = len(batch.instructions)
            self._add_matches(batch, found, end)
            added = len(batch.instructions) - before
            if added < len(found) and not (added and batch.instructions[-1].kind >= ir.OPERATION):
                start = found[added].start()
                rare, stop = items.token_at(text, start, end)
                if rare is None:
                    return start
                batch.add(rare, start, stop)
                size = 1
            position = batch.ends[-1]
            if batch.instructions[-1].kind >= ir.OPERATION:
                return position
        return end

    def _add_matches(self, batch: TokenBuffer, found: list[re.Match[str]], end: int) -> None:
        """Up to one that is no common item. Uncompiled, `map` is much faster than a loop."""
        text, kinds = batch.text, self._kinds
        indexes = list(takewhile(bool, map(_KIND_GROUP, found)))
        starts, ends = list(map(re.Match.start, found)), list(map(re.Match.end, found, indexes))
        spellings = map(text.__getitem__, map(slice, starts, ends))
        items: list[Any] = list(map(dict.get, map(self._known.__getitem__, indexes), spellings))
        count = len(items)
        for at in compress(range(count), map(not_, items)):
            if starts[at] == ends[at]:
                count = at
                break
            items[at] = kinds[indexes[at]].lower(text, starts[at], ends[at], end)
        odd = compress(range(1, count + 1), map(_IS_ODD, map(_KIND, items)))
        count = next(odd, count)
        batch.instructions.extend(items[:count])
        batch.starts.fromlist(starts[:count])
        batch.ends.fromlist(ends[:count])
