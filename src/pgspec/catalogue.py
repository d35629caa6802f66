"""The mechanisms and their models, as each models.toml describes them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pgspec.errors import InputError, unknown
from pgspec.manifest import Table
from pgspec.project import Project
from pgspec.tla.config import Config
from pgspec.tla.source import Sources
from pgspec.tla.values import Value


@dataclass(frozen=True)
class Mechanism:
    name: str
    project: Project
    spec: str
    title: str
    claim: str
    properties: dict[str, str]  # Each in plain words
    threads_constant: str | None  # What --threads sets
    fixed: dict[str, Value]  # Constants that the C does not have, with the values that it implies
    proof: "ProofPlan | None"
    models: dict[str, "Model"] = field(default_factory=dict, repr=False, compare=False)
    recordings: dict[str, "RecordingPlan"] = field(default_factory=dict, repr=False, compare=False)

    @property
    def folder(self) -> Path:
        return self.project.root / "models" / self.name

    @property
    def module(self) -> Path:
        return self.folder / f"MC{self.spec}.tla"

    @property
    def binding(self) -> Path:
        return self.project.root / "specs" / "conformance" / f"{self.spec}Binding.tla"

    @property
    def has_c(self) -> bool:
        return (self.project.c_reference / self.name / "driver.c").is_file()

    @cached_property
    def sources(self) -> Sources:
        return Sources.load([self.module], self.project.library)

    @cached_property
    def bound_sources(self) -> Sources:
        """With the binding to the C."""
        return Sources.load([self.module, self.binding], self.project.library)

    @property
    def example_config(self) -> Config:
        """The first model's. All of them have the same constants and overrides."""
        for model in self.models.values():
            return model.config
        raise InputError("there are no models", self.folder / "models.toml")

    @property
    def c_constants(self) -> dict[str, Value]:
        """The constants that the C shares with the spec, each with an example value."""
        return {
            name: value
            for name, value in self.example_config.constants.items()
            if name not in (*self.fixed, "Omit")
        }

    @property
    def safeguards(self) -> list[str]:
        listed = self.sources.definitions.get("Safeguards")
        return re.findall(r'"([^"]*)"', listed.body) if listed else []

    def require_safeguards(self, names: Iterable[Value]) -> None:
        for name in names:
            if name not in self.safeguards:
                raise InputError(unknown("safeguard", str(name), self.safeguards))


@dataclass(frozen=True)
class Model:
    name: str  # mechanism/name
    mechanism: Mechanism
    module: Path
    config_path: Path
    question: str
    source: str
    expected: str  # "holds" or "violated"
    property: str | None  # The one that should fail
    explanation: str  # Of the counterexample
    states: int | None
    witnesses: tuple[str, ...]
    replay: bool | None  # None leaves it to the default
    deep: dict[str, Value]  # What --deep changes
    deep_states: int | None
    simulation: "SimulationPlan | None"

    @cached_property
    def config(self) -> Config:
        return Config.load(self.config_path)

    @cached_property
    def sources(self) -> Sources:
        if self.module == self.mechanism.module:
            return self.mechanism.sources
        return Sources.load([self.module], self.mechanism.project.library)


@dataclass(frozen=True)
class SimulationPlan:
    constants: dict[str, Value]  # What --simulate changes
    behaviours: int | None
    pace: str | None  # An operator that says whether a process may take a step now


@dataclass(frozen=True)
class RecordingPlan:
    """A run of the C that `verify` makes. With a safeguard omitted, it must be rejected."""

    name: str  # mechanism/name
    mechanism: Mechanism
    rounds: int
    constants: dict[str, Value]
    omit: tuple[str, ...]
    witnesses: tuple[str, ...]


@dataclass(frozen=True)
class ProofPlan:
    """How to discharge the inductive invariant in specs/proofs/."""

    module: str  # The typed wrapper, for Apalache
    constants: dict[str, Value]
    omit: tuple[str, ...]  # Without each of these, the induction must fail.
    small: dict[str, Value]  # Changes to `constants` for that
    encoding: str  # Apalache's --smt-encoding
    cuts: tuple[int, ...]  # See Query.


def _proof(table: Table) -> ProofPlan:
    table.allow(["module", "constants", "omit", "small", "encoding", "cuts"])
    cuts = table.optional("cuts", list) or []
    if not all(type(cut) is int and 0 < cut < 10_000 for cut in cuts):
        raise table.error("cuts", "cuts must be a list of numbers from 1 to 9,999")
    return ProofPlan(
        table.required("module", str),
        table.constants("constants"),
        table.strings("omit"),
        table.constants("small"),
        table.optional("encoding", str) or "funArrays",
        tuple(sorted(set(cuts))),
    )


def _simulation(mechanism: Mechanism, table: Table) -> SimulationPlan:
    table.allow(["constants", "behaviours", "pace"])
    behaviours, pace = table.optional("behaviours", int), table.optional("pace", str)
    if behaviours is not None and not 0 < behaviours < 2**31:
        raise table.error("behaviours", "behaviours must be at least 1, and fit in 32 bits")
    if pace is not None and pace not in mechanism.sources.definitions:
        raise table.error("pace", unknown("operator", pace, mechanism.sources.definitions))
    return SimulationPlan(table.constants("constants"), behaviours, pace)


def _model(mechanism: Mechanism, name: str, table: Table) -> Model:
    table.allow(
        [
            "question",
            "source",
            "expected",
            "property",
            "explanation",
            "states",
            "witnesses",
            "replay",
            "deep",
            "deep_states",
            "simulate",
            "module",
        ]
    )
    expected = table.required("expected", str)
    if expected not in ("holds", "violated"):
        raise table.error("expected", 'expected must be "holds" or "violated"')
    return Model(
        name=f"{mechanism.name}/{name}",
        mechanism=mechanism,
        module=mechanism.folder / f"{table.optional('module', str) or mechanism.module.stem}.tla",
        config_path=mechanism.folder / f"{name}.cfg",
        question=table.required("question", str),
        source=table.optional("source", str) or "",
        expected=expected,
        property=table.required("property", str) if expected == "violated" else None,
        explanation=table.optional("explanation", str) or "",
        states=table.optional("states", int),
        witnesses=_witnesses(mechanism, table),
        replay=table.optional("replay", bool),
        deep=table.constants("deep"),
        deep_states=table.optional("deep_states", int),
        simulation=_simulation(mechanism, table.table("simulate")) if "simulate" in table.items else None,
    )


def _witnesses(mechanism: Mechanism, table: Table) -> tuple[str, ...]:
    witnesses = table.strings("witnesses")
    for witness in witnesses:
        if witness not in mechanism.sources.definitions:
            raise table.error("witnesses", unknown("witness", witness, mechanism.sources.definitions))
    return witnesses


def _recording(mechanism: Mechanism, name: str, table: Table) -> RecordingPlan:
    table.allow(["rounds", "constants", "omit", "witnesses"])
    return RecordingPlan(
        name=f"{mechanism.name}/{name}",
        mechanism=mechanism,
        rounds=table.required("rounds", int),
        constants=table.constants("constants"),
        omit=table.strings("omit"),
        witnesses=_witnesses(mechanism, table),
    )


def _mechanism(project: Project, manifest: Path) -> Mechanism:
    table = Table.load(manifest)
    table.allow(["spec", "title", "claim", "properties", "c", "proof", "recordings", "models"])
    properties, c = table.table("properties"), table.table("c")
    c.allow(["threads", "fixed"])
    mechanism = Mechanism(
        name=manifest.parent.name,
        project=project,
        spec=table.required("spec", str),
        title=table.required("title", str),
        claim=table.required("claim", str),
        properties={name: properties.required(name, str) for name in properties.items},
        threads_constant=c.optional("threads", str),
        fixed=c.constants("fixed"),
        proof=_proof(table.table("proof")) if "proof" in table.items else None,
    )
    if not mechanism.module.is_file():
        specs = [path.stem.removeprefix("MC") for path in mechanism.folder.glob("MC*.tla")]
        raise table.error(
            "spec", f"{mechanism.module.name} is missing, so {unknown('spec', mechanism.spec, specs)}"
        )
    for name, entry in table.tables("models").items():
        mechanism.models[name] = _model(mechanism, name, entry)
    for name, entry in table.tables("recordings").items():
        mechanism.recordings[name] = _recording(mechanism, name, entry)
    return mechanism


@dataclass(frozen=True)
class Catalogue:
    project: Project
    _loaded: dict[str, Mechanism] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.project.root.glob("models/*/models.toml"))

    def mechanism(self, name: str) -> Mechanism:
        if name not in self.names:
            raise InputError(unknown("mechanism", name, self.names))
        if name not in self._loaded:
            self._loaded[name] = _mechanism(self.project, self.project.root / "models" / name / "models.toml")
        return self._loaded[name]

    def mechanisms(self, names: Sequence[str] = ()) -> list[Mechanism]:
        """Those named, or all."""
        return [self.mechanism(name) for name in dict.fromkeys(names or self.names)]

    def model(self, name: str) -> Model:
        mechanism, _, short_name = name.partition("/")
        if mechanism in self.names and (model := self.mechanism(mechanism).models.get(short_name)):
            return model
        if (spec := Path(f"{name.removesuffix('.cfg')}.tla")).is_file():
            raise InputError(f"there is no model {name!r}; did you mean {str(spec)!r}?")
        raise InputError(unknown("model", name, [*self.names, *(model.name for model in self.models())]))

    def models(self, names: Sequence[str] = ()) -> list[Model]:
        """The models named, and those of the mechanisms named; or all."""
        found: list[Model] = []
        for name in (name.rstrip("/") for name in names or self.names):
            found += self.mechanism(name).models.values() if name in self.names else [self.model(name)]
        return list({model.name: model for model in found}.values())
