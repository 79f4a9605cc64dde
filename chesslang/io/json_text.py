"""Writes JSON that is always valid UTF-8 and safe to print."""

import json
import re

from chesslang.diagnostics import valid_unicode

# What json.dumps leaves raw, although a terminal acts on it.
_UNSAFE = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def json_line(value: object) -> str:
    text = valid_unicode(json.dumps(value, ensure_ascii=False))
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
