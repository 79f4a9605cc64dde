"""Applies the rules of fields.toml, which say how a record's fields become a game's tags."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from chesslang import ir
from chesslang.grammar.tags import default_tags
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect, fen_writer
from chesslang.rules.variants import VARIANTS, start_position
from chesslang.sources.field_values import VALUE_TYPES, value_text
from chesslang.sources.moves import Annotations

_DEEPEST_FIELD = 4
_FEWEST_SLASHES = 5  # A FEN has seven, but a damaged one should still be reported as such.
_UNKNOWN_RESULT = "*"


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def fold(name: str) -> str:
    """Return a field's name as it is compared: in lower case and without punctuation."""
    return re.sub(r"[\W_]", "", name.lower()) or name.strip()


@lru_cache(256)
def moves_fields(names: tuple[str, ...], wanted: str | None) -> list[str]:
    """Return the names that may hold the moves, the best first. `wanted` is the user's choice."""
    if wanted in names:
        return [wanted]
    choices = map(fold, _data()["moves"] if wanted is None else [wanted])
    return [name for choice in choices for name in names if fold(name) == choice]


def flatten(fields: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Replace each inner object by its fields, which get paths such as `clock.initial` as names."""
    flat = {}
    for name, value in fields.items():
        if type(value) is not dict:
            flat[prefix + name] = value
        elif depth < _DEEPEST_FIELD:
            flat.update(flatten(value, f"{prefix}{name}.", depth + 1))
    return flat


@dataclass(frozen=True)
class FieldOptions:
    """What the user has said, and what a file's first records have shown, of its fields."""

    is_table: bool
    moves_column: str | None = None
    variant_names_rules: bool = False
    """Whether a `variant` field names the rules, even where its value is not one that we know."""
    fen_is_final: bool = False
    """Whether a `fen` field holds the last position of each game, and not the first."""


class _Rule(NamedTuple):
    """One way to get a tag's value. fields.toml describes its parts."""

    fields: list[str]
    convert: Callable[[str], str | None] | None
    values: dict[str, str] | None
    text: str | None
    unless: str

    def apply(self, record: dict[str, Any]) -> str | None:
        if self.unless and record.get(self.unless):
            return None
        texts = []
        for name in self.fields:
            text: str | None = value_text(record[name])
            if text and self.convert is not None:
                text = self.convert(text)
            elif not text:
                return None
            if text is None:
                return None
            texts.append(text)
        if self.values is not None:
            if (first := self.values.get(texts[0].lower())) is None:
                return None
            texts[0] = first
        return texts[0] if self.text is None else self.text.format(*texts)


class FieldMap:
    """The rules that apply to records with one list of field names."""

    def __init__(self, names: tuple[str, ...], options: FieldOptions) -> None:
        self._options = options
        self._known = default_tags()
        self._by_folded = {fold(name): name for name in reversed(names)}
        self._site = self._find_site()
        self.moves = moves_fields(names, options.moves_column)
        """The fields that may hold the moves. The first that is not empty does."""
        self.result_marker: str = self._site.get("result_marker", "")
        """A field that holds the result as it stands after the moves, and not as a tag."""
        prefixes = tuple(
            f"{name}." for name in self._site.get("tag_objects", _data()["tag_objects"])
        )
        self._given = [
            (name, name.partition(".")[2]) for name in names if name.startswith(prefixes)
        ]
        self._rules = self._find_rules()
        taken = {*self.moves, *(name for name, _ in self._given)}
        others = [name for name in names if name not in taken]
        keeps_others = options.is_table or not self._site
        self._others = [(name, _tag_name(name)) for name in others if keeps_others and fold(name)]

    def tags(self, record: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
        """Return a record's tags, and for each one that a rule has made, the field it is from."""
        tags, origins = {}, {}
        for field, name in self._given:
            tags[name], origins[name] = value_text(record[field]), field
        for name, rules in self._rules:
            for rule in () if name in tags else rules:
                if (value := rule.apply(record)) is not None:
                    origins[name] = rule.fields[0] if rule.fields else ""
                    if value:
                        tags[name] = value
                    break
        for field, (name, standard) in self._others:
            if not (value := value_text(record[field])):
                continue
            if standard is None:
                tags.setdefault(name, value)
            else:
                self._add_namesake(tags, origins.get(standard) == field, standard, name, value)
        return tags, origins

    def _add_namesake(
        self, tags: dict[str, str], is_origin: bool, standard: str, name: str, value: str
    ) -> None:
        """Keep a field that is named like a standard tag, without giving it that tag's meaning."""
        role = self._known.role(standard)
        if role == "result_tag" and tags.get(standard) != value:
            tags.setdefault(standard, _UNKNOWN_RESULT)
            tags[standard.lower()] = value  # Such as "win" or "loss".
        elif not role and standard not in tags:
            tags[standard] = value
        elif not is_origin and value not in tags.values():
            tags[f"{name}_text"] = value

    def annotations(self, record: dict[str, Any]) -> Annotations:
        """Return a comment for each move that has a clock or an evaluation in the site's lists."""
        comments: dict[int, list[str]] = {}
        for kind, describe in (("analysis", _evaluation), ("clocks", _clock)):
            entries = record.get(self._site.get(kind, ""))
            for ply, entry in enumerate(entries if isinstance(entries, list) else (), 1):
                if text := describe(entry):
                    comments.setdefault(ply, []).append(text)
        return {ply: [ir.Comment(" ".join(texts))] for ply, texts in comments.items()}

    def _find_site(self) -> dict[str, Any]:
        for site in _data()["sites"].values():
            for names in site["known_by"]:
                if all(fold(name) in self._by_folded for name in names):
                    return dict(site)
        return {}

    def _find_rules(self) -> list[tuple[str, list[_Rule]]]:
        """Return each tag's rules, without those whose fields these records lack."""
        table = _data()["tags"] | self._site.get("tags", {})
        if self._options.fen_is_final and "FEN" not in self._site.get("tags", {}):
            table["FEN"] = [rule for rule in table["FEN"] if rule["field"] != "fen"]
            table["CurrentPosition"] = ["fen"]
        found = [
            (tag, list(filter(None, map(self._make_rule, rules)))) for tag, rules in table.items()
        ]
        return [(tag, rules) for tag, rules in found if rules]

    def _make_rule(self, given: str | dict[str, Any]) -> _Rule | None:
        rule: dict[str, Any] = {"field": given} if isinstance(given, str) else given
        names = rule.get("field", [])
        folded = list(map(fold, [names] if isinstance(names, str) else names))
        if not all(name in self._by_folded for name in folded):
            return None
        convert = _TYPES[rule["type"]] if "type" in rule else None
        if convert is _variant and self._options.variant_names_rules:
            convert = None
        fields = [self._by_folded[name] for name in folded]
        return _Rule(fields, convert, rule.get("values"), rule.get("text"), rule.get("unless", ""))


field_map = lru_cache(256)(FieldMap)
"""Files repeat their lists of field names, so the maps are remembered."""


def _tag_name(field: str) -> tuple[str, str | None]:
    """Return a field's name as a tag can have it, and the standard tag that it is named like."""
    name = re.sub(r"\W+", "_", field.strip()).strip("_") or "_"
    standard = next((tag for tag in _data()["tags"] if tag.lower() == name.lower()), None)
    return name, standard


@lru_cache(1_024)
def _result(text: str) -> str | None:
    lowering = built_in_dialect(DEFAULT_DIALECT).lowering
    return text if lowering.outcome("result", text) else None


@lru_cache(1_024)
def _variant(text: str) -> str | None:
    is_known = default_tags().variant_of(text)
    return text if is_known or fold(text) in _data()["unsupported_variants"] else None


def names_variant(record: dict[str, Any]) -> bool:
    """Whether a record has a `variant` field whose value names rules, and not an opening."""
    values = (value_text(value) for name, value in record.items() if fold(name) == "variant")
    return any(value and _variant(value) for value in values)


def _position(text: str) -> str | None:
    """Return a FEN as it is, and the empty string for the usual start, which needs no tag."""
    if text.count("/") < _FEWEST_SLASHES:
        return None
    return "" if text == _start_fen("standard") else text


def _set_up_position(text: str) -> str | None:
    """Do as `_position` does, where the variant is known, so that its start needs no tag."""
    return "" if text in map(_start_fen, VARIANTS) else _position(text)


_TYPES: dict[str, Callable[[str], str | None]] = {
    **VALUE_TYPES,
    "result": _result,
    "position": _position,
    "set_up_position": _set_up_position,
    "variant": _variant,
}


@cache
def _start_fen(variant: str) -> str:
    return fen_writer().write(start_position(variant), False)


@lru_cache(100_000)
def _format_clock(centiseconds: int) -> str:
    minutes, rest = divmod(centiseconds, 6_000)
    seconds = f"{rest / 100:05.2f}".rstrip("0").rstrip(".")
    template: str = _data()["comments"]["clock"]
    return template.format(hours=minutes // 60, minutes=minutes % 60, seconds=seconds)


def _clock(centiseconds: Any) -> str:
    return _format_clock(centiseconds) if type(centiseconds) is int and centiseconds >= 0 else ""


def _evaluation(entry: Any) -> str:
    """Describe an entry of `analysis`, which counts centipawns or moves from White's side."""
    templates: dict[str, str] = _data()["comments"]
    if not isinstance(entry, dict):
        return ""
    if type(moves := entry.get("mate")) is int:
        return templates["mate"].format(moves=moves)
    if type(centipawns := entry.get("eval")) is int and abs(centipawns) < 10**9:
        return templates["evaluation"].format(pawns=centipawns / 100)
    return ""
