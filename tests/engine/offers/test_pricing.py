import random
from decimal import Decimal
from fractions import Fraction
from math import floor

import pytest

from engine.base.errors import InputError
from engine.offers.terms import Terms
from engine.offers.totals import total_text, totals
from engine.pricing.bill import UnitPrice
from engine.text.money import money
from tests.offers import pump, quote_of


def test_totals_equal_exact_arithmetic_rounded_half_up_once_each():
    def cents(amount):
        return Fraction(floor(abs(amount) * 100 + Fraction(1, 2)), 100) * (1 if amount >= 0 else -1)

    rng = random.Random(1)
    for _ in range(500):
        amount = Decimal(rng.randrange(-1000, 10 ** rng.choice((4, 27)))).scaleb(-3)
        discount, tax = (Decimal(rng.randrange(1001)) / 10 for _ in range(2))
        terms = Terms(quantity=rng.choice((1, 3, 999_999)), discount=discount, tax=tax)
        subtotal = cents(Fraction(amount) * terms.quantity)
        net = subtotal - cents(subtotal * Fraction(discount) / 100)
        assert totals(UnitPrice(amount), terms, 2).total == net + cents(net * Fraction(tax) / 100)


def test_a_quote_has_the_configurators_price(tmp_path):
    configurator = pump(tmp_path)
    assert quote_of(configurator).totals.unit.amount == configurator.price() == Decimal("1268.625")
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
    assert total_text(totals(UnitPrice(Decimal(0), ("x",)), Terms(), 2), "") == "on request"
    assert total_text(totals(UnitPrice(Decimal(5), ("x",)), Terms(), 2), "") == "5.00 plus prices on request"


@pytest.mark.parametrize("terms", [{"quantity": 0}, {"quantity": 1.5}, {"discount": 101}, {"tax": "NaN"}])
def test_impossible_terms_are_refused(terms):
    with pytest.raises(InputError, match=next(iter(terms))):
        Terms(**terms)
