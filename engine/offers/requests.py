"""A customer's request, with a row for each requirement and a column for each position."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.configuring.choices import ChoiceLog
from engine.configuring.configurator import Configurator
from engine.configuring.requirements import VALUE, Request, Requirement, RequirementTable
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.offers.items import Position
from engine.tables.importing import ImportEffects, Roles, TableKind
from engine.tables.options import IGNORED, TableOptions
from engine.tables.rows import Row
from engine.tables.sheet import Sheet
from engine.text.numbers import readings, split_affix
from engine.text.words import fold

_QUANTITY = {
    fold(word)
    for word in (
        "quantity",
        "qty",
        "pieces",
        "Anzahl",
        "Menge",
        "Stück",
        "Stückzahl",
        "quantité",
        "qté",
        "cantidad",
    )
}
_ANOTHER_POSITION = "another position"


@dataclass(frozen=True)
class RequestedPosition:
    title: str  # its column's heading, if there are several
    quantity: int | None
    request: Request


class _Requirements(RequirementTable):
    """Also knows the row that gives the quantity."""

    def is_quantity(self, name: str) -> bool:
        return fold(name.strip(" .:")) in _QUANTITY and not super()._is_known(name)

    def _is_known(self, name: str) -> bool:
        return super()._is_known(name) or self.is_quantity(name)


class RequestTable(TableKind[tuple[RequestedPosition, ...]]):
    subject = RequirementTable.subject

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._column = kb, _Requirements(kb)

    def role_titles(self) -> Mapping[str, str]:
        return {**self._column.role_titles(), VALUE: tr("Position")}

    def is_unique(self, role: str) -> bool:
        return role not in (VALUE, IGNORED)

    def header_row(self, sample: Sequence[Row]) -> int:
        return self._column.header_row(sample)

    def fits(self, sheet: Sheet) -> bool:
        return self._column.fits(sheet)

    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        return self._column.guess(sheet, given)

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> tuple[RequestedPosition, ...]:
        columns = [column for column in sheet.columns if roles.get(column.name) == VALUE]
        if len(columns) < 2:
            return (self._position("", self._column.read(sheet, roles, options)),)
        limits.within(len(columns), limits.POSITIONS, tr("positions in one offer"))
        others, found = {**roles, **{column.name: _ANOTHER_POSITION for column in columns}}, []
        for column in columns:
            request = self._column.read(sheet, others | {column.name: VALUE}, options)
            # A row need not concern every position.
            given = tuple(each for each in request.requirements if each.value)
            found.append(self._position(column.name * column.is_named, replace(request, requirements=given)))
        return tuple(found)

    def _position(self, title: str, request: Request) -> RequestedPosition:
        quantity, rest = None, []
        for each in request.requirements:
            if not self._column.is_quantity(each.name):
                rest.append(each)
            elif each.value:
                quantity = _quantity(each, quantity)
        return RequestedPosition(title, quantity, replace(request, requirements=tuple(rest)))

    def effects(self, result: tuple[RequestedPosition, ...]) -> ImportEffects:
        parts = [self._column.effects(each.request) for each in result]
        rows, doubtful = list[tuple[str, ...]](), []
        for number, (each, part) in enumerate(zip(result, parts, strict=True), 1):
            name = (each.title or str(number),) * (len(result) > 1)
            if each.quantity:
                rows.append((*name, "", tr("Quantity"), f"{each.quantity}"))
            doubtful += [len(rows) + row for row in part.doubtful]
            rows += [(*name, *row) for row in part.rows]
        if len(result) == 1:
            return replace(parts[0], rows=rows, doubtful=doubtful)
        summary = plural(
            "{count:,} position will be added.", "{count:,} positions will be added.", len(result)
        )
        return ImportEffects(summary, parts[0].notes, (tr("Position"), *parts[0].titles), rows, set(doubtful))


def _quantity(row: Requirement, earlier: int | None) -> int:
    """A wrong quantity is a wrong price, so one that is not plain stops the import."""
    numbers = {
        n for n in readings(split_affix(row.value)[0]).values() if n == int(n) and 0 < n <= limits.QUANTITY
    }
    if len(numbers) != 1 or earlier not in (None, *numbers):
        cause = tr('"{text}" is no clear quantity', text=row.value)
        raise InputError(cause, line=row.line, mend=tr("Write one whole number for each position."))
    return int(numbers.pop())


def requested_positions(
    wanted: Sequence[RequestedPosition], configurator: Configurator, progress: Progress = UNWATCHED
) -> list[tuple[Position, Request]]:
    """Each with what became of its requirements. The configurator's own choices stay as they are."""
    own, found = configurator.log, []
    try:
        for done, each in enumerate(wanted):
            progress.report(tr("Configuring the positions"), done, len(wanted))
            configurator.log = ChoiceLog()
            request = each.request.applied(configurator)
            position = Position(title=each.title, quantity=each.quantity or 1)
            found.append((position.configured(configurator.configuration()), request))
    finally:
        configurator.log = own
    return found
