"""Word and EPUB files."""

import io

import pytest
from extraction.sample_files import docx, epub, word_run, zipped

import chesslang

RUY = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6"
START, SIDE_LINE, END = "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4 ", "4.Bxc6 dxc6 5.O-O f6 6.d4 ", "4...Nf6"
MAIN_STYLE = (
    '<w:style w:type="character" w:styleId="Base"><w:rPr><w:b/></w:rPr></w:style>'
    '<w:style w:type="character" w:styleId="Main"><w:basedOn w:val="Base"/></w:style>'
)


def lines(data):
    games = chesslang.extract(io.BytesIO(data), "pgn")
    return [" ".join(move.san for move in game.moves) for game in games]


@pytest.mark.parametrize("bold", ["<w:b/>", '<w:rStyle w:val="Main"/>'])
def test_word_keeps_bold_type_whether_direct_or_by_a_style(bold):
    pytest.importorskip("mammoth")
    runs = word_run(START, bold) + word_run(SIDE_LINE) + word_run(END, bold)
    assert lines(docx(f"<w:p>{runs}</w:p>", MAIN_STYLE)) == [RUY]


def test_a_word_table_is_read_by_rows():
    pytest.importorskip("mammoth")
    moves = RUY.split()
    rows = [(f"{row + 1}.", *moves[2 * row : 2 * row + 2]) for row in range(4)]
    cells = ["".join(f"<w:tc><w:p>{word_run(text)}</w:p></w:tc>" for text in row) for row in rows]
    assert lines(docx(f"<w:tbl><w:tr>{'</w:tr><w:tr>'.join(cells)}</w:tr></w:tbl>")) == [RUY]


def test_a_diagram_in_word_has_a_paragraph_for_each_rank():
    pytest.importorskip("mammoth")
    rows = ["9-+-+-+k+0", "9+-+-+pzpp0", *["9-+-+-+-+0", "9+-+-+-+-0"] * 2, "9-+-+-zPPzP0"]
    texts = ["XIIIIIIIIY", *rows, "9tR-+-+-mK-0", "xiiiiiiiiy", "31.Ra8#"]
    assert lines(docx("".join(f"<w:p>{word_run(text)}</w:p>" for text in texts))) == ["Ra8#"]


def test_an_epub_follows_its_spine_and_its_style_sheet(tmp_path):
    chapters = {
        "z.xhtml": f'<p><a id="top"/><span class="c7">{START}</span>{SIDE_LINE}</p>',
        "a.xhtml": f'<p class="c7">{END}</p>\n<p class="c7">5.Qh8</p>',
    }
    path, found = tmp_path / "book.epub", []
    path.write_bytes(epub(chapters, **{"s.css": ".c7 {font-weight: bold}"}))
    (game,) = chesslang.extract(path, "pgn", on_diagnostic=found.append)
    assert " ".join(move.san for move in game.moves) == RUY
    assert game.tags["ExtractedFrom"] == f"{path}/a/z.xhtml:3"
    assert [(each.file, each.line) for each in found] == [(f"{path}/a/a.xhtml", 4)]


def test_an_epub_with_drm_is_refused():
    book = zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="p"/></container>',
            "META-INF/encryption.xml": '<encryption><CipherReference URI="c"/></encryption>',
            "p": '<p><manifest><item id="c" href="c"/></manifest>'
            '<spine><itemref idref="c"/></spine></p>',
            "c": "\x01\x02",
        }
    )
    with pytest.raises(chesslang.ChesslangError, match="EPUB is encrypted"):
        lines(book)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.epub", epub({"a": START})[:-30], "EPUB is damaged"),
        ("a.epub", zipped({"META-INF/container.xml": "<a>"}), "EPUB is damaged"),
        ("a.docx", docx("<w:p>"), "Word file is damaged"),
        ("a.docx", zipped({"word/document.xml": "<a/>"}), "Word file is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(100), "encrypted or in the old .doc format"),
    ],
    ids=range(5),
)
def test_a_damaged_file_gets_one_error(name, data, words, tmp_path):
    pytest.importorskip("mammoth")
    (tmp_path / name).write_bytes(data)
    with pytest.raises(chesslang.ChesslangError, match=words):
        list(chesslang.extract(tmp_path / name))


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("chesslang.extraction.documents.archives.MAX_MARKUP_BYTES", 500)
    with pytest.raises(chesslang.ChesslangError, match="unpacks to more than 500 bytes"):
        lines(epub({"a": START * 20}))
