"""Reads a game's tags from the text above it. A fact that is not stated plainly is left out."""

import datetime
import re
from contextlib import suppress

from chesslang.extraction.cues import WORD_LISTS, WORDS

Tags = dict[str, str]

_NAME_PART = r"(?:[^\W\d_a-z][\w'’-]{0,30}+\.?,?)"
_PARTICLES = rf"(?:{WORDS['particles']} ){{0,2}}"
_NAME = rf"{_PARTICLES}{_NAME_PART}(?: ?{_PARTICLES}{_NAME_PART}){{0,4}}"
_RATING = r" ?\([^()\n]{1,30}\)| [0-9]{4}(?= *[-–—])"
# "Tal - Keres", "Round 9. Tal vs Keres, Tallinn" or "(1) Green,A (1812) - Stone,B (1700) [B07]".
_PAIRING = re.compile(
    rf"(?:[^\n]{{0,40}}?(?:[:.]|[0-9] [-–—]|[0-9]\)) ++|\W*+)??"
    rf"(?P<White>{_NAME})(?P<WhiteElo>{_RATING})?"
    rf"(?: ++{WORDS['versus']} ++| ++(?:--?|[–—]) ++|[–—]|(?<=\))-)"
    rf"(?P<Black>{_NAME})(?P<BlackElo>{_RATING})?"
    rf"(?P<rest> *+[,(\[:|–—][^\n]*+| ++[0-9½][^\n]*+|\W*+)"
)
_PAIRING_JOINT = re.compile(rf"[-–—]| {WORDS['versus']} ")
# A bare hyphen is usually inside a name, but not in "A.Karpov-G.Kasparov".
_HYPHEN_BEFORE_INITIAL = re.compile(r"(?<=[a-z]{2})-(?=[A-Z]\. ?[A-Z])")
_LONGEST_TITLE = 160
_NUMBERED_TITLE = re.compile(
    rf"\W*+{WORDS['game']}\W++(?:(?i:no|nr|n°)\W*+)?(?:[0-9]++|[IVXLC]++|THE [A-Z]++)"
    r"(?:\Z|\s*+[.:,(–—-])"
)
_NOT_A_NAME = re.compile(
    rf"\b(?:{WORDS['not_names']}|{WORDS['game']}|{WORDS['white']}|{WORDS['result']})\b"
)
_SIDE_SIGNS = {"White": "[□○◻]", "Black": "[■●◼]"}
# "White: Tal (2600)", "White. (Tal)", or a white square and then the name.
_LABELLED_PLAYERS = {
    side: re.compile(
        rf"(?m)(?:\b{WORDS[side.lower()]} ?:|^ *+{_SIDE_SIGNS[side]}) *+"
        rf"(?P<name>(?>(?:(?!\b{WORDS[other.lower()]} ?:)[^\n(;|]){{2,50}}))"
        rf"(?=\b{WORDS[other.lower()]} ?:|(?P<rating>\([^()\n]*+\))|[\n(;|]|\Z)"
        rf"|\b{WORDS[side.lower()]}\.? ++\((?P<bracketed>{_NAME})\)"
    )
    for side, other in (("White", "Black"), ("Black", "White"))
}
_STATED_PLAYERS = re.compile(
    rf"(?P<White>{_NAME}) (?:played|had|has|plays) White,(?: and)? "
    rf"(?P<Black>{_NAME}) (?:played |had |has |plays )?Black"
)
_COLUMN_LABELS = re.compile(rf"(?:\S{{1,5}}\s+)?{WORDS['white']}\W+{WORDS['black']}\W*")
_COLUMN_NAME = re.compile(rf"\(?(?P<name>{_NAME})(?P<rating>{_RATING})?\)?\.?")
_LABELS = {
    **{name: WORDS[name.lower()] for name in ("Event", "Site", "Date", "Round")},
    **{f"{side}Elo": rf"{WORDS[side.lower()]} ?{WORDS['rating']}" for side in _SIDE_SIGNS},
    "ECO": "ECO",
}
_LABEL = "|".join([*_LABELS.values(), WORDS["white"], WORDS["black"], WORDS["result"]])
LABELLED_LINE = re.compile(rf"\W*+(?:{_LABEL}) ?:")
# A row of a table with two cells, of which only the first is a label.
_LABEL_CELL = re.compile(rf"(?m)^ *+({_LABEL})  ++(?!(?:{_LABEL})\b|[^\n]*  \S)(?=\w)")
# A label starts a line, or follows another value after a gap or a separator.
_LABELLED_VALUES = {
    name: re.compile(
        rf"(?m)(?:^\W*+|  |[,;|] ){label} ?: *+([^\n|]{{1,80}}?)[,;]? *+(?=$|\||\b(?:{_LABEL}) ?:)"
    )
    for name, label in _LABELS.items()
}
# A database prints this under its pairing: "Club Championship Leeds (4), 20.01.2019".
_DATABASE_LINE = re.compile(
    r"(?P<Event>[^\n()]{2,80}?)(?: \((?P<Round>[0-9][0-9.]*+)\))?, (?P<Date>[0-9?][0-9?./-]{3,9})"
)
_MONTH = "|".join(WORD_LISTS["months"])
_DATE_FORMS = [
    re.compile(rf"(?i){form}")
    for form in (
        r"(?P<year>\d{4})(?:[./-](?P<month>\d\d?|\?\?)(?:[./-](?P<day>\d\d?|\?\?))?)?",
        r"(?:(?P<day>\d\d?)\.)?(?P<month>\d\d?)\.(?P<year>\d{4})",
        r"(?P<first>\d\d?)[/-](?P<second>\d\d?)[/-](?P<year>\d{4})",
        rf"(?:(?P<day>\d\d?)(?:\.|[a-z]{{2}})? (?:de )?)?(?P<month>{_MONTH})\.?,? (?:de )?"
        r"(?P<year>\d{4})",
        rf"(?P<month>{_MONTH})\.? (?P<day>\d\d?)(?:[a-z]{{2}})?,? (?P<year>\d{{4}})",
    )
]
_PGN_DATE = re.compile(r"(?m)(?<!\S)\d{4}\.[\d?]{2}\.[\d?]{2}(?= *$)")
_VALUE_FORMS = {
    "Round": re.compile(r"\A[0-9]{1,3}(?:\.[0-9]{1,3})*\Z"),
    "WhiteElo": re.compile(r"(?<![0-9])[1-9][0-9]{2,3}(?![0-9])"),
    "BlackElo": re.compile(r"(?<![0-9])[1-9][0-9]{2,3}(?![0-9])"),
    "ECO": re.compile(r"\b[A-E][0-9]{2}\b"),
}
_RATING_IN_BRACKETS = re.compile(rf"\W*(?:[A-Z]{{2,3}},? |{WORDS['rating']}:? )?[0-9]{{3,4}}\W*")


def is_game_title(line: str, starts_paragraph: bool) -> bool:
    """Return whether a line numbers a game, as "Game 12" does, or names its players."""
    if re.match(_SIDE_SIGNS["White"], line):
        return _LABELLED_PLAYERS["White"].match(line) is not None
    return starts_paragraph and bool(_NUMBERED_TITLE.match(line) or read_pairing(line))


def read_header(text: str) -> Tags:
    """Return the tags that the text above a game states. Of two statements, the later counts."""
    text = _LABEL_CELL.sub(r"\1: ", text)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    tags = (
        _labelled_players(text)
        or _column_heads(lines)
        or _last_pairing(lines)
        or _stated_players(text)
        or _bare_column_heads(text)
    )
    if tags and (date := _PGN_DATE.search(text)):
        tags.setdefault("Date", date[0])
    for name, pattern in _LABELLED_VALUES.items():
        if values := pattern.findall(text):
            tags[name] = values[-1]
    checked = {name: _checked_value(name, value) for name, value in tags.items()}
    return {name: value for name, value in checked.items() if value}


def read_pairing(line: str) -> Tags:
    """Return the players, and any ratings and opening code, of a title such as "Tal - Keres"."""
    line = _HYPHEN_BEFORE_INITIAL.sub(" - ", line)
    found = len(line) <= _LONGEST_TITLE and _PAIRING_JOINT.search(line) and _PAIRING.fullmatch(line)
    if not found or _NOT_A_NAME.search(f"{found['White']} {found['Black']}"):
        return {}
    white, black = _trim_name(found["White"]), _trim_name(found["Black"])
    # The event may follow Black's name, after one comma more than White's name has.
    black = ",".join(black.split(",")[: white.count(",") + 1])
    if min(len(white), len(black)) < 3:
        return {}
    tags = {"White": white, "Black": black} | _ratings(found["WhiteElo"], found["BlackElo"])
    code = re.search(r"\[([A-E][0-9]{2})\]", found["rest"])
    return tags | {"ECO": code[1]} if code else tags


def _ratings(white: str | None, black: str | None) -> Tags:
    """Return the ratings after two names. One number alone may be a year, so it is left out."""
    if white and black and all(map(_RATING_IN_BRACKETS.fullmatch, (white, black))):
        return {"WhiteElo": white, "BlackElo": black}
    if white and _RATING_IN_BRACKETS.fullmatch(white):
        return {"WhiteElo": white}  # A year would follow Black's name, and not White's.
    return {}


def _last_pairing(lines: list[str]) -> Tags:
    for index in reversed(range(len(lines))):
        if tags := read_pairing(lines[index]):
            below = _DATABASE_LINE.fullmatch("".join(lines[index + 1 : index + 2]))
            facts = (
                {name: value for name, value in below.groupdict().items() if value} if below else {}
            )
            # Without a sign of a database, "Hastings, 1895" could be a site as well as an event.
            if not ("Round" in facts or tags.keys() & {"ECO", "WhiteElo"}):
                facts.pop("Event", None)
            return tags | facts
    return {}


def _labelled_players(text: str) -> Tags:
    last = [[*pattern.finditer(text)][-1:] for pattern in _LABELLED_PLAYERS.values()]
    if not all(last):
        return {}
    (white,), (black,) = last
    names = [_trim_name(found["name"] or found["bracketed"]) for found in (white, black)]
    if not all(map(_is_name, names)):
        return {}
    return {"White": names[0], "Black": names[1]} | _ratings(white["rating"], black["rating"])


def _column_heads(lines: list[str]) -> Tags:
    """Return the names that stand under or over the words "White" and "Black"."""
    for index in reversed(range(len(lines))):
        if _COLUMN_LABELS.fullmatch(lines[index]):
            neighbours = [*lines[index + 1 : index + 2], *lines[max(index - 1, 0) : index]]
            return next(filter(None, map(_two_names, neighbours)), {})
    return {}


def _bare_column_heads(text: str) -> Tags:
    """Return the two names on the line right above the first row of moves."""
    above = text.rstrip(" \t|(").split("\n")
    return _two_names(above[-2].strip()) if len(above) > 1 and not above[-1] else {}


def _two_names(line: str) -> Tags:
    cells = [_COLUMN_NAME.fullmatch(cell) for cell in re.split(r"\s{2,}|\t", line)[-3:]]
    names = [cell for cell in cells if cell]
    if len(cells) != 2 or len(names) != 2 or _NOT_A_NAME.search(line):
        return {}
    tags = {"White": _trim_name(names[0]["name"]), "Black": _trim_name(names[1]["name"])}
    is_fit = all(len(name) > 2 and _is_name(name) for name in tags.values())
    return tags | _ratings(names[0]["rating"], names[1]["rating"]) if is_fit else {}


def _stated_players(text: str) -> Tags:
    """Return the players of a sentence such as "Réti played White, Euwe played Black"."""
    for found in [*_STATED_PLAYERS.finditer(" ".join(text.split()))][-1:]:
        white = re.split(r"(?<=\w{4})[.,] ", found["White"])[-1]  # Drop the sentence before.
        return {"White": _trim_name(white), "Black": _trim_name(found["Black"])}
    return {}


def _is_name(text: str) -> bool:
    """Whether a text is a user name, or a proper name and not a list of pieces such as `Kg1`."""
    is_proper = re.fullmatch(_NAME, text) and not re.search(r"\d\b", text)
    return " " not in text or bool(is_proper)


def _trim_name(name: str) -> str:
    """Remove the punctuation after a name, except for the dot of an initial."""
    return re.sub(r"(?<=\w\w)\.$", "", " ".join(name.split()).rstrip(" ,-–—"))


def _checked_value(name: str, value: str) -> str:
    """Return a tag's value in the form that PGN requires, or "" if it has no such form."""
    value = " ".join(value.split())
    if name == "Date":
        return _pgn_date(value.rstrip("."))
    if name in _VALUE_FORMS:
        found = _VALUE_FORMS[name].search(value.rstrip("."))
        return found[0] if found else ""
    return value if any(map(str.isalnum, value)) else ""


def _pgn_date(text: str) -> str:
    found = next(filter(None, (form.fullmatch(text) for form in _DATE_FORMS)), None)
    if found is None:
        return ""
    parts = found.groupdict()
    month, day = _date_part(parts.get("month") or ""), _date_part(parts.get("day") or "")
    if "first" in parts:
        # 03/04/2019 is in March or in April, depending on the country.
        low, high = sorted((int(parts["first"]), int(parts["second"])))
        month, day = (low, high) if high > 12 or low == high else (0, 0)
    with suppress(ValueError):
        datetime.date(int(parts["year"]), month or 1, day or 1)
        return ".".join([parts["year"], *(f"{part:02}" if part else "??" for part in (month, day))])
    return ""


def _date_part(text: str) -> int:
    """Return the value of a number or of a month's name, or 0 if it is unknown."""
    months = enumerate(WORD_LISTS["months"], 1)
    named = (number for number, month in months if re.fullmatch(month, text, re.IGNORECASE))
    return int(text) if text.isdecimal() else next(named, 0)
