"""Reads a table of opening names: Lichess's TSV files, or games whose tags name them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, Diagnostic, Excerpt, NotationError, join_words
from chesslang.interpreter.tree import PlayedGame
from chesslang.io.text_stream import normalize_text
from chesslang.openings.table import ECO_TAG, NAME_TAGS, Opening, OpeningTable
from chesslang.query.tags import known_value
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.rules.board import Board
from chesslang.snippet import Snippet, play_text
from chesslang.sources.file_kinds import refuse_unsupported, suffix_of
from chesslang.sources.inputs import Argument, Inputs
from chesslang.sources.source import Source

VARIABLE = "CHESSLANG_OPENINGS"

MAX_TABLE_FILE_CHARACTERS = 50_000_000

_SUFFIXES = (".tsv", ".pgn")
_MOVES_COLUMNS = ("pgn", "moves", "uci")
_TOP_LINES = 10  # The header row is among them, perhaps under a title.
_UNFINISHED = " *\n"


def load_openings(path: str | os.PathLike[str] | None) -> OpeningTable | None:
    """Load the table in a file or a folder. With None, the environment variable may name one."""
    name = os.environ.get(VARIABLE) if path is None else os.fspath(path)
    if not name:
        return None
    what = f"the table of openings in {VARIABLE}" if path is None else "the table of openings"
    table, count = OpeningTable(), 0
    try:
        for source in Inputs([Argument(name)], _SUFFIXES):
            if isinstance(source, ChesslangError):
                raise source
            for position, opening in _read_file(source):
                table.add(position, opening)
                count += 1
    except NotationError:
        raise
    except ChesslangError as error:
        raise ChesslangError(f"{error} (it is {what})") from None
    if not count:
        raise ChesslangError(f"{name} has no openings in .tsv or .pgn files (it is {what})")
    return table


@dataclass(frozen=True)
class _TableFile:
    """The text of one file of a table."""

    name: str
    lines: list[str]

    def error(self, line: int, message: str, advice: str | None = None) -> NotationError:
        """Make an error that marks a whole line."""
        end = len(self.lines[line - 1]) + 1
        return self.located(
            Diagnostic(self.name, line, 1, line, end, "error", Code.BAD_OPENINGS, message, advice)
        )

    def located(self, error: Diagnostic) -> NotationError:
        """Show an error with the file's own line, and say that the file is the table."""
        line = self.lines[min(error.line, len(self.lines)) - 1]
        remarks = (*error._remarks, "this file is the table of openings")
        shown = replace(error._excerpt, source=line, first_column=1, cut_short=False)
        excerpt = shown if len(line) < 1_000 else Excerpt()
        return NotationError([replace(error, game=None, _excerpt=excerpt, _remarks=remarks)])

    def play(self, text: str) -> Snippet:
        """Play a text whose moves stand at the same places as in the file."""
        snippet = play_text(text, built_in_dialect(DEFAULT_DIALECT), file=self.name)
        for game in snippet.games:
            for pending in game.diagnostics:
                if pending.is_error:
                    raise self.located(snippet.explain(pending, game))
        return snippet


class _Columns(NamedTuple):
    """The indexes of the columns of a TSV file."""

    eco: int | None
    name: int
    moves: int


def _read_file(source: Source) -> Iterator[tuple[Board, Opening]]:
    refuse_unsupported(source.name, source.head)
    chunks, size = [], 0
    for chunk in source.chunks("utf-8"):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_TABLE_FILE_CHARACTERS:
            limit = f"{MAX_TABLE_FILE_CHARACTERS:,} characters"
            raise ChesslangError(f"cannot read {source.name}: it has more than {limit}")
    file = _TableFile(source.name, normalize_text("".join(chunks)).split("\n"))
    for number, line in enumerate(file.lines[:_TOP_LINES], 1):
        if columns := _columns_of(line):
            return _read_rows(file, number, columns)
    if suffix_of(source.name) in (".tsv", ".csv"):
        message = "this file does not start with the header row of a table of openings"
        advice = "the columns are `eco`, `name` and `pgn`, with tabs between them"
        raise file.error(1, message, advice)
    return _read_games(file)


def _columns_of(header: str) -> _Columns | None:
    names = [name.strip(' "').lower() for name in header.split("\t")]
    moves = [names.index(name) for name in _MOVES_COLUMNS if name in names]
    if not moves or "name" not in names:
        return None
    return _Columns(names.index("eco") if "eco" in names else None, names.index("name"), moves[0])


def _read_rows(file: _TableFile, header: int, columns: _Columns) -> Iterator[tuple[Board, Opening]]:
    """Read the rows under line `header`.

    All their moves are played as one text, which is much quicker than a text for each row. It has
    spaces in place of the other cells, so that an error gets its true line and column.
    """
    openings: dict[int, Opening] = {}
    movetexts = ["\n"] * header
    for number, line in enumerate(file.lines[header:], header + 1):
        if not line.strip():
            movetexts.append("\n")
            continue
        cells = line.split("\t")
        eco, name, moves = (
            _unquote(cells[index]) if index is not None and index < len(cells) else ""
            for index in columns
        )
        if not (name and moves):
            message = f"this row has no {'moves' if name else 'name'}"
            raise file.error(number, message, "put a tab between two columns")
        indent = line.index(moves[0], sum(map(len, cells[: columns.moves])) + columns.moves)
        openings[number] = Opening(eco, name)
        movetexts.append(" " * indent + moves + _UNFINISHED)
    for game in _games_of(file.play("".join(movetexts))):
        number = game.line_number()
        if number not in openings or not game.main_line.moves:
            raise file.error(number, "the moves of this row are not one line of play")
        yield game.main_line.position, openings.pop(number)
    if openings:
        raise file.error(min(openings), "the moves of this row are not one line of play")


def _unquote(cell: str) -> str:
    """Remove the quotes that a spreadsheet puts around a cell with a comma."""
    cell = cell.strip()
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if is_quoted else cell


def _read_games(file: _TableFile) -> Iterator[tuple[Board, Opening]]:
    for game in _games_of(file.play("\n".join(file.lines))):
        eco = known_value(game.tags, ECO_TAG) or ""
        parts = list(filter(None, (known_value(game.tags, name) for name in NAME_TAGS)))
        if not (eco or parts):
            message = f"this game has no {join_words([ECO_TAG, NAME_TAGS[0]])} tag to name it"
            raise file.error(game.line_number(), message)
        # The parts are joined as in Lichess's names: "Family: Variation, Subvariation".
        name = ": ".join(filter(None, [*parts[:1], ", ".join(parts[1:])]))
        yield game.main_line.position, Opening(eco, name)


def _games_of(snippet: Snippet) -> list[PlayedGame]:
    return [game for game in snippet.games if game.raw.number]
