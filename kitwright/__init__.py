"""Kitwright's public names. Each is imported when first used, so that the command line starts at once."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.base.errors import InputError as InputError
    from engine.base.errors import KitwrightError as KitwrightError
    from engine.configuring.arranging import Arranger as Arranger
    from engine.configuring.completing import OverBudget as OverBudget
    from engine.configuring.conflict import Conflict as Conflict
    from engine.evaluating.scripting import evaluate as evaluate
    from engine.evaluating.scripting import train as train
    from engine.formats.files import load_knowledge_base as load_knowledge_base
    from engine.formats.files import save_knowledge_base as save_knowledge_base
    from engine.knowledge.knowledge_base import KnowledgeBase as KnowledgeBase
    from engine.offers.publishing import publish as publish
    from engine.offers.scripting import OfferingConfigurator, ScriptedOffer
    from engine.offers.scripting import open_configuration as open_configuration
    from engine.offers.scripting import open_offer as open_offer
    from engine.reasoning.explaining import Explanation as Explanation
    from engine.reasoning.repairing import Repair as Repair
    from engine.recommending.advice import Suggestion as Suggestion
    from engine.recommending.model import load_recommender as load_recommender
    from engine.study.scripting import study as study

    Configurator = OfferingConfigurator
    Offer = ScriptedOffer

_HOMES = {
    "Arranger": "configuring.arranging",
    "Configurator": "offers.scripting:OfferingConfigurator",
    "Conflict": "configuring.conflict",
    "Explanation": "reasoning.explaining",
    "InputError": "base.errors",
    "KitwrightError": "base.errors",
    "KnowledgeBase": "knowledge.knowledge_base",
    "Offer": "offers.scripting:ScriptedOffer",
    "OverBudget": "configuring.completing",
    "Repair": "reasoning.repairing",
    "Suggestion": "recommending.advice",
    "evaluate": "evaluating.scripting",
    "load_knowledge_base": "formats.files",
    "load_recommender": "recommending.model",
    "open_configuration": "offers.scripting",
    "open_offer": "offers.scripting",
    "publish": "offers.publishing",
    "save_knowledge_base": "formats.files",
    "study": "study.scripting",
    "train": "evaluating.scripting",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kitwright' has no attribute {name!r}")
    module, _, own_name = _HOMES[name].partition(":")
    return getattr(import_module(f"engine.{module}"), own_name or name)


def __dir__() -> list[str]:
    return __all__
