"""The players, where the text above a game states them plainly."""

import re

from chesslang.extraction.cues import WORDS

_PART = r"(?:[^\W\d_a-z][\w'’-]{0,30}+\.?,?)"
_NAME = (
    rf"(?:{WORDS['particles']} ){{0,2}}{_PART}(?: ?(?:{WORDS['particles']} ){{0,2}}{_PART}){{0,4}}"
)
_RATING = r"(?: ?\([^()\n]{1,30}\)| [0-9]{4}(?= *[-–—]))?"
_PAIR = re.compile(
    rf"(?:[^\n]{{0,40}}?(?:[:.]|[0-9] [-–—]) ++|\W*+)??(?P<white>{_NAME}){_RATING}"
    rf"(?: ++{WORDS['versus']} ++| ++(?:--?|[–—]) ++|[–—]|(?<=\))-)"
    rf"(?P<black>{_NAME}){_RATING}(?: *+[,(\[:|–—][^\n]*+| ++[0-9½][^\n]*+|\W*+)"
)
_JOINT = re.compile(rf"[-–—]| {WORDS['versus']} ")
_NOT_A_NAME = re.compile(rf"\b(?:{WORDS['not_names']}|{WORDS['game']}|{WORDS['white']})\b")
_LABELLED = [
    re.compile(
        rf"\b{WORDS[side]}(?: ?: *+(?P<name>(?>(?:(?!\b{WORDS[other]} ?:)[^\n(;|]){{2,50}}))"
        rf"(?=\b{WORDS[other]} ?:|[\n(;|]|\Z)|\.? ++\((?P<bracketed>{_NAME})\))"
    )
    for side, other in (("white", "black"), ("black", "white"))
]
_ROLES = re.compile(
    rf"(?P<white>{_NAME}) (?:played|had|has|plays) White,(?: and)? "
    rf"(?P<black>{_NAME}) (?:played |had |has |plays )?Black"
)
_LONGEST_TITLE = 160


def players(text: str) -> tuple[str, str] | None:
    """White and Black. Of several statements, the last counts."""
    labelled = [[*pattern.finditer(text)][-1:] for pattern in _LABELLED]
    if all(labelled):
        white, black = (_tidied(found["name"] or found["bracketed"]) for (found,) in labelled)
        if _is_name(white) and _is_name(black):
            return white, black
    for line in reversed(text.split("\n")):
        if pair := players_of_title(line.strip()):
            return pair
    stated = [*_ROLES.finditer(" ".join(text.split()))][-1:]
    return next(((_last_sentence(one["white"]), _tidied(one["black"])) for one in stated), None)


def players_of_title(line: str) -> tuple[str, str] | None:
    found = len(line) <= _LONGEST_TITLE and _JOINT.search(line) and _PAIR.fullmatch(line)
    if not found or _NOT_A_NAME.search(f"{found['white']} {found['black']}"):
        return None
    white, black = _tidied(found["white"]), _tidied(found["black"])
    # The event may follow, after one comma more than White's name has.
    black = ",".join(black.split(",")[: white.count(",") + 1])
    return (white, black) if min(len(white), len(black)) > 2 else None


def _is_name(text: str) -> bool:
    """A site's user names have any form, and a position's list of pieces ends words in digits."""
    is_proper = re.fullmatch(_NAME, text) and not re.search(r"\d\b", text)
    return " " not in text or bool(is_proper)


def _tidied(name: str) -> str:
    """Without the punctuation after it, but with the dot of an initial."""
    return re.sub(r"(?<=\w\w)\.$", "", " ".join(name.split()).rstrip(" ,-–—"))


def _last_sentence(name: str) -> str:
    return _tidied(re.split(r"(?<=\w{4})[.,] ", name)[-1])
