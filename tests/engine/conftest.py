import pytest

from engine.reasoning import clauses, diagrams, equations, inequalities, part, reasoner, splitting


@pytest.fixture(params=["as shipped", "every rare path"])
def thresholds(request, monkeypatch):
    """Small knowledge bases reach the code for large ones only if its thresholds are lowered."""
    if request.param == "every rare path":
        monkeypatch.setattr(inequalities, "_SPARE_EDGES", -(10**6))
        monkeypatch.setattr(diagrams, "_ROWS_WORTH_SUPPORTS", 1)
        monkeypatch.setattr(equations, "_LONG", 2)
        monkeypatch.setattr(splitting, "_SMALL_FORMULA", 0)
        monkeypatch.setattr(splitting, "_SMALL_PART", 1)
        monkeypatch.setattr(splitting, "_ROUNDS", 1)
        monkeypatch.setattr(reasoner, "_SWEEP_FROM", 2)
        monkeypatch.setattr(clauses, "_PAIRWISE", 2)
        monkeypatch.setattr(part, "_SPARE_VARIABLES", 1)
        monkeypatch.setattr(part, "_REMEMBERED", 2)
        monkeypatch.setattr(part, "_CALLS_WORTH_A_WALK", 0)
