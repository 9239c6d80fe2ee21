import pytest

import kitwright as kw
from tests.assemblies import count_products

TRAIN = """features
    Train
        optional
            Kitchen
        {place}
            Coach cardinality {count} {{mass 30}}
                optional
                    Buffet {{mass 5}}
                    Quiet
constraints
    {constraint}
"""


def opened(folder, place="mandatory", count="[1..2]", constraint="Train"):
    (folder / "train.uvl").write_text(TRAIN.format(place=place, count=count, constraint=constraint))
    return kw.load_knowledge_base(folder / "train.uvl")


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({}, 2 * (4 + 16)),
        ({"place": "optional"}, 2 * (1 + 4 + 16)),
        ({"count": "[0..1]"}, 2 * (1 + 4)),
        ({"count": "[2]", "constraint": "Buffet | Quiet"}, 2 * 9),
        ({"constraint": "Buffet => Kitchen"}, (4 + 16) + (2 + 4)),
        ({"place": "optional", "constraint": "Kitchen => Coach"}, 21 + 20),
        ({"constraint": "sum(mass) <= 60"}, 2 * (4 + 4)),
    ],
)
def test_each_copy_is_configured_by_itself(tmp_path, keys, count):
    assert count_products(kw.Configurator(opened(tmp_path, **keys))) == count


def test_a_constraint_that_could_mean_some_or_every_copy_is_refused(tmp_path):
    with pytest.raises(kw.InputError, match=r"line 11.*some copy"):
        opened(tmp_path, constraint="Kitchen => Buffet")


def test_a_star_gets_a_bound(tmp_path):
    assert opened(tmp_path, count="[1..*]").notes == (
        'Line 6 sets no upper bound for "Coach", so it has at most 3.',
    )
