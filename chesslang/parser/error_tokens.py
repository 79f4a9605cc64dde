"""The instructions for text that is no item."""

import re

from chesslang import ir
from chesslang.limits import MAX_COMMENT_CHARACTERS, MAX_TOKEN_CHARACTERS

UNREADABLE = ir.ErrorToken("statement")
# NUL is what UTF-16 looks like when it is read as UTF-8; the rest are undecodable bytes.
UNDECODED = re.compile(r"[\0\udc80-\udcff]")
ENCODING_ADVICE = "name the file's encoding, as in --encoding utf-16 or --encoding cp1252"

_ZIP_SIGNATURE = "PK\3\4"


def junk_token(text: str) -> ir.ErrorToken:
    """Text that is no item where it stands, whatever it might be on its own."""
    return (
        oversized_token(text, False) if len(text) > MAX_TOKEN_CHARACTERS else unreadable_token(text)
    )


def unreadable_token(text: str) -> ir.ErrorToken:
    if text.startswith(_ZIP_SIGNATURE):
        message, advice = "this is a zip archive, not text", "unpack it, and read the files inside"
        return ir.ErrorToken("statement", "wrong-encoding", message, (0, 2), advice, True)
    if "\0" in text and (found := UNDECODED.search(text)):
        message = "this holds a NUL byte, so it is not text in the encoding that it is read with"
        return ir.ErrorToken(
            "statement", "wrong-encoding", message, found.span(), ENCODING_ADVICE, True
        )
    return UNREADABLE


def oversized_token(text: str, is_prose: bool, meant: str = "statement") -> ir.ErrorToken:
    limit = MAX_COMMENT_CHARACTERS if is_prose else MAX_TOKEN_CHARACTERS
    message = f"this {'comment' if is_prose else 'item'} is longer than {limit:,} characters"
    advice = "check that it is closed" if is_prose else ""
    fatal = len(text) > MAX_COMMENT_CHARACTERS
    return ir.ErrorToken(meant, "limit-exceeded", message, (0, 1), advice, fatal)
