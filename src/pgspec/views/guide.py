"""A mechanism's guide.toml: its locks, its waits, and its steps in plain words."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, TemplateSyntaxError

from pgspec.base.errors import unknown
from pgspec.project.toml_table import Table
from pgspec.tla.values import Value, entries

State = dict[str, Value]
Scope = dict[str, Any]


class _SpecEnvironment(Environment):
    """Expressions index values as the spec does: a sequence starts at 1."""

    def getitem(self, obj: Any, argument: Any) -> Any:
        return (entries(obj) or obj)[argument]

    def getattr(self, obj: Any, attribute: str) -> Any:
        is_field = isinstance(obj, Mapping) and attribute in obj
        return obj[attribute] if is_field else super().getattr(obj, attribute)


# The results are plain text, which whoever shows them escapes.
_environment = _SpecEnvironment(undefined=StrictUndefined, autoescape=False)


def _read(value: Any, current: Any) -> str:
    """The filter for a load: {{ loaded | read(what_memory_has) }}"""
    shown = [str(each).lower() if isinstance(each, bool) else str(each) for each in (value, current)]
    return shown[0] if value == current else f"{shown[0]} (stale: memory has {shown[1]})"


def _drained(now: Any, before: Any) -> list[tuple[str, int, int]]:
    """The filter for weak memory: the name, index and value of the store that has left its buffer, if any."""
    for process, cpu in _by_index(before).items():
        was, left = (
            [(*store["place"], store["value"]) for store in each["stores"]]
            for each in (cpu, _by_index(now)[process])
        )
        if gone := [store for store, kept in zip_longest(was, left) if store != kept]:
            return gone[:1]
    return []


_environment.filters.update(read=_read, drained=_drained)


@cache
def _template(text: str) -> Callable[[Scope], str]:
    return _environment.from_string(text).render


@cache
def _expression(text: str) -> Callable[[Scope], Any]:
    return _environment.compile_expression(text, undefined_to_none=False)


@dataclass(frozen=True)
class Lock:
    name: str  # With {} for the index, if the variables are arrays
    holder: str  # The variable that has the exclusive holder, or 0
    sharers: str | None

    def holders(self, state: State) -> Iterator[tuple[Value, str, bool]]:
        """Each process, the name of what it holds, and whether it only shares that."""
        for index, holder in _by_index(state[self.holder]).items():
            if holder:
                yield holder, self.name.format(index), False
        for index, sharers in _by_index(state[self.sharers]).items() if self.sharers else ():
            for sharer in sharers:
                yield sharer, self.name.format(index), True


def _by_index(value: Value) -> dict[Any, Any]:
    return {None: value} if (parts := entries(value)) is None else parts


@dataclass(frozen=True)
class Wait:
    labels: tuple[str, ...]
    when: str
    lock: Lock | None
    index: str
    shared: bool
    event: str  # What is awaited, if it is no lock

    def awaited(self, state: State, scope: Scope) -> str | None:
        if not _expression(self.when)(scope):
            return None
        if not self.lock:
            return self.event
        wanted = self.lock.name.format(_expression(self.index)(scope))
        blocked = any(
            name == wanted and process != scope["me"] and not (shared and self.shared)
            for process, name, shared in self.lock.holders(state)
        )
        return wanted if blocked else None


@dataclass(frozen=True)
class Guide:
    actor: str | None
    safeguards: dict[str, str]
    locks: tuple[Lock, ...]
    waits: tuple[Wait, ...]
    steps: dict[str, str]
    key: tuple[str, ...] = ()  # Labels that a mail tells first
    minor: tuple[str, ...] = ()  # And last

    def name(self, scope: Scope) -> str | None:
        return _template(self.actor)(scope) if self.actor else None

    def sentence(self, label: str, scope: Scope) -> str | None:
        return " ".join(_template(self.steps[label])(scope).split()) if label in self.steps else None


def _code(table: Table, key: str, default: str = "") -> str:
    text = table.optional(key, str) or default
    try:
        _environment.parse(f"{{{{ {text} }}}}" if default else text)
    except TemplateSyntaxError as error:
        raise table.error(key, f"{key}: {error.message}") from None
    return text


def _lock(table: Table) -> Lock:
    table.allow(["name", "holder", "sharers"])
    return Lock(table.required("name", str), table.required("holder", str), table.optional("sharers", str))


def _wait(table: Table, locks: dict[str, Lock]) -> Wait:
    table.allow(["at", "when", "lock", "index", "shared", "for"])
    lock = table.optional("lock", str)
    if lock is not None and lock not in locks:
        raise table.error("lock", unknown("lock", lock, locks))
    return Wait(
        labels=table.strings("at"),
        when=_code(table, "when", "true"),
        lock=locks[lock] if lock else None,
        index=_code(table, "index", "none"),
        shared=table.optional("shared", bool) or False,
        event="" if lock else table.required("for", str),
    )


def load_guide(path: Path) -> Guide:
    table = Table.load(path)
    table.allow(["actor", "key", "minor", "safeguards", "locks", "waits", "steps"])
    locks = {name: _lock(entry) for name, entry in table.tables("locks").items()}
    safeguards, steps = table.table("safeguards"), table.table("steps")
    return Guide(
        actor=_code(table, "actor"),
        safeguards={name: safeguards.required(name, str) for name in safeguards.items},
        locks=tuple(locks.values()),
        waits=tuple(_wait(entry, locks) for entry in table.tables("waits").values()),
        steps={label: _code(steps, label) for label in steps.items},
        key=table.strings("key"),
        minor=table.strings("minor"),
    )
