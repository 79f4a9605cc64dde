"""Writes a clock or an evaluation into a move's comments, as the PGN layout spells them."""

import math
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Real

from chesslang.diagnostics import ChesslangError
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.writer.template import build_template

_LARGEST = 999_999_999


def read_comments(comments: Sequence[str], mover: int) -> dict[str, object]:
    """Return the fields of a Move that come from its comments."""
    readings = built_in_dialect(DEFAULT_DIALECT).comment_commands.read(comments, mover)
    return dict(zip(("clock", "evaluation", "mate"), readings, strict=True))


def with_clock(comments: Sequence[str], seconds: float | None) -> tuple[str, ...]:
    """Return the comments with this clock, to the millisecond, in place of any that they have."""
    fields = {}
    if seconds is not None:
        _check_number("clock", seconds, Real, 0)
        minutes, milliseconds = divmod(round(seconds * 1_000), 60_000)
        fields["clock_hours"], fields["clock_minutes"] = f"{minutes // 60}", f"{minutes % 60:02}"
        fields["clock_seconds"] = f"{milliseconds / 1_000:06.3f}".rstrip("0").removesuffix(".")
    return _replace_command(comments, "clock_reading", fields)


def with_score(comments: Sequence[str], pawns: float | None, mate: int | None) -> tuple[str, ...]:
    """Return the comments with an evaluation or a mate in place of any that they have."""
    fields = {}
    if pawns is not None and mate is not None:
        raise ChesslangError("a move has an `evaluation` or a `mate`, but not both")
    if pawns is not None:
        _check_number("evaluation", pawns, Real, -_LARGEST)
        fields["evaluation_pawns"] = f"{Decimal(repr(round(float(pawns), 6))):f}"
    elif mate is not None:
        _check_number("mate", mate, Integral, -_LARGEST)
        fields["evaluation_mate"] = str(mate)
    return _replace_command(comments, "evaluation_reading", fields)


def _check_number(name: str, number: float, number_type: type, lowest: int) -> None:
    if not (isinstance(number, number_type) and math.isfinite(number)):
        expected = "a whole number" if number_type is Integral else "a number"
        raise ChesslangError(f"`{name}` is {expected} or None, not {number!r}")
    if not lowest <= number <= _LARGEST:
        raise ChesslangError(f"`{name}` is from {lowest:,} to {_LARGEST:,}, not {number!r}")


def _replace_command(
    comments: Sequence[str], rule_name: str, fields: dict[str, str]
) -> tuple[str, ...]:
    """Delete what a rule reads in the comments. Then add its text for `fields`, if any."""
    pgn = built_in_dialect(DEFAULT_DIALECT)
    kept = []
    for comment in comments:
        rest = pgn.comment_commands.remove(comment, rule_name)
        if rest == comment or rest.strip():
            kept.append(rest)
    template = build_template(pgn.grammar.rule(rule_name), fields) if fields else None
    if template is not None:
        # Commands share a comment with each other, and leave the author's words alone.
        command_start = pgn.exporter.templates.comment_style.command_start
        before = f"{kept.pop()} " if kept and kept[-1].startswith(command_start) else ""
        kept.append(before + template.fill(fields))
    return tuple(kept)
