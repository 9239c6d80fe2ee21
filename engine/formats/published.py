"""Reads a published product: a ZIP file with its knowledge bases, pictures and nets.

Its members have names that Kitwright gave them, and are unpacked into a place in the user's folder.
"""

import re
import shutil
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes, read_text, user_folder
from engine.base.messages import tr
from engine.formats.toml.document import toml_document
from engine.knowledge.knowledge_base import KnowledgeBase

FORMAT = 1
SUFFIX = ".kitwright"
MANIFEST = "published.toml"
PRODUCTS = ("product.toml", "product.coom")
PICTURES = ("png", "jpg", "jpeg", "svg", "gif", "bmp", "webp")
_NET = re.compile(r"net-\d{1,5}\.onnx", re.ASCII)
_MEMBER = re.compile(
    rf"component-\d{{1,5}}\.toml|picture-\d{{1,5}}\.(?:{'|'.join(PICTURES)})|{_NET.pattern}", re.ASCII
)
_KEPT_SECONDS = 90 * 24 * 3600


def is_published(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == SUFFIX


def read_published(path: Path, read: Callable[[Path], KnowledgeBase]) -> KnowledgeBase:
    """`read` loads the unpacked product."""
    folder = _unpacked(read_bytes(path, limits.PUBLISHED_BYTES))
    try:
        toml_document(read_text(folder / MANIFEST), tr("published product"), FORMAT)
        kb = read(next(folder / name for name in PRODUCTS if (folder / name).exists()))
    except InputError as error:
        error.place, error.file = " ".join(filter(None, (Path(error.file or "").name, error.place))), None
        raise
    for product in (kb.product, *(component.kb.product for component in kb.components.values())):
        if product.history or (product.model and not _NET.fullmatch(product.model)):
            raise InputError(tr("it names a file outside itself"), mend=_ask_again())
    # Orders of a component are recorded beside the published file, as those of the product are.
    components = {
        name: replace(
            each,
            kb=replace(each.kb, path=path.absolute().with_stem(f"{path.stem} {_kind(name)}"), folder=folder),
        )
        for name, each in kb.components.items()
        if each.file
    }
    return replace(kb, folder=folder, components={**kb.components, **components})


def _kind(component: str) -> str:
    """`racks frames` for `racks[1].frames`."""
    return " ".join(re.findall(r"\w+", re.sub(r"\[\d+\]", "", component)))[:80]


def _ask_again() -> str:
    return tr("Ask its sender to publish it again.")


def _unpacked(data: bytes) -> Path:
    folder = user_folder("published") / sha256(data).hexdigest()[:24]
    if (folder / MANIFEST).is_file():
        with suppress(OSError):
            (folder / MANIFEST).touch()
        return folder
    # Before zipfile reads the directory, which would take long with millions of entries.
    limits.within(data.count(b"PK\x01\x02"), limits.PUBLISHED_FILES, tr("files in a published product"))
    scratch = Path(mkdtemp(dir=folder.parent))
    try:
        with ZipFile(BytesIO(data)) as archive:
            _check(archive)
            for member in archive.infolist():
                with archive.open(member) as source, (scratch / member.filename).open("wb") as target:
                    shutil.copyfileobj(source, target)  # no more than the size that it states
        with suppress(OSError):  # another program was quicker
            scratch.rename(folder)
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError):
        raise InputError(tr("this is not a published product, or it is damaged"), mend=_ask_again()) from None
    except OSError as error:
        raise InputError(tr("it cannot be unpacked: {why}", why=error.strerror)) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    _clear_up(folder.parent)
    return folder


def _check(archive: ZipFile) -> None:
    members, names = archive.infolist(), archive.namelist()
    if MANIFEST not in names or len(set(names)) < len(names) or not set(PRODUCTS).intersection(names):
        raise BadZipFile
    for member in members:
        if member.filename not in (MANIFEST, *PRODUCTS) and not _MEMBER.fullmatch(member.filename):
            cause = tr('it holds "{name}", which no published product has', name=member.filename[:80])
            raise InputError(cause, mend=tr("Update Kitwright, or ask its sender to publish it again."))
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile
    check_size({member.filename: member.file_size for member in members})


def check_size(sizes: dict[str, int]) -> None:
    """Of the unpacked members, by name."""
    limits.within(len(sizes), limits.PUBLISHED_FILES, tr("files in a published product"))
    limits.within(sum(sizes.values()), limits.PUBLISHED_BYTES, tr("bytes in a published product"))
    texts = sum(size for name, size in sizes.items() if name.endswith((".toml", ".coom")))
    limits.within(texts, limits.KNOWLEDGE_BASE_BYTES, tr("bytes of knowledge bases in a published product"))


def _clear_up(place: Path) -> None:
    """Removes the copies that were not opened for months. Opening one again unpacks it anew."""
    for manifest in place.glob(f"*/{MANIFEST}"):
        with suppress(OSError):
            if time.time() - manifest.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(manifest.parent)
