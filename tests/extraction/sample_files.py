"""Makes small PDF, Word and EPUB files, and articles about random games."""

import io
import random
import textwrap
import zipfile
from html import escape

import chess

FONTS = {"plain": "Times-Roman", "bold": "Times-Bold", "skak": "SkakNew-Figurine", "odd": "Courier"}
OFFICE = "http://schemas.openxmlformats.org"
WORD = f'xmlns:w="{OFFICE}/wordprocessingml/2006/main"'
REMARKS = [
    "The position is about to become sharp, and both players were short of time.",
    "A natural move, although it gives up some control of the centre.",
    "This looks slow, but the plan behind it is easy to underestimate.",
]
SIDE_LINES = ["Better was {}.", "The engine likes {}.", "Another way is {}, with equal chances."]


def pdf(pages, trailer=""):
    """Each page is a list of lines `(x, y, text)` or `(x, y, [(font, text), ...])`."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>"
    fonts = "".join(f"/{key}{font.format(name)}" for key, name in FONTS.items())
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        content = lines if isinstance(lines, str) else "\n".join(_pdf_line(*line) for line in lines)
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]"
            f"/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    parts, table, offset = ["%PDF-1.4\n"], "0000000000 65535 f \n", 9
    for number, body in enumerate(objects, 1):
        table += f"{offset:010} 00000 n \n"
        parts.append(f"{number} 0 obj\n{body}\nendobj\n")
        offset += len(parts[-1])
    size = len(objects) + 1
    parts.append(f"xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\n")
    return f"{''.join(parts)}startxref\n{offset}\n%%EOF\n".encode("cp1252")


def _pdf_line(x, y, texts):
    texts = [("plain", texts)] if isinstance(texts, str) else texts
    shown = " ".join(f"/{font} 10 Tf <{text.encode('cp1252').hex()}> Tj" for font, text in texts)
    return f"BT {x} {y} Td {shown} ET"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def word_run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def docx(body, styles=""):
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
        }
    )


def epub(chapters, **others):
    """`chapters` maps file names to the content of their bodies, in reading order."""
    names = [*chapters, *others]
    items = "".join(f'<item id="{name}" href="{name}"/>' for name in sorted(names))
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    page = '<?xml version="1.0"?>\n<html><head><title/></head><body>\n{}</body></html>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="a/book.opf"/></container>',
            "a/book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"a/{name}": page.format(body) for name, body in chapters.items()},
            **{f"a/{name}": text for name, text in others.items()},
        }
    )


def random_line(board, plies, chance):
    board, moves = board.copy(), []
    while len(moves) < plies and not board.is_game_over():
        moves.append(chance.choice(sorted(board.legal_moves, key=chess.Move.uci)))
        board.push(moves[-1])
    return moves


def annotated_game(seed, plies=60):
    """Return a random game's moves, and its paragraphs as `(is_main_line, text)`.

    The notes hold legal variations without brackets, numbered like the game.
    """
    chance, board = random.Random(seed), chess.Board()
    moves, paragraphs, start = random_line(board, plies, chance), [], 0
    while part := moves[start : start + chance.randint(4 if start == 0 else 1, 9)]:
        paragraphs.append((True, board.variation_san(part)))
        for move in part[:-1]:
            board.push(move)
        side_line = board.variation_san(random_line(board, chance.randint(1, 6), chance))
        note = f"{chance.choice(REMARKS)} {chance.choice(SIDE_LINES).format(side_line)}"
        paragraphs.append((False, note))
        board.push(part[-1])
        start += len(part)
    return [move.uci() for move in moves], paragraphs


def two_column_pdf(games):
    """Set the paragraphs of games as a magazine would, with a running head and page numbers."""
    pages, column, y = [[]], 0, 770
    for number, paragraphs in enumerate(games, 1):
        for is_main_line, text in [(True, f"Game {number}"), *paragraphs]:
            for line in textwrap.wrap(text, 48, break_on_hyphens=False):
                if y < 70:
                    column, y = 1 - column, 770
                    pages += [[]] * (column == 0)
                pages[-1].append(
                    (50 + 260 * column, y, [("bold" if is_main_line else "plain", line)])
                )
                y -= 12
            y -= 6
    for number, lines in enumerate(pages, 1):
        lines += [(50, 810, "The Club Magazine"), (295, 30, str(number))]
    return pdf(pages)
