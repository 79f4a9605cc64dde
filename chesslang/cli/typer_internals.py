"""Spares a command the import of pydantic. No other module leans on how Typer works inside.

From version 0.29, Typer checks each value with pydantic, whose import takes as long as all of ours.
Most values need no such check: a missing one, a text, a listed choice, or digits in range. They are
accepted here. Any other value goes to Typer, so Typer still writes every error message.

This hooks into `process_value`, the method that converts one parameter's value. If a later Typer
has no such method, the hook is never called, and commands only start more slowly.
"""

import inspect
from functools import partial
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from typer.core import TyperCommand, TyperGroup

_UNSURE = object()


class QuickCommand(TyperCommand):
    """A Typer command that accepts plainly valid values by itself."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _with_hooks(super().get_params(ctx), self.callback)


class QuickGroup(TyperGroup):
    """A group of Typer commands that accepts plainly valid values by itself."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _with_hooks(super().get_params(ctx), self.callback)


def _with_hooks(parameters: list[Any], function: Any) -> list[Any]:
    """Hook a function's parameters, and those that Typer adds, such as `--help`."""
    declared = inspect.signature(function).parameters if function else {}
    for parameter in parameters:
        annotation = declared[parameter.name].annotation if parameter.name in declared else None
        parameter.process_value = partial(_process_value, parameter, annotation)
    return parameters


def _process_value(parameter: Any, annotation: Any, context: object, value: Any) -> Any:
    plain = _UNSURE if parameter.required and not value else _plain_value(annotation, value)
    if plain is _UNSURE:
        return type(parameter).process_value(parameter, context, value)
    return parameter.callback(context, parameter, plain) if parameter.callback else plain


def _plain_value(annotation: Any, value: Any) -> Any:
    """Convert a value to the type of an annotation, or return _UNSURE.

    Of an option's settings, this knows only `min` and `max`. It would ignore a `parser`.
    """
    kind, info = get_args(annotation)[:2] if get_origin(annotation) is Annotated else (None, None)
    if get_origin(kind) in (Union, UnionType):
        kind = get_args(kind)[0]  # The other is None.
    if kind == list[str] and isinstance(value, tuple | list | None):
        return list(value or ())  # Typer later turns an empty list into None.
    if value is None or (kind in (str, bool) and type(value) is kind):
        return value
    if get_origin(kind) is Literal and value in get_args(kind):
        return value
    digits = str(value)
    if kind is int and info and digits.isascii() and digits.isdecimal() and len(digits) < 10:
        number = int(digits)
        if (info.min or 0) <= number and (info.max is None or number <= info.max):
            return number
    return _UNSURE
