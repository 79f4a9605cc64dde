"""Writes whole games, by a layout's `export` rule."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from chesslang import ir
from chesslang.diagnostics import InexpressibleError, quoted
from chesslang.grammar.catalog import default_layout
from chesslang.grammar.expression import find_rule, rule_names, without_rule
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.named_fields import field_kind, field_name, fields_in, holds_moves
from chesslang.grammar.samples import sample_text
from chesslang.grammar.tags import KnownTags
from chesslang.interpreter.tree import GameTree, Line
from chesslang.rules.board import is_initial_position
from chesslang.writer.layout_templates import LayoutTemplates
from chesslang.writer.move_formatter import MoveFormatter
from chesslang.writer.movetext import MovetextWriter
from chesslang.writer.positions import PositionWriter
from chesslang.writer.rows import FieldWriter
from chesslang.writer.tags import TagWriter
from chesslang.writer.template import Template, build_template

ANNOTATION_NAMES = {ir.Comment: "comments", ir.Nag: "glyphs", Line: "variations"}

_ESSENTIAL = {"MOVE", "COMMAND", "movetext", "position", "final_position"}
_Values = dict[str, str | Sequence[str]]


class Exporter:
    """`read` lowers the spelling of an item, so that what is written is known to read back."""

    def __init__(
        self,
        grammar: Grammar,
        speller: MoveFormatter,
        positions: Callable[[], PositionWriter],
        read: Callable[[str], ir.Instruction],
    ) -> None:
        self._grammar = grammar
        self._speller = speller
        self._positions = positions
        self._read = read
        self._holds = rule_names(grammar.rule("export"))
        self.templates = LayoutTemplates(grammar, read)
        written = without_rule(grammar.rule("export"), "also") if grammar.has_named_fields else None
        fields = fields_in(written) if written else []
        self.fields = {field.name: FieldWriter(field, grammar) for field in fields}
        self._roles = {grammar.tags.role(field_name(word)) for word in self.fields}
        self.holds_moves = any(map(holds_moves, fields)) or not self._holds.isdisjoint(
            {"MOVE", "movetext"}
        )
        self._has_move_field = any(map(holds_moves, fields))
        self._template = lru_cache(None)(self._find_template)

    @cached_property
    def file_header(self) -> str:
        """What a file starts with, before its first game."""
        header = find_rule(self._grammar.layout, "file_header")
        form = header and build_template(header, (), list(filter(field_kind, rule_names(header))))
        return form.fill({}).removesuffix("\n") + "\n" if form else ""

    def with_header(self, texts: Iterable[str]) -> Iterator[str]:
        """The opening comes once, before the first game."""
        opening = self.file_header
        for text in filter(None, texts):
            yield opening + text
            opening = ""

    @cached_property
    def tags(self) -> TagWriter:
        return TagWriter(
            self._grammar, self._template("tag", ("tag_name", "tag_value")), self._read
        )

    def format_game(
        self, game: GameTree, left_out: set[str], always_en_passant: bool = False
    ) -> str:
        """`left_out` gains the names of what the dialect cannot hold."""
        holds, values = self._holds, _Values()
        facts: tuple[str, ...] = ()
        if "COMMAND" in holds:
            values["COMMAND"] = self._commands(game)
        elif game.symbols:
            raise self._cannot("a board that holds symbols other than chess pieces")
        elif "final_position" in holds:
            values["final_position"] = self._positions().write_final(game, always_en_passant, True)
        else:
            facts = self._start(game, values)
        if "movetext" in holds:
            movetext = MovetextWriter(self.templates, self._speller, left_out)
            values["movetext"] = movetext.format(game, self._result(game))
        elif "MOVE" in holds and game.main_line.moves:
            values["MOVE"] = [self._speller.format(*ply) for ply in game.main_line.plies()]
        if "count" in holds:
            count = self.templates.digits(len(values.get("COMMAND", game.main_line.moves)))
            if count is None:
                raise self._cannot("its count: `number` must be in decimal digits")
            values["count"] = count
        if "tag" in holds:
            values["tag"] = self._header(game, left_out)
        if self.fields:
            values |= self._row(game, left_out)
        if "operation" in holds:
            values["operation"] = self._operations(game)
        self._note_unheld(game, left_out)
        return self._template("export", tuple(values), facts).fill(values)

    def _cannot(self, what: str) -> InexpressibleError:
        return InexpressibleError(f"{self._grammar.name} cannot express {what}")

    def _find_template(
        self, rule: str, holes: tuple[str, ...], facts: tuple[str, ...] = ()
    ) -> Template:
        found = build_template(self._grammar.rule(rule), holes, facts)
        if found is None or not found.used >= _ESSENTIAL.intersection(holes):
            raise self._cannot(f"this: its rule `{rule}` has no form for it")
        return found

    def _note_unheld(self, game: GameTree, left_out: set[str]) -> None:
        holds = self._holds
        if game.tags and "tag" not in holds and not self.fields:
            left_out.add("tags")
        if game.operations and "operation" not in holds:
            left_out.add("operations")
        if game.escape_lines:
            left_out.add("escape lines")
        if "implied_state" in holds and (
            game.main_line.position.halfmove_clock or game.main_line.position.fullmove_number > 1
        ):
            left_out.add("move counters")
        if "movetext" not in holds and not self._has_move_field:
            left_out.update(ANNOTATION_NAMES[type(note)] for _, note in game.main_line.annotations)
            if game.main_line.moves and "MOVE" not in holds:
                left_out.add("moves")
        if game.result not in ("", ir.UNFINISHED) and "movetext" not in holds:
            has_place = self._has_move_field or "result_tag" in self._roles
            left_out.update([] if has_place and self._result(game) else ["results"])

    def _start(self, game: GameTree, values: _Values) -> tuple[str, ...]:
        start = game.main_line.start
        if "position" in self._holds and (
            game.placement_only or not is_initial_position(start) or self._needs_position
        ):
            values["position"] = self._first_position(game, True)
        elif is_initial_position(start):
            return ("start_position",)
        elif "position_tag" not in (
            self._grammar.tags.names if "tag" in self._holds else self._roles
        ):
            raise self._cannot("a game that starts from a set-up position")
        return ()

    @cached_property
    def _needs_position(self) -> bool:
        """Whether even a game from the standard start is written with its position."""
        return without_rule(self._grammar.rule("export"), "position") is None

    def _row(self, game: GameTree, left_out: set[str]) -> dict[str, str]:
        known, texts = self._grammar.tags, {}
        unwritten = {name.lower(): value for name, value in game.tags.items()}
        for word, field in self.fields.items():
            name = field_name(word)
            given = unwritten.pop(name.lower(), "") if field_kind(word) == "named_tag" else ""
            values = self._field_values(word, given or known.required.get(name, ""), game, left_out)
            text = next((text for text in map(field.format, values) if text is not None), None)
            if text is None:
                raise self._cannot(
                    f"this: the field {quoted(name)} cannot hold {quoted(values[0])}"
                )
            texts[word] = text
        usual = self._usual_tags
        is_lost = (not usual.role(name) and usual.value_of(game.tags, name) for name in unwritten)
        if "tag" not in self._holds and any(is_lost):
            left_out.add("tags that have no field")
        return texts

    @cached_property
    def _usual_tags(self) -> KnownTags:
        return KnownTags(default_layout())

    def _field_values(self, word: str, given: str, game: GameTree, left_out: set[str]) -> list[str]:
        """What a field could hold, best first."""
        start = game.main_line.start
        if field_kind(word) == "move_field":
            result = "" if "result_tag" in self._roles else self._result(game)
            return [MovetextWriter(self.templates, self._speller, left_out).format(game, result)]
        match self._grammar.tags.role(field_name(word)):
            case "result_tag":
                return [self._result(game) or given]
            case "position_tag" if not self.holds_moves:
                return [self._positions().write_final(game, to_read_back=True)]
            case "position_tag":
                position = self._first_position(game, "variant_tag" not in self._roles)
                return ["", position] if is_initial_position(start) and not given else [position]
            case "variant_tag" if start.chess960:
                return [self._grammar.tags.variant_name("chess960_rules", given)]
        return [given]

    def _first_position(self, game: GameTree, stands_alone: bool) -> str:
        writer, start = self._positions(), game.main_line.start
        # With all its fields, a position that no game could reach would be refused.
        if start.is_invalid and game.placement_only:
            return writer.write_bare(start)
        return writer.write(start, True, writer.unmistakable_rights(start) if stands_alone else "")

    def _result(self, game: GameTree) -> str:
        return self.templates.fixed_text("result", game.final_result() or ir.UNFINISHED) or ""

    def _header(self, game: GameTree, left_out: set[str]) -> list[str]:
        """The tags that have a meaning say what the game is, however its source put it."""
        known, start = self._grammar.tags, game.main_line.start
        meanings = {"result_tag": self._result(game)}
        given = self.tags.by_role(game.tags)
        if given.get("position_tag", "").strip() or not is_initial_position(start):
            meanings["position_tag"] = self._position_tag(game, given.get("position_tag", ""))
            meanings["set_up_tag"] = "".join(known.texts("set_up_tag")[-1:])
        elif given.get("set_up_tag") not in known.texts("set_up_tag")[1:] and "set_up_tag" in given:
            meanings["set_up_tag"] = given["set_up_tag"]
        if start.chess960 or "variant_tag" in given:
            rules = "chess960_rules" if start.chess960 else "standard_rules"
            meanings["variant_tag"] = known.variant_name(rules, given.get("variant_tag", ""))
        lines = self.tags.format_tags(game.tags, meanings, left_out)
        position = meanings.get("position_tag") if "position_tag" in known.names else None
        if (
            position
            and "position" not in self._holds
            and not any(known.escape_value(position) in line for line in lines)
        ):
            raise self._cannot("a set-up position: its rule `tag` does not read back that tag")
        return lines

    def _position_tag(self, game: GameTree, given: str) -> str:
        """Chess960 rights may be named by wing or by file, so the source's choice is kept."""
        writer, start = self._positions(), game.main_line.start
        if start.chess960 and given == writer.write(start, True, writer.rook_files(start)):
            return given
        return self._first_position(game, "variant_tag" not in self._grammar.tags.names)

    def _operations(self, game: GameTree) -> list[str]:
        """In the order of their names, with the counters that the position's rule leaves out."""
        position, operations = game.main_line.position, dict(game.operations)
        for word, value, usual in (
            ("sets_halfmove_clock", position.halfmove_clock, 0),
            ("sets_fullmove_number", position.fullmove_number, 1),
        ):
            rule = find_rule(self._grammar.layout, word)
            if rule and (value != usual or sample_text(rule) in operations):
                operations[sample_text(rule)] = str(value)
        for name, (moves, sequential) in game.operands.items():
            line = Line(game.main_line.start)
            texts = []
            for move in moves:
                texts.append(self._speller.format(line, move))
                if sequential:
                    line.play(move)
            operations[name] = " ".join(texts if sequential else sorted(texts))
        return [self._operation(*pair) for pair in sorted(operations.items())]

    def _operation(self, name: str, value: str) -> str:
        values = {"opcode": name} | ({"operands": value} if value else {})
        return self._template("operation", tuple(values)).fill(values)

    def _commands(self, game: GameTree) -> list[str]:
        cells = enumerate(game.final_cells())
        commands = [
            ir.Command("place", target=at, symbol=cell) for at, cell in cells if cell != "."
        ]
        texts = []
        for command in [*commands, ir.Command("display")]:
            text = self._speller.generator.command_text(command, self._read)
            if text is None:
                raise self._cannot(f"the command `{command.action}`")
            texts.append(text)
        return texts
