"""Compiles the hot modules with Cython, from their ordinary type annotations.

The source stays plain Python, and runs as it is where there is no C compiler. For each module in
`COMPILED_MODULES`, the build writes two files into a scratch folder: a copy with its constants
filled in, and a .pxd file that declares its classes as C structs and its functions as C functions.

    python -m tools.hot_core          checks the rules, and lists what is not made native
    python -m tools.hot_core MODULE   prints one module's .pxd file

Memory safety
    Every index is checked, and so is every use of a value that may be None. No module can turn
    that off. The only pointers are in tools/raw.pxd, the checked C twin of chesslang/raw.py.

Rules that the build enforces, by raising `RuleError`
    1. A module is in `COMPILED_MODULES` exactly if its docstring ends with `MARKER`.
    2. Each field of a native class is annotated once, as `self.name: type = value`. The class has
       no `__dict__`, so it cannot use `cached_property`.
    3. A field or a local variable has one type.
    4. A native class or function of another module is imported as `from module import name`, with
       no `as`. Only that form is linked in C.
    5. No module imports `cython`.

Rules that you must keep in mind, because compiled code behaves differently
    6. `int` is a signed 64-bit word. Arithmetic wraps around, and a larger argument raises
       OverflowError. Limit a number from the input before you store it, or annotate it `object`.
    7. `str`, `bytes`, `bytearray`, `list`, `dict` and `tuple` mean exactly that type or None. A
       subclass, such as a StrEnum, a named tuple or Lark's Token, raises TypeError. `memoryview`
       means one of C ints, with the format "i". Any other annotation is a Python object.
    8. An upper-case `int` is replaced by its value, and so is an upper-case `bytes` that is
       indexed. Patching such a constant in a test does nothing.
    9. A class cannot be subclassed from outside the package, nor pickled without `__reduce__`.
    10. A private function, method or field is invisible to Python, unless the package uses it in
        a way that needs Python. Test through the public names.
    11. The garbage collector does not see the fields of the classes in `_MODULES_WITHOUT_CYCLES`.
        A reference cycle through one of them is never freed.

What is not made native, and so runs little faster than Python
    A function with a decorator, `*args`, `**kwargs` or keyword-only arguments; one that holds
    `yield`, a lambda, a generator expression or another function; a special method such as
    `__init__`, whose arguments arrive as objects; and a dataclass, named tuple, enum or protocol.
"""

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from setuptools import Extension

COMPILED_MODULES = [
    "chesslang.interpreter.interpreter",
    "chesslang.interpreter.resolve",
    "chesslang.interpreter.tree",
    "chesslang.io.line_ends",
    "chesslang.ir",
    "chesslang.model.lazy",
    "chesslang.model.source_text",
    "chesslang.openings.table",
    "chesslang.parser.attributes",
    "chesslang.parser.comment_commands",
    "chesslang.parser.dfa.dfa_lexer",
    "chesslang.parser.dfa.lazy_dfa",
    "chesslang.parser.dfa.nfa",
    "chesslang.parser.dfa.skipper",
    "chesslang.parser.field_matcher",
    "chesslang.parser.glr",
    "chesslang.parser.splitter",
    "chesslang.parser.tokens",
    "chesslang.query.tags",
    "chesslang.repair.hypothesis",
    "chesslang.repair.move_prior",
    "chesslang.repair.search",
    "chesslang.rules.board",
    "chesslang.rules.movegen",
    "chesslang.tables.csv_text",
    "chesslang.tables.move_cursor",
    "chesslang.tables.move_timer",
    "chesslang.writer.comments",
    "chesslang.writer.expansion",
    "chesslang.writer.frames",
    "chesslang.writer.letter_rows",
    "chesslang.writer.move_formatter",
    "chesslang.writer.move_text_generator",
    "chesslang.writer.movetext",
    "chesslang.writer.simple_moves",
]

MARKER = (
    "This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow."
)

# No object of their classes can lead back to itself, so the garbage collector need not track them.
_MODULES_WITHOUT_CYCLES = [
    "chesslang.ir",
    "chesslang.model.lazy",
    "chesslang.parser.splitter",
    "chesslang.parser.tokens",
    "chesslang.rules.board",
]

_SUPPORT_MODULE = "_cython"  # Cython's own support code, compiled once for all modules.
_RAW_MODULE = "chesslang.raw"

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": True,
    "wraparound": True,
    "nonecheck": True,
    "initializedcheck": True,
    "cdivision": False,
    "annotation_typing": False,  # The .pxd files give the types.
    "infer_types": True,
    "auto_pickle": False,
    "binding": False,  # Plain built-in functions are quicker to compile and to import.
    "emit_code_comments": False,
}
# Most of what the hot loops do is index strings and lists through small helpers.
_COMPILER_FLAGS = [
    "-O2",
    "-g0",
    "-fno-plt",
    "-fpeel-loops",
    "--param=max-inline-insns-single=400",
    # Without this, GCC assumes that the code after many error checks seldom runs.
    "--param=builtin-expect-probability=99",
]

_C_TYPES = {"int": "Py_ssize_t", "bool": "bint", "float": "double", "memoryview": "int[::1]"}
_BUILT_IN_TYPES = ("str", "bytes", "bytearray", "list", "dict", "tuple", "type")
_PYTHON_ONLY_BASES = {"NamedTuple", "Protocol", "Enum", "IntEnum", "StrEnum", "TypedDict"}
_CLOSURES = (ast.Yield, ast.YieldFrom, ast.GeneratorExp, ast.Lambda, ast.FunctionDef)

Definition = ast.FunctionDef | ast.ClassDef


class RuleError(Exception):
    """A compiled module breaks one of the rules in this file's docstring."""


def extensions(folder: Path) -> list[Extension]:
    """Translate chesslang's hot modules to C in a scratch folder, ready for the C compiler."""
    return Package(Path("chesslang"), COMPILED_MODULES).extensions(folder)


class Package:
    """The syntax trees of an importable package, and the list of its modules to compile."""

    def __init__(self, root: Path, compiled: list[str]) -> None:
        self.name = root.name
        self.compiled = compiled
        self.trees = {
            ".".join(path.relative_to(root.parent).with_suffix("").parts): ast.parse(
                path.read_text("utf-8")
            )
            for path in sorted(root.rglob("*.py"))
        }
        if missing := set(compiled) - set(self.trees):
            raise RuleError(f"{min(missing)} is listed as compiled, but does not exist")
        self.native = {name: _native_definitions(self.trees[name].body) for name in compiled}
        self.subclassed: set[str] = set()
        """The names of the classes that have a subclass."""
        self.needed_by_python: set[str] = set()
        """Names that are imported, quoted, or used as the attribute of anything but `self`."""
        for tree in self.trees.values():
            for node in ast.walk(tree):
                self._record_use(node)

    def _record_use(self, node: ast.AST) -> None:
        match node:
            case ast.ClassDef(bases=bases):
                self.subclassed.update(ast.unparse(base).rpartition(".")[2] for base in bases)
            case ast.Attribute(ast.Name("self")):
                pass
            case ast.Attribute(_, name) | ast.alias(name) | ast.Constant(str(name)):
                self.needed_by_python.add(name)

    def check(self) -> None:
        """Raise RuleError, with a line for each broken rule."""
        problems = [
            f"{name}: it has the marker line, but is not in COMPILED_MODULES"
            for name, tree in self.trees.items()
            if _has_marker(tree) and name not in self.compiled
        ]
        for name in self.compiled:
            problems += [f"{name}: {problem}" for problem in Module(name, self).broken_rules()]
        if problems:
            raise RuleError("\n".join(problems))

    def extensions(self, folder: Path) -> list[Extension]:
        """Check the rules, write each module's copy and .pxd file, and run Cython on them."""
        from Cython.Build import cythonize

        self.check()
        _write(folder, _RAW_MODULE, ".pxd", Path(__file__).with_name("raw.pxd").read_text("utf-8"))
        copies = {}
        for name in self.compiled:
            module = Module(name, self)
            _write(folder, name, ".pxd", module.declarations())
            copies[name] = _write(folder, name, ".py", module.source())
        # The largest go first, so that the parallel jobs end at about the same time.
        paths = dict(sorted(copies.items(), key=lambda copy: -copy[1].stat().st_size))
        support = f"{self.name}.{_SUPPORT_MODULE}"
        paths[support] = folder / self.name / f"{_SUPPORT_MODULE}.c"
        flags = _COMPILER_FLAGS if os.name == "posix" else []
        translated: list[Extension] = cythonize(
            [Extension(name, [str(p)], extra_compile_args=flags) for name, p in paths.items()],
            nthreads=os.cpu_count(),
            include_path=[str(folder)],
            compiler_directives=DIRECTIVES,
            shared_utility_qualified_name=support,
            quiet=True,
        )
        return translated


def _write(folder: Path, module: str, suffix: str, text: str) -> Path:
    """Write a module's file inside its packages. An unchanged file keeps its time stamp."""
    relative = Path(*module.split(".")).with_suffix(suffix)
    path = folder / relative
    path.parent.mkdir(parents=True, exist_ok=True)
    for package in relative.parents[:-1]:
        (folder / package / "__init__.py").touch()
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")
    return path


def _has_marker(tree: ast.Module) -> bool:
    return (ast.get_docstring(tree) or "").endswith(MARKER)


def _why_not_native(node: Definition) -> str:
    """Return what keeps a function or a class from being a C one, or "" if nothing does."""
    if node.decorator_list:
        return "it has a decorator"
    if isinstance(node, ast.ClassDef):
        bases = _PYTHON_ONLY_BASES.intersection(map(ast.unparse, node.bases))
        return f"it is a {min(bases)}" if bases else ""
    if node.name.startswith("__"):
        return "it is a special method"
    if node.args.kwonlyargs or node.args.posonlyargs or node.args.vararg or node.args.kwarg:
        return "it has `*`, `**` or `/` among its arguments"
    if any(isinstance(part, _CLOSURES) for part in ast.walk(node) if part is not node):
        return "it holds `yield`, a lambda, a generator expression or a function"
    return ""


def _definitions(body: list[ast.stmt]) -> list[Definition]:
    return [node for node in body if isinstance(node, Definition)]


def _native_definitions(body: list[ast.stmt]) -> dict[str, Definition]:
    return {node.name: node for node in _definitions(body) if not _why_not_native(node)}


def _annotated_fields(node: ast.ClassDef) -> Iterator[tuple[str, ast.expr]]:
    for part in ast.walk(node):
        match part:
            case ast.AnnAssign(ast.Attribute(ast.Name("self"), name), annotation):
                yield name, annotation


def _annotated_locals(node: ast.FunctionDef) -> Iterator[tuple[str, ast.expr]]:
    for part in ast.walk(node):
        match part:
            case ast.AnnAssign(ast.Name(name), annotation):
                yield name, annotation


class Module:
    """One compiled module: its rule check, its .pxd file and the copy that Cython reads."""

    def __init__(self, name: str, package: Package) -> None:
        self._name = name
        self._package = package
        self._tree = package.trees[name]
        self._values = vars(import_module(name))
        self._native = package.native[name]
        self._imports = {
            alias.name: node.module or ""
            for node in self._tree.body
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
            if not alias.asname
        }
        self._linked = {
            name for name, module in self._imports.items() if self._is_linkable(module, name)
        }
        nodes = list(ast.walk(self._tree))
        callees = {node.func for node in nodes if isinstance(node, ast.Call)}
        self._used_as_values = {
            node.id if isinstance(node, ast.Name) else node.attr
            for node in nodes
            if isinstance(node, ast.Name | ast.Attribute) and node not in callees
        }

    def _is_linkable(self, module: str | None, name: str) -> bool:
        if module == _RAW_MODULE:
            return not name.isupper()
        return name in self._package.native.get(module or "", ())

    def broken_rules(self) -> Iterator[str]:
        """Describe each breach of the rules that the build enforces."""
        if not _has_marker(self._tree):
            yield f"its docstring must end with the line: {MARKER}"
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from self._broken_imports(node)
        for node in self._native.values():
            if isinstance(node, ast.ClassDef):
                yield from self._broken_class(node)
            else:
                yield from self._conflicts(node.name, _annotated_locals(node))

    def _broken_imports(self, node: ast.Import | ast.ImportFrom) -> Iterator[str]:
        origin = node.module if isinstance(node, ast.ImportFrom) else None
        for alias in node.names:
            full_name = f"{origin}.{alias.name}" if origin else alias.name
            if full_name.partition(".")[0] == "cython":
                yield "it imports `cython`"
            elif full_name in (*self._package.compiled, _RAW_MODULE) or (
                alias.asname and self._is_linkable(origin, alias.name)
            ):
                yield f"`{alias.name}` is not linked in C; write `from module import name`"

    def _broken_class(self, node: ast.ClassDef) -> Iterator[str]:
        yield from self._conflicts(node.name, _annotated_fields(node))
        declared = self._field_names(node.name)
        unannotated = {
            part.attr
            for part in ast.walk(node)
            if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)
            if ast.unparse(part.value) == "self" and part.attr not in declared
        }
        for name in sorted(unannotated):
            yield f"the field `{node.name}.{name}` needs an annotation: `self.{name}: type = ...`"
        for method in node.body:
            if isinstance(method, ast.FunctionDef):
                if any("cached_property" in ast.unparse(name) for name in method.decorator_list):
                    yield f"`{node.name}.{method.name}` is a `cached_property` of a native class"
                if not _why_not_native(method):
                    yield from self._conflicts(method.name, _annotated_locals(method))

    def _field_names(self, class_name: str) -> set[str]:
        """Return the annotated fields of a native class and of its native bases."""
        return {
            name
            for base in self._values[class_name].__mro__
            if (node := self._package.native.get(base.__module__, {}).get(base.__name__))
            if isinstance(node, ast.ClassDef)
            for name, _ in _annotated_fields(node)
        }

    def _conflicts(self, owner: str, annotated: Iterable[tuple[str, ast.expr]]) -> Iterator[str]:
        types: dict[str, str] = {}
        for name, annotation in annotated:
            if types.setdefault(name, self._c_type(annotation)) != self._c_type(annotation):
                yield f"`{name}` has two types in `{owner}`"

    def slow_definitions(self) -> Iterator[str]:
        """Name each function and class that is not native, with the reason."""
        classes = [node for node in self._native.values() if isinstance(node, ast.ClassDef)]
        for scope in [self._tree, *classes]:
            for node in _definitions(scope.body):
                if (reason := _why_not_native(node)) and not node.name.startswith("__"):
                    yield f"{self._name}:{node.lineno}: `{node.name}` is not native: {reason}"

    def source(self) -> str:
        """Return the copy that Cython reads. It has no comments, and so no `# cython:` lines."""
        tree = ast.parse(ast.unparse(self._tree))
        if self._name in _MODULES_WITHOUT_CYCLES:  # Cython ignores `no_gc` in a .pxd file.
            classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
            tree.body.insert(tree.body.index(classes[0]), ast.Import([ast.alias("cython")]))
            for node in classes:
                if node.name in self._native:
                    node.decorator_list += [ast.Name("cython.no_gc"), ast.Name("cython.cclass")]
        return ast.unparse(_Inliner(self._values, self._linked).visit(tree))

    def declarations(self) -> str:
        """Return the text of the .pxd file."""
        lines = ["cimport cython", f"from {_RAW_MODULE} cimport table_byte"]
        lines += [f"from {self._imports[name]} cimport {name}" for name in sorted(self._linked)]
        # A list in a C variable is indexed without a look-up in the module's dictionary.
        lines += [f"cdef list {name}" for name in self._imports if type(self._values[name]) is list]
        for node in self._native.values():
            is_class = isinstance(node, ast.ClassDef)
            lines += self._class(node) if is_class else self._function(node, is_final=True)
        return "\n".join(lines) + "\n"

    def _is_hidden(self, name: str) -> bool:
        """Return whether a name can do without the wrapper through which Python would reach it."""
        return name.startswith("_") and name not in self._package.needed_by_python

    def _class(self, node: ast.ClassDef) -> list[str]:
        bases = self._values[node.name].__mro__[1:]
        methods = _native_definitions(node.body)
        # Cython refuses a final class that overrides a method.
        overrides = any(hasattr(base, name) for base in bases for name in methods)
        is_final = node.name not in self._package.subclassed and not overrides
        stands_alone = is_final and not node.bases
        body = [
            f"cdef {'' if stands_alone and self._is_hidden(name) else 'public '}"
            f"{self._c_type(annotation)} {name}"
            for name, annotation in dict(_annotated_fields(node)).items()
        ]
        for method in methods.values():
            if isinstance(method, ast.FunctionDef):
                body += self._function(method, stands_alone)
        decorators = ["@cython.final"] if is_final else []
        parent = "".join(f"({ast.unparse(base)})" for base in node.bases)
        indented = [f"    {line}" for line in body or ["pass"]]
        return [*decorators, f"cdef class {node.name}{parent}:", *indented]

    def _function(self, node: ast.FunctionDef, is_final: bool) -> list[str]:
        """Declare a function or method. With `is_final`, it takes no part in overriding."""
        required = len(node.args.args) - len(node.args.defaults)
        parameters = [
            (f"{self._c_type(argument.annotation)} " if argument.annotation else "")
            + argument.arg
            + ("=*" if index >= required else "")
            for index, argument in enumerate(node.args.args)
        ]
        is_c_only = is_final and self._is_hidden(node.name)
        keyword = "cdef" if is_c_only and node.name not in self._used_as_values else "cpdef"
        result = self._c_type(node.returns)
        heading = f"{keyword} {result} {node.name}({', '.join(parameters)})"
        # Cython's own sign of an exception is -1, which here is a common answer.
        heading += " except? -9" if result in ("Py_ssize_t", "bint", "double") else ""
        variables = dict(_annotated_locals(node))
        typed = ", ".join(f"{name}={self._c_type(kind)}" for name, kind in variables.items())
        return [f"@cython.locals({typed})", heading] if typed else [heading]

    def _c_type(self, annotation: ast.expr | None) -> str:
        match annotation:
            case ast.Subscript(ast.Name("Final"), inner):
                return self._c_type(inner)
            case ast.Subscript(outer):
                return self._c_type(outer)
            case ast.BinOp(left, _, ast.Constant(None)):
                optional = self._c_type(left)
                return "object" if optional in _C_TYPES.values() else optional
            case ast.Name(name) if name in (*_BUILT_IN_TYPES, *self._native, *self._linked):
                return name
            case ast.Name(name):
                return _C_TYPES.get(name, "object")
        return "object"


class _Inliner(ast.NodeTransformer):
    """Fills in a module's constants, and drops the imports that its .pxd file links in C."""

    def __init__(self, values: dict[str, object], linked: set[str]) -> None:
        self._values = values
        self._linked = linked

    def _constant(self, node: ast.expr) -> object:
        is_constant = isinstance(node, ast.Name) and node.id.isupper()
        return self._values.get(ast.unparse(node)) if is_constant else None

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._constant(node)
        return ast.Constant(value) if type(value) is int and type(node.ctx) is ast.Load else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """A table of a known size needs only one comparison, which the C compiler often drops."""
        self.generic_visit(node)
        table = self._constant(node.value)
        if type(table) is not bytes or isinstance(node.slice, ast.Slice):
            return node
        arguments = [ast.Constant(table), ast.Constant(len(table)), node.slice]
        return ast.Call(ast.Name("table_byte"), arguments, [])

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        node.names = [alias for alias in node.names if alias.name not in self._linked]
        return node if node.names else ast.Pass()


def main(arguments: list[str]) -> None:
    package = Package(Path("chesslang"), COMPILED_MODULES)
    try:
        package.check()
    except RuleError as error:
        sys.exit(str(error))
    for name in arguments:
        print(Module(name, package).declarations())
    for name in [] if arguments else COMPILED_MODULES:
        for line in Module(name, package).slow_definitions():
            print(line)


if __name__ == "__main__":
    main(sys.argv[1:])
