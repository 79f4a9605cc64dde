"""Converts a linked grammar's definitions from Lark's syntax trees to expressions.

Conversion starts at an entry rule (`move`, `command` or `layout`) and expands every rule and
template that it reaches. The entry decides which names have a meaning. A rule whose name is a word
of the vocabulary, but means nothing there, is renamed with the prefix `plain_`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lark import Token

from chesslang.codes import Code
from chesslang.diagnostics import GrammarError, count_of, join_words
from chesslang.grammar import named_fields, terminals, vocabulary
from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    NamedRule,
    Pattern,
    Repeat,
    StatementHole,
    children,
    expanded_size,
    intern_node,
    walk,
)
from chesslang.grammar.files import GrammarFile, Node, statements
from chesslang.grammar.linker import Definition, Namespace, did_you_mean
from chesslang.grammar.regex import RegexBuilder, width_range
from chesslang.limits import MAX_GRAMMAR_PARTS

RulePart = tuple[str, Expression]
"""An expression, after the name of the rule or alias that it stands in. A rule itself has ""."""

_HOLES = ("MOVE", "COMMAND")
_OPERATORS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_ENTRY_WORDS = {"move": vocabulary.MOVE_WORDS, "command": vocabulary.COMMAND_WORDS}
_MAX_REPEATS = 100
_MAX_DEPTH = 100  # Many functions recurse through an expression.
_MAX_SUGGESTIONS = 3


@dataclass(frozen=True)
class _Context:
    """Where in a grammar the conversion stands."""

    entry: str
    namespace: Namespace
    rule: str = ""
    any_case: bool = False
    arguments: Mapping[str, Expression] = field(default_factory=dict)
    """Those of the template that is being expanded, by parameter."""


class RuleLoader:
    """Converts one grammar's rules on demand, and remembers where the user wrote each part."""

    def __init__(self, root: Namespace) -> None:
        self.root = root
        self._converted: dict[tuple[Definition, str, bool, object], Expression] = {}
        self._in_progress: list[Definition] = []
        self._locations: dict[RulePart, tuple[GrammarFile, Node | Token]] = {}
        self._steps = self._depth = 0
        for namespace in root.all_namespaces:
            if not namespace.file.is_shipped:
                _check_every_rule(namespace)

    def get(self, name: str) -> NamedRule | None:
        """Convert an entry rule. Return None if the grammar does not have it."""
        definition = self.root.lookup(name)
        if definition is None:
            return None
        rule = self._rule(definition, self.root.token(name), _Context(name, self.root), ())
        assert isinstance(rule, NamedRule)
        if _height(rule) > _MAX_DEPTH:
            raise _too_deep(self.root.file, self.root.token(name))
        return rule

    def ignored(self) -> tuple[Expression, ...]:
        """Convert the `%ignore` lines."""
        expressions = []
        for namespace, node in self.root.ignored:
            expression = self._convert(node, _Context("", namespace))
            if _is_too_large(expression):
                raise namespace.file.error(node, Code.LIMIT_EXCEEDED, "this is too large to ignore")
            if width_range(expression)[0] == 0:
                message, advice = "this can match nothing at all", "write `+` in place of `*`"
                raise namespace.file.error(node, Code.BAD_GRAMMAR, message, advice)
            expressions.append(expression)
        return tuple(expressions)

    def conversions_of(self, definition: Definition) -> list[Expression]:
        """Return what a definition has been converted to so far. An unused one gives nothing."""
        return [rule for key, rule in self._converted.items() if key[0] is definition]

    def error(
        self, entry: str, parts: Iterable[RulePart], code: Code, message: str, advice: str = ""
    ) -> GrammarError:
        """Make an error at the first of `parts` that the user wrote, or else at the entry rule."""
        for part in parts:
            if part in self._locations:
                file, where = self._locations[part]
                return file.error(where, code, message, advice)
        fallback = self.root.token(entry) if self.root.lookup(entry) else (0, 0)
        return self.root.file.error(fallback, code, message, advice)

    def _remember(self, part: RulePart, file: GrammarFile, where: Node | Token) -> None:
        if not file.is_shipped:
            self._locations.setdefault(part, (file, where))

    def _rule(
        self, rule: Definition, use: Token, outer: _Context, arguments: tuple[Expression, ...]
    ) -> Expression:
        """Convert a definition for one use of it."""
        key = (rule, outer.entry, outer.any_case, arguments)
        if key in self._converted:
            return self._converted[key]
        file, name = rule.namespace.file, rule.name
        if rule in self._in_progress:
            raise self._recursion_error(rule, use, outer.namespace.file)
        if len(arguments) != len(rule.parameters):
            message = f"`{use}` takes {count_of(len(rule.parameters), 'argument')}"
            raise outer.namespace.file.error(use, Code.BAD_GRAMMAR, message)
        if not rule.bodies and (name not in _HOLES or outer.entry != "layout"):
            raise file.error(
                rule.token, Code.BAD_GRAMMAR, f"`{name}` is declared but has no spelling"
            )
        meaningful = _ENTRY_WORDS.get(outer.entry, vocabulary.WORDS)
        if name in vocabulary.ALIAS_ONLY or (name in vocabulary.WORDS and name not in meaningful):
            name = f"plain_{name}"  # Such as `symbol`, which means nothing in a move.
        bound = dict(zip(rule.parameters, arguments, strict=True))
        any_case = outer.any_case or name == "any_case"
        self._in_progress.append(rule)
        bodies = [
            self._convert(node, _Context(outer.entry, namespace, name, any_case, bound))
            for namespace, node in rule.bodies
        ]
        self._in_progress.pop()
        body = _join_extensions(bodies) if bodies else intern_node(StatementHole)
        if name.isupper() and outer.entry != "layout":
            body = _fuse_terminal(body)
        converted = self._converted[key] = intern_node(NamedRule, name, body, False)
        self._remember(("", converted), file, rule.token)
        return converted

    def _convert(self, node: Node, context: _Context) -> Expression:
        """Convert one node of Lark's tree, within the limits on size and depth."""
        file = context.namespace.file
        self._steps += 1
        if self._steps > MAX_GRAMMAR_PARTS:
            message = f"this expands to more than {MAX_GRAMMAR_PARTS:,} parts"
            raise file.error(node, Code.LIMIT_EXCEEDED, message)
        while node.data in ("value", "expansions") and len(node.children) == 1:
            node = node.children[0]
        self._depth += 1
        if self._depth > _MAX_DEPTH * 1.5:  # Lark's tree is somewhat deeper than ours.
            raise _too_deep(file, node)
        expression = self._expression(node, context)
        self._depth -= 1
        if node.children:
            self._remember((context.rule, expression), file, node)
        return expression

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
                return self._alias(first, rest[0].children[0], context)
            case "expr" | "maybe":
                bounds = _repeat_bounds(context.namespace.file, rest) if rest else (0, 1)
                return intern_node(Repeat, self._convert(first, context), *bounds)
        parts = tuple([self._convert(child, context) for child in node.children])
        if len(parts) == 1:
            return parts[0]
        if node.data == "expansions":
            return intern_node(Choice, parts)
        return intern_node(Concatenation, parts)

    def _alias(self, node: Node, alias: Token, context: _Context) -> Expression:
        """Convert an alternative that has `-> alias` after it."""
        file, word = context.namespace.file, str(alias)
        _check_alias(file, alias, context.entry)
        inner = replace(context, rule=word, any_case=context.any_case or word == "any_case")
        body = self._convert(node, inner)
        if word in named_fields.FIELD_KINDS:
            if named_field := named_fields.make_field(word, body):
                return named_field
            message = f"a `{word}` starts with its name in quotes, and then its text"
            raise file.error(alias, Code.INCOMPLETE_RULE, message, f'write: "Name" text -> {word}')
        if word == "telltale" and context.namespace is not self.root:
            word = "plain_telltale"  # A dialect that builds on another may look quite different.
        if word == "file_header":
            body = named_fields.as_header(body)
        return intern_node(NamedRule, word, body, True)

    def _use(self, name: Token, context: _Context, arguments: tuple[Expression, ...]) -> Expression:
        """Convert a name on the right side of a rule: a template's parameter, or another rule."""
        if name in context.arguments:
            if arguments:
                message = "a parameter cannot be used as a template"
                raise context.namespace.file.error(name, Code.BAD_GRAMMAR, message)
            return context.arguments[name]
        return self._rule(context.namespace.resolve(name), name, context, arguments)

    def _recursion_error(self, rule: Definition, use: Token, file: GrammarFile) -> GrammarError:
        cycle = [*self._in_progress[self._in_progress.index(rule) :], rule]
        by_user = [member for member in cycle if not member.namespace.file.is_shipped]
        if file.is_shipped and by_user:
            file, use = by_user[0].namespace.file, by_user[0].token
        path = " → ".join(member.name for member in cycle)
        message = f"the rule `{rule.name}` is recursive: {path}"
        return file.error(use, Code.RECURSIVE_RULE, message, "repeat with `+` or `*` instead")


def _too_deep(file: GrammarFile, where: Node | Token) -> GrammarError:
    return file.error(where, Code.LIMIT_EXCEEDED, "rules and brackets are nested too deeply")


def _height(expression: Expression) -> int:
    height, level = 0, {expression}
    while level:
        height, level = height + 1, {child for node in level for child in children(node)}
    return height


def _is_too_large(expression: Expression) -> bool:
    return _height(expression) > _MAX_DEPTH or expanded_size(expression) > MAX_GRAMMAR_PARTS


def _join_extensions(bodies: list[Expression]) -> Expression:
    """Add the bodies of `%extend` lines to a rule's own, as further alternatives."""
    first, *added = bodies
    options = first.options if isinstance(first, Choice) else (first,)
    return intern_node(Choice, (*options, *added)) if added else first


def _fuse_terminal(terminal: Expression) -> Expression:
    """Make a terminal one pattern if a part of it can be empty, since no token may be empty."""
    patterns = [node for node in walk(terminal) if isinstance(node, Pattern)]
    has_empty_part = any(width_range(pattern)[0] == 0 for pattern in patterns)
    if has_empty_part and not isinstance(terminal, Pattern) and not _is_too_large(terminal):
        return intern_node(Pattern, RegexBuilder().regex(terminal))
    return terminal


def _check_every_rule(namespace: Namespace) -> None:
    """Check a file's names and literals. A typo is an error even in a rule that nothing uses."""
    for statement in statements(namespace.file):
        nodes = list(statement.iter_subtrees_topdown())  # type: ignore[no-untyped-call]
        parameters = [
            name for node in nodes if node.data == "template_params" for name in node.children
        ]
        for node in nodes:
            if node.data == "alias":
                _check_alias(namespace.file, node.children[1].children[0], "")
            elif node.data in ("literal", "range"):
                _leaf(namespace.file, node, False)
            elif node.data == "value" and node.children[0].data in ("terminal", "nonterminal"):
                name = node.children[0].children[0]
                if name not in parameters:
                    namespace.resolve(name)


def _check_alias(file: GrammarFile, alias: Token, entry: str) -> None:
    if alias not in vocabulary.WORDS:
        advice = _suggest_words(alias, vocabulary.WORDS - vocabulary.NAGS.keys())
        advice = advice or "for plain structure, use a rule instead"
        raise file.error(alias, Code.UNKNOWN_ALIAS, f"`{alias}` is not in the vocabulary", advice)
    if entry in _ENTRY_WORDS and alias not in _ENTRY_WORDS[entry]:
        message = f"`{alias}` is not in the vocabulary of a {entry}"
        raise file.error(
            alias, Code.UNKNOWN_ALIAS, message, _suggest_words(alias, _ENTRY_WORDS[entry])
        )


def _suggest_words(alias: str, words: frozenset[str]) -> str:
    """Advise the words that have an alias as a part, as `colour_white` has `white`.

    A move's words come first. If there are no such words, advise the one that is spelt most alike.
    """
    longer = [word for word in words if f"_{alias}_" in f"_{word}_"]
    longer += [word for word in words - set(longer) if len(alias) > 3 and word.endswith(alias)]
    longer.sort(key=lambda word: (word not in vocabulary.MOVE_WORDS, len(word), word))
    if not longer:
        return did_you_mean(alias, words)
    return f"did you mean {join_words([f'`{word}`' for word in longer[:_MAX_SUGGESTIONS]])}?"


def _leaf(file: GrammarFile, node: Node, any_case: bool) -> Expression:
    sources = [str(token) for token in node.children]
    try:
        if node.data == "range":
            return terminals.character_range(sources[0], sources[1], any_case)
        return terminals.string_or_regex(sources[0], any_case)
    except ValueError as error:
        reason = str(error)[:1].lower() + str(error)[1:]
        raise file.error(node, Code.BAD_GRAMMAR, f"this cannot be matched: {reason}") from None


def _repeat_bounds(file: GrammarFile, operator: list[Any]) -> tuple[int, int | None]:
    """Return the counts for the tokens of `?`, `*`, `+`, `~3` or `~2..3`."""
    if operator[0] in _OPERATORS:
        return _OPERATORS[operator[0]]
    fewest, most = float(operator[1]), float(operator[-1])  # `int` refuses very long numbers.
    if not 0 <= fewest <= most or not most:
        raise file.error(operator[-1], Code.BAD_GRAMMAR, "this is not a possible number of repeats")
    if most > _MAX_REPEATS:
        message = f"a counted repeat is limited to {_MAX_REPEATS}"
        raise file.error(
            operator[-1], Code.LIMIT_EXCEEDED, message, "repeat with `+` or `*` instead"
        )
    return int(fewest), int(most)
