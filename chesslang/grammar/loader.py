"""From a linked grammar's definitions to expressions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lark import Token

from chesslang.diagnostics import GrammarError, count_of
from chesslang.grammar import named_fields, terminals, vocabulary
from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    NamedRule,
    Pattern,
    Repeat,
    StatementHole,
    cache_on_node,
    children,
    intern_node,
    walk,
)
from chesslang.grammar.files import GrammarFile, Node, statements
from chesslang.grammar.linker import Definition, Namespace, guess
from chesslang.grammar.regex import RegexBuilder, width_range
from chesslang.limits import MAX_GRAMMAR_PARTS

# An expression, after the name of the rule or alias that it stands in ("" for a rule itself).
RulePart = tuple[str, Expression]

_SLOTS = ("MOVE", "COMMAND")
_OPERATORS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_ENTRY_WORDS = {"move": vocabulary.MOVE_WORDS, "command": vocabulary.COMMAND_WORDS}
_MOST_REPEATS = 100
# Everything that is derived from an expression recurses through it.
_DEEPEST = 100


@dataclass(frozen=True)
class _Context:
    entry: str
    namespace: Namespace
    rule: str = ""
    any_case: bool = False
    arguments: Mapping[str, Expression] = field(default_factory=dict)


class RuleLoader:
    """The rules of one grammar, converted when they are first asked for."""

    def __init__(self, root: Namespace) -> None:
        self._root = root
        self._converted: dict[object, Expression] = {}
        self._open: list[Definition] = []
        self._places: dict[RulePart, tuple[GrammarFile, Node | Token]] = {}
        self._steps = self._depth = 0
        for namespace in root.linked:
            if not namespace.file.is_shipped:
                _check_every_rule(namespace)

    def get(self, name: str) -> NamedRule | None:
        definition = self._root.own(name)
        if definition is None:
            return None
        rule = self._rule(definition, self._root.token(name), _Context(name, self._root), ())
        assert isinstance(rule, NamedRule)
        if _height(rule) > _DEEPEST:
            raise self._too_deep(self._root.file, self._root.token(name))
        return rule

    def ignored(self) -> tuple[Expression, ...]:
        found = [
            (space.file, node, self._convert(node, _Context("", space)))
            for space, node in self._root.ignored
        ]
        for file, node, expression in found:
            if _is_unwieldy(expression):
                raise file.error(node, "limit-exceeded", "this is too large to ignore")
            if width_range(expression)[0] == 0:
                message, advice = "this can match nothing at all", "write `+` in place of `*`"
                raise file.error(node, "bad-grammar", message, advice)
        return tuple(expression for _, _, expression in found)

    def error(self, entry: str, parts: Iterable[RulePart], *said: str) -> GrammarError:
        """An error at the first of `parts` that the user wrote, or else where `entry` is named."""
        for part in parts:
            if part in self._places:
                file, where = self._places[part]
                return file.error(where, *said)
        return self._root.file.error(
            self._root.token(entry) if self._root.own(entry) else (0, 0), *said
        )

    def _note(self, part: RulePart, file: GrammarFile, where: Node | Token) -> None:
        if not file.is_shipped:
            self._places.setdefault(part, (file, where))

    def _rule(
        self, rule: Definition, use: Token, outer: _Context, arguments: tuple[Expression, ...]
    ) -> Expression:
        key = (rule, outer.entry, outer.any_case, arguments)
        if key in self._converted:
            return self._converted[key]
        file, word = rule.namespace.file, rule.name
        if rule in self._open:
            raise self._recursion(rule, use, outer.namespace.file)
        if len(arguments) != len(rule.parameters):
            message = f"`{use}` takes {count_of(len(rule.parameters), 'argument')}"
            raise outer.namespace.file.error(use, "bad-grammar", message)
        if not rule.bodies and (word not in _SLOTS or outer.entry != "layout"):
            raise file.error(rule.token, "bad-grammar", f"`{word}` is declared but has no spelling")
        meant = _ENTRY_WORDS.get(outer.entry, vocabulary.WORDS)
        if word in vocabulary.ALIAS_ONLY or (word in vocabulary.WORDS and word not in meant):
            word = f"plain_{word}"  # Such as `symbol`, which means nothing in a move.
        bound = dict(zip(rule.parameters, arguments, strict=True))
        any_case = outer.any_case or word == "any_case"
        self._open.append(rule)
        bodies = [
            self._convert(node, _Context(outer.entry, namespace, word, any_case, bound))
            for namespace, node in rule.bodies
        ]
        self._open.pop()
        body = _extended(bodies) if bodies else intern_node(StatementHole)
        if word.isupper() and outer.entry != "layout":
            body = _fused(body)
        found = self._converted[key] = intern_node(NamedRule, word, body, False)
        self._note(("", found), file, rule.token)
        return found

    def _convert(self, node: Node, context: _Context) -> Expression:
        file = context.namespace.file
        self._steps += 1
        if self._steps > MAX_GRAMMAR_PARTS:
            message = f"this expands to more than {MAX_GRAMMAR_PARTS:,} parts"
            raise file.error(node, "limit-exceeded", message)
        while node.data in ("value", "expansions") and len(node.children) == 1:
            node = node.children[0]
        self._depth += 1
        if self._depth > _DEEPEST * 1.5:
            raise self._too_deep(file, node)
        found = self._expression(node, context)
        self._depth -= 1
        if node.children:
            self._note((context.rule, found), file, node)
        return found

    def _expression(self, node: Node, context: _Context) -> Expression:
        first: Any
        rest: list[Any]
        first, *rest = node.children or [None]
        match node.data:
            case "terminal" | "nonterminal":
                return self._use(first, context, ())
            case "template_usage":
                arguments = tuple([self._convert(child, context) for child in rest])
                return self._use(first.children[0], context, arguments)
            case "literal" | "range":
                return _leaf(context.namespace.file, node, context.any_case)
            case "alias":
                return self._aliased(first, rest[0].children[0], context)
            case "expr" | "maybe":
                bounds = _bounds(context.namespace.file, rest) if rest else (0, 1)
                return intern_node(Repeat, self._convert(first, context), *bounds)
        parts = tuple([self._convert(child, context) for child in node.children])
        if len(parts) == 1:
            return parts[0]
        return (
            intern_node(Choice, parts)
            if node.data == "expansions"
            else intern_node(Concatenation, parts)
        )

    def _aliased(self, node: Node, alias: Token, context: _Context) -> Expression:
        file = context.namespace.file
        word = _alias(file, alias, context.entry)
        inner = replace(context, rule=word, any_case=context.any_case or word == "any_case")
        body = self._convert(node, inner)
        if word in named_fields.KINDS:
            if found := named_fields.field(word, body):
                return found
            message = f"a `{word}` starts with its name in quotes, and then its text"
            raise file.error(alias, "incomplete-rule", message, f'write: "Name" text -> {word}')
        if word == "telltale" and context.namespace is not self._root:
            word = "plain_telltale"  # A dialect that builds on another may look quite different.
        return intern_node(
            NamedRule, word, named_fields.as_header(body) if word == "file_header" else body, True
        )

    def _use(self, name: Token, context: _Context, arguments: tuple[Expression, ...]) -> Expression:
        if name in context.arguments:
            if arguments:
                message = "a parameter cannot be used as a template"
                raise context.namespace.file.error(name, "bad-grammar", message)
            return context.arguments[name]
        return self._rule(context.namespace.resolve(name), name, context, arguments)

    def _recursion(self, rule: Definition, use: Token, file: GrammarFile) -> GrammarError:
        cycle = [*self._open[self._open.index(rule) :], rule]
        users = [one for one in cycle if not one.namespace.file.is_shipped]
        if file.is_shipped and users:
            file, use = users[0].namespace.file, users[0].token
        message = f"the rule `{rule.name}` is recursive: {' → '.join(one.name for one in cycle)}"
        return file.error(use, "recursive-rule", message, "repeat with `+` or `*` instead")

    def _too_deep(self, file: GrammarFile, where: Node | Token) -> GrammarError:
        return file.error(where, "limit-exceeded", "rules and brackets are nested too deeply")


@cache_on_node
def expanded_size(expression: Expression) -> int:
    """How many parts there are once every rule and counted repeat is written out."""
    times = (
        (expression.max_count or expression.min_count or 1) if isinstance(expression, Repeat) else 1
    )
    return 1 + times * sum(map(expanded_size, children(expression)))


def _height(expression: Expression) -> int:
    height, level = 0, {expression}
    while level:
        height, level = height + 1, {child for part in level for child in children(part)}
    return height


def _extended(bodies: list[Expression]) -> Expression:
    first, *added = bodies
    options = first.options if isinstance(first, Choice) else (first,)
    return intern_node(Choice, (*options, *added)) if added else first


def _fused(terminal: Expression) -> Expression:
    """A parser takes no empty token, so a terminal with parts that can be empty becomes one."""
    can_vanish = any(isinstance(p, Pattern) and width_range(p)[0] == 0 for p in walk(terminal))
    if can_vanish and not isinstance(terminal, Pattern) and not _is_unwieldy(terminal):
        return intern_node(Pattern, RegexBuilder().regex(terminal))
    return terminal


def _is_unwieldy(expression: Expression) -> bool:
    return _height(expression) > _DEEPEST or expanded_size(expression) > MAX_GRAMMAR_PARTS


def _check_every_rule(namespace: Namespace) -> None:
    """A typo is an error even in a rule that nothing uses yet."""
    for statement in statements(namespace.file):
        nodes = list(statement.iter_subtrees_topdown())  # type: ignore[no-untyped-call]
        parameters = [p for node in nodes if node.data == "template_params" for p in node.children]
        for node in nodes:
            if node.data == "alias":
                _alias(namespace.file, node.children[1].children[0], "")
            elif node.data in ("literal", "range"):
                _leaf(namespace.file, node, False)
            elif node.data == "value" and node.children[0].data in ("terminal", "nonterminal"):
                name = node.children[0].children[0]
                if name not in parameters:
                    namespace.resolve(name)


def _alias(file: GrammarFile, token: Token, entry: str) -> str:
    word = str(token)
    if word not in vocabulary.WORDS:
        advice = (
            guess(word, vocabulary.WORDS - vocabulary.NAGS.keys())
            or "for plain structure, use a rule instead"
        )
        raise file.error(token, "unknown-alias", f"`{word}` is not in the vocabulary", advice)
    if entry in _ENTRY_WORDS and word not in _ENTRY_WORDS[entry]:
        message = f"`{word}` is not in the vocabulary of a {entry}"
        raise file.error(token, "unknown-alias", message, guess(word, _ENTRY_WORDS[entry]))
    return word


def _leaf(file: GrammarFile, node: Node, any_case: bool) -> Expression:
    written = [str(token) for token in node.children]
    try:
        if node.data == "range":
            return terminals.character_range(written[0], written[1], any_case)
        return terminals.leaf(written[0], any_case)
    except ValueError as error:
        reason = str(error)[:1].lower() + str(error)[1:]
        raise file.error(node, "bad-grammar", f"this cannot be matched: {reason}") from None


def _bounds(file: GrammarFile, operator: list[Any]) -> tuple[int, int | None]:
    if operator[0] in _OPERATORS:
        return _OPERATORS[operator[0]]
    least, most = float(operator[1]), float(operator[-1])
    if not 0 <= least <= most or not most:
        raise file.error(operator[-1], "bad-grammar", "this is not a possible number of repeats")
    if most > _MOST_REPEATS:
        message = f"a counted repeat is limited to {_MOST_REPEATS}"
        raise file.error(operator[-1], "limit-exceeded", message, "repeat with `+` or `*` instead")
    return int(least), int(most)
