"""Tells the kind of a file by its name or by its first bytes."""

import os
import re

from chesslang.diagnostics import ChesslangError
from chesslang.io.compression import strip_compression_suffix

CSV_SUFFIXES = frozenset({".csv", ".tsv"})
JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
GAME_SUFFIXES = CSV_SUFFIXES | JSON_SUFFIXES | {".pgn", ".epd", ".fen", ".uci", ".txt", ".parquet"}
"""The files of a folder or an archive that may hold games."""

_EXTRACT = "`chesslang extract` finds the games in it"
_UNPACK = "unpack it first, or use a zip archive"
_SAVE_AS_CSV = "save it as CSV"
_EXPORT = "export its games as PGN"

# Documents that are zip archives inside. Each is known by its suffix, or by a member's name.
ZIPPED_DOCUMENTS = {
    ".docx": ("word/document.xml", "a Word document", _EXTRACT),
    ".epub": ("META-INF/container.xml", "an EPUB book", _EXTRACT),
    ".xlsx": ("xl/workbook.xml", "an Excel workbook", _SAVE_AS_CSV),
    ".ods": ("META-INF/manifest.xml", "an OpenDocument file", "save it as CSV or as text"),
}
_SIGNATURES = [
    (rb"%PDF-[0-9]", "a PDF file", _EXTRACT),
    (rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype\s+)?html\b", "a web page", _EXTRACT),
    (rb"\{\\rtf1", "an RTF document", "save it as text"),
    (rb"\xd0\xcf\x11\xe0", "an old Microsoft Office file", "save it as CSV, DOCX or text"),
    (rb"7z\xbc\xaf", "a 7-Zip archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb"\x04\x22\x4d\x18", "an LZ4 file", _UNPACK),
    (rb"(?s:.{256})\0ustar", "a tar archive", _UNPACK),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF(?s:....)WEBP", "a picture", ""),
    (rb"SQLite format 3\0", "an SQLite database", "export its table of games as CSV"),
    (rb"ARROW1\0", "an Arrow file", "save it as Parquet"),
    (rb"Scid\.s[ign]\0", "a Scid database", _EXPORT),
    (rb"version https://git-lfs", "a Git LFS pointer", "`git lfs pull` fetches the real file"),
]
_CHESSBASE_SUFFIXES = (".cbh", ".cbg", ".cbv", ".cbz", ".2cbh", ".2cbg", ".cbone")


class NoGamesError(ChesslangError):
    """A file is sound, but is about something else than games."""


def suffix_of(name: str) -> str:
    """Return a file's suffix in lower case. That of `games.PGN.gz` is `.pgn`."""
    return os.path.splitext(strip_compression_suffix(name))[1].lower()


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6"))


def is_parquet(head: bytes) -> bool:
    return head.startswith(b"PAR1\x15")


def unsupported_file(name: str, kind: str, advice: str) -> ChesslangError:
    return ChesslangError(f"cannot read {name}: it is {'; '.join(filter(None, [kind, advice]))}")


def refuse_unsupported(name: str, head: bytes, *, reads_documents: bool = False) -> None:
    """Raise an error that says what a file is, if it is of a kind that we do not read."""
    if is_zip(head) and suffix_of(name) in ZIPPED_DOCUMENTS:
        raise unsupported_file(name, *ZIPPED_DOCUMENTS[suffix_of(name)][1:])
    for signature, kind, advice in _SIGNATURES:
        if re.match(signature, head) and not (reads_documents and advice is _EXTRACT):
            raise unsupported_file(name, kind, advice)
    if suffix_of(name) in _CHESSBASE_SUFFIXES:
        raise unsupported_file(name, "a ChessBase database", _EXPORT)
