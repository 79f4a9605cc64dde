"""The Cython converter: its rules, its declarations, and what the code that it compiles does."""

import gc
import importlib
import importlib.util
import shutil
import sys
from itertools import count
from pathlib import Path
from random import Random
from textwrap import dedent

import pytest

from chesslang import raw
from chesslang.build import build_kind
from chesslang.ir import Comment
from chesslang.rules.board import Board

setuptools = pytest.importorskip("setuptools")

ROOT = Path(__file__).resolve().parents[2]
# Loaded by its path, since the checkout on `sys.path` would hide an installed, compiled chesslang.
_spec = importlib.util.spec_from_file_location("hot_core", ROOT / "tools" / "hot_core.py")
hot_core = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(hot_core)

MARKED = f'"""A sample.\n\n{hot_core.MARKER}\n"""\n'
_numbers = count()


def make_package(folder, monkeypatch, compiled, **sources):
    """Write an importable package. `PACKAGE` in a source stands for its name."""
    root = folder / f"hot_sample_{next(_numbers)}"
    root.mkdir()
    for name, source in {"__init__": "", **sources}.items():
        (root / f"{name}.py").write_text(source.replace("PACKAGE", root.name), "utf-8")
    monkeypatch.syspath_prepend(folder)
    return hot_core.Package(root, [f"{root.name}.{name}" for name in compiled])


def test_chesslang_keeps_the_rules():
    hot_core.Package(ROOT / "chesslang", hot_core.COMPILED_MODULES).check()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('"""No marker."""', "its docstring must end with"),
        (MARKED + "class A:\n def __init__(self): self.size = 1", "`A.size` needs an annotation"),
        (MARKED + "def f():\n x: int = 1\n x: str = ''", "`x` has two types in `f`"),
        (MARKED + "from PACKAGE import other", "`other` is not linked in C"),
        (MARKED + "from PACKAGE.other import g as h", "`g` is not linked in C"),
        (MARKED + "def f():\n import cython", "it imports `cython`"),
        (
            MARKED + "import functools\nclass A:\n @functools.cached_property\n def x(self): ...",
            "`A.x` is a `cached_property`",
        ),
    ],
)
def test_a_broken_rule_stops_the_build(tmp_path, monkeypatch, source, message):
    other = MARKED + "def g(): ..."
    package = make_package(tmp_path, monkeypatch, ["hot", "other"], hot=source, other=other)
    with pytest.raises(hot_core.RuleError, match=f"^{package.name}.hot: .*{message}"):
        package.check()


def test_the_list_and_the_files_must_agree(tmp_path, monkeypatch):
    with pytest.raises(hot_core.RuleError, match="is not in COMPILED_MODULES"):
        make_package(tmp_path, monkeypatch, [], hot=MARKED).check()
    with pytest.raises(hot_core.RuleError, match="does not exist"):
        make_package(tmp_path, monkeypatch, ["gone"])


SHAPES = """
from __future__ import annotations
from typing import Final

LIMIT: Final = 8
TABLE: Final = b"ab"

class Shape:
    def __init__(self) -> None:
        self.sides: Final[int] = 0
        self.name: str | None = None

class Square:
    def __init__(self) -> None:
        self._length: int | None = None
        self._corners: list[Shape] = []

    def area(self, scale: float = 1) -> int:
        corner: Shape
        return self._twice(LIMIT) + TABLE[0]

    def _twice(self, number: int) -> int:
        return 2 * number

    def each(self):
        yield self
"""


def test_declarations_follow_the_annotations(tmp_path, monkeypatch):
    # Nothing imports `plain`, and yet its subclass must keep Shape from being final.
    plain = "from PACKAGE.hot import Shape\nclass Circle(Shape): ..."
    package = make_package(tmp_path, monkeypatch, ["hot"], hot=MARKED + SHAPES, plain=plain)
    module = hot_core.Module(f"{package.name}.hot", package)
    assert module.declarations() == dedent("""\
        cimport cython
        from chesslang.raw cimport table_byte
        cdef class Shape:
            cdef public Py_ssize_t sides
            cdef public str name
        @cython.final
        cdef class Square:
            cdef object _length
            cdef list _corners
            @cython.locals(corner=Shape)
            cpdef Py_ssize_t area(self, double scale=*) except? -9
            cdef Py_ssize_t _twice(self, Py_ssize_t number) except? -9
        """)
    assert "return self._twice(8) + table_byte(b'ab', 2, 0)" in module.source()
    [slow] = module.slow_definitions()
    assert "`each` is not native: it holds `yield`" in slow


# The parameters of each function of chesslang.raw.
RAW = {
    "put": "buffer: bytearray, at: int, text: str",
    "put_text_span": "buffer: bytearray, at: int, text: str, start: int, end: int",
    "put_span": "buffer: bytearray, at: int, source: object, start: int, end: int",
    "put_byte": "buffer: bytearray, at: int, code: int",
    "put_int": "buffer: bytearray, at: int, number: int",
    "text_of": "buffer: bytearray, end: int",
    "find_code": "source: object, code: int, start: int, end: int",
    "skip_marked": "codes: bytes, start: int, end: int, marks: bytearray, row: int",
    "follow_steps": "codes: bytes, start: int, end: int, steps: bytearray, state: int",
    "byte_mask": "cells: object, start: int, low: int, high: int",
    "lowest_bit": "number: int",
    "pack_word": "codes: bytes, start: int",
    "prefetch": "items: list, index: int",
    "pack_codes": "codes: bytes, start: int, end: int",
}
INDEXING = """
# cython: boundscheck=False
TABLE = b"abc"

class Box:
    def __init__(self) -> None:
        self.size: int = 3

def table_at(index: int) -> int:
    return TABLE[index]

def bytes_at(codes: bytes, index: int) -> int:
    return codes[index]

def list_at(numbers: list[int], index: int) -> int:
    return numbers[index]

def store(cells: bytearray, index: int) -> int:
    cells[index] = 1
    return cells[index]

def size_of(box: Box | None) -> int:
    return box.size

def divide(top: int, bottom: int) -> int:
    return top // bottom * 100 + top % bottom
"""


def names_in(parameters):
    return [parameter.partition(":")[0] for parameter in parameters.split(", ")]


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """One module, as plain Python and compiled."""
    pytest.importorskip("Cython")
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    source = MARKED + f"from chesslang.raw import {', '.join(RAW)}\n" + INDEXING
    for name, parameters in RAW.items():
        call = f"{name}({', '.join(names_in(parameters))})"
        source += f"def call_{name}({parameters}):\n    return {call}\n"
    folder = tmp_path_factory.mktemp("compiled")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(hot_core, "_COMPILER_FLAGS", ["-O0", "-g0"])
        package = make_package(folder, monkeypatch, ["hot"], hot=source)
        plain = importlib.import_module(f"{package.name}.hot")
        extensions = package.extensions(folder / "scratch")
        build = setuptools.Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
        build.build_lib, build.build_temp = str(folder), str(folder / "objects")
        build.ensure_finalized()
        build.run()
        del sys.modules[plain.__name__]
        importlib.invalidate_caches()
        compiled = importlib.import_module(plain.__name__)
    assert not compiled.__file__.endswith(".py")
    return plain, compiled


def outcome(function, *arguments):
    """Return a call's result or its kind of exception, and what it wrote into any buffer."""
    arguments = [value[:] if isinstance(value, bytearray) else value for value in arguments]
    try:
        result = function(*arguments)
    except (IndexError, ValueError, AttributeError, ZeroDivisionError) as error:
        return type(error)
    if function.__name__ == "call_byte_mask":
        return result % 2**64  # Compiled, its last bit is the sign.
    return result, arguments[0][:result] if function.__name__.startswith("call_put") else None


def test_every_raw_function_is_tried():
    assert {name for name in vars(raw) if name.islower() and name[0] != "_"} == {*RAW, "cache"}


@pytest.mark.parametrize("name", RAW)
def test_raw_functions_agree_with_their_c_twins_in_and_out_of_bounds(twins, name):
    rng, failures = Random(1), 0
    values = {
        "buffer": [bytearray(), bytearray(b"abc"), bytearray("aé♘defghi".encode())],
        "text": ["", "Nf3", "♘f3 é\udce9", "x" * 300],
        "source": [b"", b"abcdefgh", bytearray(b"xyz")],
        "codes": [b"", b"abc", b"abcdefgh\0\xffabc", b"e4 \x80!\xa0Nf3\nabcdefg h"],
        "marks": [bytearray(255), bytearray([1] * 258), bytearray([0] * 97 + [1] * 160)],
        "row": [-1, 0, 0, 1, 2, 3],
        "steps": [bytearray(256), bytearray([1] * 65_536), bytearray([0, 2, 1, 3] * 16_384)],
        "state": [-1, 0, 1, 1, 2, 255, 256],
        "cells": [bytes(63), bytes(range(60, 130)), bytearray(range(255, 180, -1))],
        "low": [-1, 0, 0, 65, 123, 200],
        "high": [0, 90, 123, 255, 255, 256],
        "items": [[], [1, "a"]],
        "code": [-1, 0, ord("c"), 255, 256],
        "number": [0, 7, 10, -45, 2**63 - 1, -(2**63)],
    }
    offsets = [*range(-1, 13), 0, 0, 0, 1, 1, 2, 3, 3, 2**62, -(2**62)]
    for _ in range(1_500):
        arguments = [rng.choice(values.get(name, offsets)) for name in names_in(RAW[name])]
        plain, compiled = (outcome(getattr(twin, f"call_{name}"), *arguments) for twin in twins)
        assert compiled == plain, arguments
        failures += plain is IndexError
    assert 0 < failures < 1_480 or name in ("lowest_bit", "prefetch")


@pytest.mark.parametrize("index", [0, 2, 3, 10**9, -1, -3, -4])
def test_compiled_indexing_is_checked_as_in_python(twins, index):
    calls = {"table_at": (), "bytes_at": (b"abc",), "list_at": ([1, 2, 3],)}
    for name, first in {**calls, "store": (bytearray(3),)}.items():
        plain, compiled = (outcome(getattr(twin, name), *first, index) for twin in twins)
        assert compiled == plain, name
        assert (compiled is IndexError) == (index not in range(-3, 3))


def test_compiled_code_checks_none_and_divides_as_python_does(twins):
    plain, compiled = twins
    assert compiled.size_of(compiled.Box()) == 3
    assert outcome(compiled.size_of, None) is AttributeError
    assert compiled.divide(-7, 2) == plain.divide(-7, 2)
    assert outcome(compiled.divide, 1, 0) is ZeroDivisionError


@pytest.mark.skipif(build_kind() != "compiled", reason="Python tracks every instance")
def test_the_garbage_collector_does_not_track_objects_that_have_no_cycles():
    assert not gc.is_tracked(Comment("x")) and not gc.is_tracked(Board())
