"""Runs the examples of the README and of docs/, in a scratch folder that holds the corpus.

A `console` block is commands with their exact output, a `python` block is a doctest, and a
block with a title is first saved under that name. Blocks of `sh` install or need a terminal.
"""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
NOT_RUN = ("sh", "text", "lua", "toml", "yaml", "json")
NEEDS = {
    "selecting.md": ["arro3.io", "duckdb"],
    "tables.md": ["arro3.io", "duckdb"],
}
WITHOUT_EXAMPLES = ("performance.md", "accuracy.md", "glossary.md")


def run_console(block):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = {**os.environ, "PATH": path, "CHESSLANG_GRAMMARS": ""}
    assert block.startswith("$ ")
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        if re.search(r"\.(png|gif)\b", command) and not find_spec("resvg_py"):
            continue
        done = subprocess.run(
            ["bash", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            encoding="utf-8",
        )
        assert done.stdout.rstrip("\n") == expected.rstrip("\n"), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    for module in NEEDS.get(page.name, []):
        pytest.importorskip(module)
    shutil.copytree(ROOT / "corpus", tmp_path / "corpus")
    monkeypatch.chdir(tmp_path)
    names, examples = {}, 0
    for language, title, block in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(block, "utf-8")
        elif language == "console":
            run_console(block)
            examples += 1
        elif language == "python":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            failed, attempted = doctest.DocTestRunner().run(test, clear_globs=False)
            assert attempted and not failed
            names, examples = test.globs, examples + 1
        else:
            assert language in NOT_RUN, f"a block of {language!r} would go untested"
    assert examples or page.name in WITHOUT_EXAMPLES


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub("`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
