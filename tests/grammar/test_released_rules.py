"""Users import rules from the built-in grammars, so a rule that has been released must stay.

released_rules.txt lists what each file defined, or imported by name, in a release.
"""

from pathlib import Path

from chesslang.grammar.catalog import Catalog

RELEASED = Path(__file__).with_name("released_rules.txt").read_text("utf-8").splitlines()


def test_every_released_rule_can_still_be_imported(tmp_path):
    builder = Catalog()._builder()
    for number, line in enumerate(RELEASED):
        module, names = line.split(": ")
        path = tmp_path / f"user{number}.lark"
        path.write_text(f"%import .{module} ({', '.join(names.split())})\n", "utf-8")
        namespace = builder.link(str(path)).root
        assert all(map(namespace.lookup, names.split())), module
