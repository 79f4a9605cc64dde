"""Compiles the speed-critical modules with Cython, if there is a C compiler.

The package's metadata is in pyproject.toml, and the list of modules in tools/hot_core.py.
"""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

CAN_COMPILE = sys.implementation.name == "cpython" and sys.maxsize > 2**32
WANTS_BINARIES = CAN_COMPILE and os.environ.get("CHESSLANG_PURE") != "1"


def remove_binaries(root: Path) -> None:
    for path in list((root / "chesslang").rglob("*")):
        if path.suffix in (".so", ".pyd"):
            path.unlink()


def use_common_tables() -> None:
    """Parse a query, and a position and a move in PGN."""
    import chesslang

    game = '[FEN "4k3/8/8/3pP3/8/8/8/4K2R w K d6 0 2"] 2. exd6 *'
    list(chesslang.run(game, "pgn", where="plies > 0"))


class LateExtensions(Distribution):
    """Tells setuptools that there are extensions, before Cython has run and listed them."""

    def has_ext_modules(self) -> bool:
        return True


class WithLinkedGrammars(build_py):
    """Adds the built-in grammars in linked form and some parse tables, for a quicker start."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            from chesslang.grammar.catalog import LINKED, linked_built_ins
            from chesslang.grammar.prebuilt import PREBUILT, record

            Path(self.build_lib, "chesslang", "grammars", LINKED).write_bytes(linked_built_ins())
            tables = record(use_common_tables)
            Path(self.build_lib, "chesslang", "grammar", PREBUILT.name).write_bytes(tables)


class CompileIfPossible(build_ext):
    """Builds all of the extensions or none."""

    def run(self) -> None:
        if self.editable_mode or self.inplace:
            # A binary beside the source would hide every later edit.
            remove_binaries(Path())
        elif WANTS_BINARIES:
            try:
                self.try_compiler()
                self.compile_core()
            except Exception as error:
                remove_binaries(Path(self.build_lib))
                self.warn(f"chesslang will run as pure Python, as compiling failed: {error}")

    def try_compiler(self) -> None:
        """Compile an empty extension, so that a missing compiler shows before Cython runs."""
        source = Path(self.build_temp, "probe.c")
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        self.build([Extension("probe", [str(source)])], self.build_temp)

    def compile_core(self) -> None:
        from tools.hot_core import extensions

        self.build(extensions(Path(self.build_temp)), self.build_lib)

    def build(self, extensions: list[Extension], folder: str) -> None:
        self.distribution.ext_modules = extensions
        compiler = build_ext(self.distribution)
        compiler.build_lib = folder
        compiler.ensure_finalized()
        compiler.parallel = os.cpu_count()
        compiler.run()


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent))
    # A new build folder each time, so that nothing from an earlier build reaches the wheel.
    with tempfile.TemporaryDirectory(prefix="chesslang-build-") as build_folder:
        setup(
            packages=[*find_packages(include=["chesslang*"]), "chesslang.grammars"],
            package_dir={"chesslang.grammars": "grammars"},
            distclass=LateExtensions,
            cmdclass={"build_py": WithLinkedGrammars, "build_ext": CompileIfPossible},
            options={"build": {"build_base": build_folder}},
        )
