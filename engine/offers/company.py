"""Who sends the quotes: set once, and remembered for all of them."""

import io
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from pathlib import Path

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes, read_text, user_folder
from engine.base.messages import tr
from engine.base.writing import write_atomically
from engine.formats.toml.fields import FieldError, Fields
from engine.formats.toml.reading import toml_document
from engine.formats.toml.writing import section_text

FORMAT = 1
PAPERS = ("A4", "Letter")
COMPANY_KEYS = ("name", "address", "small_print", "paper", "logo")

_LOGO_SIZE = (900, 300)


@dataclass(frozen=True)
class Company:
    name: str = ""
    address: str = ""
    small_print: str = ""  # terms of payment and delivery, at the end of each quote
    paper: str = PAPERS[0]
    logo: bytes = field(default=b"", repr=False)  # a PNG file

    def __post_init__(self) -> None:
        if self.paper not in PAPERS:
            raise FieldError(
                "paper", tr('"{paper}" is no paper size', paper=self.paper), tr("Take A4 or Letter.")
            )


def read_logo(path: Path) -> bytes:
    try:
        return _as_logo(read_bytes(path, limits.LOGO_BYTES))
    except InputError as error:
        raise error.at(file=path) from None


def _as_logo(data: bytes) -> bytes:
    """A PNG of print size, small enough for each saved offer to carry a copy."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP")) as image:
            if image.width * image.height > limits.LOGO_PIXELS:
                raise Image.DecompressionBombError
            logo = ImageOps.exif_transpose(image).convert("RGBA")
            if image.format == "PNG" and image.width <= _LOGO_SIZE[0] and image.height <= _LOGO_SIZE[1]:
                return data
    except Image.DecompressionBombError:
        raise InputError(
            tr("the logo has more than {logo_pixels:,} pixels", logo_pixels=limits.LOGO_PIXELS),
            mend=tr("Scale it down."),
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(
            tr("the logo is not a readable picture"), mend=tr("Use a PNG or JPEG file.")
        ) from None
    logo.thumbnail(_LOGO_SIZE)
    result = io.BytesIO()
    logo.save(result, "PNG", optimize=True)
    return result.getvalue()


def logo_text(logo: bytes) -> str:
    return b64encode(logo).decode()


def logo_from(text: str) -> bytes:
    try:
        data = b64decode(text)
    except ValueError:
        raise InputError(tr("the logo is damaged")) from None
    return _as_logo(data) if data else b""


def company_from(keys: Fields, logo: bytes) -> Company:
    paper = keys.text("paper") or PAPERS[0]
    return Company(keys.text("name"), keys.text("address"), keys.text("small_print"), paper, logo)


def _path() -> Path:
    return user_folder("quotes") / "company.toml"


def remembered_company() -> Company:
    path = _path()
    if not path.exists():
        return Company()
    try:
        document = toml_document(read_text(path), tr("company file"), FORMAT)
        keys = Fields(document.get("company", {}), COMPANY_KEYS)
        return company_from(keys, logo_from(keys.text("logo")))
    except InputError as error:
        error.mend = error.mend or tr("Correct or delete this file.")
        raise error.at(file=path) from None


def remember_company(company: Company) -> None:
    section = section_text("company", "", vars(company) | {"logo": logo_text(company.logo)})
    write_atomically(_path(), f"format = {FORMAT}\n\n{section}")
