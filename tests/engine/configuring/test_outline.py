import kitwright as kw
from benchmarks.synthetic_models import feature_model
from engine.configuring.outline import Outline
from tests.random_products import satisfiable_cases


def test_answering_every_question_settles_every_variable(tmp_path):
    trees = [kw.load_knowledge_base(feature_model(tmp_path, 60, seed)) for seed in range(10)]
    for kb in [*trees, *(kb for _, kb, _ in satisfiable_cases(40)), kw.load_knowledge_base("switchgear")]:
        configurator, outline = kw.Configurator(kb), Outline(kb)
        asked = [name for step in outline.steps for name in step.variables]
        product = configurator.complete()
        configurator.apply({name: product[name] for name in asked})
        assert len(asked) == len(set(asked))
        assert configurator.settled() == product
