"""Reads lines that are typed at a terminal, with editing, recall and completion."""

from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.shortcuts import CompleteStyle

# From the text before the cursor to the offset where the choices start, and the choices.
Complete = Callable[[str], tuple[int, list[str]]]


class _Completer(Completer):
    def __init__(self, complete: Complete) -> None:
        self._complete = complete

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        start, choices = self._complete(text)
        return (Completion(choice, start - len(text)) for choice in choices)


def typed_lines(prompt: Callable[[], str], complete: Complete) -> Iterator[str]:
    """Yield each typed line. Ctrl-C drops the unfinished line, and Ctrl-D ends the input."""
    # A list of choices takes no room until it is asked for, so the board stays on a small screen.
    editor: PromptSession[str] = PromptSession(
        completer=_Completer(complete), complete_style=CompleteStyle.READLINE_LIKE
    )
    while True:
        try:
            text = editor.prompt(prompt())
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        yield from text.split("\n")  # What is pasted may be several lines.
