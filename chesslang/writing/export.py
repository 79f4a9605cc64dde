"""Writes whole games, by a layout's `export` rule."""

from collections.abc import Callable, Sequence

from chesslang import ir
from chesslang.diagnostics import Inexpressible
from chesslang.grammar.dialect import Dialect
from chesslang.grammar.expression import names
from chesslang.grammar.tags import known_tags
from chesslang.machine.explain import describe_move
from chesslang.machine.findings import turn_name
from chesslang.machine.game import Game, Line
from chesslang.machine.geometry import EMPTY
from chesslang.machine.position import NULL_MOVE, Position, is_standard_start
from chesslang.writing.movetext import Movetext, wrapped
from chesslang.writing.positions import final_position, is_chess, position_writer
from chesslang.writing.speller import Speller
from chesslang.writing.template import Template, template

_NOTES = {ir.Comment: "comments", ir.Glyph: "glyphs", Line: "variations"}
_Values = dict[str, str | Sequence[str]]


class Exporter:
    """`read` lowers the spelling of an item, so that what is written is known to read back."""

    def __init__(
        self, dialect: Dialect, speller: Speller, read: Callable[[str], ir.Instruction]
    ) -> None:
        self._dialect = dialect
        self._speller = speller
        self._read = read
        self._holds = names(dialect.rule("export"))
        self._tags = known_tags(dialect)
        self._movetext = Movetext(dialect, read)
        self._templates: dict[tuple[str, ...], Template] = {}

    def game(self, game: Game, left_out: set[str], always_en_passant: bool = False) -> str:
        """`left_out` gains the names of what the dialect cannot hold."""
        holds, values = self._holds, _Values()
        facts: tuple[str, ...] = ()
        if game.is_script and "COMMAND" not in holds and not is_chess(game.line.position):
            raise self._cannot("a board that holds symbols other than chess pieces")
        if "COMMAND" in holds:
            values["COMMAND"] = self._commands(game)
        elif "final_position" in holds:
            writer = position_writer(self._dialect)
            values["final_position"] = writer.final(game, always_en_passant, keep_bare=True)
        else:
            facts = self._start(game, values)
        if "movetext" in holds:
            values["movetext"] = self._moves_and_notes(game, left_out)
        elif "MOVE" in holds and game.line.moves:
            values["MOVE"] = self._moves(game.line)
        if "count" in holds:
            values["count"] = str(len(values.get("COMMAND", game.line.moves)))
        if "tag" in holds:
            values["tag"] = self._header(game, left_out)
        if "operation" in holds:
            values["operation"] = [self._operation(*pair) for pair in game.operations.items()]
        left_out |= self._unheld(game)
        return self._template("export", *values, facts=facts).fill(values)

    def _cannot(self, what: str) -> Inexpressible:
        return Inexpressible(f"{self._dialect.name} cannot express {what}")

    def _template(self, rule: str, *holes: str, facts: tuple[str, ...] = ()) -> Template:
        key = (rule, *holes, *facts)
        if key not in self._templates:
            found = template(self._dialect.rule(rule), holes, facts)
            if found is None:
                raise self._cannot(f"this: its rule `{rule}` has no form for it")
            self._templates[key] = found
        return self._templates[key]

    def _unheld(self, game: Game) -> set[str]:
        holds = self._holds
        has = {
            "tags": game.tags and "tag" not in holds,
            "operations": game.operations and "operation" not in holds,
            "escape lines": game.escape_lines,
            "moves": game.line.moves and holds.isdisjoint({"MOVE", "movetext"}),
            "comments": game.preamble and "tag" not in holds,
            "results": game.result not in ("", ir.UNFINISHED) and "movetext" not in holds,
        }
        notes = [] if "movetext" in holds else [_NOTES[type(note)] for _, note in game.line.notes]
        return {name for name, lost in has.items() if lost}.union(notes)

    def _start(self, game: Game, values: _Values) -> tuple[str, ...]:
        start = _start_of(game)
        if is_standard_start(start) and not (game.placement_only and "position" in self._holds):
            return ("start_position",)
        if "position" in self._holds:
            values["position"] = self._first_position(game)
        elif "tag" not in self._holds or "position_tag" not in self._tags.names:
            raise self._cannot("a game that starts from a set-up position")
        return ()

    def _first_position(self, game: Game) -> str:
        writer, start = position_writer(self._dialect), _start_of(game)
        # With all its fields, a position that no game could reach would be refused.
        if start.odd and (game.placement_only or game.is_script):
            return writer.bare(start)
        return writer.write(start, True)

    def spell(self, line: Line, move: int) -> str:
        text = self._speller.move(line, move)
        if text is None:
            what = "a null move" if move == NULL_MOVE else describe_move(line.position, move)
            raise self._cannot(f"{turn_name(line.position)}, {what}")
        return text

    def _moves(self, line: Line) -> list[str]:
        replay, texts = line.branch_at(0), []
        for move in line.moves:
            texts.append(self.spell(replay, move))
            replay.play(move)
        return texts

    def _result(self, game: Game) -> str:
        outcome = game.result or game.tagged_result or ir.UNFINISHED
        return self._movetext.fixed("result", outcome) or ""

    def _moves_and_notes(self, game: Game, left_out: set[str]) -> str:
        words = self._movetext.words(game.line, self.spell, left_out)
        return wrapped([*words, *filter(None, [self._result(game)])])

    def _header(self, game: Game, left_out: set[str]) -> list[str]:
        known, tags = self._tags, dict(game.tags)
        given = {known.role(name): name for name in tags}
        start = _start_of(game)
        if "result_tag" in known.names:
            tagged = game.tagged_result and self._movetext.fixed("result", game.tagged_result)
            name = given.get("result_tag", known.names["result_tag"])
            value = tags.pop(name, None)
            tags[known.names["result_tag"]] = tagged or value or self._result(game)
        if not is_standard_start(start) and "position_tag" not in given:
            tags[known.names["position_tag"]] = self._first_position(game)
        has_position = any(known.role(name) == "position_tag" and tags[name] for name in tags)
        if has_position and "set_up_tag" in known.names and "set_up_tag" not in given:
            tags[known.names["set_up_tag"]] = known.texts("set_up_tag")[-1]
        if start.chess960 and "variant_tag" in known.names and "variant_tag" not in given:
            tags[known.names["variant_tag"]] = known.texts("chess960_rules")[0]
        ordered = known.required | dict(sorted(tags.items()))
        lines = [wrapped(self._movetext.comment(note.text, left_out)) for note in game.preamble]
        return lines + [self.tag(name, value) for name, value in ordered.items()]

    def tag(self, name: str, value: str) -> str:
        values = {"tag_name": name, "tag_value": self._tags.escaped(value)}
        return self._template("tag", *values).fill(values)

    def _operation(self, name: str, value: str) -> str:
        values = {"opcode": name} | ({"operands": value} if value else {})
        return self._template("operation", *values).fill(values)

    def _commands(self, game: Game) -> list[str]:
        cells = enumerate(game.line.position.cells)
        commands = [
            ir.Command("place", target=at, symbol=chr(cell)) for at, cell in cells if cell != EMPTY
        ]
        texts = []
        for command in [*commands, ir.Command("display")]:
            text = self._speller.command(command)
            if text is None:
                raise self._cannot(f"the command `{command.action}`")
            texts.append(text)
        return texts


def _start_of(game: Game) -> Position:
    return final_position(game) if game.is_script else game.line.start
