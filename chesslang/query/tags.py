"""What a game's text says of it, before any move is played."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches

from chesslang import ir
from chesslang.diagnostics import quoted
from chesslang.parser.splitter import RawGame
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect


def known_value(tags: Mapping[str, str], name: str) -> str | None:
    """A tag's value, whatever the case of its name, unless it is missing or says "unknown"."""
    value = tags.get(name)
    if value is None:
        lowered = name.lower()
        value = next((tags[other] for other in tags if other.lower() == lowered), "")
    return value.strip() if value.strip("?. \t") else None


def unseen(names: Iterable[str], seen: Iterable[str]) -> Iterator[tuple[str, str | None]]:
    """The names that are not among those seen, each with advice if another is near it."""
    known = {name.lower(): name for name in seen}
    for name in names:
        if name.lower() not in known:
            close = get_close_matches(name.lower(), known, 1)
            yield name, f"did you mean {quoted(known[close[0]])}?" if close else None


class TagReader:
    """Operations count as tags, and a game with no result tag gets one from its result."""

    def __init__(self, dialect: Dialect) -> None:
        self._has_operations = "operation" in dialect.grammar.layout_names
        self._result_name = dialect.grammar.tags.names.get("result_tag")

    def as_written(self, score: RawGame, name: str) -> str:
        """Unless it is unknown, this is the tag's value, and found with no look at the others."""
        return "" if self._has_operations else score.tag(name)

    def of(self, score: RawGame) -> Mapping[str, str]:
        tags, name = score.tags(), self._result_name
        lacks_result = name is not None and score.has_result and known_value(tags, name) is None
        if not (lacks_result or self._has_operations):
            return tags
        for item in score.buffer.instructions[score.first : score.last]:
            if isinstance(item, ir.Operation):
                tags[item.name] = item.value.strip('"')
            elif isinstance(item, ir.Result) and lacks_result and name:
                forms = built_in_dialect(DEFAULT_DIALECT).exporter.templates
                tags[name] = forms.fixed_text("result", item.outcome) or ""
        return tags
