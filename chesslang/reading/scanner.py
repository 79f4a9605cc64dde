"""Cuts text into items, with patterns that are generated from the grammar."""

import math
from functools import cached_property

from chesslang import build, ir
from chesslang.reading.batch import Batch
from chesslang.reading.items import Items
from chesslang.reading.recovery import Recovery
from chesslang.reading.tables import TableCutter
from chesslang.reading.titles import Titles

# Tables pay for their making only on long input, and only compiled are they faster than `re`.
_TABLES_AFTER = 30_000 if build.flavour() == "compiled" else math.inf


class Scanner:
    def __init__(self, items: Items) -> None:
        self._items = items
        self.recovery = Recovery(items)
        self._titles = Titles(items, self.recovery, self.cut)
        self.characters_before_tables = _TABLES_AFTER

    def cut(
        self, text: str, begin: int, end: int, titles_before: int = 0, with_texts: bool = True
    ) -> Batch:
        """Lines that start before the offset `titles_before` may be taken for a title.

        Without `with_texts`, comments may be left empty.
        """
        batch, position = Batch(text, begin), begin
        self.characters_before_tables -= end - begin
        quick_cut = self._tables.cut if self.characters_before_tables < 0 else self._regex_cut
        while position < end:
            count = len(batch.instructions)
            position = quick_cut(batch, position, end, with_texts)
            took_odd_one = len(batch.starts) > count and batch.instructions[-1].kind >= ir.OPERATION
            if not took_odd_one and position == end:
                break
            trouble = batch.starts[-1] if took_odd_one else position
            if trouble < titles_before and (after := self._titles.take(batch, trouble, end)):
                position = after
            elif not took_odd_one:
                position = self.recovery.cut(batch, position, end)
            last = batch.instructions[-1]
            if isinstance(last, ir.Fault) and last.fatal:
                break
        return batch

    @cached_property
    def _tables(self) -> TableCutter:
        return TableCutter(self._items)

    def _regex_cut(self, batch: Batch, position: int, end: int, _: bool) -> int:
        """Add items up to unreadable text, or through an irregular item; return how far that is."""
        text, kinds = batch.text, self._items.kinds
        instructions, starts, ends = batch.instructions, batch.starts, batch.ends
        while (position := self._items.skip_gaps(text, position, end)) < end:
            for found in self._items.token.finditer(text, position, end):
                index, position = found.lastindex, found.start()
                if index is None or (stop := found.end(index)) == position:
                    break
                kind = kinds[index - 1]
                item = kind.known.get(text[position:stop]) or kind.lower(text, position, stop, end)
                instructions.append(item)
                starts.append(position)
                ends.append(stop)
                if item.kind >= ir.OPERATION:
                    return stop
            else:
                break
            rare, stop = self._items.at(text, position, end)
            if rare is None:
                return position
            batch.add(rare, position, stop)
            if rare.kind >= ir.OPERATION:
                return stop
            position = stop
        return end
