"""Computes the styles of HTML elements from their tags, their classes and the style sheets."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

import turbohtml
from turbohtml.cssom import StyleDeclaration, StyleSheet

from chesslang.extraction.documents.document import BOLD, HEADING, HIDDEN, ITALIC

HEADINGS = {f"h{level}" for level in range(1, 7)} | {"title", "caption"}

_TAG_STYLES = {"b": BOLD, "strong": BOLD, "i": ITALIC, "em": ITALIC, "script": HIDDEN}
_TAG_STYLES |= dict.fromkeys(HEADINGS, HEADING)
# A saved page seldom comes with its style sheet, so the names of its classes count too.
_MAIN_LINE_CLASS = re.compile(r"(?i)main[-_ ]?(?:line|move)|\bbold")
_NOTE_CLASS = re.compile(r"(?i)variation|variant|comment|annotation|\bitalic")
# For each CSS property: the style that it sets or clears, and the values that set it.
_PROPERTIES = {
    "font": (BOLD, re.compile(r"(?i)\bbold|\b[6-9]00\b")),
    "font-weight": (BOLD, re.compile(r"(?i)bold|[6-9]00")),
    "font-style": (ITALIC, re.compile("(?i)italic|oblique")),
    "display": (HIDDEN, re.compile("(?i)none")),
}

_Setting = tuple[int, bool]  # A style, and whether it is turned on or off.


class Cascade:
    """A small part of the CSS cascade. A later rule beats an earlier one, whatever its selector."""

    def __init__(self, tree: turbohtml.Node, style_sheets: Iterable[str]) -> None:
        self._settings: defaultdict[turbohtml.Node, dict[int, bool]] = defaultdict(dict)
        for rule in (rule for sheet in style_sheets for rule in StyleSheet(sheet).rules):
            if settings := _settings(rule.style):
                with suppress(turbohtml.SelectorSyntaxError):  # A browser skips the rule too.
                    for element in tree.select(rule.selector_text):
                        self._settings[element].update(settings)

    def style_of(self, element: turbohtml.Element, inherited: int) -> int:
        style = inherited | _TAG_STYLES.get(element.tag, 0)
        if classes := attribute(element, "class"):
            style |= BOLD * bool(_MAIN_LINE_CLASS.search(classes))
            style |= ITALIC * bool(_NOTE_CLASS.search(classes))
        settings = list(self._settings.get(element, {}).items())
        if inline := attribute(element, "style"):
            settings += _settings(StyleDeclaration.parse(inline))
        for bit, is_on in settings:
            style = style | bit if is_on else style & ~bit
        return style | inherited & HIDDEN


def attribute(element: turbohtml.Element, name: str) -> str:
    value = element.attrs.get(name) or ""
    return value if isinstance(value, str) else " ".join(value)


def _settings(declaration: StyleDeclaration) -> list[_Setting]:
    return [
        (bit, bool(turns_on.search(value)))
        for name, (bit, turns_on) in _PROPERTIES.items()
        if (value := declaration.get(name)) and "inherit" not in value
    ]
