import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from math import floor

import pytest

import kitwright as kw
from engine.base.errors import InputError
from engine.offers.export.content import sums
from engine.offers.terms import ItemTerms, Terms
from engine.offers.totals import total_text, totals
from engine.pricing.bill import UnitPrice
from engine.text.money import money
from tests.offers import pump, quote_of


def cents(amount):
    return Fraction(floor(abs(amount) * 100 + Fraction(1, 2)), 100) * (1 if amount >= 0 else -1)


def random_discount(rng):
    kinds = (
        {},
        {"discount": Decimal(rng.randrange(1001)) / 10},
        {"discount_amount": rng.randrange(5000) / 100},
    )
    return rng.choice(kinds)


def less_discount(amount, terms):
    off = min(Fraction(terms.discount_amount), max(amount, 0)) + cents(
        amount * Fraction(terms.discount) / 100
    )
    return amount - off


def test_totals_equal_plain_arithmetic_and_every_printed_step_adds_up():
    rng = random.Random(1)
    for _ in range(400):
        terms, step = (
            Terms(tax=rng.choice((0, 7.7, 19)), **random_discount(rng)),
            rng.choice(("0", "0.05", "1")),
        )
        items = [
            (
                UnitPrice(Decimal(rng.randrange(-1000, 10 ** rng.choice((4, 6, 27)))).scaleb(-3)),
                ItemTerms(
                    quantity=rng.choice((1, 3, 999_999)),
                    tax=rng.choice((None, 0, 2.6)),
                    alternative=rng.random() < 0.2,
                    **random_discount(rng),
                ),
            )
            for _ in range(rng.randint(1, 5))
        ]
        found = totals(items, terms, 2, Decimal(step))
        nets = [less_discount(cents(Fraction(unit.amount) * own.quantity), own) for unit, own in items]
        assert [each.net for each in found.items] == nets
        by_rate = Counter()
        for net, (_, own) in zip(nets, items, strict=True):
            by_rate[terms.tax if own.tax is None else own.tax] += net * (not own.alternative)
        subtotal = sum(by_rate.values())
        assert found.net == less_discount(subtotal, terms) == sum(Fraction(tax.base) for tax in found.taxes)
        for tax in found.taxes:
            fair = by_rate[tax.rate] * (Fraction(found.net) / subtotal if subtotal else 1)
            assert abs(Fraction(tax.base) - fair) <= Fraction(1, 100)
            assert tax.amount == cents(Fraction(tax.base) * Fraction(tax.rate) / 100)
        assert abs(found.rounding) <= Decimal(step) / 2
        assert Fraction(found.total) % (Fraction(step) or Fraction(1, 100)) == 0
        running = Fraction(subtotal)
        for name, amount in sums(found, terms, ""):
            if name in ("Subtotal", "Net", "Total"):
                assert amount == running
            else:
                running += Fraction(amount)


def test_a_quote_has_the_configurators_price(tmp_path):
    configurator = pump(tmp_path)
    assert quote_of(configurator).totals.items[0].unit.amount == configurator.price() == Decimal("1268.625")
    assert quote_of(configurator).total_text == "1,268.63 EUR"


@pytest.mark.parametrize(
    ("amount", "currency", "text"),
    [
        ("-1234.5", "EUR", "−1,234.50 EUR"),
        ("0.125", "", "0.125"),
        ("1200", "JPY", "1,200 JPY"),
        ("-0", "€", "0.00 €"),
    ],
)
def test_money_shows_the_currencys_decimals_and_hides_none(amount, currency, text):
    assert money(Decimal(amount), currency) == text


def test_an_unknown_price_is_never_a_total_of_zero():
    for amount, text in ((0, "on request"), (5, "5.00 plus prices on request")):
        assert total_text(totals([(UnitPrice(Decimal(amount), ("x",)), ItemTerms())], Terms(), 2), "") == text


@pytest.mark.parametrize(
    "terms",
    [
        {"quantity": 0},
        {"quantity": 1.5},
        {"discount": 101},
        {"tax": "NaN"},
        {"discount": 1, "discount_amount": 1},
        {"discount_amount": -1},
        {"language": "it"},
    ],
)
def test_impossible_terms_are_refused(terms):
    with pytest.raises(InputError, match=next(iter(terms))):
        kw.Offer(**terms)
