"""Runs the prompt of `chesslang repl`: its own commands, and what it prints."""

import io
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Final

from chesslang import ir
from chesslang.cli import terminal
from chesslang.diagnostics import ChesslangError, count_of, left_out_message, printable, quoted
from chesslang.editor.session import Session, check_length
from chesslang.explain.command_forms import command_forms
from chesslang.interpreter.problems import describe_move, turn_name
from chesslang.interpreter.tree import Line
from chesslang.io.text_stream import normalize_text
from chesslang.model.values import final_position, make_position
from chesslang.pictures.text_board import FILES, RANKS, unicode_board
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.writer import GameWriter
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.rules.movegen import has_legal_move
from chesslang.rules.outcome import game_status
from chesslang.rules.pieces import BLACK
from chesslang.sources.inputs import STDIN_NAME, Inputs

# A refused line that starts like this was probably meant as a command: `exit`, `fen`, `:q`, `?`.
_COMMAND_LIKE: Final = re.compile(r"\s*(?:[:?/]|[^\W\d]{3,}(?!\S)|[^\W\d]+\W*$)")

_HELP: Final = """\
undo                  take back the last line
history               list what has been played
flip                  turn the board round
save FILE [DIALECT]   write to a new file, or to the screen if FILE is -
save! FILE [DIALECT]  write over a file
help                  print this
quit                  leave, as Ctrl-D does

Tab completes a move, Up recalls a line and Ctrl-C clears it.
If the notation uses one of these words itself, put a colon first, as in :undo."""


class Repl:
    """Reads lines, and gives each to the session unless it is one of the prompt's commands."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._dialect = options.dialect or options.registry.dialect(DEFAULT_DIALECT)
        self._session = Session(options, self._dialect, STDIN_NAME)
        self._files, self._ranks = _board_labels(self._dialect)
        self._lines_read = 0
        self._flipped = False
        self._has_failed = False
        self._has_quit = False
        self._plain_commands: dict[str, Callable[[], None]] = {
            "undo": self._undo,
            "history": self._history,
            "flip": self._flip,
            "help": self._help,
            "quit": self._quit,
        }
        self._commands = [*self._plain_commands, "save", "save!"]

    def run(self) -> int:
        """Read lines to the end, and return the exit status. Errors count only in piped input."""
        is_live = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
        if is_live:
            from chesslang.cli.line_editor import typed_lines

            print(f"{self._greeting()} `help` lists the commands.")
            self._show_board()
        lines = (
            typed_lines(self._prompt, self._completions)
            if is_live
            else _piped_lines(self._options.encoding)
        )
        for text in lines:
            self._lines_read += 1
            try:
                self._handle_line(text)
            except ChesslangError as error:
                terminal.print_failure(error)
                self._has_failed = True
            except KeyboardInterrupt:
                if not is_live:
                    raise
                print()  # Ctrl-C gives up this line, not the game.
            sys.stdout.flush()
            if self._has_quit:
                break
        return terminal.HAS_ERRORS if self._has_failed and not is_live else terminal.CLEAN

    def _greeting(self) -> str:
        name = printable(self._dialect.name)
        if self._dialect.grammar.needs_position:
            return f"Type a position in {name} to begin."
        sample = self._dialect.sample_move
        example = f", such as {quoted(sample)}" if sample else ""
        return f"Type a {self._dialect.grammar.statement.name} in {name}{example}."

    def _prompt(self) -> str:
        line = self._session.line
        if line is None or self._dialect.grammar.is_script or self._is_over(line):
            return "> "
        return f"{turn_name(line.position)}> "

    def _completions(self, text: str) -> tuple[int, list[str]]:
        start, choices = self._session.completions(text)
        words = [colon + word for word in self._commands for colon in ("", ":")]
        if text and not start:
            choices += [word for word in words if word.startswith(text)]
        return start, choices

    def _handle_line(self, text: str) -> None:
        first, *rest = text.split(maxsplit=1) or [""]
        word = first.removeprefix(":")
        is_statement = self._dialect.grammar.statement_pattern.fullmatch(text.strip())
        if word not in self._commands or is_statement:
            self._enter(text)
        elif word not in self._plain_commands:
            self._save("".join(rest), overwrite=word == "save!")
        elif rest:
            raise ChesslangError(f"`{word}` takes nothing after it")
        else:
            self._plain_commands[word]()

    def _enter(self, text: str) -> None:
        games, before = len(self._session.games), self._picture()
        reply = self._session.enter(text, self._lines_read)
        terminal.print_diagnostics(reply.diagnostics, sys.stderr)
        if any(problem.severity == "error" for problem in reply.diagnostics):
            self._has_failed = True
            if _COMMAND_LIKE.match(text):
                terminal.print_message("note", "`help` lists the commands, and `quit` leaves")
        for answer in reply.answers:
            print(terminal.escape_controls(answer))
        if len(self._session.games) > max(games, 1):
            terminal.print_message("note", f"this starts game {len(self._session.games)}")
        if self._picture() != before:
            self._show_board()

    def _picture(self) -> str:
        line, games = self._session.line, self._session.games
        if line is None:
            return ""
        scene = (final_position(games[-1]) if games else make_position(line.position))._scene()
        board = unicode_board(
            scene.cells,
            colour=terminal.has_colour(sys.stdout),
            last_move=scene.last_move,
            check=scene.check,
            pockets=scene.pockets,
            flip=self._flipped,
            files=self._files,
            ranks=self._ranks,
        )
        return "\n".join(filter(None, [board, self._status(line).replace("-", " ")]))

    def _show_board(self) -> None:
        if picture := self._picture():
            print(picture + "\n")

    def _status(self, line: Line) -> str:
        if self._dialect.grammar.is_script:
            return ""
        found = game_status(line.position, line.start, line.moves)
        return "" if found == "ongoing" else found

    def _is_over(self, line: Line) -> bool:
        games = self._session.games
        return bool(games and games[-1].result) or not has_legal_move(line.position)

    def _undo(self) -> None:
        print(f"took back {quoted(self._session.undo())}")
        self._show_board()

    def _flip(self) -> None:
        self._flipped = not self._flipped
        self._show_board()

    def _quit(self) -> None:
        self._has_quit = True

    def _help(self) -> None:
        grammar = self._dialect.grammar
        forms = "\n".join(map(printable, command_forms(grammar))) if grammar.is_script else ""
        print("\n\n".join(filter(None, [self._greeting(), forms, _HELP])))

    def _history(self) -> None:
        line = self._session.line
        if self._dialect.grammar.is_script:
            rows = self._session.texts
        else:
            rows = self._scoresheet(line) if line else []
        print("\n".join(map(printable, rows)) or "nothing has been played")

    def _scoresheet(self, line: Line) -> list[str]:
        # White's column is empty if Black moved first.
        cells = (
            [(line.start.fullmove_number, "")] if line.start.turn == BLACK and line.moves else []
        )
        for replay, move in line.plies():
            text = self._dialect.formatter.try_format(replay, move) or describe_move(
                replay.position, move
            )
            cells.append((replay.position.fullmove_number, text))
        width = max((len(text) for _, text in cells), default=0)
        return [
            f"{number:>3}  {'  '.join(text.ljust(width) for _, text in pair)}".rstrip()
            for number, pair in groupby(cells, lambda cell: cell[0])
        ]

    def _save(self, arguments: str, overwrite: bool) -> None:
        path, dialect = _save_arguments(arguments)
        target = self._options.registry.dialect(dialect) if dialect else self._dialect
        games = self._session.games
        if not games:
            raise ChesslangError("there is nothing to save")
        if path != "-" and os.path.lexists(path) and not overwrite:
            raise ChesslangError(f"{path} already exists; `save!` writes over it")
        with GameWriter(terminal.open_stdout(False) if path == "-" else path, target) as writer:
            for game in games:
                writer.write_game(game)
        if path != "-":
            print(printable(f"saved {count_of(len(games), 'game')} to {path}, in {target.name}"))
        if writer.left_out:
            sys.stdout.flush()
            terminal.print_message("note", left_out_message(target.name, writer.left_out))


def _board_labels(dialect: Dialect) -> tuple[Sequence[str], Sequence[str]]:
    """Return the labels of the files and of the ranks, as a dialect of board commands names them.

    They are found by writing the same command for each square, and seeing which word changes.
    """

    def changing_word(squares: range, usual: str) -> Sequence[str]:
        commands = (ir.Command("relocate", square, 63) for square in squares)
        write = dialect.formatter.generator.command_text
        texts = [(write(command, dialect.read) or "").split() for command in commands]
        columns = zip(*texts, strict=False)
        labels = (words for words in columns if len(set(words)) == len("".join(words)) == 8)
        return next(labels, usual)

    if not dialect.grammar.is_script:
        return FILES, RANKS
    return changing_word(range(8), FILES), changing_word(range(0, 64, 8), RANKS)


def _save_arguments(text: str) -> tuple[str, str | None]:
    lexer = shlex.shlex(text, posix=True)
    # A path may hold a # or, on Windows, backslashes.
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        words = [os.path.expanduser(word) for word in lexer]
    except ValueError:
        words = []
    if len(words) not in (1, 2) or not all(words) or "\0" in text:
        raise ChesslangError("write `save FILE` or `save FILE DIALECT`; quote a name with spaces")
    return words[0], words[1] if words[1:] else None


def _piped_lines(encoding: str) -> Iterator[str]:
    pending, newlines = "", io.IncrementalNewlineDecoder(None, translate=True)
    for source in Inputs.from_arguments(["-"]):
        if isinstance(source, ChesslangError):
            raise source
        for chunk in source.chunks(encoding):
            *lines, pending = (pending + newlines.decode(chunk)).split("\n")
            yield from map(normalize_text, lines)
            check_length(pending)  # Its end may never come.
    if pending:
        yield normalize_text(pending)
