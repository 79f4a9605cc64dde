"""Python 3.11.2 miscuts a possessive repeat of a group, so the source uses atomic groups."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_group_is_repeated_possessively():
    paths = [*(ROOT / "chesslang").rglob("*.py"), *ROOT.glob("[cg]*/**/*.lark")]
    assert len(paths) > 100 and POSSESSIVE_GROUP.search("(?:ab){{2,5}}+")
    assert [path.name for path in paths if POSSESSIVE_GROUP.search(path.read_text("utf-8"))] == []
