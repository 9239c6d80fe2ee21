"""Makes a configurator for a product's file, or for its edited knowledge base."""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.configuring.configurator import Configurator
from engine.formats.files import load_knowledge_base
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.renames import Names, Renames, texts_today
from engine.text.wording import listed

if TYPE_CHECKING:
    from engine.recommending.model import Recommender


def open_product(
    path: Path | str,
    model: Path | None = None,
    progress: Progress = UNWATCHED,
    kind: type[Configurator] = Configurator,
    bound: int = limits.USUAL_BOUND,
) -> tuple[Configurator, list[str]]:
    """Also returns what the user should know. A fault in the product's own model is only such a note."""
    progress.report(tr("Reading {name}", name=Path(path).name))
    kb = load_knowledge_base(path, bound)
    progress.report(tr("Preparing the rules"))
    configurator = kind(kb, progress=progress)
    notes = [*kb.notes, *attach_component_models(configurator)]
    notes += attach_model(configurator, model) if model else _try_model(configurator, kb.model_path)
    return configurator, list(dict.fromkeys(notes))


def attach_component_models(configurator: Configurator) -> list[str]:
    """Lets each instance take suggestions from the model that its component names. Returns notes."""
    paths, notes = (each.kb.model_path for each in configurator.kb.components.values()), []
    for path in dict.fromkeys(filter(None, paths)):
        from engine.recommending.model import load_recommender

        try:
            configurator.component_models[path] = load_recommender(path)
        except InputError as error:
            notes.append(tr("There are no suggestions. {error}", error=error))
    if configurator.component_models:
        try:
            configurator.use_model(configurator.model)
        except InputError as error:
            configurator.component_models.clear()
            notes.append(tr("There are no suggestions. {error}", error=error))
    return notes + _outdated(configurator)


def attach_model(configurator: Configurator, model: "Path | Recommender") -> list[str]:
    """Returns a note if the model is out of date."""
    from engine.recommending.model import load_recommender

    configurator.use_model(load_recommender(model) if isinstance(model, Path) else model)
    return [*_outdated(configurator), *(configurator.model.notes if configurator.model else ())]


def _outdated(configurator: Configurator) -> list[str]:
    """Without the list of changes, whose ids are for the modeller and stand in the recommender's status."""
    is_outdated = bool(configurator.adviser and configurator.adviser.outdated)
    return [tr("The recommender is out of date; its suggestions stay valid.")] * is_outdated


def _try_model(configurator: Configurator, model: "Path | Recommender | None") -> list[str]:
    try:
        return attach_model(configurator, model) if model else []
    except InputError as error:
        return [tr("There are no suggestions. {error}", error=error)]


def is_same_product(old: KnowledgeBase, new: KnowledgeBase) -> bool:
    """The same file, or a copy of it that still has most of its variables."""
    renames = Renames(Names.of(old), Names.of(new))
    kept = sum(renames.variable(name) is not None for name in old.variables)
    return (old.path is not None and old.path == new.path) or 2 * kept > len(old.variables)


def carried_over(
    old: Configurator | None, kb: KnowledgeBase, model: Path | None, progress: Progress
) -> tuple[Configurator, list[str]]:
    """The same configuration under an edited knowledge base, and notes that name the choices it lost."""
    new = Configurator(kb, progress=progress)
    about_models = attach_component_models(new)
    if old is None:
        return new, about_models + _try_model(new, model or kb.model_path)
    renames = Renames(Names.of(old.kb), Names.of(kb))
    today = {name: renames.choice(name, value) for name, value in old.choices.items()}
    accepted = [pair[0] for name, pair in today.items() if pair and name in old.accepted]
    refused = new.start_with(
        dict(pair for pair in today.values() if pair) | texts_today(old.texts, kb), accepted
    )
    lost = [
        f'"{old.kb.phrase(name, old.choices[name])}"'
        for name, pair in today.items()
        if pair is None or pair[0] in refused
    ]
    notes = [
        tr("After the edit, these choices no longer fit and were removed: {names}.", names=listed(lost, 30))
    ] * bool(lost)
    same_model = old.model and kb.product.model == old.kb.product.model
    return new, notes + about_models + _try_model(new, model or (old.model if same_model else kb.model_path))
