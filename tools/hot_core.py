"""Prepares the hot modules for Cython, whose declarations it derives from their annotations.

The source stays plain Python. For each module this writes a copy with its whole-number constants
filled in, and a .pxd file that makes its classes C structs and its functions C functions.
Dataclasses, named tuples, generators and decorated functions stay as Python has them.
"""

import ast
import os
from importlib import import_module
from pathlib import Path
from typing import Any

from setuptools import Extension

HOT_MODULES = [
    "chesslang.interpreter.interpreter",
    "chesslang.parser.dfa.dfa_lexer",
    "chesslang.parser.dfa.lazy_dfa",
    "chesslang.parser.splitter",
    "chesslang.parser.dfa.skipper",
    "chesslang.interpreter.resolve",
    "chesslang.writer.movetext",
    "chesslang.rules.movegen",
    "chesslang.rules.board",
    "chesslang.ir",
    "chesslang.parser.tokens",
    "chesslang.interpreter.tree",
    "chesslang.writer.move_formatter",
    "chesslang.writer.letter_rows",
    "chesslang.model.lazy",
    "chesslang.tables.move_cursor",
    "chesslang.tables.csv_text",
    "chesslang.parser.comment_commands",
    "chesslang.parser.glr",
    "chesslang.repair.search",
    "chesslang.repair.hypothesis",
]

_SHARED = "chesslang._cython"  # Cython's own support code, compiled once for all.
_RAW = "chesslang.raw"  # It is not compiled, but has a twin in C, which is inlined.

# No object of their classes can lead back to itself, so the garbage collector need not see them.
_MODULES_WITHOUT_CYCLES = [
    "chesslang.ir",
    "chesslang.rules.board",
    "chesslang.parser.tokens",
    "chesslang.parser.splitter",
]

# These index only within bounds that they have tested, and never from the end.
_UNCHECKED_MODULES = [
    "chesslang.parser.dfa.dfa_lexer",
    "chesslang.parser.dfa.lazy_dfa",
    "chesslang.parser.dfa.skipper",
    "chesslang.writer.letter_rows",
    "chesslang.parser.comment_commands",
    "chesslang.tables.move_cursor",
    "chesslang.tables.csv_text",
    "chesslang.rules.board",
    "chesslang.rules.movegen",
    "chesslang.interpreter.resolve",
]
_UNCHECKED = (
    "# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False\n"
)

_C_TYPES = {"int": "Py_ssize_t", "bool": "bint", "float": "double", "memoryview": "int[::1]"}
_TABLE_TYPES = {bytes: "const unsigned char*", list: "list"}
_BUILT_IN_TYPES = ("str", "bytes", "bytearray", "list", "dict", "tuple", "type")
_DIRECTIVES = {"language_level": 3, "annotation_typing": False, "infer_types": True}
# Most of what the hot loops do is index strings and lists through small helpers.
_COMPILER_FLAGS = ["-O2", "-g0", "-fno-plt", "-fpeel-loops", "--param=max-inline-insns-single=400"]
_CLOSURES = (ast.Yield, ast.YieldFrom, ast.GeneratorExp, ast.Lambda)


def extensions(folder: Path) -> list[Extension]:
    from Cython.Build import cythonize

    trees = {name: ast.parse(_path(name).read_text("utf-8")) for name in HOT_MODULES}
    native = {name: _native_definitions(tree) for name, tree in trees.items()}
    flags = _COMPILER_FLAGS if os.name == "posix" else []
    shared = folder / _path(_SHARED).with_suffix(".c")
    sources = [Extension(_SHARED, [str(shared)], extra_compile_args=flags)]
    for name, tree in trees.items():
        copy = folder / _path(name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        for package in _path(name).parents[:-1]:
            (folder / package / "__init__.py").touch()
        module = _Module(name, tree, native)
        _update(copy.with_suffix(".pxd"), module.declarations())
        directives = _UNCHECKED if name in _UNCHECKED_MODULES else ""
        _update(copy, directives + ast.unparse(module.visit(tree)))
        sources.append(Extension(name, [str(copy)], extra_compile_args=flags))
    twin = Path(__file__).with_name("raw.pxd").read_text("utf-8")
    _update(folder / _path(_RAW).with_suffix(".pxd"), twin)
    found: list[Extension] = cythonize(
        sources,
        nthreads=os.cpu_count(),
        include_path=[str(folder)],
        compiler_directives=_DIRECTIVES | {"auto_pickle": False},
        shared_utility_qualified_name=_SHARED,
        quiet=True,
    )
    return found


def _path(module: str) -> Path:
    return Path(*module.split(".")).with_suffix(".py")


def _update(path: Path, text: str) -> None:
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")


def _is_native(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        is_plain = not (node.args.kwonlyargs or node.args.vararg or node.name.startswith("__"))
        has_closure = any(isinstance(part, _CLOSURES) for part in ast.walk(node))
        return is_plain and not has_closure and not node.decorator_list
    if not isinstance(node, ast.ClassDef):
        return False
    return not node.decorator_list and "NamedTuple" not in map(ast.unparse, node.bases)


def _native_definitions(tree: ast.Module) -> dict[str, Any]:
    return {vars(node)["name"]: node for node in tree.body if _is_native(node)}


class _Module(ast.NodeTransformer):
    def __init__(self, name: str, tree: ast.Module, native: dict[str, dict[str, Any]]) -> None:
        self._name = name
        self._values = vars(import_module(name))
        self._native = native
        self._own = native[name]
        self._imports = {
            alias.name: node.module or ""
            for node in tree.body
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        self._linked = {
            word
            for word, module in self._imports.items()
            if word in native.get(module, ()) or module == _RAW
        }

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._values.get(node.id)
        is_constant = type(value) is int and node.id.isupper() and isinstance(node.ctx, ast.Load)
        return ast.Constant(value) if is_constant else node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        words = [alias.name for alias in node.names if alias.name not in self._linked]
        tables = [word for word in words if isinstance(self._values.get(word), bytes)]
        node.names = [alias for alias in node.names if alias.name in set(words) - set(tables)]
        literals = ast.parse("\n".join(f"{word} = {self._values[word]!r}" for word in tables))
        return [node] * bool(node.names) + literals.body

    def declarations(self) -> str:
        lines = ["cimport cython"]
        lines += [f"from {self._imports[word]} cimport {word}" for word in sorted(self._linked)]
        lines += [
            f"cdef {kind} {word}"
            for word in self._imports
            if (kind := _TABLE_TYPES.get(type(self._values.get(word))))
        ]
        for node in self._own.values():
            is_class = isinstance(node, ast.ClassDef)
            lines += self._class(node) if is_class else self._function(node)
        return "\n".join(lines) + "\n"

    def _class(self, node: ast.ClassDef) -> list[str]:
        methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
        fields = {
            part.target.attr: self._type(part.annotation)
            for part in ast.walk(node)
            if isinstance(part, ast.AnnAssign) and isinstance(part.target, ast.Attribute)
        }
        body = [f"cdef public {kind} {field}" for field, kind in fields.items()]
        body += [line for method in filter(_is_native, methods) for line in self._function(method)]
        bases = "".join(f"({ast.unparse(base)})" for base in node.bases)
        marks = [] if self._values[node.name].__subclasses__() else ["@cython.final"]
        marks += ["@cython.no_gc"] if self._name in _MODULES_WITHOUT_CYCLES else []
        return [*marks, f"cdef class {node.name}{bases}:", *(f"    {x}" for x in body or ["pass"])]

    def _function(self, node: ast.FunctionDef) -> list[str]:
        required = len(node.args.args) - len(node.args.defaults)
        parameters = [
            f"{self._type(one.annotation) if one.annotation else ''} {one.arg}"
            + ("=*" if index >= required else "")
            for index, one in enumerate(node.args.args)
        ]
        variables = {
            part.target.id: self._type(part.annotation)
            for part in ast.walk(node)
            if isinstance(part, ast.AnnAssign) and isinstance(part.target, ast.Name)
        }
        typed = ", ".join(f"{word}={kind}" for word, kind in variables.items())
        gives = self._type(node.returns)
        heading = f"cpdef {gives} {node.name}({', '.join(parameters)})"
        # Cython's own sign of an exception is -1, which here is a common answer.
        heading += " except? -9" if gives == "Py_ssize_t" else ""
        return [f"@cython.locals({typed})", heading] if typed else [heading]

    def _type(self, annotation: ast.expr | None) -> str:
        match annotation:
            case ast.Subscript(ast.Name("Final"), inner):
                return self._type(inner)
            case ast.Subscript(outer):
                return self._type(outer)
            case ast.BinOp(left, _, ast.Constant(None)) if ast.unparse(left) not in _C_TYPES:
                return self._type(left)
            case ast.Name(word) if word in _BUILT_IN_TYPES or word in {*self._own, *self._linked}:
                return word
            case ast.Name(word):
                return _C_TYPES.get(word, "object")
        return "object"
