"""Turns scenes into PNG and GIF, with the libraries of the `images` extra."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Final

from chesslang.diagnostics import ChesslangError
from chesslang.pictures.svg import Scene, render_svg

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow holds every frame until it writes the file. The longest master games still fit.
MAX_GIF_FRAMES: Final = 600
FRAME_MILLISECONDS: Final = 800
LAST_FRAME_MILLISECONDS: Final = 4000

_PNG_ZOOM: Final = 2
_MISSING_EXTRA: Final = (
    "PNG and GIF need the `images` extra: run "
    '`pip install ".[images]"` in the chesslang checkout, or `pip install resvg-py pillow`'
)

# Between them these show every colour that a frame can have.
_SWATCHES: Final = tuple(
    Scene("KQRBNP.." * 4 + "kqrbnp.." * 4, last_move=(first, first + 1), check=check, caption="Aa")
    for first, check in ((1, 0), (6, 8), (33, 32), (6, 40))
)


def render_png(scene: Scene) -> bytes:
    with _renderer(_PNG_ZOOM) as render:
        return render(scene)


def render_gif(scenes: Sequence[Scene]) -> bytes:
    """Return an animated GIF that repeats, with a pause on the last scene."""
    if not scenes:
        raise ChesslangError("a GIF needs at least one position")
    if len(scenes) > MAX_GIF_FRAMES:
        raise ChesslangError(
            f"a GIF can show at most {MAX_GIF_FRAMES} positions, and this has {len(scenes):,}"
        )
    if any(scene.caption for scene in scenes):
        # A blank caption keeps its strip, so all frames have one size.
        scenes = [replace(scene, caption=scene.caption or " ") for scene in scenes]
    output = BytesIO()
    with _renderer(zoom=1) as render:
        from PIL import Image

        def picture(scene: Scene) -> Image.Image:
            return Image.open(BytesIO(render(scene))).convert("RGB")

        # With one palette and no dithering, the pieces that stand still do not flicker.
        palette = _palette([picture(scene) for scene in _SWATCHES])
        frames = (picture(s).quantize(palette=palette, dither=Image.Dither.NONE) for s in scenes)
        next(frames).save(
            output,
            "GIF",
            save_all=True,
            append_images=frames,
            duration=[FRAME_MILLISECONDS] * (len(scenes) - 1) + [LAST_FRAME_MILLISECONDS],
            loop=0,
            optimize=False,
        )
    return output.getvalue()


def _palette(pictures: Sequence["Image"]) -> "Image":
    """Return an image whose palette has the 255 colours that best cover all the pictures."""
    from PIL import Image

    width, height = pictures[0].size
    sheet = Image.new("RGB", (width, height * len(pictures)))
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (0, height * index))
    return sheet.quantize(255)


@contextmanager
def _renderer(zoom: int) -> Iterator[Callable[[Scene], bytes]]:
    """Provide a function that draws a scene as PNG, or say how to install the libraries."""
    try:
        import resvg_py
        from PIL import ImageFont
    except ImportError as error:
        raise ChesslangError(_MISSING_EXTRA) from error
    # resvg reads fonts only from files, and Pillow keeps its own in memory.
    with TemporaryDirectory() as folder:
        spare_font = Path(folder, "spare.ttf")
        spare_font.write_bytes(getattr(ImageFont.load_default(), "font_bytes", b""))
        yield lambda scene: bytes(
            resvg_py.svg_to_bytes(render_svg(scene), zoom=zoom, font_files=[str(spare_font)])
        )
