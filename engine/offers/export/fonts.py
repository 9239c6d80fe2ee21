"""Finds fonts for a document's characters: DejaVu Sans, and installed ones for what it lacks."""

import unicodedata
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from engine.base.errors import InputError
from engine.base.files import user_folder
from engine.base.messages import tr
from engine.text.wording import listed

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_PLAIN_FACES = ("sans", "gothic", "hei", "msyh", "malgun", "pingfang", "nirmala", "segoe", "arial", "leelaw")
_OTHER_FACES = ("bold", "italic", "oblique", "light", "thin", "black", "medium", "mono", "serif", "condensed")
_NO_EMBEDDING = 0x0002  # in a font's fsType


def main_font(bold: bool) -> Path:
    """Matplotlib ships it on every platform. Importing that would take longer than the whole quote."""
    spec = find_spec("matplotlib")
    folder = Path(spec.origin or "" if spec else "").parent
    return folder / "mpl-data" / "fonts" / "ttf" / f"DejaVuSans{'-Bold' * bold}.ttf"


def fallback_fonts(characters: set[str]) -> list[Path]:
    """Fonts that together have these characters. Raises rather than let a quote go out with gaps."""
    missing = {ord(character) for character in characters}
    found: list[Path] = []
    if not missing:
        return found
    covered = {path: glyphs for path in _installed() if (glyphs := _glyphs(path, missing))}
    while missing:
        # Of fonts that are as useful as each other, the first is the plainest.
        best = max(covered, key=lambda path: len(covered[path] & missing), default=None)
        if best is None or covered[best].isdisjoint(missing):
            names = (
                f'"{chr(code)}" ({unicodedata.name(chr(code), f"U+{code:04X}")})' for code in sorted(missing)
            )
            raise InputError(
                tr("no installed font can print {names}", names=listed(names, 4)),
                mend=tr(
                    "Install one that can, such as a Noto font, or put it into {folder}. "
                    "A workbook needs no font.",
                    folder=user_folder("fonts"),
                ),
            )
        missing -= covered[best]
        found.append(best)
    return found


def _installed() -> Iterator[Path]:
    from matplotlib.font_manager import findSystemFonts

    def plainness(path: Path) -> tuple[bool, bool, str]:
        name = path.name.lower()
        return (
            any(word in name for word in _OTHER_FACES),
            not any(word in name for word in _PLAIN_FACES),
            name,
        )

    own = sorted(user_folder("fonts").iterdir())
    system = sorted(map(Path, findSystemFonts()), key=plainness)
    # A font of last resort "has" every character, as a box.
    return (
        p for p in (*own, *system) if p.suffix.lower() in _SUFFIXES and "lastresort" not in p.name.lower()
    )


def _glyphs(path: Path, wanted: set[int]) -> set[int]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(str(path))
    except (OSError, RuntimeError):
        return set()
    found = {code for code in wanted if font.get_char_index(code)}
    licence = font.get_sfnt_table("OS/2") if found else None
    return set() if licence and licence["fsType"] & 0xF == _NO_EMBEDDING else found
