"""The files of models/NAME/postgres/, which tie a spec's labels to a real server."""

from dataclasses import dataclass
from pathlib import Path

from pgspec.base.errors import InputError, unknown
from pgspec.base.files import shown
from pgspec.project.mechanism import Mechanism, Model
from pgspec.project.toml_table import Table
from pgspec.tla.values import Value, format_value


@dataclass(frozen=True)
class Label:
    """Each string is a Jinja template, of the constants and the step's `process`, `values` and `changes`."""

    call: str  # Begins with this call of the extension,
    sql: str  # or with this query.
    ends: str  # The stops on the way, with commas between them; empty if the binary has none
    returns: str  # What the call must answer in the end, after what earlier steps have said
    unsettled: str  # Fields that are not compared until the process's next step
    played: bool  # The server has no such step, so the extension stores its outcome.
    untried: bool  # The server would not just wait here, so a blocked process is left alone.
    table: Table  # For errors


@dataclass(frozen=True)
class Damage:
    """The question that shows a counterexample's harm. Its strings are templates of the last state."""

    process: int | None  # Who asks, once every call has ended; or else another backend asks at once
    call: str
    sql: str
    expected: str
    says: str  # With {{ found }} and {{ expected }}


@dataclass(frozen=True)
class Fit:
    """A model that is meant for the major versions `first` to `last`."""

    first: int
    last: int
    by_name: bool  # The name of its mechanism does not stand for it.
    ran_on: tuple[str, ...]  # The versions on which it has been replayed in full
    findings: tuple[str, ...]  # Those that this speaks for
    hint: str  # For a mismatch
    damage: Damage | None


@dataclass(frozen=True)
class ServerBinding:
    path: Path
    only: dict[str, Value]  # The server can follow the spec only with these constants.
    limits: str  # What the extension does that a server in use would not
    settings: dict[str, Value]
    setup: tuple[str, ...]  # SQL, before any process joins
    session: str  # SQL, for each process
    pause_bgwriter: bool
    first: dict[int, Label]  # By process: how far it goes before the first step
    labels: dict[str, Label]
    models: dict[str, Fit]  # By mechanism/name

    @property
    def extension(self) -> Path:
        return self.path.with_name("extension.c")


def _label(labels: Table, name: str) -> Label:
    """A string alone is `ends`."""
    if isinstance(ends := labels.items[name], str):
        return Label("", "", ends, "", "", played=False, untried=False, table=labels)
    table = labels.table(name)
    keys = ("call", "sql", "ends", "returns", "unsettled")
    table.allow([*keys, "played", "untried"])
    texts = {key: table.optional(key, str) or "" for key in keys}
    played, untried = (bool(table.optional(key, bool)) for key in ("played", "untried"))
    return Label(**texts, played=played, untried=played or untried, table=labels)


def _damage(table: Table) -> Damage:
    table.allow(["process", "call", "sql", "expected", "says"])
    call = table.optional("call", str) or ""
    sql = "" if call else table.required("sql", str)
    return Damage(
        table.optional("process", int),
        call,
        sql,
        table.required("expected", str),
        table.required("says", str),
    )


def _fit(mechanism: Mechanism, table: Table) -> Fit:
    table.allow(["first", "last", "by_name", "ran_on", "findings", "hint", "damage"])
    return Fit(
        first=table.optional("first", int) or 0,
        last=table.optional("last", int) or 999,
        by_name=bool(table.optional("by_name", bool)),
        ran_on=table.strings("ran_on"),
        findings=tuple(f"{mechanism.name}/{name}" for name in table.strings("findings")),
        hint=table.optional("hint", str) or "",
        damage=_damage(table.table("damage")) if "damage" in table.items else None,
    )


def _fits(mechanism: Mechanism, table: Table) -> dict[str, Fit]:
    entries = table.tables("models").items()
    return {f"{mechanism.name}/{name}": _fit(mechanism, entry) for name, entry in entries}


def _binding(mechanism: Mechanism, table: Table) -> ServerBinding:
    table.allow(
        [
            "spec",
            "only",
            "limits",
            "settings",
            "setup",
            "session",
            "pause_bgwriter",
            "first",
            "labels",
            "models",
        ]
    )
    for key, kind, known in (
        ("labels", "label", mechanism.sources.labels),
        ("models", "model", mechanism.models),
        ("only", "constant", mechanism.example_config.constants),
    ):
        for name in table.table(key).items.keys() - known.keys():
            raise table.table(key).error(name, unknown(kind, name, known))
    first, labels = table.table("first"), table.table("labels")
    for name in first.items:
        if not name.isdecimal():
            raise first.error(name, f"{name!r} is not the number of a process")
    return ServerBinding(
        path=table.path,
        only=table.constants("only"),
        limits=" ".join(table.required("limits", str).split()),
        settings=table.constants("settings"),
        setup=table.strings("setup"),
        session=table.optional("session", str) or "",
        pause_bgwriter=bool(table.optional("pause_bgwriter", bool)),
        first={int(name): _label(first, name) for name in first.items},
        labels={name: _label(labels, name) for name in labels.items},
        models=_fits(mechanism, table),
    )


def _files(mechanism: Mechanism) -> list[Table]:
    return [Table.load(path) for path in sorted((mechanism.folder / "postgres").glob("*.toml"))]


def fits(mechanism: Mechanism) -> dict[str, Fit]:
    """By mechanism/name. A binding that has fallen behind its spec is no error until it is used."""
    return {name: fit for table in _files(mechanism) for name, fit in _fits(mechanism, table).items()}


def servers_followed(mechanism: Mechanism, finding: str | None = None) -> dict[str, tuple[str, ...]]:
    """The versions that each model has been replayed on, as the bindings record them."""
    return {
        name: fit.ran_on
        for name, fit in fits(mechanism).items()
        if fit.ran_on and finding in (None, *fit.findings)
    }


def binding_for(model: Model) -> ServerBinding:
    """The one that lists it, or else its spec's first."""
    own = (table for table in _files(model.mechanism) if table.required("spec", str) == model.mechanism.spec)
    bindings = sorted(
        (_binding(model.mechanism, table) for table in own), key=lambda each: model.name not in each.models
    )
    if not bindings:
        folder = shown(model.mechanism.folder / "postgres")
        raise InputError(f"{model.mechanism.spec} has no binding to a server in {folder}")
    for name, value in ({"Memory": "sc"} | bindings[0].only).items():  # gdb moves one backend at a time.
        if model.config.constants.get(name, value) != value:
            cause = f"a server can follow the spec only where {name} is {format_value(value)}"
            raise InputError(f"cannot replay {model.name}: {cause}")
    return bindings[0]
