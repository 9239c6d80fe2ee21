"""Takes along the files that must lie in a product's folder, when the product is saved in another."""

from contextlib import suppress
from pathlib import Path

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes
from engine.base.messages import tr
from engine.base.writing import write_atomically
from engine.knowledge.knowledge_base import KnowledgeBase


def take_pictures_along(kb: KnowledgeBase, folder: Path) -> None:
    for image in kb.pictures:
        if (
            (source := kb.picture(image))
            and source.is_file()
            and source.resolve() != (folder / image).resolve()
        ):
            put(folder / image, read_bytes(source, limits.LOGO_BYTES))


def put(target: Path, content: bytes, *also_right: bytes) -> None:
    """Another file of the same name is never replaced."""
    if not target.exists():
        with suppress(OSError):  # writing then says what is wrong
            target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, content)
    elif read_bytes(target) not in (content, *also_right):
        cause = tr("the product needs a file of this name, and would replace another")
        raise InputError(cause, file=target, mend=tr("Save the product in another folder."))
