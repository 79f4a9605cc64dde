"""Makes the error tokens for text that no grammar rule matches, or that is past a size limit.

Almost every error token costs only the game that it stands in. A fatal one ends the reading.
"""

import re

from chesslang import ir
from chesslang.codes import Code
from chesslang.limits import MAX_COMMENT_CHARACTERS, MAX_GAME_CHARACTERS, MAX_TOKEN_CHARACTERS

UNREADABLE = ir.ErrorToken("statement")
# NUL is what UTF-16 looks like when it is read as UTF-8. The surrogates are undecodable bytes.
UNDECODED = re.compile(r"[\0\udc80-\udcff]")
ENCODING_ADVICE = "name the file's encoding, as in --encoding utf-16 or --encoding cp1252"

_ZIP_SIGNATURE = "PK\3\4"
_CONTROL_RUN = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]+")
_SNIFFED_CHARACTERS = 1_000
_MIN_CONTROL_RUNS = 3
_CHARACTERS_PER_CONTROL_RUN = 25  # Random bytes have one in about 11, and UTF-16 one in 2.


def junk_token(text: str) -> ir.ErrorToken:
    """Return the token for text that cannot be read where it stands."""
    if len(text) > MAX_GAME_CHARACTERS or (len(text) > MAX_TOKEN_CHARACTERS and "\0" not in text):
        return oversized_token(text, False)
    return unreadable_token(text)


def unreadable_token(text: str) -> ir.ErrorToken:
    """Return the token for unreadable text. Only a NUL byte is explained at once."""
    offset = text.find("\0")
    if offset < 0:
        return UNREADABLE
    message = "this is a NUL byte, which is not text"
    advice = "the file may be damaged here; remove the byte, or restore the game from a copy"
    return ir.ErrorToken("statement", Code.WRONG_ENCODING, message, (offset, offset + 1), advice)


def oversized_token(text: str, is_comment: bool, expected_kind: str = "statement") -> ir.ErrorToken:
    """Return the token for text that is past its size limit.

    The reader must hold a whole token in memory to find its end, so it gives up on one that is
    longer than a game may be.
    """
    limit = MAX_COMMENT_CHARACTERS if is_comment else MAX_TOKEN_CHARACTERS
    message = f"this {'comment' if is_comment else 'token'} is longer than {limit:,} characters"
    advice = "check that it is closed" if is_comment else ""
    is_fatal = len(text) > MAX_GAME_CHARACTERS
    if is_fatal:
        message += ", and nothing after it is read"
    return ir.ErrorToken(expected_kind, Code.LIMIT_EXCEEDED, message, (0, 1), advice, is_fatal)


def binary_input_token(text: str) -> ir.ErrorToken | None:
    """Return a fatal token if the start of an input shows that it is not text at all.

    Such input has control characters all over it. One block of NUL bytes is mere damage.
    """
    if text.startswith(_ZIP_SIGNATURE):
        message, advice = "this is a zip archive, not text", "unpack it, and read the files inside"
        return ir.ErrorToken("statement", Code.WRONG_ENCODING, message, (0, 2), advice, True)
    head = text[:_SNIFFED_CHARACTERS]
    found = UNDECODED.search(head) if "\0" in head else None
    needed = max(_MIN_CONTROL_RUNS, len(head) // _CHARACTERS_PER_CONTROL_RUN)
    if found is None or len(_CONTROL_RUN.findall(head)) < needed:
        return None
    # Chess text in UTF-16 or UTF-32 has a NUL in nearly every character.
    if head.count("\0") < len(head) // 8:
        message = "this is binary data, not text"
        return ir.ErrorToken("statement", Code.WRONG_ENCODING, message, found.span(), "", True)
    message = "this input is full of NUL or control bytes, so it is not text in this encoding"
    return ir.ErrorToken(
        "statement", Code.WRONG_ENCODING, message, found.span(), ENCODING_ADVICE, True
    )
