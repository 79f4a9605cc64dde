"""The visitor behind `convert`, which writes each game in another dialect."""

from collections.abc import Collection, Iterator

from chesslang import ir
from chesslang.diagnostics import ChesslangError, InexpressibleError, join_words, quoted
from chesslang.interpreter.tree import GameTree, Line, PlayedGame
from chesslang.registry.dialect import Dialect
from chesslang.visitors.visitor import Output, Visitor, VisitorContext
from chesslang.writer.exporter import ANNOTATION_NAMES
from chesslang.writer.tags import tags_of_other_moves

# Each line repeats the moves before it, so a small game can split into a vast output.
MAX_SPLIT_PLIES = 10_000_000


class ConvertVisitor(Visitor):
    """Outputs the text of each game. `strip` names the kinds of annotation to leave out."""

    needs_annotations = True
    only_writes = True

    def __init__(
        self,
        context: VisitorContext,
        target: Dialect,
        strip: Collection[str] = (),
        split_variations: bool = False,
    ) -> None:
        super().__init__(context)
        self._exporter = target.exporter
        self._strip = strip
        self._splits = split_variations

    def visit_game(self, game: PlayedGame) -> list[Output]:
        left_out, always_en_passant = self.context.left_out, self.context.always_en_passant
        if self._strip:
            strip_annotations(game.main_line, self._strip)
        texts: list[Output] = []
        for tree in split_variations(game) if self._splits else [game]:
            texts.append(self._exporter.format_game(tree, left_out, always_en_passant))
        game.main_line.clear_annotations()
        return texts


def annotation_kinds(option: str) -> set[str]:
    """Return the kinds of annotation that the option --strip lists."""
    kinds = {kind.strip().lower() for kind in option.split(",")} - {""}
    if unknown := kinds - set(ANNOTATION_NAMES.values()):
        choices = join_words(sorted(ANNOTATION_NAMES.values()), "and")
        raise ChesslangError(f"--strip takes {choices}, not {quoted(min(unknown))}")
    return kinds


def strip_annotations(line: Line, kinds: Collection[str]) -> None:
    """Delete the kinds of annotation that `ANNOTATION_NAMES` names, in variations too."""
    kept = [pair for pair in line.annotations if ANNOTATION_NAMES[type(pair[1])] not in kinds]
    line.annotations[:] = kept
    for _, annotation in kept:
        if isinstance(annotation, Line):
            strip_annotations(annotation, kinds)


def split_variations(game: GameTree) -> Iterator[GameTree]:
    """Yield one game without variations for each line of a game, in the order of the text.

    Each starts from the game's first position. Only the main line keeps the game's result.
    """
    paths = list(_paths([game.main_line]))
    if sum(line.branch_ply for path in paths for line in path) > MAX_SPLIT_PLIES:
        raise InexpressibleError(f"the lines of this game have more than {MAX_SPLIT_PLIES:,} plies")
    for path in paths:
        tree = game.detached()
        tree.main_line = _join(path)
        if len(path) > 1:
            tree.tags = tags_of_other_moves(game.tags)
            tree.result = tree.tagged_result = ir.UNFINISHED
        yield tree


def _paths(path: list[Line]) -> Iterator[list[Line]]:
    """Yield the chain of lines that leads to the last line of `path`, and to each one inside it."""
    if path[-1].moves or len(path) == 1:
        yield path
    for _, annotation in path[-1].annotations:
        if isinstance(annotation, Line):
            yield from _paths([*path, annotation])


def _join(path: list[Line]) -> Line:
    """Follow each line up to where the next one branches off, keeping comments and NAGs."""
    joined = Line(path[0].start)
    lengths = [line.branch_ply for line in path[1:]] + [len(path[-1].moves)]
    for line, length in zip(path, lengths, strict=True):
        before = len(joined.moves)
        for move in line.moves[:length]:
            joined.play(move)
        for ply, annotation in line.annotations:
            if ply > length:
                break
            if not isinstance(annotation, Line):
                joined.annotations.append((before + ply, annotation))
    return joined
