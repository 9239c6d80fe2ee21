"""A saved position beside today's product: what has changed, and the ways to go on."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice

from engine.base.messages import tr
from engine.configuring.completing import nearest_first
from engine.configuring.configuration import Configuration
from engine.configuring.configurator import Configurator
from engine.knowledge.language.expressions import variables_in
from engine.knowledge.language.printing import sentence
from engine.knowledge.renames import Names, Renames, texts_today
from engine.knowledge.variables import NOT_APPLICABLE, ON_REQUEST
from engine.offers.changes import Change, ChangeKind, changed_formulas
from engine.offers.instances import charge_of
from engine.offers.items import Position
from engine.offers.lines import BASE, CHARGE, PART, Line
from engine.offers.promises import Promise
from engine.offers.specification import Specification, specified
from engine.pricing.bill import charge_for, price_text
from engine.text.money import money
from engine.text.numbers import readings
from engine.text.wording import listed

_DIAGNOSES, _ALTERNATIVES = 3, 4
_OF_AN_INSTANCE = re.compile(rf"((?:{CHARGE}|{PART}|{BASE}):)([^\[]+)(\[.*)")


@dataclass(frozen=True)
class Remedy:
    """One way to go on, with the product that it leads to."""

    changes: Mapping[str, str | None]  # None leaves the variable open
    text: str
    specification: Specification
    consequences: tuple[Change, ...]  # what else then differs from the quote


class Reopening:
    """It only asks the configurator, whose choices stay as they are."""

    def __init__(self, saved: Position, configurator: Configurator, language: str) -> None:
        self.saved, self.configurator, self._language = saved, configurator, language
        self._kb = configurator.kb
        self._configurations: dict[tuple[tuple[str, str], ...], Configuration] = {}
        self._positions: dict[int, Position] = {}

        self.quoted = saved.promise.quoted if saved.promise else None
        self._is_as_quoted = bool(saved.promise and saved.promise.basis)  # or it was edited in the file
        self._lines = (
            {line.variable: line for line in self.quoted.lines if not line.kind} if self.quoted else {}
        )
        self._texts = texts_today(saved.choices, self._kb)
        self._chosen = {n: v for n, v in saved.choices.items() if not texts_today({n: v}, self._kb)}
        quoted_values = {name: line.value for name, line in self._lines.items()}
        undecided = dict.fromkeys((each.variable for each in self.quoted.open), "") if self.quoted else {}
        self._renames = Renames(Names.used_in(self._chosen, quoted_values, undecided), Names.of(self._kb))
        self._choices: dict[str, str] = {}  # those that still exist, by today's names
        self._vacant: dict[str, str] = {}  # the variables whose chosen value is gone, and their old ids
        self._lost: set[str] = set()
        for name, value in self._chosen.items():
            variable, today = self._today(name, value)
            if variable and today and self._choices.setdefault(variable, today) == today:
                continue
            self._lost.add(name)
            if variable and variable not in self._choices:
                self._vacant[variable] = name
        self._is_valid = configurator.is_possible(self._choices)
        self.needs_remedy = bool(self._lost) or not self._is_valid
        found = [*self._of_product(), *self._of_values(), *self._broken(), *self._unasked()]
        self.changes = sorted(found, key=lambda change: list(ChangeKind).index(change.kind))

    def position(self, remedy: Remedy | None = None) -> Position:
        """Under today's names, with the remedy's changes, and with the prices that it was promised."""
        if id(remedy) not in self._positions:
            changes = remedy.changes if remedy else {}
            configuration = self._configuration(self._after(changes))
            prices = {self._key_today(key): price for key, price in self.saved.prices.items()}
            position = self.saved.configured(configuration)
            promise = self.saved.promise and self._promise(self.saved.promise, configuration, changes)
            self._positions[id(remedy)] = replace(position, prices=prices, promise=promise)
        return self._positions[id(remedy)]

    def _key_today(self, key: str) -> str:
        if formula := _OF_AN_INSTANCE.fullmatch(key):  # it follows its component's name
            return f"{formula[1]}{self._renames.variable(formula[2]) or formula[2]}{formula[3]}"
        name, _, value = key.partition("=")
        variable, today = self._today(name, value)
        return f"{variable}={today}" if variable and today else key

    def _promise(self, old: Promise, configuration: Configuration, changes: Collection[str]) -> Promise:
        today = specified(configuration, old.quantity, self._language)
        renamed = {x.key: now_key for x in old.quoted.lines if (now_key := self._key_today(x.key)) != x.key}
        then, now = {renamed.get(x.key, x.key) for x in old.quoted.lines}, {x.key for x in today.lines}
        is_intact = self._is_as_quoted and not self.needs_remedy
        # A charge is no longer the one that was promised if a value that it depends on is another.
        altered = set() if is_intact else {*changes, *(key.partition("=")[0] for key in then ^ now)}
        costs = {line.key: line.cost for line in today.lines if line.kind == CHARGE}
        charges = {
            key: costs.get(key)
            for name, each in self._kb.charges.items()
            for key in [f"{CHARGE}:{name}"]
            if is_intact or altered.isdisjoint([*variables_in(each.amount), *variables_in(each.condition)])
        }
        # If a priced line is gone, a new one may be the same under another name, and is not for nothing.
        is_whole = is_intact and all(renamed.get(x.key, x.key) in now for x in old.quoted.lines if x.price)
        free = frozenset(now - then if is_whole else ())
        return replace(old, basis=today.basis * is_intact, renamed=renamed, charges=charges, free=free)

    def _today(self, name: str, value: str) -> tuple[str | None, str | None]:
        return self._renames.variable(name), self._renames.values(name).get(value)

    def _after(self, changes: Mapping[str, str | None]) -> dict[str, str]:
        return {name: value for name, value in {**self._choices, **changes}.items() if value is not None}

    def _configuration(self, choices: Mapping[str, str]) -> Configuration:
        if (key := tuple(choices.items())) not in self._configurations:
            names = (self._renames.variable(name) for name in self.saved.accepted)
            accepted = frozenset(
                n for n in names if n and n in choices and choices[n] == self._choices.get(n)
            )
            configuration = self.configurator.configuration({**choices, **self._texts})
            self._configurations[key] = replace(configuration, accepted=accepted)
        return self._configurations[key]

    def _specified(self, choices: Mapping[str, str]) -> Specification:
        quantity = self.saved.promise.quantity if self.saved.promise else self.saved.quantity
        return specified(self._configuration(choices), quantity, self._language)

    # What has changed.

    def _of_product(self) -> Iterator[Change]:
        old, new = self.quoted, self._kb.product
        if old and old.currency != new.currency:
            yield Change(
                ChangeKind.REPRICED, tr("Currency"), old.currency or tr("none"), new.currency or tr("none")
            )
        if old and (old.base_price or 0) != (new.base_price or 0):
            then, now = (money(each.base_price or Decimal(0), each.currency) for each in (old, new))
            yield Change(ChangeKind.REPRICED, tr("Base price"), then, now)

    def _of_values(self) -> Iterator[Change]:
        quoted = {name: line.value for name, line in self._lines.items()} if self._is_as_quoted else {}
        for name, value in (quoted | self._chosen).items():
            line = self._lines[name] if name in self._lines and self._lines[name].value == value else None
            variable, today = self._today(name, value)
            if variable is None or today is None or name in self._lost:
                option = self._kb.variables[variable].title if variable else name
                old = (line.choice or value) if line else value
                yield Change(
                    ChangeKind.RETIRED, line.option if line else option, old, tr("no longer offered")
                )
                continue
            if (variable, today) != (name, value):
                names = (value, today) if variable == name else (f"{name} = {value}", f"{variable} = {today}")
                yield Change(
                    ChangeKind.RENAMED, line.title if line else self._kb.phrase(variable, today), *names
                )
            if line or self._is_as_quoted:
                # A chosen value without a line, such as a no, was free of charge.
                yield from self._of_line(line or Line(name, value, "", name, value), variable, today)

    def _of_line(self, line: Line, name: str, value: str) -> Iterator[Change]:
        variable = self._kb.variables[name]
        charge = charge_of(self._kb, name, charge_for(variable, value))
        price, part = charge.price or Decimal(0), charge.part
        if self.quoted and price != (line.list_price or 0):
            old = price_text(line.list_price or Decimal(0), self.quoted.currency)
            yield Change(ChangeKind.REPRICED, line.title, old, price_text(price, self._kb.product.currency))
        if part != line.part and "{" not in part and not variable.abstract and value != NOT_APPLICABLE:
            yield Change(ChangeKind.PART, line.title, line.part or tr("none"), part or tr("none"))

    def _broken(self) -> Iterator[Change]:
        """Each conflict gives up its latest choice, so that the next one can be found."""
        kb, rest = self._kb, dict(self._choices)
        while not self._is_valid and (conflict := self.configurator.conflict_in(rest)):
            choices, rules = conflict.choices, conflict.rules
            subject = listed(f"“{kb.phrase(*pair)}”" for pair in choices.items())
            yield Change(
                ChangeKind.BROKEN, subject, tr("allowed"), " ".join(sentence(r, kb.variables) for r in rules)
            )
            del rest[list(choices)[-1]]

    def _unasked(self) -> Iterator[Change]:
        """With a choice lost, what follows depends on the remedy, and is told with that."""
        if self.quoted and not self.needs_remedy:
            yield from self._consequences(self._specified(self._choices), self._choices, retired=False)

    def _consequences(
        self, today: Specification, chosen: Collection[str], *, retired: bool
    ) -> Iterator[Change]:
        """What the rules now force or leave open; if `retired`, also in place of a retired value."""
        if self.quoted is None or not self._is_as_quoted:
            return
        yield from changed_formulas(self.quoted, today, self._key_today)
        lines = {line.variable: line for line in today.lines if not line.kind}
        now_open = {question.variable: question for question in today.open}
        was_open = {self._renames.variable(question.variable) for question in self.quoted.open}
        seen = set(chosen)
        for old in self._lines.values():
            name, value = self._today(old.variable, old.value)
            seen.add(name or "")
            new = lines.get(name or "")
            if name and (value or retired) and name not in chosen and (new is None or new.value != value):
                now = self._told(new) if new else tr("open") if name in now_open else tr("not included")
                yield Change(ChangeKind.FOLLOWS, old.option, old.choice or tr("included"), now)
        for name, new in lines.items():
            if name not in seen:
                then = tr("open") if name in was_open else tr("not included")
                yield Change(ChangeKind.FOLLOWS, new.option, then, self._told(new))
        for name, question in now_open.items():
            was_missing = any(each.variable == name for each in self.quoted.open)
            if name not in seen and name not in was_open and not (question.implied or was_missing):
                yield Change(ChangeKind.FOLLOWS, question.option, tr("not included"), tr("open"))

    def _told(self, line: Line) -> str:
        price = f", {price_text(line.price, self._kb.product.currency)}" if line.price else ""
        return f"{line.choice or tr('included')}{price}"

    # The ways to go on.

    @cached_property
    def remedies(self) -> list[Remedy]:
        """Best first: the fewest changes, and values nearest to the old ones. Never empty."""
        found: list[Mapping[str, str | None]] = []
        left_open = []
        for given_up in islice(self.configurator.ways_out(self._choices), _DIAGNOSES):
            kept = {name: value for name, value in self._choices.items() if name not in given_up}
            names = [*self._vacant, *given_up]
            left_open.append(dict.fromkeys(names))
            ranked = {name: self._nearest_first(name) for name in names}
            found += islice(self.configurator.replacements(kept, ranked), 1 if found else _ALTERNATIVES)
        return [self._remedy(changes) for changes in (*found, left_open[0])]

    def _nearest_first(self, name: str) -> list[str]:
        """By size for a number. Otherwise one with the quoted label comes first, and the rest by price."""
        variable = self._kb.variables[name]
        old = self.saved.choices[self._vacant[name]] if name in self._vacant else self._choices[name]
        line = self._lines.get(self._vacant.get(name, name))
        old_price = line.price if line and isinstance(line.price, Decimal) else Decimal(0)
        if variable.is_numeric and (old_size := readings(old).get(".")) is not None:
            return nearest_first(variable.values, old_size)

        def distance(value: str) -> Decimal:
            price = charge_for(variable, value).price or Decimal(0)
            return (
                Decimal("Infinity")
                if value == NOT_APPLICABLE or price == ON_REQUEST
                else abs(price - old_price)
            )

        label = line.choice if line else None
        return sorted(variable.values, key=lambda value: (variable.title_of(value) != label, distance(value)))

    def _remedy(self, changes: Mapping[str, str | None]) -> Remedy:
        kb = self._kb
        taken = [f"“{kb.phrase(name, value)}”" for name, value in changes.items() if value is not None]
        if taken:
            text = tr("Take {names}", names=listed(taken))
        elif changes:
            text = tr(
                "Decide {names} later", names=listed(f"“{kb.variables[name].title}”" for name in changes)
            )
        else:
            text = tr("Go on without what is retired")
        # That a variable does not apply follows by itself, and a choice of it would only be in the way.
        changes = {
            name: None if value == NOT_APPLICABLE and kb.variables[name].condition else value
            for name, value in changes.items()
        }
        changes |= self._kept_as_quoted(self._after(changes), changes) if taken else {}
        today = self._specified(self._after(changes))
        consequences = tuple(self._consequences(today, {*self._choices, *changes}, retired=True))
        return Remedy(changes, text, today, tuple(c for c in consequences if c not in self.changes))

    def _kept_as_quoted(self, choices: Mapping[str, str], changed: Collection[str]) -> dict[str, str]:
        """Quoted values that a replaced choice had forced. They stay, to keep the offer finished."""
        settled = self.configurator.settled(choices)
        kept: dict[str, str] = {}
        for line in self._lines.values() if self._is_as_quoted else ():
            name, value = self._today(line.variable, line.value)
            is_free = name not in settled and name not in changed and value != NOT_APPLICABLE
            if name and value and is_free and self.configurator.is_possible({**choices, **kept, name: value}):
                kept[name] = value
        return kept
