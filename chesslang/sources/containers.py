"""Tells whether a source holds plain text or records, and opens the records.

The content decides, since downloads are often saved under the wrong suffix. The suffix only settles
doubts.
"""

import codecs
import os
import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from chesslang import ir
from chesslang.io.text_stream import BYTE_ORDER_MARK, CHUNK_SIZE, normalize_text
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.registry.lookup import Registry
from chesslang.sources.file_kinds import (
    CSV_SUFFIXES,
    JSON_SUFFIXES,
    NoGamesError,
    is_parquet,
    refuse_unsupported,
    suffix_of,
)
from chesslang.sources.inputs import Inputs
from chesslang.sources.source import Source

if TYPE_CHECKING:
    from chesslang.sources.records import RecordFile

_BUILT_IN_TABLES = ("lichess_puzzles",)  # The built-in dialects whose grammars describe a CSV file.
_SAMPLE_CHARACTERS = 8_000
_STATEMENTS = (ir.MOVE, ir.SET_UP, ir.COMMAND)
# A comment or a tag pair of PGN starts with the same brackets, but does not go on like this.
_JSON_START = re.compile(
    r"""\s*+(?:\[\s*+)*(?:\{\s*+(["'])[^"'\n]*+\1\s*+:\s*+(?:["'\[{\d-]|true|false|null)"""
    r"""|(?<=[\[\s])"\[\w+\ \\"|(?<=\[)\]\s*\Z)""",
    re.IGNORECASE,
)
_TAG_START = re.compile(r'\s*+\[\s*+\w+\s*+"')
_TABLE_SIGN = re.compile(r"[^\W\d][\"\s]*[,;\t|]")


def open_records(
    source: Source,
    encoding: str,
    moves_column: str | None,
    dialect: Dialect | None,
    registry: Registry,
) -> "RecordFile | Iterator[str]":
    """Return a source's records or, if it is plain text, its chunks.

    A table that one of the user's grammars describes counts as plain text, as does any input for a
    `dialect` of board commands.
    """
    if is_parquet(source.head):
        from chesslang.sources.parquet_records import read_parquet

        return read_parquet(source, moves_column)
    refuse_unsupported(source.name, source.head)
    chunks = source.chunks(encoding)
    if source.is_terminal or (dialect is not None and dialect.grammar.is_script):
        return chunks
    suffix = suffix_of(source.name)
    is_named_csv = suffix in CSV_SUFFIXES or moves_column is not None
    saved, chunks = _read_head(chunks, is_named_csv or suffix in JSON_SUFFIXES)
    head = saved.removeprefix(BYTE_ORDER_MARK)
    if _TAG_START.match(head) or "\0" in head[:100]:  # NUL is a sign of the wrong encoding.
        return chain([saved], chunks)
    is_named_json = suffix in JSON_SUFFIXES and head.lstrip().startswith(("{", "["))
    if is_named_json or _JSON_START.match(head):
        from chesslang.sources.json_records import read_json

        if not _is_own_json(head, dialect, registry):
            return read_json(source.name, chain([head], chunks), moves_column)
    elif is_named_csv or _TABLE_SIGN.search(head, 0, _SAMPLE_CHARACTERS):
        from chesslang.sources.csv_records import find_header, read_csv
        from chesslang.sources.records import no_moves_error

        header = find_header(head, moves_column, is_named_csv)
        if header is None:
            if (
                is_named_csv
                and _lacks_header(head)
                and not _is_own_table(head, [], dialect, registry)
            ):
                advice = "add one, and call the column of moves `moves`"
                raise NoGamesError(
                    f"{source.name} has no header row that names its columns; {advice}"
                )
        elif not _is_own_table(head, header.names, dialect, registry):
            if not header.has_moves:
                raise no_moves_error(source.name, "column", header.names, moves_column)
            return read_csv(source.name, chain([head], chunks), header, moves_column)
    return chain([saved], chunks)


def _lacks_header(head: str) -> bool:
    """Whether each of the first lines has several cells, among them both moves and other text."""
    reader = built_in_dialect(DEFAULT_DIALECT).reader

    def is_row(line: str) -> bool:
        kinds = [token.kind for token in reader.tokenize(line[:_SAMPLE_CHARACTERS]).instructions]
        has_cells = any(line.count(delimiter) > 1 for delimiter in ",;\t")
        return has_cells and ir.ERROR in kinds and kinds.count(ir.MOVE) > 1

    lines = head.splitlines()[:3]
    return len(lines) > 1 and all(map(is_row, lines))


def _is_own_json(head: str, dialect: Dialect | None, registry: Registry) -> bool:
    """Return whether a text that looks like JSON is left to one of the user's grammars."""
    if dialect is None:
        return _has_own_grammar(head, registry.user_dialects())
    return dialect.grammar.has_named_fields or _has_own_grammar(head, [dialect])


def _read_head(chunks: Iterator[str], may_wait: bool) -> tuple[str, Iterator[str]]:
    """Return the start of a text, and the rest. A script in a pipe must not be kept waiting."""
    head = ""
    for chunk in chunks:
        head += chunk
        has_line = "\n" in head.lstrip("[{ \t\r\n") or "\r" in head.lstrip("[{ \t\r\n")
        if len(head) >= CHUNK_SIZE // 2 or (has_line and not may_wait):
            break
    return head, chunks


def _is_own_table(head: str, names: list[str], dialect: Dialect | None, registry: Registry) -> bool:
    """Return whether a CSV file is left to a grammar that describes its columns."""
    if dialect is None:
        others = [*registry.user_dialects(), *map(registry.dialect, _BUILT_IN_TABLES)]
        return _has_own_grammar(head, others)
    if not dialect.grammar.has_named_fields:
        return _has_own_grammar(head, [dialect])
    # A table with all of the dialect's columns and some more is read by their names.
    own = set(re.findall(r"\w+", dialect.exporter.file_header.lower()))
    has_more = bool(own) and own < {name.lower() for name in names}
    return not has_more or _has_own_grammar(head, [dialect])


def _has_own_grammar(head: str, dialects: list[Dialect]) -> bool:
    """Return whether some dialect with a layout of its own can read most of the start of a text."""
    default_layout = built_in_dialect(DEFAULT_DIALECT).grammar.layout
    text = normalize_text(head)
    sample = text[: text.find("\n", _SAMPLE_CHARACTERS) + 1 or len(text)]
    for dialect in dialects:
        is_users = not dialect.catalog.is_built_in(dialect.path)
        grammar = dialect.grammar
        if grammar.has_named_fields or (is_users and grammar.layout is not default_layout):
            tokens = dialect.reader.lexer.tokenize(sample, 0, len(sample), len(sample)).instructions
            errors = [token for token in tokens if isinstance(token, ir.ErrorToken)]
            statements = sum(token.kind in _STATEMENTS for token in tokens)
            if not any(error.fatal for error in errors) and statements > len(errors):
                return True
    return False


def refuse_prose(
    file: str, chunks: Iterator[str], dialect: Dialect | None, registry: Registry
) -> Iterator[str]:
    """Raise NoGamesError if a text starts with fewer moves and tags than unreadable words."""
    head, chunks = _read_head(chunks, True)
    sample = normalize_text(head[:_SAMPLE_CHARACTERS])

    def holds_games(candidate: Dialect | None) -> bool:
        tokens = candidate.reader.tokenize(sample).instructions if candidate else []
        kinds = [token.kind for token in tokens]
        return sum(kind in (*_STATEMENTS, ir.TAG) for kind in kinds) > kinds.count(ir.ERROR)

    if not holds_games(dialect or registry.dialect(DEFAULT_DIALECT)):
        from chesslang.registry.detection import detect

        if dialect or not holds_games(detect(registry, file, iter([sample])).dialect):
            raise NoGamesError(f"{file} is not a file of games; try `chesslang extract`")
    return chain([head], chunks)


def have_one_format(inputs: Inputs) -> bool:
    """Return whether copies of the records of all the inputs would make one sound file together.

    That holds for a single file, for CSV files with the same first line, and for files with one
    JSON object on each line.
    """
    if inputs.is_one_file():
        return True
    paths = [file for file in inputs.files if isinstance(file, os.PathLike)]
    suffixes = {suffix_of(os.fsdecode(path)) for path in paths}
    are_csv = suffixes <= CSV_SUFFIXES
    if len(paths) < len(inputs.files) or not (are_csv or suffixes <= JSON_SUFFIXES - {".json"}):
        return False
    if not all(map(os.path.isfile, paths)):
        return False  # A pipe cannot be read twice.
    heads = (source.head if isinstance(source, Source) else b"" for source in Inputs(paths))
    lines = {head.removeprefix(codecs.BOM_UTF8).partition(b"\n")[0].strip() for head in heads}
    return len(lines) == 1 if are_csv else all(line.startswith(b'{"') for line in lines)
