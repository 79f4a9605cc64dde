"""Writes a file of games, or any other output. This is the last stage of the pipeline."""

import codecs
import io
import os
from contextlib import ExitStack
from types import TracebackType
from typing import IO, Any, BinaryIO, cast

from chesslang.diagnostics import ChesslangError
from chesslang.interpreter.tree import GameTree
from chesslang.registry.dialect import Dialect

Destination = str | os.PathLike[str] | IO[str] | IO[bytes]


class GameWriter:
    """A context manager that writes games to a path or to an open file.

    A path is compressed as its suffix says, and is replaced only if the block ends without an
    exception. If the `dialect` has a header, as a CSV layout does, that goes before the first game.
    """

    def __init__(
        self, destination: Destination, dialect: Dialect | None = None, encoding: str = "utf-8"
    ) -> None:
        self._destination = destination
        self._dialect = dialect
        self._header = dialect.exporter.file_header if dialect else ""
        self._cleanup = ExitStack()
        self._file: Any = destination
        self._takes_text = isinstance(destination, io.TextIOBase) or hasattr(
            destination, "encoding"
        )
        self._has_given_file = False
        self._has_text = False
        self.left_out: set[str] = set()
        """What the dialect could not hold of the games that `write_game` was given."""
        self.set_encoding(encoding)

    def __enter__(self) -> "GameWriter":
        if isinstance(self._destination, str | os.PathLike):
            from chesslang.io.output_file import atomic_write

            self._file = self._cleanup.enter_context(atomic_write(os.fspath(self._destination)))
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._cleanup.__exit__(kind, error, traceback)

    @property
    def file(self) -> BinaryIO:
        """The binary file itself, for output that is not text."""
        self._has_given_file = True
        return cast(BinaryIO, self._file)

    @property
    def is_empty(self) -> bool:
        return not (self._has_text or self._has_given_file)

    def set_encoding(self, encoding: str) -> None:
        """Encode what follows like this. Bytes that could not be decoded are written back."""
        self._encoding = encoding
        self._encode = codecs.getincrementalencoder(encoding)("surrogateescape").encode

    def write(self, text: str) -> None:
        """Write text that is already formatted, such as a visitor's output."""
        if not text:
            return
        text, self._header, self._has_text = self._header + text, "", True
        try:
            self._file.write(text if self._takes_text else self._encode(text))
        except UnicodeEncodeError as error:
            character = ascii(error.object[error.start])
            raise ChesslangError(f"cannot write {character} in {self._encoding}") from None

    def write_game(self, game: GameTree) -> None:
        """Write a game in the dialect. Raises InexpressibleError if that cannot be done."""
        assert self._dialect is not None
        self.write(self._dialect.exporter.format_game(game, self.left_out))
