"""A faulty grammar gets one diagnostic, at the text that is at fault."""

import pytest

import chesslang

HEAD = "// A test.\n%import .shared.squares (square, file, rank, capital_piece)\ntarget: square\n"
SAN = "// A test.\n%import .san (move, piece, pawn_move, check)\n"


def chain(count, link):
    return "".join(link.format(this=n, next=n + 1) + "\n" for n in range(count))


# The code, a part of the message or help, and the grammar, with the faulty text between « and ».
FAULTS = {
    "no colon": ("bad-grammar", "a colon follows", HEAD + "move «t»arget\n"),
    "equals sign": ("bad-grammar", "colon", HEAD + "move «=» target\n"),
    "open bracket": ("bad-grammar", "still open", HEAD + "move: (target«»\nx: file\n"),
    "open bracket at the end": ("bad-grammar", "still open", HEAD + "move: (target«»"),
    "closing bracket": ("bad-grammar", "closes no", HEAD + "move: target«)»\n"),
    "capital alias": ("bad-grammar", "small letters", SAN + '%extend piece: "S" -> «K»NIGHT\n'),
    "two aliases": ("bad-grammar", "ends its", SAN + '%extend piece: "S" -> knight «a»lso\n'),
    "no bar": ("bad-grammar", "a line starts", HEAD + 'move: target\n  «"»x" target\n'),
    "open quote": ("bad-grammar", "never closed", HEAD + 'move: «"»to target\n'),
    "single quotes": ("bad-grammar", "double quotes", HEAD + "move: «'»x' target\n"),
    "name in Greek": ("bad-grammar", "ASCII", HEAD + "move: «ί»ππος target\n"),
    "empty text": ("bad-grammar", "empty", HEAD + 'move: «""» target\n'),
    "bad escape": ("bad-grammar", "cannot be matched", HEAD + 'move: «"\\u12"» target\n'),
    "bad regex": ("bad-grammar", "unterminated", HEAD + "move: «/[ab/» target\n"),
    "unbalanced regex": ("bad-grammar", "unbalanced", HEAD + "move: «/a)(b/» target\n"),
    "unicode property": ("bad-grammar", "bad escape", HEAD + "move: «/\\p{L}/» target\n"),
    "posix class": ("bad-grammar", "nested set", HEAD + "move: «/[[:alpha:]]/» target\n"),
    "back reference": ("bad-grammar", "refer back", HEAD + "move: «/(a)\\1/» target\n"),
    "empty regex": ("bad-grammar", "nothing at all", HEAD + "move: «/x*/i» target\n"),
    "empty terminal": ("bad-grammar", "nothing at all", HEAD + "move: X target\nX: «/x?/»\n"),
    "empty ignore": ("bad-grammar", "nothing at all", HEAD + "move: target\n%ignore «/ */»\n"),
    "bad range": ("bad-grammar", "one character", HEAD + 'move: «"aa".."z"» target\n'),
    "backward range": ("bad-grammar", "range", HEAD + 'move: «"z".."a"» target\n'),
    "backward repeat": ("bad-grammar", "repeats", HEAD + 'move: "x"~3..«2» target\n'),
    "undefined rule": ("bad-grammar", "`target`?", HEAD + "// targte\nmove: «targte»\n"),
    "undefined in an unused rule": ("bad-grammar", "not defined", SAN + "x: «NOPE»\n"),
    "undefined ignore": ("bad-grammar", "not defined", SAN + "%ignore «WS»\n"),
    "defined twice": ("bad-grammar", "%override", SAN + '«piece»: "S" -> knight\n'),
    "not imported": ("bad-grammar", "`%import` line", SAN + '%override «capture»: ":"\n'),
    "nothing to extend": ("bad-grammar", "`piece`?", SAN + '%extend «peice»: "S" -> knight\n'),
    "declared": ("bad-grammar", "no spelling", HEAD + "%declare «MOVE»\nmove: MOVE target\n"),
    "arguments": ("bad-grammar", "takes 1 argument", HEAD + "t{x}: x\nmove: «t»{target, file}\n"),
    "no arguments": ("bad-grammar", "takes 1 argument", HEAD + "t{x}: x\nmove: «t»\n"),
    "no text": ("bad-grammar", "no text", HEAD + 'move: target\n  | «"-"*» -> null_move\n'),
    "empty item": (
        "bad-grammar",
        "no text",
        SAN + '%import .layouts.pgn (layout, sign)\n%extend sign: «"N"?» -> glyph_146\n',
    ),
    "half a layout": ("bad-grammar", "lacks the rule", SAN + '«layout»: "x"\n'),
    "command with no layout": ("bad-grammar", "layouts.script", '«command»: "d" -> display\n'),
    "missing file": ("missing-import", "sna.lark", "// sna\n%import .«sna».move\n"),
    "missing library": ("missing-import", "comon.lark", SAN + "%import «comon».WS\n"),
    "missing name": ("missing-import", "`piece`?", "\n%import .san (move, «peice»)\n"),
    "no name": ("missing-import", ".san.move", "\n%import .«san»\n"),
    "imports itself": ("recursive-rule", "circular", "\n%import .«faulty».move\n"),
    "alias": ("unknown-alias", "`knight`?", SAN + '// -> nite\n%extend piece: "S" -> «knigt»\n'),
    "unused alias": ("unknown-alias", "use a rule", SAN + 'x: "S" -> «zzz»\n'),
    "alias of a layout": ("unknown-alias", "of a move", SAN + '%extend check: "!" -> «drawn»\n'),
    "recursive": ("recursive-rule", "move → move", HEAD + 'move: target\n  | "(" «move» ")"\n'),
    "roundabout": ("recursive-rule", "move → x → move", HEAD + "move: target x?\nx: «move»\n"),
    "through an import": ("recursive-rule", "recursive", SAN + '%override check: "+" «move»\n'),
    "recursive terminal": ("recursive-rule", "A → A", HEAD + 'move: target A\nA: "a" «A»?\n'),
    "recursive template": ("recursive-rule", "t → t", HEAD + "move: t{target}\nt{x}: «t»{x}\n"),
    "empty file": ("incomplete-rule", "no `move`", "«»"),
    "only comments": ("incomplete-rule", "no `move`", "«»// Soon.\n"),
    "no target": ("incomplete-rule", "neither", HEAD + "move: target\n  | «capital_piece»\n"),
    "optional target": ("incomplete-rule", "neither", HEAD + 'move: "x" «target?»\n'),
    "empty move": ("incomplete-rule", "neither", HEAD + "«move»:\n"),
    "meaningless target": ("incomplete-rule", "`file_a`", "move: target\ntarget: «/[a-h][1-8]/»\n"),
    "overridden": ("incomplete-rule", "neither", SAN + '%override pawn_move: «"P"»\n'),
    "loose square": (
        "incomplete-rule",
        "no square",
        HEAD + 'move: target\n  | «square "-" target»\n',
    ),
    "two movers": ("incomplete-rule", "two", HEAD + "move: «capital_piece target capital_piece»\n"),
    "no action": (
        "incomplete-rule",
        "no single action",
        '%import .layouts.script.layout\ncommand: "d" -> display\n  | «"quit"»\n',
    ),
    "many repeats": ("limit-exceeded", "100", HEAD + 'move: "x"~0..«99999999» target\n'),
    "nested repeats": (
        "limit-exceeded",
        "50,000",
        HEAD + 'move: x target\n«x»: (("x"~0..90)~90)~90\n',
    ),
}

HUGE = {
    "doubling rules": chain(30, "r{this}: r{next} r{next}") + 'r30: "x"',
    "doubling templates": 'r0: t0{"x"}\na{x}: x "a"\nb{x}: x "b"\n'
    + chain(25, "t{this}{{x}}: t{next}{{a{{x}}}} | t{next}{{b{{x}}}}")
    + "t25{x}: x",
    "a long chain": chain(2000, "r{this}: r{next}") + 'r2000: "x"',
    "a chain met from its end": f"r0: {' '.join(f'c{n}' for n in range(1500, 0, -10))}\n"
    + chain(1500, "c{this}: c{next}")
    + 'c1500: "x"',
    "deep brackets": "r0: " + '("x" ' * 3000 + ")" * 3000,
    "a long file": 'r0: "x"\n' + "// padding\n" * 20_000,
}


def fault(path):
    with pytest.raises(chesslang.GrammarError) as caught:
        chesslang.check("1. e4", path)
    [diagnostic] = caught.value.diagnostics
    return diagnostic


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("saved_on_windows", [False, True])
def test_a_fault_is_placed(tmp_path, name, saved_on_windows):
    code, mention, marked = FAULTS[name]
    before, faulty, after = marked.replace("«", "»").split("»")
    path = tmp_path / "faulty.lark"
    encoding, newline = ("utf-8-sig", "\r\n") if saved_on_windows else ("utf-8", "\n")
    path.write_text(before + faulty + after, encoding=encoding, newline=newline)
    found = fault(path)
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    assert (found.file, found.code) == (str(path), code)
    assert (found.line, found.column, found.end_column) == (line, column, column + len(faulty))
    assert mention in f"{found.message} {found.help}"


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_grammar_is_refused(tmp_path, name):
    path = tmp_path / "huge.lark"
    path.write_text(HEAD + "move: target r0\n" + HUGE[name])
    assert fault(path).code == "limit-exceeded"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1251"])
def test_a_grammar_must_be_utf_8(tmp_path, encoding):
    path = tmp_path / "faulty.lark"
    path.write_text(SAN + '%extend piece: "Ф" -> queen\n', encoding=encoding)
    assert "UTF-8" in fault(path).message


def test_a_circle_of_imports_is_shown_where_it_closes(tmp_path):
    (tmp_path / "one.lark").write_text("%import .two.move\n")
    (tmp_path / "two.lark").write_text("// Two.\n%import .one.move\n")
    found = fault(tmp_path / "one.lark")
    assert (found.file, found.line) == (str(tmp_path / "two.lark"), 2)
    assert "one.lark → two.lark → one.lark" in found.message


def test_imports_that_double_at_each_step_are_refused(tmp_path):
    for step in range(30):
        for side in "ab":
            imports = f"%import .a{step + 1}.move\n%import .b{step + 1}.move -> other\n"
            (tmp_path / f"{side}{step}.lark").write_text(imports)
    for side in "ab":
        (tmp_path / f"{side}30.lark").write_text('move: "x" -> null_move\n')
    assert fault(tmp_path / "a0.lark").code == "limit-exceeded"


def test_a_fault_in_an_imported_file_is_shown_there(tmp_path):
    (tmp_path / "base.lark").write_text(HEAD + 'move: target | "resign"\n')
    (tmp_path / "mine.lark").write_text("%import .base.move\n")
    found = fault(tmp_path / "mine.lark")
    assert (found.file, found.line, found.column) == (str(tmp_path / "base.lark"), 4, 16)


def test_broken_files_break_no_other_dialect(tmp_path):
    for number, (_, _, marked) in enumerate(FAULTS.values()):
        text = marked.replace("«", "").replace("»", "")
        (tmp_path / f"faulty{number}.lark").write_text(text, encoding="utf-8")
    (tmp_path / "folder.lark").mkdir()
    (tmp_path / "san.lark").write_text("move: (\n")
    names = {dialect.name for dialect in chesslang.dialects(grammar_dirs=[tmp_path])}
    assert names == {dialect.name for dialect in chesslang.dialects()} - {"san"}
    for text in ["1. e4 e5 2. Nf3", "1. e4 e5 2. Sf3 Sc6 3. Lb5\n", "1\nplace 0 0 K\n"]:
        assert chesslang.check(text, grammar_dirs=[tmp_path]) == []
