"""Typed access to the keys of one TOML table, with errors that name the key."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.formats.integrity import checked_number
from engine.knowledge.languages import Multilingual
from engine.knowledge.variables import ON_REQUEST, Price
from engine.text.wording import listed

_T = TypeVar("_T")


class FieldError(InputError):
    """A fault in the value of `key`. A `line` is counted from that value's first line."""

    def __init__(self, key: str, cause: str, mend: str = "", line: int | None = None) -> None:
        super().__init__(cause, mend=mend, line=line)
        self.key = key
        self.value = ""  # which of the list's values it concerns


@contextmanager
def blaming(key: str, subject: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FieldError(key, f"{subject}{error.cause}", error.mend, error.line) from None


def is_number(value: object) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


class Fields:
    def __init__(self, table: object, known: Collection[str]) -> None:
        if not isinstance(table, dict):
            raise InputError(
                tr("this must be a table with keys such as {names}", names=listed(list(known)[:2]))
            )
        self.table: dict[str, Any] = table
        for key in table:
            if key not in known:
                mend = did_you_mean(key, known) or tr("The keys are {names}.", names=listed(known, 20))
                raise FieldError(key, tr('there is no key "{key}"', key=key), mend)

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def require(self, *keys: str) -> None:
        for key in keys:
            if key not in self.table:
                raise InputError(tr('"{key}" is missing', key=key))

    def one_of(self, *keys: str) -> str:
        given = [key for key in keys if key in self.table]
        if len(given) != 1:
            options = listed((f'"{key}"' for key in keys), word="or")
            raise FieldError(
                given[-1] if given else "", tr("it needs exactly one of {options}", options=options)
            )
        return given[0]

    def typed(self, key: str, default: _T, what: str) -> _T:
        value: _T = self.table.get(key, default)
        if type(value) is not type(default):
            raise FieldError(key, tr('"{key}" must be {what}', key=key, what=what))
        return value

    def text(self, key: str) -> str:
        return self.typed(key, "", tr("text in quotation marks"))

    def wording(self, key: str) -> str:
        """A text that users read, which may be given in several languages."""
        versions = self.table.get(key)
        if not (isinstance(versions, dict) and versions):
            return self.text(key)
        with blaming(key):
            return Multilingual.of(
                {language: Fields(versions, versions).text(language) for language in versions}
            )

    def path_inside(self, key: str, folder: Path | None) -> str:
        """That of a picture or a component, which must not lead out of the knowledge base's folder."""
        written = self.text(key).replace("\\", "/")
        is_inside = not (PureWindowsPath(written).anchor or ".." in written.split("/") or "\0" in written)
        if written and not (
            is_inside and (not folder or (folder / written).resolve().is_relative_to(folder.resolve()))
        ):
            cause = tr('"{path}" lies outside the folder of the knowledge base', path=written)
            raise FieldError(key, cause, tr("Give it relative to this file."))
        return written

    def flag(self, key: str) -> bool:
        return self.typed(key, False, tr("true or false"))

    def items(self, key: str) -> list[object]:
        return self.typed(key, [], tr("a list in [brackets]"))

    def pairs(self, key: str) -> dict[str, object]:
        return self.typed(key, {}, tr("a table in { braces }"))

    def texts(self, key: str) -> tuple[str, ...]:
        texts = tuple(item for item in self.items(key) if isinstance(item, str))
        if len(texts) < len(self.items(key)):
            raise FieldError(key, tr('each item of "{key}" must be text in quotation marks', key=key))
        return texts

    def count(self, key: str) -> int | None:
        if self.typed(key, 0, tr("a whole number")) < 0:
            raise FieldError(key, tr('"{key}" cannot be negative', key=key))
        return None if (number := self.number(key)) is None else int(number)

    def number(self, key: str, mend: str = "Write it without quotation marks, as in 12.5.") -> Decimal | None:
        if key not in self.table:
            return None
        if not is_number(self.table[key]):
            raise FieldError(key, tr('"{key}" must be a number', key=key), mend)
        with blaming(key):
            return checked_number(self.table[key])

    def price(self, key: str) -> Price | None:
        if self.table.get(key) == ON_REQUEST:
            return ON_REQUEST
        return self.number(key, tr('Write it as 12.50, or as "{on_request}".', on_request=ON_REQUEST))
