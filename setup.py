"""Compiles the hot core with Cython where it can. Everything else is in pyproject.toml."""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

CAN_COMPILE = sys.implementation.name == "cpython" and sys.maxsize > 2**32
WANTS_BINARIES = CAN_COMPILE and os.environ.get("CHESSLANG_PURE") != "1"


def remove_binaries(root: Path) -> None:
    for path in list((root / "chesslang").rglob("*")):
        if path.suffix in (".so", ".pyd"):
            path.unlink()


class LateExtensions(Distribution):
    """The extensions are known only once Cython has run, which most commands do not need."""

    def has_ext_modules(self) -> bool:
        return True


class WithReadyGrammars(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            from chesslang.grammar.catalog import LINKED, linked_built_ins
            from chesslang.query.query_parser import SAVED, saved_parser

            package = Path(self.build_lib, "chesslang")
            (package / "grammars" / LINKED).write_bytes(linked_built_ins())
            (package / "query" / SAVED).write_bytes(saved_parser())


class CompileIfPossible(build_ext):
    """Builds all of the extensions or none."""

    def run(self) -> None:
        if self.editable_mode or self.inplace:
            # A binary beside the source would hide every later edit.
            remove_binaries(Path())
        elif WANTS_BINARIES:
            try:
                self.compile_core()
            except Exception as error:
                remove_binaries(Path(self.build_lib))
                self.warn(f"chesslang will run as pure Python, as compiling failed: {error}")

    def compile_core(self) -> None:
        from tools.hot_core import extensions

        self.distribution.ext_modules = extensions(Path(self.build_temp))
        compiler = build_ext(self.distribution)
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
            cmdclass={"build_py": WithReadyGrammars, "build_ext": CompileIfPossible},
            options={"build": {"build_base": build_folder}},
        )
