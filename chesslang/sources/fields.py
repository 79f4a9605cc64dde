"""Applies the rules of fields.toml, which say how a record's fields become a game's tags.

A file repeats its list of field names in every record. So all that depends only on the names is
worked out once, as a `FieldMap`.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

from chesslang.grammar.tags import default_tags
from chesslang.sources.field_names import field_rules, flatten, fold, moves_fields
from chesslang.sources.field_values import VALUE_TYPES, value_text

Fields = dict[str, Any]

TAGS_WITH_MEANING = ("Variant", "FEN", "Result")
"""The tags that decide how a game is played and checked."""

_TAGS_IN_ERRORS = ("White", "Black", "Round")
_UNKNOWN_RESULT = "*"
_VALUES_REMEMBERED = 4_096


class FieldOptions(NamedTuple):
    """How to read a file's fields, as the user has set it or the first records have shown."""

    is_table: bool
    moves_column: str | None = None
    variant_names_rules: bool = False
    """Whether a `variant` field holds a chess variant, even an unknown one, and not an opening."""
    fen_is_final: bool = False
    """Whether a `fen` field holds the last position of each game, and not the first."""
    wants_all_tags: bool = True
    """Whether to make every tag, or only `TAGS_WITH_MEANING` and those that errors quote."""


class _Rule(NamedTuple):
    """One way to get a tag's value."""

    read: Callable[[Fields], Any]
    convert: Callable[[Any], str | None]
    """Gives the tag's text, or None if the value does not fit."""
    field: str
    """The path of the field that is read."""


class FieldMap:
    """Makes the tags of any record that has the field names `names`.

    `objects` lists those of the fields whose values are nested objects.
    """

    def __init__(
        self, names: tuple[str, ...], objects: tuple[str, ...], options: FieldOptions
    ) -> None:
        self._options = options
        self._objects = objects
        self._names = {fold(name): name for name in reversed(names) if name not in objects}
        self.site = self._find_site({*self._names, *map(fold, objects)})
        """The part of fields.toml for the site that the records come from. It may be empty."""
        tag_objects = self.site.get("tag_objects", field_rules()["tag_objects"])
        self._tag_objects = [name for name in objects if name in tag_objects]
        self._rules = self._find_rules()
        taken = {*moves_fields(names, options.moves_column), *self._tag_objects}
        keeps_others = options.wants_all_tags and (options.is_table or not self.site)
        others = [name for name in names if keeps_others and name not in taken and fold(name)]
        self._other_objects = [name for name in others if name in objects]
        pairs = [(name, _tag_name(name)) for name in others if name not in objects]
        standard = {tag.lower(): tag for tag in field_rules()["tags"]}
        self._others = [(field, tag) for field, tag in pairs if tag.lower() not in standard]
        # These fields are named like a standard tag, though their values may not be valid for it.
        self._namesakes = [
            (field, tag, standard[tag.lower()]) for field, tag in pairs if tag.lower() in standard
        ]

    def tags(self, record: Fields) -> tuple[dict[str, str], dict[str, str]]:
        """Return a record's tags, and a dict from tag names to the paths of their source fields.

        The second dict covers only the tags that came from a rule or from an object of tags.
        """
        tags, origins = {}, {}
        for field in self._tag_objects:
            for name, value in record[field].items():
                tags[name], origins[name] = value_text(value), f"{field}.{name}"
        for name, rules in self._rules:
            for read, convert, field in () if name in tags else rules:
                value = read(record)
                text = convert(value_text(value) if type(value) in (list, dict) else value)
                if text is not None:
                    origins[name] = field
                    if text:
                        tags[name] = text
                    break
        for field, name in self._others:
            if text := value_text(record[field]):
                tags.setdefault(name, text)
        for field, name, standard in self._namesakes:
            if origins.get(standard) != field or standard == "Result":
                _keep_namesake(tags, name, standard, value_text(record[field]))
        for field in self._other_objects:
            for path, value in flatten(record[field], f"{field}.").items():
                if path != self._options.moves_column and (text := value_text(value)):
                    tags.setdefault(_tag_name(path), text)
        return tags, origins

    def _find_site(self, folded_names: set[str]) -> dict[str, Any]:
        """Return the section of fields.toml for the site that uses these field names, or {}."""
        for site in field_rules()["sites"].values():
            if any(folded_names.issuperset(map(fold, names)) for names in site["known_by"]):
                return dict(site)
        return {}

    def _find_rules(self) -> list[tuple[str, list[_Rule]]]:
        """Return each tag's rules, without those whose fields these records lack."""
        table = dict(field_rules()["tags"])
        if self._options.fen_is_final:
            table["FEN"] = [rule for rule in table["FEN"] if rule["field"] != "fen"]
            table["CurrentPosition"] = [] if self.site else ["fen"]
        table |= self.site.get("tags", {})
        if not self._options.wants_all_tags:
            table = {tag: table[tag] for tag in (*_TAGS_IN_ERRORS, *TAGS_WITH_MEANING)}
        made = [(tag, list(filter(None, map(self._make_rule, table[tag])))) for tag in table]
        return [(tag, rules) for tag, rules in made if rules]

    def _make_rule(self, given: str | dict[str, Any]) -> _Rule | None:
        """Compile a rule of fields.toml, or return None if the records lack one of its fields."""
        rule: dict[str, Any] = {"field": given} if isinstance(given, str) else given
        names = rule.get("field", [])
        paths = [self._find_path(name) for name in ([names] if isinstance(names, str) else names)]
        if not all(paths):
            return None
        kind = rule.get("type")
        if kind == "variant" and self._options.variant_names_rules:
            kind = None
        convert: Callable[[Any], str | None] = _copy
        if rule.keys() != {"field"}:
            steps = (VALUE_TYPES[kind] if kind else None, rule.get("values"), rule.get("text"))
            convert = lru_cache(_VALUES_REMEMBERED, typed=True)(partial(_convert, *steps))
        read = _make_reader(paths, rule.get("unless"))
        return _Rule(read, convert, ".".join(paths[0]) if paths else "")

    def _find_path(self, name: str) -> tuple[str, ...]:
        """Return the keys that lead to a named field, or () if the records cannot have it."""
        if fold(name) in self._names:
            return (self._names[fold(name)],)
        path = tuple(re.split("[._]", name))
        return path if len(path) > 1 and path[0] in self._objects else ()


_field_map = lru_cache(256)(FieldMap)


def field_map(record: Fields, options: FieldOptions) -> FieldMap:
    """Return the map for a record's field names."""
    objects: tuple[str, ...] = ()
    if dict in map(type, record.values()):
        objects = tuple([name for name, value in record.items() if type(value) is dict])
    return _field_map(tuple(record), objects, options)


def names_variant(record: Fields) -> bool:
    """Return whether a record's `variant` field holds a chess variant, and not an opening."""
    values = (value_text(value) for name, value in record.items() if fold(name) == "variant")
    return any(value and VALUE_TYPES["variant"](value) for value in values)


def _make_reader(paths: list[tuple[str, ...]], unless: str | None) -> Callable[[Fields], Any]:
    """Return a function that reads a record's value at one path, or a tuple of texts for several.

    That function returns None if the field named by `unless` has a value.
    """
    if unless is not None:
        read = _make_reader(paths, None)
        return lambda record: None if record.get(unless) else read(record)
    if len(paths) != 1:
        return lambda record: tuple([value_text(_follow(path, record)) for path in paths])
    return itemgetter(paths[0][0]) if len(paths[0]) == 1 else partial(_follow, paths[0])


def _follow(path: tuple[str, ...], value: Any) -> Any:
    for key in path:
        if type(value) is not dict:
            return None
        value = value.get(key)
    return value


def _copy(value: Any) -> str | None:
    return value_text(value) or None


def _convert(
    convert_type: Callable[[str], str | None] | None,
    values: dict[str, str] | None,
    template: str | None,
    given: Any,
) -> str | None:
    """Carry out the parts of a rule that fields.toml calls `type`, `values` and `text`."""
    texts: list[Any] = list(given) if type(given) is tuple else [value_text(given)]
    if not all(texts):
        return None
    if convert_type is not None:
        texts = list(map(convert_type, texts))
    if values is not None and texts[0] is not None:
        texts[0] = values.get(texts[0].lower())
    if None in texts:
        return None
    return str(texts[0]) if template is None else template.format(*texts)


def _keep_namesake(tags: dict[str, str], name: str, standard: str, value: str) -> None:
    """Store a field that is named like a standard tag, but that the tag's rules did not use.

    The value goes under another name if it could change how the game is read, or if the standard
    tag is already set. For example, a `result` of "win" does not become the Result tag.
    """
    if not value or tags.get(standard) == value:
        return
    if standard == "Result":
        tags.setdefault(standard, _UNKNOWN_RESULT)
        tags[standard.lower()] = value  # Such as "win" or "loss".
    elif standard not in tags and not default_tags().role(standard):
        tags[standard] = value
    elif value not in tags.values():
        tags[f"{name}_text"] = value


@lru_cache(1_024)
def _tag_name(field: str) -> str:
    """Turn a field's name into a valid tag name."""
    return re.sub(r"\W+", "_", field.strip()).strip("_") or "_"
