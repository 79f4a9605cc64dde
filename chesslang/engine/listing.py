"""A dialect's entry in the list of dialects."""

from chesslang import ir
from chesslang.engine.notation import Library
from chesslang.machine.game import Line
from chesslang.machine.position import STANDARD_START
from chesslang.model import DialectInfo
from chesslang.reading.statements import Statements
from chesslang.writing.speller import Speller

_G1, _F3 = ir.SQUARE_NAMES.index("g1"), ir.SQUARE_NAMES.index("f3")


def describe(library: Library, name: str) -> DialectInfo:
    dialect, catalog = library.notation(name).dialect, library.catalog
    # The notation's own speller would build a reader for whole files.
    speller = Speller(dialect, Statements(dialect).lower)
    if dialect.is_script:
        sample = speller.command(ir.Command("relocate", _G1, _F3))
    else:
        sample = speller.move(Line(STANDARD_START), _G1 | _F3 << 6)
    return DialectInfo(name, catalog.description(name), sample or "", catalog.path(name))
