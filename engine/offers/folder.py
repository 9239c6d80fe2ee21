"""The offers folder: a quick list of the offers in it, and their numbers. The files are the only truth."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import Path
from unicodedata import combining, normalize

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.base.writing import OFFER_SIGN, NotWritable, locked, write_atomically
from engine.offers.company import remembered
from engine.offers.offer import Status
from engine.offers.saving.file_format import FORMAT, KIND, LISTED, latest, read_offer
from engine.text.money import money

_HEAD_BYTES = 2048
_TEXT = r'("(?:[^"\\\n]|\\.)*")'
# The head of a file as Kitwright writes it. Any other is read whole.
_HEAD = re.compile(
    rf'format = {FORMAT}\s+kind = "{KIND}"\s+revisions = \d+\s+latest = (\[.*\])\s+\[offer\]\s+'
    + r"\s+".join(f"{key} = {_TEXT}" for key in LISTED)
)
_NUMBER = re.compile(r"(\d{4})-(\d{1,9})")
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|.\x00-\x1f]+')


@dataclass(frozen=True)
class Entry:
    """An offer as the list shows it."""

    path: Path
    number: str = ""
    status: Status = Status.DRAFT
    customer: str = ""
    reference: str = ""
    day: date | None = None  # of its last quote, like the total
    total: Decimal | None = None
    currency: str = ""
    lacks_prices: bool = False
    fault: str = ""  # why the file cannot be read

    @property
    def total_text(self) -> str:
        if self.total is None:
            return ""
        if not self.lacks_prices:
            return money(self.total, self.currency)
        total = money(self.total, self.currency)
        return tr("{total} plus prices on request", total=total) if self.total else tr("on request")

    @cached_property
    def words(self) -> str:
        """Those that a search looks at."""
        facts = (self.number, self.customer, self.reference, self.path.stem, tr(self.status), self.day or "")
        return _searchable(" ".join(map(str, facts)))


def _searchable(text: str) -> str:
    """In lower case, and without accents."""
    return (
        "".join(c for c in normalize("NFKD", text.casefold()) if not combining(c))
        if not text.isascii()
        else text.lower()
    )


def matching(entries: Iterable[Entry], search: str) -> list[Entry]:
    """Those that have each of the words."""
    wanted = _searchable(search).split()
    return [entry for entry in entries if all(word in entry.words for word in wanted)]


def offers_folder() -> Path:
    """The company's. Only the usual one is made if it is missing: another may be on an absent drive."""
    practice = remembered()[1]
    folder = practice.offers_folder
    try:
        if not practice.folder:
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NotWritable(folder, error.strerror) from None
    if not folder.is_dir():
        mend = tr("Connect its drive, or choose another under Your company.")
        raise InputError(tr("the offers folder is not there"), file=folder, mend=mend)
    return folder


def list_offers(folder: Path, progress: Progress = UNWATCHED) -> list[Entry]:
    """Those in the folder and below it, the latest first."""
    found = []
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        parent = Path(place)
        for name in names:
            progress.check()
            if name.lower().endswith(".toml") and (entry := _entry(parent / name)):
                found.append(entry)
    return sorted(found, key=lambda entry: (entry.day or date.min, entry.number), reverse=True)


def _entry(path: Path) -> Entry | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb", buffering=0) as stream:
            head = stream.read(_HEAD_BYTES).decode("utf-8-sig", "ignore")
        if found := _HEAD.match(head):
            with suppress(ValueError, TypeError, ArithmeticError):
                return _described(path, *json.loads(f"[{','.join(found.groups())}]"))
        return _read_whole(path, path.stat().st_mtime_ns) if OFFER_SIGN.search(head) else None
    except OSError as error:
        return Entry(path, fault=tr("cannot be read: {strerror}", strerror=error.strerror))


@lru_cache(20_000)
def _read_whole(path: Path, _changed: int) -> Entry:
    try:
        offer = read_offer(path)
    except InputError as error:
        return Entry(path, fault=str(error))
    return _described(path, latest(offer), offer.number, offer.status, offer.customer, offer.reference)


def _described(path: Path, last: list[str], number: str, status: str, customer: str, reference: str) -> Entry:
    if not last:
        return Entry(path, number, Status(status), customer, reference)
    day, total, currency, lacks = last
    if not (re.fullmatch(r"(-?\d{1,60}(\.\d{1,30})?)?", total) and isinstance(currency, str)):
        raise ValueError(total)
    amount = Decimal(total) if total else None
    return Entry(
        path,
        number,
        Status(status),
        customer,
        reference,
        date.fromisoformat(day),
        amount,
        currency,
        bool(lacks),
    )


@contextmanager
def next_number(folder: Path) -> Iterator[str]:
    """The year and a count, such as 2027-0012. Nobody else gets one until the offer is written with it.

    The last number given is noted too, so that deleting an offer does not give its number to another.
    """
    note, year = folder / ".last-offer-number", date.today().year
    with locked(note):
        numbers = [entry.number or entry.path.name for entry in list_offers(folder)]
        with suppress(OSError, ValueError):
            numbers.append(note.read_text("utf-8"))
        counts = (int(found[2]) for found in map(_NUMBER.match, numbers) if found and int(found[1]) == year)
        number = f"{year}-{max(counts, default=0) + 1:04}"
        yield number
        write_atomically(note, number)


def file_stem(*words: str) -> str:
    """A name that every file system takes."""
    return _NOT_IN_A_NAME.sub("-", " ".join(filter(None, words)))[:60].strip(" -")
