"""Changes the tags in a game's source text, and leaves every other character as it was."""

from chesslang import ir
from chesslang.interpreter.tree import PlayedGame
from chesslang.io.text_stream import BYTE_ORDER_MARK
from chesslang.registry.dialect import Dialect


def retagged_source(game: PlayedGame, dialect: Dialect) -> str:
    """Return the game's source with the tags that it has now. New tags go after the others."""
    raw, tokens = game.raw, game.raw.buffer
    original, written = tokens.original_text, raw.tags()
    if original is None or written == game.tags:
        return raw.source()
    format_tag = dialect.exporter.tags.format_tag
    line_end = "\r\n" if "\r\n" in raw.source() else "\n"
    tag_tokens = {
        index: token.name
        for index, token in enumerate(tokens.instructions[raw.first : raw.last], raw.first)
        if isinstance(token, ir.Tag)
    }
    added = [format_tag(name, value) for name, value in game.tags.items() if name not in written]

    edits: list[tuple[int, int, str]] = []  # Each replaces a span of the source.
    for index, name in tag_tokens.items():
        start, end = tokens.starts[index], tokens.ends[index]
        if name in game.tags:
            if game.tags[name] != written[name]:
                edits.append((start, end, format_tag(name, game.tags[name])))
        elif index > raw.first:
            edits.append((tokens.ends[index - 1], end, ""))  # Its line goes with it.
        else:
            edits.append((start, end, added.pop(0) if added else ""))
    if added and tag_tokens:
        end = tokens.ends[max(tag_tokens)]
        edits.append((end, end, line_end + line_end.join(added)))
    elif added:
        start = tokens.starts[raw.opener]
        edits.append((start, start, line_end.join(added) + line_end * 2))

    parts, copied = [], raw.begin
    for start, end, replacement in [*edits, (raw.end, raw.end, "")]:
        parts += [original.between(copied, start).removeprefix(BYTE_ORDER_MARK), replacement]
        copied = end
    return "".join(parts)
