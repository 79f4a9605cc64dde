"""Compiles the hot modules with mypyc where it can. Everything else is in pyproject.toml."""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

# Compiled besides chesslang/machine. No compiled module may import lark.
OTHER_HOT_MODULES = [
    "chesslang/ir.py",
    "chesslang/limits.py",
    "chesslang/reading/automaton.py",
    "chesslang/reading/cutting.py",
    "chesslang/reading/fields.py",
    "chesslang/reading/items.py",
    "chesslang/reading/statements.py",
    "chesslang/reading/threads.py",
    "chesslang/writing/expansion.py",
    "chesslang/writing/export.py",
    "chesslang/writing/movetext.py",
    "chesslang/writing/positions.py",
    "chesslang/writing/speller.py",
    "chesslang/writing/template.py",
]

# Most of what the hot loops do is index lists and call Python's own library.
QUICK_CALLS = [
    "--param=max-inline-insns-auto=60",
    "--param=inline-unit-growth=400",
    "--param=large-function-growth=400",
    "-fno-plt",
]

WANTS_BINARIES = sys.implementation.name == "cpython" and os.environ.get("CHESSLANG_PURE") != "1"


def hot_modules() -> list[str]:
    machine = sorted(Path("chesslang/machine").glob("*.py"))
    # A compiled class cannot be subclassed, and the public Chessboard is.
    hot = [path.as_posix() for path in machine if path.stem not in ("__init__", "chessboard")]
    return OTHER_HOT_MODULES + hot


def remove_binaries(root: Path) -> None:
    for path in list((root / "chesslang").rglob("*")):
        if path.suffix in (".so", ".pyd"):
            path.unlink()


class LateExtensions(Distribution):
    """The extensions are known only once mypyc has run, which most commands do not need."""

    def has_ext_modules(self) -> bool:
        return True


class CompileIfPossible(build_ext):
    """Builds all of the extensions or none."""

    def run(self) -> None:
        if self.editable_mode or self.inplace:
            # A binary beside the source would hide every later edit.
            remove_binaries(Path())
        elif WANTS_BINARIES:
            try:
                self.compile_hot_modules()
            except (Exception, SystemExit) as error:  # mypyc exits when it cannot translate.
                remove_binaries(Path(self.build_lib))
                self.warn(f"chesslang will run as pure Python, as compiling failed: {error}")

    def compile_hot_modules(self) -> None:
        from mypyc.build import mypycify

        # The other modules' dependencies are not installed while a wheel is built.
        options = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
        self.distribution.ext_modules = mypycify(
            [*options, f"--cache-dir={self.build_temp}/mypy", *hot_modules()],
            target_dir=f"{self.build_temp}/c",
            group_name="chesslang.hot",
            debug_level="0",
        )
        if os.name == "posix":
            for extension in self.distribution.ext_modules:
                extension.extra_compile_args += [*QUICK_CALLS, "-Wno-error"]
        compiler = build_ext(self.distribution)
        compiler.ensure_finalized()
        compiler.run()


# A new build folder each time, so that nothing from an earlier build reaches the wheel.
with tempfile.TemporaryDirectory(prefix="chesslang-build-") as build_folder:
    setup(
        distclass=LateExtensions,
        cmdclass={"build_ext": CompileIfPossible},
        options={"build": {"build_base": build_folder}},
    )
