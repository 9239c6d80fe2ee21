"""The common units of length, mass, voltage, current and power, and converting between them."""

import re
import unicodedata
from decimal import Context, Decimal

_WIDE = Context(prec=100)

# Each unit's size in its kind's base unit. All are exact by definition.
_SIZES = {
    "length": 'μm 1e-6, mm 1e-3, cm 1e-2, dm 0.1, m 1, km 1e3, in 0.0254, inch 0.0254, " 0.0254, ft 0.3048',
    "mass": "mg 1e-6, g 1e-3, kg 1, t 1e3, lb 0.45359237, lbs 0.45359237",
    "voltage": "mV 1e-3, V 1, kV 1e3, MV 1e6",
    "current": "mA 1e-3, A 1, kA 1e3",
    "power": "mW 1e-3, W 1, kW 1e3, MW 1e6, GW 1e9",
}
_UNITS = {
    unit: (kind, Decimal(size))
    for kind, sizes in _SIZES.items()
    for unit, size in map(str.split, sizes.split(", "))
}
_NOT_CONVERTED = re.compile(
    r"%|°[CF]?|[kMmc]?(?:VA|Wh|Hz|m[23]|N|Nm|Pa|l|s|bar)|h|min|rpm|psi|hp|pcs|km/h|m/s|years|days"
)
_BRACKETED = re.compile(r"(.+?)\s*[(\[]\s*(?:in )?([^()\[\]]{1,12}?)\s*[)\]]")
_TRAILING = re.compile(r"(.+?)(?: in |[ _,/]+)(\S{1,4})")


def _spelt(unit: str) -> str:
    """`KG` is `kg`. But `mw` stays as it is, since it could be `mW` or `MW`."""
    unit = unicodedata.normalize("NFKC", unit).strip()
    alike = [known for known in _UNITS if known.casefold() == unit.casefold()]
    return alike[0] if len(alike) == 1 else unit


def is_convertible(text: str) -> bool:
    """Whether it is, in any letter case, one of the units that Kitwright converts."""
    return _spelt(text).casefold() in map(str.casefold, _UNITS)


def is_unit(text: str) -> bool:
    return _spelt(text) in _UNITS or bool(_NOT_CONVERTED.fullmatch(_spelt(text)))


def converted(number: Decimal, unit: str, target: str) -> Decimal | None:
    """The same amount in the `target` unit; None if the two do not measure the same."""
    unit, target = _spelt(unit), _spelt(target)
    if unit == target or (unit.casefold() == target.casefold() and not is_convertible(unit)):
        return number
    if unit not in _UNITS or target not in _UNITS or _UNITS[unit][0] != _UNITS[target][0]:
        return None
    return _WIDE.divide(_WIDE.multiply(number, _UNITS[unit][1]), _UNITS[target][1])


def is_same_kind(unit: str, other: str) -> bool:
    return converted(Decimal(1), unit, other) is not None


def split_unit(heading: str) -> tuple[str, str]:
    """`Width [mm]` and `Width in mm` as the name and what may be its unit; any other heading as it is."""
    heading = heading.rstrip(": ")
    if found := _BRACKETED.fullmatch(heading):
        return found[1], found[2]
    found = _TRAILING.fullmatch(heading)
    # A last letter, as in "Door A", is more often a name.
    is_measured = found and is_unit(found[2]) and (len(found[2]) > 1 or " in " in heading)
    return (found[1], found[2]) if found and is_measured else (heading, "")
