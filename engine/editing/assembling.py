"""The instances that a draft's components give it, for checking and completing rules as they are typed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.base.errors import InputError
from engine.compiling.instances import joined, with_instances
from engine.editing.patching import data_of
from engine.formats.toml.components import read_component
from engine.formats.toml.fields import Fields
from engine.formats.toml.reading import component_files
from engine.formats.toml.writing import section_text
from engine.knowledge.knowledge_base import KnowledgeBase

NO_COMPONENTS = KnowledgeBase({})


Assembled = dict[object, KnowledgeBase]
"""The last assembly, by what it was made of. The versions of a draft share it."""


def assembly_of(
    sections: Mapping[str, Mapping[str, Any]], folder: Path | None, known: Assembled
) -> KnowledgeBase:
    """Without the components that have a fault, which is reported where it stands."""
    if not (sections and folder):
        return NO_COMPONENTS
    keys = ("file", "count", "label")  # the others change no name
    text = "".join(
        section_text("components", name, {key: table.get(key) for key in keys})
        for name, table in sections.items()
    )
    if (found := known.get((text, folder))) is None:
        known.clear()
        found = known[text, folder] = _assembly(text, folder)
    return found


def component_path(file: object, folder: Path | None) -> Path | None:
    with suppress(InputError):
        if folder and file:
            return folder / Fields({"file": file}, ["file"]).path_inside("file", folder)
    return None


def _assembly(text: str, folder: Path) -> KnowledgeBase:
    assembly = NO_COMPONENTS
    for name, table in data_of(text)["components"].items():
        with suppress(InputError):
            component, count = read_component(name, table, folder, component_files())
            with_count = joined(replace(assembly, product=component.kb.product), KnowledgeBase({name: count}))
            assembly = with_instances(with_count, [component])
    return assembly
