"""Explains text that cannot be read.

The grammar always gives a first answer: where the text stops fitting, and what was expected there.
Common mistakes have a better one, which names the cause. Each of those is recognised by a method
that rewords the message and returns True. Advice is given only after it has been tried.
"""

import re
import unicodedata
from difflib import get_close_matches

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import join_words, quoted
from chesslang.explain.command_forms import command_forms
from chesslang.explain.expected import FIELD_NAMES, Mismatch, find_mismatch
from chesslang.explain.missing_spaces import split_words
from chesslang.explain.other_dialects import dialect_advice, other_readings
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import find_rule, literals
from chesslang.interpreter.problems import Message
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.parser.error_tokens import ENCODING_ADVICE, UNDECODED, unreadable_token
from chesslang.parser.tokens import SourceSpan
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.registry.lookup import Registry
from chesslang.repair.error_model import lookalikes, written_literals
from chesslang.repair.suggestions import MAX_SUGGESTION_LENGTH, suggest

_MAX_EXPLAINED_LENGTH = 2_000
_MAX_REMARK_TOKENS = 20
_MIN_RUN_TOGETHER = 4  # So many words show that spaces are missing, even if a mistake follows.
# The diagnostic's code and the user's word, by the rule that the text was meant to fit.
_CODES_AND_NOUNS = {
    "move": (Code.BAD_MOVE, "move"),
    "command": (Code.BAD_COMMAND, "command"),
    "tag": (Code.BAD_TAG, "tag"),
    "set_up": (Code.BAD_POSITION, "position"),
    "position": (Code.BAD_POSITION, "position"),
    "operation": (Code.BAD_OPERATION, "operation"),
}
# What the default dialect has and others may lack: the rule, and the user's word.
_OPTIONAL_TOKENS = {
    ir.MOVE_NUMBER: ("move_number", "move numbers"),
    ir.RESULT: ("result", "results"),
    ir.COMMENT: ("comment", "comments"),
    ir.NAG: ("glyph", "signs such as `!` and `?`"),
}
_HTML = re.compile(r"</?[A-Za-z][A-Za-z0-9]*(?:/?>|\Z|\s)|&(?:nbsp|amp|quot|#\d+)\b")
_WORD = re.compile(r"\w+")
_NON_SPACE = re.compile(r"\S+")
_NEXT_WORD = re.compile(r" (\S+)")
_PROSE = re.compile(r"[^\W\d]{3,}\b")
_NUMBER = re.compile(r"-?[0-9]+")
_PUNCTUATED_NUMBER = re.compile(r"([0-9]{1,3})[^\w\s]")


def explain_syntax(
    registry: Registry,
    dialect: Dialect,
    token: ir.ErrorToken,
    span: SourceSpan,
    game: PlayedGame,
    line: Line | None,
) -> tuple[Message, list[str]]:
    """Return why the text of a span cannot be read, and texts that could replace all of it.

    `line` ends where the text stands, if the position there is known.
    """
    text = span.text()
    if not token.code and "\0" in text:
        token = unreadable_token(text)
    if token.code:
        message = Message(token.code, token.message, advice=token.advice, span=token.span)
        return message, suggest(dialect, text, line) if token.code == Code.BAD_MOVE else []
    if undecoded := UNDECODED.search(text):
        words = "these bytes are not text in the encoding that the file is read with"
        return Message(
            Code.WRONG_ENCODING, words, advice=ENCODING_ADVICE, span=undecoded.span()
        ), []
    return _SyntaxExplainer(registry, dialect, token.expected_kind, span, game, line).explain()


class _SyntaxExplainer:
    """Builds the message for one unreadable token."""

    def __init__(
        self,
        registry: Registry,
        dialect: Dialect,
        expected_kind: str,
        span: SourceSpan,
        game: PlayedGame,
        line: Line | None,
    ) -> None:
        self._registry, self._dialect, self._span = registry, dialect, span
        self._game, self._line = game, line
        is_in_tag = expected_kind == "position"
        grammar = dialect.lowering.positions.grammar if is_in_tag else dialect.grammar
        rule_name = "tag" if expected_kind == "position_tag" else expected_kind
        is_statement = rule_name not in _CODES_AND_NOUNS
        self._rule = grammar.statement if is_statement else grammar.rule(rule_name)
        self._regexes = grammar.statement_regexes if is_statement else grammar.layout_regexes
        self._indent = len(span.text()) - len(span.text().lstrip())
        self._text = text = span.text().strip()[:_MAX_EXPLAINED_LENGTH]
        self._mismatch = self._find_mismatch(text)
        code, self._noun = _CODES_AND_NOUNS[self._rule.name]
        start, end = _faulty_span(text, self._mismatch)
        self._suggestions: list[str] = []
        self._message = Message(
            code,
            f"{quoted(text)} is not a {self._noun}"
            if is_statement
            else f"this {self._noun} cannot be read",
            _expectation(self._mismatch, self._noun),
            notes=_character_note(text[start:end]),
            span=(start, end),
        )

    def explain(self) -> tuple[Message, list[str]]:
        causes = {
            "move": [
                self._is_bracketed_remark,
                self._is_split_move,
                self._lacks_spaces,
                self._is_unsupported_token,
                self._is_misspelt_number,
                self._is_misspelt_statement,
                self._is_other_token,
            ],
            "command": [self._show_command_form, self._is_misspelt_statement, self._is_other_token],
            "tag": [self._is_remark_among_moves],
            "position": [self._is_quoted, self._has_overlong_field, self._has_trailing_text],
            "operation": [self._lacks_terminator],
        }
        for is_cause in [self._is_html, *causes.get(self._noun, [])]:
            if is_cause():
                break
        if span := self._message.span:
            self._message.span = (span[0] + self._indent, span[1] + self._indent)
        return self._message, self._suggestions

    def _find_mismatch(self, text: str) -> Mismatch:
        return find_mismatch(self._rule, self._regexes, text)

    def _is_html(self) -> bool:
        markup = _HTML.search(self._text)
        if markup:
            self._message.label = "this is an HTML tag"
            self._message.span = (markup.start(), len(self._text))
            self._message.advice = "`chesslang extract` reads web pages"
        return markup is not None

    # Moves and commands.

    def _is_bracketed_remark(self) -> bool:
        """Recognise words in the brackets of a variation, as in `(a good reply)`."""
        buffer, inside = self._span.buffer, _enclosing_variation(self._span)
        kinds = [buffer.instructions[index].kind for index in inside]
        is_near = self._dialect.reader.lexer.recovery.is_near_statement
        words = [word for word in _PROSE.findall(self._text) if not is_near(word)]
        if not (inside and words) or kinds.count(ir.MOVE) > len(self._text.split()):
            return False
        comment = self._dialect.exporter.templates.comment
        remark = comment(" ".join(buffer.range_text(inside.start, inside.stop).split())).strip()
        opener = quoted(buffer.token_text(inside.start - 1))
        self._message.label, self._message.span = f"{opener} starts a variation, not a remark", None
        self._message.advice = f"make it a comment: {quoted(remark, 80)}" if remark else ""
        return True

    def _is_split_move(self) -> bool:
        """Recognise a legal move with a space in it, as in `N f3`."""
        end, line = self._span.offsets()[1], self._line
        next_word = _NEXT_WORD.match(self._span.buffer.text, end, end + MAX_SUGGESTION_LENGTH)
        if line is None or next_word is None:
            return False
        pattern = self._dialect.read(self._text + next_word[1])
        moves = resolve(line, pattern) if isinstance(pattern, ir.MovePattern) else []
        whole = self._dialect.formatter.try_format(line, moves[0]) if len(moves) == 1 else None
        if whole:
            self._message.advice = f"write {quoted(whole)}, with no space in it"
        return bool(whole)

    def _lacks_spaces(self) -> bool:
        """Recognise moves and numbers that have run together, as in `d4d52.c4`."""
        words = split_words(self._dialect, self._text, self._line)
        is_complete = "".join(words) == self._text
        if len(words) < (2 if is_complete else _MIN_RUN_TOGETHER):
            return False
        self._message.label = "a space is missing" if len(words) == 2 else "spaces are missing"
        self._message.span = (len(words[0]), len(words[0]) + 1)
        self._suggestions = [" ".join(words)] if is_complete else []
        return True

    def _is_unsupported_token(self) -> bool:
        """Recognise what PGN has and this dialect lacks, such as the check mark in `Qd1-h5+`."""
        grammar, default = self._dialect.grammar, built_in_dialect(DEFAULT_DIALECT)
        start = self._mismatch.offset if self._mismatch.could_end else 0
        extra = self._text[start:]
        marked = default.read(default.sample_move + extra)
        marks = [
            name
            for name, mark in vocabulary.MARKS.items()
            if isinstance(marked, ir.MovePattern) and marked.marks & mark
            if name not in grammar.statement_names
        ]
        tokens = default.reader.tokenize(extra)
        first = tokens.instructions[0] if tokens.instructions else None
        is_undotted = isinstance(first, ir.MoveNumber) and not first.dotted
        rule_name, noun = _OPTIONAL_TOKENS.get(first.kind if first else ir.ERROR, ("", ""))
        if start and marks:
            label, end = (
                f"{grammar.name} does not mark {marks[0].replace('_', ' ')}",
                len(self._text),
            )
        elif rule_name and rule_name not in grammar.layout_names and not is_undotted:
            label, end = f"{grammar.name} has no {noun}", start + tokens.ends[0]
        else:
            return False
        rest = (self._text[:start] + self._text[end:]).strip()
        if rest and self._dialect.read(rest).kind == ir.ERROR:
            return False
        self._message.label, self._message.span = label, (start, end)
        self._message.advice = f"remove the {quoted(self._text[start:end])}"
        return True

    def _is_misspelt_number(self) -> bool:
        """Recognise a move number with the wrong punctuation, as in `1: e4`."""
        number, tokens = _PUNCTUATED_NUMBER.fullmatch(self._text), self._span.buffer.instructions
        following = tokens[self._span.index + 1 : self._span.index + 2]
        if number is None or [token.kind for token in following] != [ir.MOVE]:
            return False
        written = self._dialect.exporter.templates.move_number(2 * int(number[1]))
        if written:
            self._message.message = f"{quoted(self._text)} is neither a move nor a move number"
            self._message.label, self._message.span = "", None
            self._message.advice = f"write {quoted(written)}"
        return bool(written)

    def _show_command_form(self) -> bool:
        """Add the form of the command that was meant, or of them all. This is never the cause."""
        forms = command_forms(self._dialect.grammar)
        keywords = [form.partition(" ")[0].lower() for form in forms]
        first_word = _WORD.match(self._text.lower())
        meant = get_close_matches(first_word[0] if first_word else "", keywords, 1)
        shown = [form for form, word in zip(forms, keywords, strict=True) if [word] == meant]
        if shown:
            note = f"the form is {join_words([quoted(form, 80) for form in shown])}"
        else:
            note = f"the commands are {join_words([quoted(form, 80) for form in forms], 'and')}"
        self._message.notes += (note,)
        return False

    def _is_misspelt_statement(self) -> bool:
        """Suggest what was meant, and say which other dialects read the text."""
        if len(self._text) > MAX_SUGGESTION_LENGTH:
            return False
        others = other_readings(self._registry, self._dialect, self._text, self._line)
        foreign_moves = [move for moves in others.values() for move in moves]
        self._suggestions = suggest(self._dialect, self._text, self._line, foreign_moves)
        if others:
            names = join_words([other.name for other in others], "and")
            self._message.notes += (f"it would be a {self._noun} in {names}",)
            self._message.advice = dialect_advice(others, self._game)
        return bool(others or self._suggestions)

    def _is_other_token(self) -> bool:
        """Recognise text that is more like a result, a comment, an operation or a count."""
        grammar, text, message = self._dialect.grammar, self._text, self._message
        offset = self._mismatch.offset
        results = written_literals(find_rule(grammar.layout, "result"))
        comment = self._dialect.exporter.templates.comment("…").strip()
        enclosing_token = self._span.buffer.instructions[self._span.index]
        if offset == 0 and get_close_matches(text, results, 1):
            message.message = f"{quoted(text)} is neither a {self._noun} nor a result"
            message.label = f"a result is {join_words(list(map(quoted, results)))}"
            message.span = None
            self._suggestions = [attempt for attempt in lookalikes(text) if attempt in results]
        elif enclosing_token.kind == ir.OPERATION:
            if re.fullmatch(grammar.regex("opcode"), text) and (terminator := self._terminator()):
                message.advice = f"if this starts an operation, put {quoted(terminator)} before it"
        elif comment.endswith(f"…{text}"):
            message.label = "there is no open comment for this to close, and comments do not nest"
        elif comment and _is_prose(text, self._mismatch):
            message.advice = f"if this is a remark, make it a comment: {quoted(comment)}"
        elif "count" in grammar.layout_names and offset == 0 and _NUMBER.match(text):
            message.notes += ("a count is a whole number, alone on its line",)
        else:
            return False
        return True

    # Tags, positions and operations.

    def _is_remark_among_moves(self) -> bool:
        """Recognise words in the brackets of a tag, as in `1. e4 [best] e5`."""
        buffer, index = self._span.buffer, self._span.index
        comment = self._dialect.exporter.templates.comment("…").strip()
        follows_move = index > 0 and buffer.instructions[index - 1].kind == ir.MOVE
        if not (comment and follows_move) or buffer.starts_line(index):
            return False
        self._message.label, self._message.span = "a tag stands above the moves", None
        self._message.advice = f"if this is a remark, make it a comment: {quoted(comment)}"
        return True

    def _is_quoted(self) -> bool:
        """Recognise a position in quotes, as it is copied from a program or a table."""
        inner = self._text.strip("\"'`")
        if inner == self._text or self._find_mismatch(inner).offset < len(inner):
            return False
        self._message.label, self._message.advice = "a position is not quoted", "remove the quotes"
        return True

    def _has_overlong_field(self) -> bool:
        """Recognise a word that only starts as a field should, as `white` does for `w`."""
        text, offset = self._text, self._mismatch.offset
        words = _NON_SPACE.finditer(text)
        word = next((word for word in words if word.start() < offset < word.end()), None)
        if word is None or word.start() == 0 or not text[offset].isalnum():
            return False
        spaced = f"{text[:offset]} {text[offset:]}"
        if self._find_mismatch(spaced).offset == len(spaced):
            self._message.label = "a space is missing"
            return True
        field = self._find_mismatch(text[: word.start()])
        names = [name for name in FIELD_NAMES.values() if name in "".join(field.expected[:1])]
        cut = text[:offset] + text[word.end() :]
        is_word = word[0].isalpha() and all(map(str.isalpha, field.literals))
        if not (names and is_word and self._find_mismatch(cut).offset == len(cut)):
            return False
        self._message.message = f"{quoted(word[0])} is not how {names[0]} is written"
        self._message.label = f"expected {field.expected[0]}"
        self._message.span = word.span()
        self._message.advice = f"write {quoted(text[word.start() : offset])}"
        return True

    def _has_trailing_text(self) -> bool:
        """Recognise a whole position that is followed by a label, or by another dialect's moves."""
        text, mismatch = self._text, self._mismatch
        start = len(text) - len(text[mismatch.offset :].lstrip())
        is_separate = not text[start - 1 : start + 1].isalnum()
        could_go_on = any(name in "".join(mismatch.expected) for name in FIELD_NAMES.values())
        before = self._find_mismatch(text[:start].rstrip())
        if start == len(text) or not (is_separate and before.could_end):
            return False
        if could_go_on and text[start] not in "|,;[":
            return False
        if len(mismatch.expected) == 1 and any(map(str.isalpha, mismatch.literals)):
            return False  # A keyword is missing, which the first answer names.
        self._message.message = f"{quoted(text[start:])} follows the position"
        self._message.label, self._message.span = "expected the end of the line", (start, len(text))
        others = [
            other
            for other in self._registry.all_dialects()
            if "set_up" in other.grammar.layout_names
            and (other.name == DEFAULT_DIALECT or "operation" in other.grammar.layout_names)
        ]
        advice = dialect_advice(others, self._game) if self._span.span is None else ""
        self._message.advice = advice or "if this is a label, remove it"
        return True

    def _lacks_terminator(self) -> bool:
        """Recognise two operations with no semicolon between them."""
        lower, terminator = self._dialect.reader.token_rules.lower, self._terminator()
        if not terminator or self._mismatch.offset > 0:
            return False
        for word in _NON_SPACE.finditer(self._text):
            first = lower(self._text[: word.start()].rstrip())
            if not (isinstance(first, ir.Operation) and first.value):
                continue
            following = self._text[word.end() :].lstrip()[:1]
            is_move = self._dialect.read(word[0]).kind == ir.MOVE and following.isalnum()
            if not is_move and re.fullmatch(self._dialect.grammar.regex("opcode"), word[0]):
                self._message.message = (
                    f"a {quoted(terminator)} is missing before {quoted(word[0])}"
                )
                self._message.label = "this starts another operation"
                self._message.span = word.span()
                self._message.advice = f"end each operation with {quoted(terminator)}"
                return True
        return False

    def _terminator(self) -> str:
        """Return the punctuation that ends an operation in this layout, or ""."""
        rule = find_rule(self._dialect.grammar.layout, "punctuation")
        return next(literals(rule), "") if rule else ""


def _enclosing_variation(span: SourceSpan) -> range:
    """Return the indexes of the tokens in a short variation around a span, or an empty range."""
    tokens, brackets = span.buffer.instructions, (ir.VARIATION_START, ir.VARIATION_END)
    before = reversed(range(max(span.index - _MAX_REMARK_TOKENS, 0), span.index))
    after = range(span.index, min(span.index + _MAX_REMARK_TOKENS, len(tokens)))
    first, last = (
        next((index for index in indexes if tokens[index].kind in brackets), span.index)
        for indexes in (before, after)
    )
    is_enclosed = (tokens[first].kind, tokens[last].kind) == brackets
    return range(first + 1, last) if is_enclosed else range(0)


def _expectation(mismatch: Mismatch, noun: str) -> str:
    phrases = mismatch.expected + ([f"the end of the {noun}"] if mismatch.could_end else [])
    if not phrases:
        return ""
    if len(phrases) > 1:
        phrases = [re.sub(r"^([^`,]+), (.*)", r"\1 (\2)", phrase) for phrase in phrases]
    return f"expected {'a space, then ' if mismatch.after_space else ''}{join_words(phrases)}"


def _faulty_span(text: str, mismatch: Mismatch) -> tuple[int, int]:
    """Return the span of the wrong character, or of the whole word or number if one is expected."""
    offset, expected = mismatch.offset, mismatch.literals
    if text[offset : offset + 1].isspace() and (mismatch.could_end or not expected):
        return len(text) - len(text[offset:].lstrip()), len(text)
    whole = None
    if expected and not mismatch.after_space:
        if all(len(literal) > 1 for literal in expected):
            whole = _WORD.match(text, offset)
        elif all(map(str.isdecimal, expected)) and text[offset - 1 : offset].isspace():
            whole = _NUMBER.match(text, offset)
    return offset, whole.end() if whole else min(offset + 1, len(text))


def _character_note(culprit: str) -> tuple[str, ...]:
    """Name a character from outside ASCII, since it may look just like the right one."""
    name = unicodedata.name(culprit, "") if len(culprit) == 1 and not culprit.isascii() else ""
    return (f"{quoted(culprit)} is U+{ord(culprit):04X}, {name.lower()}",) if name else ()


def _is_prose(text: str, mismatch: Mismatch) -> bool:
    if len(text.split()) > 1 and _PROSE.search(text):
        return mismatch.offset < 2
    word = _PROSE.match(text) if mismatch.offset < 2 else None
    return word is not None and not get_close_matches(word[0], mismatch.literals, 1, 0.7)
