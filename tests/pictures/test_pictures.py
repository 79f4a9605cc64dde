import sys
from functools import partial
from io import BytesIO
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chesslang.diagnostics import ChesslangError
from chesslang.pictures import raster
from chesslang.pictures.piece_shapes import PIECE_LETTERS, piece_shape
from chesslang.pictures.svg import Scene, render_svg

START = "rnbqkbnr" + "p" * 8 + "." * 32 + "P" * 8 + "RNBQKBNR"
AFTER_E4 = START[:36] + "P" + START[37:52] + "." + START[53:]
E4, E2, E1 = 36, 52, 60


def texts(scene):
    root = ElementTree.fromstring(render_svg(scene).encode())
    return [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture
def decode():
    pytest.importorskip("resvg_py")
    image = pytest.importorskip("PIL.Image")
    return lambda data: image.open(BytesIO(data))


def square_colour(picture, square):
    row, column = divmod(square, 8)
    scale = picture.width / 880
    corner = (int((45 + column * 100) * scale), int((45 + row * 100) * scale))
    return picture.convert("RGB").getpixel(corner)


def test_a_board_needs_no_font_and_has_no_ids():
    scene = Scene(AFTER_E4, (E2, E4), E1)
    assert render_svg(scene).startswith("<svg")
    assert texts(scene) == []
    assert " id=" not in render_svg(scene)


def test_every_piece_looks_different():
    assert len({piece_shape(letter) for letter in PIECE_LETTERS}) == 12


@pytest.mark.parametrize(
    ("caption", "shown"),
    [
        ("<script>&</script>", "<script>&</script>"),
        ("a\x00\udcff\uffff", r"a\x00\xff\uffff"),
        ("two\nlines", "two lines"),
    ],
)
def test_a_caption_stays_text(caption, shown):
    assert texts(Scene(START, caption=caption)) == [shown]


def test_a_long_caption_is_shortened():
    (shown,) = texts(Scene(START, caption="W" * 100_000))
    assert shown.endswith("W…")
    assert len(shown) <= 40


def test_other_symbols_are_text():
    assert texts(Scene("<&\x01" + "." * 61)) == ["<", "&", r"\x01"]


@given(st.text(st.characters()), st.characters())
def test_any_text_gives_well_formed_xml(caption, symbol):
    assert len(texts(Scene(symbol + "." * 63, caption=caption))) <= 2


@pytest.mark.parametrize("flip", [False, True])
def test_only_the_last_move_and_the_check_are_marked(decode, flip):
    plain = decode(raster.render_png(Scene(AFTER_E4, flip=flip)))
    marked = decode(raster.render_png(Scene(AFTER_E4, (E2, E4), E1, flip=flip)))
    changed = {s for s in range(64) if square_colour(plain, s) != square_colour(marked, s)}
    assert changed == {63 - square if flip else square for square in (E2, E4, E1)}


def test_a1_is_dark(decode):
    picture = decode(raster.render_png(Scene(START)))
    assert sum(square_colour(picture, 56)) < sum(square_colour(picture, 63))


def test_the_caption_shows_without_system_fonts(decode, monkeypatch):
    resvg = pytest.importorskip("resvg_py")
    monkeypatch.setattr(resvg, "svg_to_bytes", partial(resvg.svg_to_bytes, skip_system_fonts=True))
    picture = decode(raster.render_png(Scene(START, caption="Morphy"))).convert("L")
    strip = picture.crop((0, picture.width, picture.width, picture.height))
    assert strip.getextrema()[1] > 200


def test_a_gif_keeps_its_colours_and_pauses_at_the_end(decode):
    scenes = [Scene(START), Scene(AFTER_E4, (E2, E4), E1, caption="1. e4")]
    data = raster.render_gif(scenes)
    assert data.startswith(b"GIF89a")
    animation = decode(data)
    assert animation.n_frames == 2
    assert animation.info["duration"] == raster.FRAME_MILLISECONDS
    before = animation.convert("RGB")
    animation.seek(1)
    assert animation.info["duration"] == raster.LAST_FRAME_MILLISECONDS
    top = (0, 0, before.width, before.width // 2)
    assert before.crop(top).tobytes() == animation.convert("RGB").crop(top).tobytes()
    still = decode(raster.render_png(scenes[1]))
    for square in (0, 1, E2, E1):
        expected = pytest.approx(square_colour(still, square), abs=6)
        assert square_colour(animation, square) == expected


@pytest.mark.parametrize("count", [1, 3])
def test_a_gif_of_one_position(decode, count):
    assert decode(raster.render_gif([Scene(START)] * count)).n_frames == 1


@pytest.mark.parametrize(("count", "words"), [(0, "least"), (raster.MAX_GIF_FRAMES + 1, "most")])
def test_a_gif_has_limits(count, words):
    with pytest.raises(ChesslangError, match=words):
        raster.render_gif([Scene(START)] * count)


@pytest.mark.parametrize("module", ["resvg_py", "PIL"])
def test_a_missing_library_says_what_to_install(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ChesslangError, match=r"\[images\]"):
        raster.render_png(Scene(START))
    with pytest.raises(ChesslangError, match=r"\[images\]"):
        raster.render_gif([Scene(START)])


def test_a_pocket_shows_each_kind_of_piece_once_with_its_count():
    drawn = render_svg(Scene("." * 64, pockets="PPPn"))
    assert [drawn.count(piece_shape(letter)) for letter in "PnN"] == [1, 1, 0]
    assert ">3</text>" in drawn
