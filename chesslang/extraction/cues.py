"""Recognises cues in prose: the words listed in cues.toml, and patterns of punctuation."""

import re
import tomllib
from importlib.resources import files

WORD_LISTS: dict[str, list[str]] = tomllib.loads(
    files(__package__).joinpath("cues.toml").read_text("utf-8")
)
# Each list as one regular expression that ignores letter case.
WORDS = {name: f"(?i:{'|'.join(words)})" for name, words in WORD_LISTS.items()}

# A page's number, a footnote's mark, or the place of a picture.
MARK = (
    r"\{(?:[Pp]g?\.? ?|[A-Z]{1,4} )?[0-9ivxl]{1,5}\}|\[(?:[Pp](?:g|age)?\.? ?)[0-9ivxl]{1,5}\]"
    r"|\[\^?(?:[0-9]{1,4}|[A-Za-z]|\*)\](?!:)|\[\^\w{1,30}\](?!:)"
    r"|\[(?i:illustration|diagram\w*|#)\]|\((?i:diagram\w*|D)\)"
)
FOOTNOTE = re.compile(r"\[(?:Footnote ?(\w{0,4}):|\^(\w{1,30})\]:)\s*+")
# An evaluation or a time, as sites print them between the moves.
FIGURE = r"[-+]?[0-9]{1,2}\.[0-9]{2}(?![-\w])|[0-9]{1,2}(?::[0-9]{2}){1,2}(?!\w)"
# Books join this letter to a move that is new to opening theory, as in `9.b6N`.
NOVELTY, NOVELTY_NAG = "N", 146
# Spaces and punctuation, which may stand between two moves without counting as prose.
FILLER = re.compile(r"""[-\s,;.:|…–—*†_"'“”«»¹²³⁰⁴-⁹•!?+=/]*+""")
PARAGRAPH_END = re.compile(r"\n[^\S\n]*+\n")
# The dots or the dash that hold the place of White's move.
ELLIPSIS = re.compile(r"\.\s?\.|…|--")
# A move neither starts nor ends next to one of these. Scripts without spaces are left out.
LETTER = r"[0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f]"
# The dot of an initial or of a short abbreviation does not end a sentence.
SENTENCE_END = re.compile(
    r"""(?<!\b[^\W\d])(?<!\b[A-Z][a-z])(?<!\.)[.!?]["'”)]?\s++(?=[^\W\da-z]|[("“]|\d++\.)"""
    r"|\n[^\S\n]*+\n"
)
NO_WORDS = re.compile(rf"(?>(?:{MARK}|[\W_])*)")

_PROSE_FOLLOWS = re.compile(r"[ \n]?[^\W\d]")


def is_filler(text: str, start: int, end: int) -> bool:
    """Return whether a span holds only spaces and punctuation, within one paragraph."""
    return bool(FILLER.fullmatch(text, start, end)) and not PARAGRAPH_END.search(text, start, end)


def prose_follows(text: str, offset: int) -> bool:
    """Return whether a word starts at an offset, or after one space."""
    return _PROSE_FOLLOWS.match(text, offset) is not None
