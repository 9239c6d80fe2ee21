from engine.offers.comparing import differences
from tests.offers import WHOLE, pump, quote_of


def test_only_differences_are_listed_with_deltas_against_the_first(tmp_path):
    quotes = [
        quote_of(pump(tmp_path)),
        quote_of(pump(tmp_path, WHOLE | {"housing": "bronze"}, discount=10)),
        quote_of(pump(tmp_path, {"housing": "titanium", "cable": "2.5", "heater": "no"})),
    ]
    rows = {row.subject: list(map(str, row.entries)) for row in differences(quotes)}
    assert list(rows) == ["Total", "Housing", "Seal", "Anode", "Discount"]
    assert rows["Housing"] == ["Steel\n200.00 EUR", "Bronze\n260.00 EUR (+60.00 EUR)", "Titanium\non request"]
    assert rows["Anode"][1] == "not included\nno charge (−15.00 EUR)"
    assert rows["Seal"][2] == "open"
    assert rows["Total"][:2] == ["1,268.63 EUR", "1,182.27 EUR (−86.36 EUR)"]
