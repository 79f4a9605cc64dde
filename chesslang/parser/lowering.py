"""Lowers parse trees to instructions, with one Transformer for every grammar.

A statement is a move or a board command. Inside one, or inside a field of a position, each word of
the vocabulary is lowered to attributes, such as "the target's file is e". The statement's own rule
then turns its attributes into an instruction.

Any other token of a layout, such as a tag, is a tree of one level, whose children are its fields.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from lark import Token, Transformer, Tree

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import quoted
from chesslang.grammar import vocabulary
from chesslang.grammar.catalog import built_in_grammar
from chesslang.grammar.expression import Expression
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.regex import RegexBuilder
from chesslang.parser.attributes import (
    END_OF_ENTRY,
    Attribute,
    Attributes,
    command_of,
    join_attributes,
    pattern_of,
)
from chesslang.parser.error_tokens import UNDECODED, UNREADABLE, unreadable_token
from chesslang.parser.field_matcher import FieldMatcher, Spans
from chesslang.parser.glr import RuleParser
from chesslang.parser.positions import PositionReader, whole_number

_Method = TypeVar("_Method", bound=Callable[..., Any])
_Node = Any  # A Tree, whose children have been lowered already.

_PREBUILT = "pgn"  # The dialect whose parse tables setup.py stores in the wheel.
_MEMO_SIZE = 50_000
_LONGEST_STATEMENT = 400
_MARKERS = {
    "variation_start": ir.Instruction(ir.VARIATION_START),
    "variation_end": ir.Instruction(ir.VARIATION_END),
    "punctuation": ir.Instruction(ir.PUNCTUATION),
    "escape_line": ir.Instruction(ir.ESCAPE_LINE),
}
# A word that settles what kind a token is, and the name of that kind. The first that it has counts.
_TOKEN_TREES = {
    "malformed": "malformed",
    "unclosed": "unclosed",
    "comment_text": "comment",
    "tag_name": "tag",
    "placement": "set_up",
    "start_position": "start_position",
    "opcode": "operation",
    "count": "count",
    "move_number": "move_number",
}
# By word: the name of the method that lowers it.
_METHODS: dict[str, str] = {}
_ATTRIBUTE_METHODS = ("_lower_attribute", "_lower_scope", "_lower_symbol", "_lower_listed_piece")


def _lowers(*groups: Iterable[str]) -> Callable[[_Method], _Method]:
    """Register a method as the one that lowers each of these words."""

    def register(method: _Method) -> _Method:
        _METHODS.update({word: method.__name__ for words in groups for word in words})
        return method

    return register


def token_tree(text: str, spans: Spans) -> Tree[Token]:
    """Return a token's tree. Its first child, `item`, is its text, and the rest are fields."""
    name = next((tree for word, tree in _TOKEN_TREES.items() if word in spans), None)
    if name == "comment" and "set_up" in spans and "placement" in spans:
        name = "set_up"  # A remark beside a position must not make a comment of it.
    if name is None and "glyph" in spans and "number" in spans:
        name = "glyph"
    name = name or next((word for word in reversed(spans) if word in _METHODS), "malformed")
    fields = [Token(word, text[a:b], a, end_pos=b) for word, (a, b) in spans.items()]
    return Tree(name, [Token("item", text, 0, end_pos=len(text)), *fields])


def _fields(node: _Node) -> dict[str, Token]:
    return {token.type: token for token in node.children}


def _span(token: Token) -> ir.Span:
    return token.start_pos or 0, token.end_pos or 0


def _with_stray_sign_warning(instruction: ir.Instruction, text: str) -> ir.Instruction:
    """Return a new instruction that warns of a sign which may be what is left of a move."""
    if isinstance(instruction, ir.Nag):
        instruction, label = ir.Nag(instruction.number), "it is read as an annotation"
    else:
        instruction, label = ir.Instruction(ir.PUNCTUATION), "it is ignored"
    message = f"{quoted(text)} stands apart from any move"
    advice = "if a move is damaged here, restore it; otherwise remove this"
    instruction.warning = ir.LexWarning(Code.STRAY_SIGN, message, None, advice, label)
    return instruction


class Lowering(Transformer[Token, Any]):
    """Lowers the texts of one grammar, and remembers the statements that it has seen."""

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(visit_tokens=False)
        self.grammar = grammar
        self._builder = lru_cache(None)(self._find_builder)
        self._outcomes = lru_cache(None)(self._find_outcomes)
        self.statement = lru_cache(_MEMO_SIZE)(self._statement)
        """Lower a text that is known to match the rule `move` or `command`."""
        self._parser = self.parser(grammar.statement.body, grammar.statement_regexes)

    def __default__(self, data: str, children: list[Any], meta: object) -> Any:
        """Lark calls this for each rule that has no method of its own name, which is all."""
        return self._lower(data, children)

    def _lower(self, word: str, children: list[Any]) -> Any:
        """Lower a node with the method for its kind of word."""
        return getattr(self, _METHODS.get(word, "_lower_structure"))(Tree(word, children))

    def _find_builder(self, word: str) -> Callable[[tuple[Any, ...]], Attributes]:
        """Return the function with which the parser lowers the nodes of a rule."""
        if _METHODS.get(word) not in _ATTRIBUTE_METHODS:
            return join_attributes
        # The parts of moves, such as squares, repeat even more than whole moves do.
        return lru_cache(1_024)(lambda children: self._lower(word, list(children)))

    def parser(self, rule: Expression, regexes: RegexBuilder) -> RuleParser:
        """Return a parser that lowers each node to attributes as soon as it is parsed."""
        return RuleParser(rule, regexes, self._builder, self.grammar.name == _PREBUILT)

    def read(self, text: str) -> ir.Instruction:
        """Lower any text as a move or a command. If it is neither, return an error token."""
        fits = len(text) <= _LONGEST_STATEMENT and self.grammar.statement_pattern.fullmatch(text)
        return self.statement(text) if fits else UNREADABLE

    def _statement(self, text: str) -> ir.Instruction:
        readings = [] if UNDECODED.search(text) else self._parser.parse_all(text)
        if len(readings) > 1:
            readings.sort(key=lambda attributes: (("", "also") in attributes, attributes))
        return self._lower(self.grammar.statement.name, readings) if readings else UNREADABLE

    def statement_tree(self, text: str) -> Tree[Token] | None:
        """Return the parse tree of a statement's first reading, with nothing lowered."""
        trees = self._tree_parser.parse_all(text[:_LONGEST_STATEMENT])
        return Tree(self.grammar.statement.name, [min(trees, key=str)]) if trees else None

    @cached_property
    def _tree_parser(self) -> RuleParser:
        body, regexes = self.grammar.statement.body, self.grammar.statement_regexes
        return RuleParser(body, regexes, lambda word: lambda children: Tree(word, list(children)))

    def lower_token(self, tree: Tree[Token]) -> ir.Instruction:
        """Lower the tree that `token_tree` makes."""
        instruction: ir.Instruction = self.transform(tree)
        if "stray_sign" in _fields(tree):
            return _with_stray_sign_warning(instruction, _fields(tree)["item"].value)
        return instruction

    # The words inside a statement or a position.

    def _lower_structure(self, node: _Node) -> Attributes:
        return join_attributes(node.children)

    @_lowers(vocabulary.MOVE_ATTRIBUTES, vocabulary.SWITCHES, vocabulary.ACTIONS)
    @_lowers(vocabulary.EMPTY_RUNS, ["castling_right", "promoted_piece"])
    def _lower_attribute(self, node: _Node) -> Attributes:
        return (("", node.data), *join_attributes(node.children))

    @_lowers(vocabulary.SCOPES)
    def _lower_scope(self, node: _Node) -> Attributes:
        """Give the attributes inside `origin`, `target` and the like that scope."""

        def scoped(scope: str, word: str) -> Attribute:
            is_taken = not scope and vocabulary.takes_scope(word, node.data)
            return (node.data if is_taken else scope, word)

        return tuple([scoped(*attribute) for attribute in join_attributes(node.children)])

    @_lowers(["listed_piece"])
    def _lower_listed_piece(self, node: _Node) -> Attributes:
        return (("", node.data), *join_attributes(node.children), ("", END_OF_ENTRY))

    @_lowers(["symbol"])
    def _lower_symbol(self, node: _Node) -> Attributes:
        return (("symbol", "".join(node.children)),)

    # Statements. The children are the attributes of each reading.

    @_lowers(["move"])
    def _lower_move(self, node: _Node) -> ir.Instruction:
        return pattern_of(node.children)

    @_lowers(["command"])
    def _lower_command(self, node: _Node) -> ir.Instruction:
        return command_of(node.children[0])

    # The tokens of a layout.

    @_lowers(_MARKERS)
    def _lower_marker(self, node: _Node) -> ir.Instruction:
        return _MARKERS[node.data]

    @_lowers(vocabulary.OUTCOMES)
    def _lower_result(self, node: _Node) -> ir.Instruction:
        return ir.Result(node.data)

    @_lowers(["glyph"], vocabulary.NAGS)
    def _lower_nag(self, node: _Node) -> ir.Instruction:
        if node.data in vocabulary.NAGS:
            return ir.Nag(vocabulary.NAGS[node.data])
        number = _fields(node).get("number")
        return UNREADABLE if number is None else ir.Nag(whole_number(number))

    @_lowers(["count"])
    def _lower_count(self, node: _Node) -> ir.Instruction:
        return ir.Count(whole_number(_fields(node).get("number", "")))

    @_lowers(["move_number"])
    def _lower_move_number(self, node: _Node) -> ir.Instruction:
        fields = _fields(node)
        value, for_black = whole_number(fields.get("number", "")), self._for_black(fields["item"])
        return ir.MoveNumber(value, "undotted" not in fields, bool(for_black))

    @cached_property
    def _for_black(self) -> Callable[[str], object]:
        """Matches a move number that is written as only Black's are, such as `12...`."""
        black, white = (self.grammar.regex(f"{side}_number") for side in ("black", "white"))
        return re.compile(f"(?!{white}$){black}").fullmatch

    @_lowers(["malformed"])
    def _lower_malformed(self, node: _Node) -> ir.Instruction:
        fields = _fields(node)
        error = unreadable_token(fields["item"].value)
        kinds = [word for word in ("tag", "set_up", "operation") if word in fields]
        if kinds == ["tag"] and self.positions.is_in(fields["item"].value):
            return ir.ErrorToken("position_tag")  # Without this tag the moves mean nothing.
        return ir.ErrorToken(kinds[0]) if kinds and not error.fatal else error

    @_lowers(["unclosed"])
    def _lower_unclosed(self, node: _Node) -> ir.Instruction:
        text = _fields(node).get("comment_text")
        opener = (0, 1 if text is None else _span(text)[0])
        return ir.ErrorToken(
            "comment", Code.UNCLOSED_COMMENT, "this comment is never closed", opener
        )

    @_lowers(["comment"])
    def _lower_comment(self, node: _Node) -> ir.Instruction:
        """Lower a comment, with a warning if a missing delimiter may have swallowed moves."""
        fields = _fields(node)
        if "comment_text" not in fields:
            return UNREADABLE
        whole, text = fields["item"].value, fields["comment_text"]
        comment, (start, end) = ir.Comment(text.value.strip()), _span(text)
        opener = whole[:start].strip()
        if opener and whole[end:].strip() and (inner := text.find(opener)) >= 0:
            comment.warning = ir.LexWarning(
                Code.SWALLOWED_MOVES,
                f"this comment holds another {quoted(opener)}",
                (start + inner, start + inner + len(opener)),
                f"if a {quoted(whole[end:])} is missing before it, add that",
                "comments do not nest, so everything up to here is one comment",
            )
        return comment

    @_lowers(["tag"])
    def _lower_tag(self, node: _Node) -> ir.Instruction:
        fields, known = _fields(node), self.grammar.tags
        if "tag_name" not in fields:
            return UNREADABLE
        written = fields.get("tag_value", fields.get("unescaped_value"))
        span = (len(fields["item"]),) * 2 if written is None else _span(written)
        value = "" if written is None else known.unescape_value(written.value)
        tag = self.make_tag(fields["tag_name"].value, value, span)
        if "unescaped_value" in fields:
            message = "this tag's value holds a quote or a backslash that is not escaped"
            advice = f"write {quoted(known.escape_value(value), 80)}"
            tag.warning = ir.LexWarning(Code.UNESCAPED_QUOTE, message, span, advice)
        return tag

    def make_tag(self, name: str, value: str, span: ir.Span) -> ir.Tag:
        """Return a tag, with the meaning of its value if it gives a position, variant or result."""
        tag, known = ir.Tag(name, value, *span), self.grammar.tags
        match known.role(name):
            case "position_tag" if value.strip():
                tag.meaning = self.positions.read(value)
            case "variant_tag":
                tag.meaning = ir.VariantName(known.variant_of(value))
            case "result_tag":
                tag.meaning = self.outcome("result", value) or self.outcome("forfeit_result", value)
        return tag

    def outcome(self, rule: str, text: str) -> ir.Result | None:
        """Return the result that a text states by one of the layout's rules, if it states any."""
        spans = (
            self._outcomes(rule).spans(text.strip()) if rule in self.grammar.layout_names else None
        )
        return ir.Result(list(spans)[-1]) if spans else None

    def _find_outcomes(self, rule: str) -> FieldMatcher:
        is_outcome = vocabulary.OUTCOMES.__contains__
        return FieldMatcher(self.grammar.rule(rule), self.grammar.layout_regexes, is_outcome)

    @_lowers(["start_position"])
    def _lower_start_position(self, node: _Node) -> ir.Instruction:
        return ir.SetUp()

    @_lowers(["set_up"])
    def _lower_set_up(self, node: _Node) -> ir.Instruction:
        spans = {word: _span(token) for word, token in _fields(node).items()}
        if "placement" not in spans:
            return UNREADABLE
        return self.positions.set_up(node.children[0].value, spans)

    @cached_property
    def positions(self) -> PositionReader:
        """The reader of positions. A layout that has none of its own takes FEN in its tags."""
        has_own = "position" in self.grammar.layout_names
        return PositionReader(self.grammar if has_own else built_in_grammar("fen"), self.parser)

    @_lowers(["operation"])
    def _lower_operation(self, node: _Node) -> ir.Instruction:
        """Lower an EPD operation, and any moves or counter among its operands."""
        fields = _fields(node)
        if "opcode" not in fields:
            return UNREADABLE
        name, given = fields["opcode"].value, fields.get("operands")
        operands = "" if given is None else given.value.rstrip()
        span = _span(fields["opcode"] if given is None else given)
        takes_moves = "move_choices" in fields or "move_sequence" in fields
        moves = [
            (self.read(found[0]), span[0] + found.start(), span[0] + found.end())
            for found in (self._operand.finditer(operands) if takes_moves else ())
        ]
        digits = fields.get("number", operands)
        clock, number = (
            whole_number(digits) if word in fields else -1
            for word in ("sets_halfmove_clock", "sets_fullmove_number")
        )
        if max(clock, number) >= 0 and not (digits.isdecimal() and len(digits) < 10):
            message = f"`{name}` takes a whole number of up to nine digits"
            return ir.ErrorToken("operation", Code.BAD_OPERATION, message, span)
        return ir.Operation(name, operands, tuple(moves), "move_sequence" in fields, clock, number)

    @cached_property
    def _operand(self) -> re.Pattern[str]:
        """Finds each move, or each word that should be one, among an operation's operands."""
        between, move = self.grammar.regex("between_moves"), self.grammar.statement_pattern.pattern
        return re.compile(rf"(?:{move})(?={between}|\Z)|(?:(?!{between}).)+")
