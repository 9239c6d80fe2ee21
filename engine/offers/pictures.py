"""Pictures for quotes: made small enough for each saved offer to carry a copy."""

import io
import re
from base64 import b64decode
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes
from engine.base.messages import tr
from engine.offers.export.fonts import main_font

if TYPE_CHECKING:
    from PIL.Image import Image

_LOGO_SIZE, _PICTURE_SIZE = (900, 300), (600, 600)
# Anything but a part of the drawing itself would copy another file of this computer into a quote.
_REFERS_OUTSIDE = re.compile(r"""href\s*=\s*(?!\s|["'](?:#|data:image/(?:png|jpeg)))|<!ENTITY""")


def read_logo(path: Path) -> bytes:
    try:
        return _as_logo(read_bytes(path, limits.LOGO_BYTES))
    except InputError as error:
        raise error.at(file=path) from None


def logo_from(text: str) -> bytes:
    data = _from_base64(text)
    return _as_logo(data) if data else b""


def picture_from(text: str) -> bytes:
    """One that a saved offer holds."""
    _decoded(data := _from_base64(text))
    return data


def product_picture(path: Path | None) -> bytes:
    """As a PNG or JPEG file. A quote goes without a picture that the window cannot show either."""
    try:
        return _product_picture(path, path.stat().st_mtime_ns) if path else b""
    except OSError:
        return b""


@lru_cache(256)
def _product_picture(path: Path, _changed: int) -> bytes:
    from PIL import Image

    try:
        data = read_bytes(path, limits.LOGO_BYTES)
        picture, kind = _decoded(_drawn(data) if path.suffix.lower() == ".svg" else data)
    except InputError:
        return b""
    picture.thumbnail(_PICTURE_SIZE)
    on_paper = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    return _encoded(on_paper, "JPEG" if kind in ("JPEG", "WEBP") else "PNG")


def _drawn(svg: bytes) -> bytes:
    from resvg_py import svg_to_bytes

    text, (width, height) = svg.decode("utf-8-sig", "replace"), _PICTURE_SIZE
    if _REFERS_OUTSIDE.search(text):
        return b""
    fonts, family = [str(main_font(bold)) for bold in (False, True)], "DejaVu Sans"
    try:
        return svg_to_bytes(
            text,
            width=width,
            height=height,
            dpi=96,
            skip_system_fonts=True,
            font_files=fonts,
            font_family=family,
            serif_family=family,
            sans_serif_family=family,
        )
    except ValueError:
        return b""


def _as_logo(data: bytes) -> bytes:
    logo, kind = _decoded(data)
    if kind == "PNG" and logo.width <= _LOGO_SIZE[0] and logo.height <= _LOGO_SIZE[1]:
        return data
    logo.thumbnail(_LOGO_SIZE)
    return _encoded(logo, "PNG")


def _from_base64(text: str) -> bytes:
    try:
        return b64decode(text)
    except ValueError:
        raise InputError(tr("a picture is damaged")) from None


def _decoded(data: bytes) -> "tuple[Image, str | None]":
    """The picture, and the format that it had."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP")) as image:
            if image.width * image.height > limits.LOGO_PIXELS:
                raise Image.DecompressionBombError
            return ImageOps.exif_transpose(image).convert("RGBA"), image.format
    except Image.DecompressionBombError:
        cause = tr("the picture has more than {pixels:,} pixels", pixels=limits.LOGO_PIXELS)
        raise InputError(cause, mend=tr("Scale it down.")) from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(tr("this is not a readable picture"), mend=tr("Use a PNG or JPEG file.")) from None


def _encoded(picture: "Image", kind: str) -> bytes:
    picture.save(file := io.BytesIO(), kind, optimize=True, quality=85)
    return file.getvalue()
