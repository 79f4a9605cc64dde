"""Writes whole games, by filling in the template of a layout's rule `export`."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from chesslang import ir
from chesslang.diagnostics import InexpressibleError, quoted
from chesslang.grammar.expression import find_rule, rule_names, without_rule
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.named_fields import field_kind, field_name, fields_in, holds_moves
from chesslang.grammar.samples import sample_text
from chesslang.grammar.tags import default_tags
from chesslang.interpreter.tree import GameTree, Line
from chesslang.rules.board import is_initial_position
from chesslang.writer.frames import MOVETEXT_MARKER, POSITION_MARKER, Frame, FrameWriter
from chesslang.writer.layout_templates import LayoutTemplates
from chesslang.writer.movetext import MovetextWriter
from chesslang.writer.positions import PositionWriter
from chesslang.writer.rows import FieldWriter
from chesslang.writer.simple_moves import SimpleMoves
from chesslang.writer.tags import TagWriter
from chesslang.writer.template import Template, build_template

ANNOTATION_NAMES = {ir.Comment: "comments", ir.Nag: "glyphs", Line: "variations"}

# If the template has no place for one of these, what is written would be another game.
_ESSENTIAL_HOLES = {"MOVE", "COMMAND", "movetext", "position", "final_position"}
_HOLES = _ESSENTIAL_HOLES | {"tag", "count", "operation", "implied_state"}
_Values = dict[str, str | Sequence[str]]


class Exporter:
    """Writes games in one dialect.

    `read` lowers the text of a token, so that what is written is known to read back. Wherever a
    method takes `left_out`, that set gains the names of the things that the dialect cannot hold.
    What a game cannot do without raises InexpressibleError instead.
    """

    def __init__(
        self,
        grammar: Grammar,
        moves: SimpleMoves,
        position_writer: Callable[[], PositionWriter],
        read: Callable[[str], ir.Instruction],
    ) -> None:
        self._grammar = grammar
        self._moves = moves
        self._formatter = moves.formatter
        self._position_writer = position_writer
        self._read = read
        self._holes = rule_names(grammar.rule("export"))
        self._template = cache(self._build_template)
        self.templates = LayoutTemplates(grammar, read)

        written = without_rule(grammar.rule("export"), "also") if grammar.has_named_fields else None
        fields = fields_in(written) if written else []
        self.fields = {field.name: FieldWriter(field, grammar) for field in fields}
        """The writer of each named field, for a layout of rows."""
        self._field_roles = {grammar.tags.role(field_name(name)) for name in self.fields}
        self._has_move_field = any(map(holds_moves, fields))
        self.holds_moves = self._has_move_field or not self._holes.isdisjoint({"MOVE", "movetext"})
        # The roles, such as `position_tag`, that are written as a tag or as a field.
        self._roles = grammar.tags.names.keys() if "tag" in self._holes else self._field_roles

    @cached_property
    def file_header(self) -> str:
        """The text that comes once, before a file's first game."""
        rule = find_rule(self._grammar.layout, "file_header")
        template = rule and build_template(rule, (), list(filter(field_kind, rule_names(rule))))
        return template.fill({}).removesuffix("\n") + "\n" if template else ""

    @cached_property
    def tags(self) -> TagWriter:
        template = self._template("tag", ("tag_name", "tag_value"))
        return TagWriter(self._grammar, template, self._read)

    def format_game(
        self, game: GameTree, left_out: set[str], always_en_passant: bool = False
    ) -> str:
        """Return the text of a game."""
        text = self._frames and self._frames.format(game, left_out)
        return text or self.format_in_full(game, left_out, always_en_passant)

    def format_in_full(
        self, game: GameTree, left_out: set[str], always_en_passant: bool = False
    ) -> str:
        """Return the same text as `format_game`, without the shortcut for ordinary games."""
        holes, values = self._holes, _Values()
        facts: tuple[str, ...] = ()
        if game.has_unknown_variant and "variant_tag" not in self._roles:
            raise self._cannot_express("a game of an unsupported variant")
        if "COMMAND" in holes:
            values["COMMAND"] = self._commands(game)
        elif game.symbols:
            raise self._cannot_express("a board that holds symbols other than chess pieces")
        elif "final_position" in holes:
            writer = self._position_writer()
            values["final_position"] = writer.write_final(game, always_en_passant, True)
        else:
            facts = self._add_start(game, values)
        result = self._result(game)
        if "movetext" in holes:
            values["movetext"] = self._movetext(game, result, left_out)
        elif "MOVE" in holes and game.main_line.moves:
            values["MOVE"] = [self._formatter.format(*ply) for ply in game.main_line.plies()]
        if "count" in holes:
            values["count"] = self._count(len(values.get("COMMAND", game.main_line.moves)))
        if "tag" in holes:
            values["tag"] = self._tag_lines(game, result, left_out)
        if self.fields:
            values |= self._row(game, result, left_out)
        if "operation" in holes:
            values["operation"] = self._operations(game)
        self._note_left_out(game, result, left_out)
        return self._template("export", tuple(values), facts).fill(values)

    @cached_property
    def _frames(self) -> FrameWriter | None:
        """The writer of ordinary games, for a layout that has just tags and movetext."""
        if self._holes & _HOLES != {"tag", "movetext"} or self.fields:
            return None
        if not self.tags.holds_any_value:
            return None
        return FrameWriter(
            self.templates, self._moves, self.tags, self._make_frame, self._start_in_tag
        )

    def _make_frame(self, game: GameTree) -> Frame:
        result, left_out, values = self._result(game), set[str](), _Values()
        facts = self._add_start(game, values)
        position = "" if is_initial_position(game.main_line.start) else POSITION_MARKER
        values["movetext"] = MOVETEXT_MARKER
        values["tag"] = self._tag_lines(game, result, left_out, position)
        return Frame(self._template("export", tuple(values), facts).fill(values), result, left_out)

    def _result(self, game: GameTree) -> str:
        return self.templates.fixed_text("result", game.final_result() or ir.UNFINISHED) or ""

    def _cannot_express(self, what: str) -> InexpressibleError:
        return InexpressibleError(f"{self._grammar.name} cannot express {what}")

    def _build_template(
        self, rule: str, holes: tuple[str, ...], facts: tuple[str, ...] = ()
    ) -> Template:
        template = build_template(self._grammar.rule(rule), holes, facts)
        if template is None or not template.used >= _ESSENTIAL_HOLES.intersection(holes):
            raise self._cannot_express(f"this: its rule `{rule}` has no form for it")
        return template

    def _note_left_out(self, game: GameTree, result: str, left_out: set[str]) -> None:
        """Name the parts of a game for which the layout has no place at all."""
        holes, line = self._holes, game.main_line
        if "tag" not in holes and not self.fields and game.tags:
            left_out.add("tags")
        if line.start.is_variant and "variant_tag" not in self._roles:
            left_out.add("the variant")
        if game.operations and "operation" not in holes:
            left_out.add("operations")
        if game.escape_lines:
            left_out.add("escape lines")
        end = line.position
        if "implied_state" in holes and (end.halfmove_clock or end.fullmove_number > 1):
            left_out.add("move counters")
        if "movetext" in holes:
            return
        if not self._has_move_field:
            left_out.update(ANNOTATION_NAMES[type(item)] for _, item in line.annotations)
            if line.moves and "MOVE" not in holes:
                left_out.add("moves")
        holds_result = result and (self._has_move_field or "result_tag" in self._field_roles)
        if game.result not in (ir.NO_RESULT, ir.UNFINISHED) and not holds_result:
            left_out.add("results")

    def _movetext(self, game: GameTree, result: str, left_out: set[str]) -> str:
        return MovetextWriter(self.templates, self._moves, left_out).format(game, result)

    def _count(self, number: int) -> str:
        digits = self.templates.digits(number)
        if digits is None:
            raise self._cannot_express("its count: `number` must be in decimal digits")
        return digits

    # The start position.

    def _add_start(self, game: GameTree, values: _Values) -> tuple[str, ...]:
        """Add the start position to `values` if it is written there. Return the facts to say."""
        is_initial = is_initial_position(game.main_line.start)
        if "position" in self._holes and (
            game.placement_only or not is_initial or self._always_has_position
        ):
            values["position"] = self._start_text(game, True)
        elif is_initial:
            return ("start_position",)
        elif "position_tag" not in self._roles:
            raise self._cannot_express("a game that starts from a set-up position")
        return ()

    @cached_property
    def _always_has_position(self) -> bool:
        """Whether even a game from the initial position is written with that position."""
        return without_rule(self._grammar.rule("export"), "position") is None

    def _start_text(self, game: GameTree, stands_alone: bool) -> str:
        """Write the start position. One that `stands_alone` must show Chess960 by its rights."""
        writer, start = self._position_writer(), game.main_line.start
        # With all its fields, a position that no game could reach would be refused when read.
        if start.is_invalid and game.placement_only:
            return writer.write_bare(start)
        return writer.write(start, True, writer.unmistakable_rights(start) if stands_alone else "")

    # Tags.

    def _tag_lines(
        self, game: GameTree, result: str, left_out: set[str], position: str = ""
    ) -> list[str]:
        """Write the tags. Those with a role say what the game is, whatever its source said.

        `position`, if it is given, stands in for the text of a set-up position.
        """
        known, start, tags = self._grammar.tags, game.main_line.start, game.tags
        given = self.tags.by_role(tags)
        if game.has_unknown_variant:
            return self.tags.format_tags(tags, given | {"result_tag": result}, left_out)
        values = {"result_tag": result}
        if given.get("position_tag", "").strip() or not is_initial_position(start):
            position = values["position_tag"] = position or self._position_tag(game, given)
            values["set_up_tag"] = "".join(known.texts("set_up_tag")[-1:])
        elif "set_up_tag" in given and given["set_up_tag"] not in known.texts("set_up_tag")[1:]:
            values["set_up_tag"] = given["set_up_tag"]
        if start.chess960 or start.is_variant or "variant_tag" in given:
            name = known.variant_tag_value(start.variant_name(), given.get("variant_tag", ""))
            values["variant_tag"] = name
        lines = self.tags.format_tags(tags, values, left_out)
        is_only_in_tag = (
            position and "position_tag" in known.names and "position" not in self._holes
        )
        if is_only_in_tag and known.escape_value(position) not in "".join(lines):
            raise self._cannot_express(
                "a set-up position: its rule `tag` does not read back that tag"
            )
        return lines

    def _position_tag(self, game: GameTree, given: dict[str, str]) -> str:
        writer, start = self._position_writer(), game.main_line.start
        # Chess960 rights may be named by wing or by file, and the source's choice is kept.
        if start.chess960:
            by_file = writer.write(start, True, writer.rook_files(start))
            if given.get("position_tag") == by_file:
                return by_file
        return self._start_in_tag(game)

    def _start_in_tag(self, game: GameTree) -> str:
        return self._start_text(game, "variant_tag" not in self._grammar.tags.names)

    # Rows of named fields.

    def _row(self, game: GameTree, result: str, left_out: set[str]) -> dict[str, str]:
        """Return the text of each field, by the name of its rule."""
        required, texts = self._grammar.tags.required, {}
        unwritten = {name.lower(): value for name, value in game.tags.items()}
        for rule_name, field in self.fields.items():
            name, kind = field_name(rule_name), field_kind(rule_name)
            given = unwritten.pop(name.lower(), "") if kind == "named_tag" else ""
            if kind == "move_field":
                ending = "" if "result_tag" in self._field_roles else result
                choices = [self._movetext(game, ending, left_out)]
            else:
                choices = self._field_choices(name, given or required.get(name, ""), game, result)
            text = next((text for text in map(field.format, choices) if text is not None), None)
            if text is None:
                what = f"this: the field {quoted(name)} cannot hold {quoted(choices[0])}"
                raise self._cannot_express(what)
            texts[rule_name] = text
        usual = default_tags()
        is_lost = (not usual.role(name) and usual.value_of(game.tags, name) for name in unwritten)
        if "tag" not in self._holes and any(is_lost):
            left_out.add("tags that have no field")
        return texts

    def _field_choices(self, name: str, given: str, game: GameTree, result: str) -> list[str]:
        """Return the values that a field could hold, the best first. `given` is its tag's."""
        known, start = self._grammar.tags, game.main_line.start
        match known.role(name):
            case "result_tag":
                return [result or given]
            case _ if game.has_unknown_variant:
                return [given]
            case "position_tag" if not self.holds_moves:
                return [self._position_writer().write_final(game, to_read_back=True)]
            case "position_tag":
                position = self._start_text(game, "variant_tag" not in self._field_roles)
                return ["", position] if is_initial_position(start) and not given else [position]
            case "variant_tag" if start.chess960 or start.is_variant:
                return [known.variant_tag_value(start.variant_name(), given)]
        return [given]

    # EPD operations and board commands.

    def _operations(self, game: GameTree) -> list[str]:
        """Write the operations in order of their names, with the counters that EPD keeps there."""
        position, operations = game.main_line.position, dict(game.operations)
        for rule_name, value, usual in (
            ("sets_halfmove_clock", position.halfmove_clock, 0),
            ("sets_fullmove_number", position.fullmove_number, 1),
        ):
            rule = find_rule(self._grammar.layout, rule_name)
            if rule and (value != usual or sample_text(rule) in operations):
                operations[sample_text(rule)] = str(value)
        for name, (moves, is_sequence) in game.operands.items():
            line, texts = Line(game.main_line.start), []
            for move in moves:
                texts.append(self._formatter.format(line, move))
                if is_sequence:
                    line.play(move)
            operations[name] = " ".join(texts if is_sequence else sorted(texts))
        return [self._operation(name, operands) for name, operands in sorted(operations.items())]

    def _operation(self, name: str, operands: str) -> str:
        values = {"opcode": name} | ({"operands": operands} if operands else {})
        return self._template("operation", tuple(values)).fill(values)

    def _commands(self, game: GameTree) -> list[str]:
        """Write the commands that place the final board's pieces and then display it."""
        commands = [
            ir.Command("place", target=square, symbol=cell)
            for square, cell in enumerate(game.final_cells())
            if cell != "."
        ]
        texts = []
        for command in [*commands, ir.Command("display")]:
            text = self._formatter.generator.command_text(command, self._read)
            if text is None:
                raise self._cannot_express(f"the command `{command.action}`")
            texts.append(text)
        return texts
