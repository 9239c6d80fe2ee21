"""A draft with its file and its undo history."""

import json
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import is_shipped, read_bytes, read_text, relative_path
from engine.base.messages import tr
from engine.base.writing import ChangedOnDisk, locked, write_atomically, write_output
from engine.editing.components import files_of
from engine.editing.draft import BYTE_ORDER_MARK, EMPTY, PRODUCT, Block, Draft, Item
from engine.editing.edits import Edit, ReplaceDraft, Set
from engine.formats.belongings import put, take_pictures_along
from engine.formats.files import knowledge_base_path, load_knowledge_base, relocated
from engine.formats.toml.writing import toml_text
from engine.knowledge.knowledge_base import KnowledgeBase, Product

_MOST_STEPS = 1000


@dataclass(frozen=True)
class Home:
    """Where a draft came from; its relative paths begin there."""

    path: Path | None = None
    digest: str = ""  # of the file as last read or written; empty where the draft is saved only as a copy

    @property
    def can_be_saved(self) -> bool:
        return bool(self.digest)

    def changed_on_disk(self) -> bool:
        """A file that is gone has nothing to lose."""
        return bool(
            self.path and self.digest and self.path.exists() and _digest(read_bytes(self.path)) != self.digest
        )


class UndoStep(NamedTuple):
    blocks: tuple[Block, ...]
    what: str
    item: Item | None


class WorkingCopy:
    """`saved` is the draft as its file has it, or None if no file has."""

    def __init__(self, draft: Draft, home: Home, saved: Draft | None) -> None:
        self.draft, self.home, self.saved = draft, home, saved
        self._first = draft
        self.undone: list[UndoStep] = []
        self.done: list[UndoStep] = []
        self._run: Hashable = None

    @property
    def is_modified(self) -> bool:
        return self.saved is None or self.draft.blocks != self.saved.blocks

    @property
    def baseline(self) -> Draft:
        """What the impact of edits is measured from."""
        return self.saved or self._first

    def apply(self, edit: Edit, what: str, item: Item | None = None, run: Hashable = None) -> bool:
        """Whether anything changed. Edits of the same `run`, as the keystrokes in a field, are one step."""
        draft = edit.applied(self.draft)
        if draft.blocks == self.draft.blocks:
            return False
        if run is None or run != self._run:
            self.done = [*self.done[1 - _MOST_STEPS :], UndoStep(self.draft.blocks, what, item)]
        self.draft, self.undone, self._run = draft, [], run
        return True

    def end_run(self) -> None:
        self._run = None

    def undo(self) -> UndoStep:
        return self._step(self.done, self.undone)

    def redo(self) -> UndoStep:
        return self._step(self.undone, self.done)

    def _step(self, source: list[UndoStep], target: list[UndoStep]) -> UndoStep:
        step = source.pop()
        target.append(step._replace(blocks=self.draft.blocks))
        self.draft, self._run = self.draft.restored(step.blocks), None
        return step

    def was_saved(self, draft: Draft, home: Home) -> None:
        """In another folder every version, those of the undo history too, gets paths that lead from there."""
        if home.path and _folder(home.path) != _folder(self.home.path):
            move = _Relocation(self.home.path, home.path)
            self.draft = move.applied(self.draft)
            self.done, self.undone = move.steps(self.draft, self.done), move.steps(self.draft, self.undone)
        self.saved, self.home, self._run = draft, home, None


def empty() -> WorkingCopy:
    return WorkingCopy(draft := Draft.of(EMPTY), Home(), draft)


def opened(path: Path) -> WorkingCopy:
    """A TOML file opens whatever faults it has. Any other format, and an example, is edited as a copy."""
    path = knowledge_base_path(path).absolute()
    if path.suffix.lower() != ".toml":
        return WorkingCopy(draft := Draft.of(toml_text(load_knowledge_base(path))), Home(path), draft)
    data = read_bytes(path)  # first, so that a change between the two readings counts as one on disk
    text = BYTE_ORDER_MARK * data.startswith(BYTE_ORDER_MARK.encode()) + read_text(path)
    draft = Draft.of(text if text.strip(f"{BYTE_ORDER_MARK} \t\r\n") else EMPTY, path.parent)
    return WorkingCopy(draft, Home(path, "" if is_shipped(path) else _digest(data)), draft)


def from_starter(kb: KnowledgeBase) -> WorkingCopy:
    product = replace(kb.product, history=path_from(Home(), kb.path) if kb.path else "")
    return WorkingCopy(Draft.of(toml_text(replace(kb, product=product))), Home(), None)


def keep(draft: Draft, home: Home, spare: Path) -> None:
    """Writes unsaved work where `recovered` finds it after a crash."""
    head = json.dumps([str(home.path or ""), home.digest])
    write_atomically(spare, f"{head}\n{draft.text}".encode(errors="replace"))


def recovered(spare: Path) -> WorkingCopy:
    """Undo leads back to the file. If that has changed since, saving will say so."""
    head, _, text = read_text(spare, 2 * limits.KNOWLEDGE_BASE_BYTES).partition("\n")
    try:
        name, digest = map(str, json.loads(head))
    except (ValueError, TypeError):
        raise InputError(tr("this copy of unsaved work is damaged"), file=spare) from None
    draft, home = (
        Draft.of(text, Path(name).parent if name else None),
        Home(Path(name) if name else None, digest),
    )
    with suppress(InputError):
        if home.path:
            copy = opened(home.path)
            copy.apply(ReplaceDraft(draft), tr("restoring unsaved work"))
            copy.home = home
            return copy
    return WorkingCopy(draft, home, None)


def write(draft: Draft, home: Home, path: Path, overwrite: bool = False) -> tuple[Draft, Home]:
    """Atomically; returns what the file then holds. Raises `ChangedOnDisk` unless told to `overwrite`."""
    path = path.absolute()
    if path.suffix.lower() != ".toml":
        raise InputError(
            tr("a knowledge base is saved as TOML"), file=path, mend=tr("End its name in .toml.")
        )
    if is_shipped(path):
        raise InputError(
            tr("the examples cannot be changed"), file=path, mend=tr("Save it in a folder of your own.")
        )

    if _folder(path) != _folder(home.path):
        _take_components_along(draft, path.parent)
        if home.path and "image" in draft.text:
            take_pictures_along(draft.compiled(home.path)[0], path.parent)
        draft = _Relocation(home.path, path).applied(draft)
    data = draft.text.encode(errors="replace")
    limits.within(len(data), limits.KNOWLEDGE_BASE_BYTES, tr("bytes"))
    with locked(path):
        if not (home.path and home.can_be_saved and path.resolve() == home.path.resolve()):
            write_output(path, data)
        elif overwrite or not home.changed_on_disk():
            write_atomically(path, data)
        else:
            raise ChangedOnDisk(path)
    return draft, Home(path, _digest(data))


def _take_components_along(draft: Draft, folder: Path, depth: int = 0) -> None:
    """Copies the files of the draft's components, with their pictures, to where it is being saved."""
    limits.within(depth, limits.IMPORT_DEPTH, tr("levels of components"))
    for file in files_of(draft):
        if draft.folder and file.is_file():
            target, original = folder / file.relative_to(draft.folder), opened(file).draft
            _take_components_along(original, target.parent, depth + 1)
            put(
                target,
                _Relocation(file, target).applied(original).text.encode(errors="replace"),
                read_bytes(file),
            )
            if "image" in original.text:
                take_pictures_along(original.compiled(file)[0], target.parent)


def path_from(home: Home, target: Path) -> str:
    """How a draft names another file: relative to its own, once it has one."""
    return relative_path(target, home.path) if home.path else target.resolve().as_posix()


@dataclass(frozen=True)
class _Relocation:
    source: Path | None
    target: Path

    def applied(self, draft: Draft) -> Draft:
        paths = {
            key: text for key in ("history", "model") if isinstance(text := draft.field(PRODUCT, key), str)
        }
        if self.source is None:  # it could only name files by their full paths
            moved = {key: path_from(Home(self.target), Path(text)) for key, text in paths.items() if text}
        else:
            product = Product(history=paths.get("history", ""), model=paths.get("model", ""))
            product = relocated(KnowledgeBase({}, product=product, path=self.source), self.target).product
            moved = {key: getattr(product, key) for key in paths}
        return replace(Set({PRODUCT: moved}).applied(draft) if moved else draft, folder=self.target.parent)

    def steps(self, like: Draft, steps: list[UndoStep]) -> list[UndoStep]:
        def moved(block: Block) -> Block:
            if block.item.kind not in ("", "product"):
                return block
            return self.applied(replace(like, blocks=(block,))).blocks[0]

        return [step._replace(blocks=tuple(map(moved, step.blocks))) for step in steps]


def _folder(path: Path | None) -> Path | None:
    return path and path.parent.resolve()


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
