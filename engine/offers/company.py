"""Who sends the quotes, and how this company makes its offers: set once, and remembered for all of them."""

import os
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from engine.base.errors import InputError
from engine.base.files import read_text, user_folder
from engine.base.messages import ENGLISH, tr
from engine.base.writing import write_atomically
from engine.formats.toml.document import toml_document
from engine.formats.toml.fields import FieldError, Fields
from engine.formats.toml.writing import section_text
from engine.offers.pictures import logo_from
from engine.offers.terms import Terms, exact
from engine.text.money import currency_code

FORMAT = 2
PAPERS = ("A4", "Letter")


@dataclass(frozen=True)
class Company:
    """The sender, as each quote keeps it."""

    name: str = ""
    address: str = ""
    small_print: str = ""  # terms of payment and delivery, at the end of each quote
    paper: str = PAPERS[0]
    logo: bytes = field(default=b"", repr=False)  # a PNG file
    small_print_in: Mapping[str, str] = field(default_factory=dict)  # its translations, by language
    hides_option_prices: bool = False

    def __post_init__(self) -> None:
        if self.paper not in PAPERS:
            cause = tr('"{paper}" is no paper size', paper=self.paper)
            raise FieldError("paper", cause, tr("Take A4 or Letter."))

    def small_print_for(self, language: str) -> str:
        return self.small_print_in.get(language.partition("_")[0]) or self.small_print


@dataclass(frozen=True)
class Practice:
    """What new offers start with, how totals are rounded, and where offers are kept."""

    tax: Decimal = Decimal(0)
    valid_days: int = 30
    language: str = ENGLISH
    cash_rounding: Decimal = Decimal(0)  # totals are multiples of this, such as 0.05
    cash_currency: str = ""  # the one currency that is rounded so; empty for all
    folder: str = ""

    def __post_init__(self) -> None:
        terms = Terms(tax=self.tax, valid_days=self.valid_days, language=self.language)
        vars(self).update(tax=terms.tax, language=terms.language, cash_rounding=exact(self.cash_rounding))
        if self.cash_rounding < 0:
            raise InputError(tr('"{name}" cannot be negative', name="cash_rounding"))

    def cash_step(self, currency: str) -> Decimal:
        applies = currency_code(self.cash_currency) in ("", currency_code(currency))
        return self.cash_rounding if applies else Decimal(0)

    @property
    def offers_folder(self) -> Path:
        """It may not exist yet."""
        from platformdirs import user_documents_path

        if self.folder:
            return Path(self.folder)
        return (
            user_folder("offers")
            if os.environ.get("KITWRIGHT_HOME")
            else user_documents_path() / "Kitwright offers"
        )


COMPANY_KEYS = [each.name for each in fields(Company)]


def typed_keys(keys: Fields, kind: type) -> dict[str, Any]:
    """Those of a dataclass's plain fields that a table gives, each read as the type of its default."""
    readers: dict[type, Callable[[str], object]] = {
        str: keys.text,
        int: keys.count,
        bool: keys.flag,
        Decimal: keys.number,
        type(None): keys.number,
    }
    given = (each for each in fields(kind) if each.name in keys and type(each.default) in readers)
    return {each.name: readers[type(each.default)](each.name) for each in given}


def company_from(keys: Fields, logo: bytes) -> Company:
    versions = Fields(keys.pairs("small_print_in"), keys.pairs("small_print_in"))
    translations = {language: versions.text(language) for language in versions.table}
    return Company(**typed_keys(keys, Company), logo=logo, small_print_in=translations)


def _path() -> Path:
    return user_folder("quotes") / "company.toml"


def remembered() -> tuple[Company, Practice]:
    path = _path()
    try:
        return _parsed(read_text(path)) if path.exists() else (Company(), Practice())
    except InputError as error:
        error.mend = error.mend or tr("Correct or delete this file.")
        raise error.at(file=path) from None


@lru_cache(1)
def _parsed(text: str) -> tuple[Company, Practice]:
    document = toml_document(text, tr("company file"), FORMAT)
    keys = Fields(document.get("company", {}), COMPANY_KEYS)
    practice = Fields(document.get("offers", {}), vars(Practice()))
    return company_from(keys, logo_from(keys.text("logo"))), Practice(**typed_keys(practice, Practice))


def remembered_company() -> Company:
    return remembered()[0]


def remembered_practice() -> Practice:
    """A damaged file does not stop the work on an offer; saving and exporting name the fault."""
    with suppress(InputError):
        return remembered()[1]
    return Practice()


def remember(company: Company, practice: Practice) -> None:
    if practice.folder and not (Path(practice.folder).is_absolute() and Path(practice.folder).is_dir()):
        raise InputError(tr("this is not a folder"), file=practice.folder)
    sender = section_text("company", "", vars(company) | {"logo": b64encode(company.logo).decode()})
    write_atomically(_path(), f"format = {FORMAT}\n\n{sender}\n{section_text('offers', '', vars(practice))}")
