"""A mechanism, its models, and the plans for its other evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pgspec.base.errors import InputError, unknown
from pgspec.base.files import shown
from pgspec.project.findings import Finding
from pgspec.project.folders import Project
from pgspec.tla.config import Config
from pgspec.tla.source import Sources
from pgspec.tla.syntax import strings_in
from pgspec.tla.values import Value


@dataclass(frozen=True)
class Mechanism:
    name: str
    project: Project
    spec: str
    title: str
    claim: str
    properties: dict[str, str]  # Each in plain words
    defaults: dict[str, Value]  # For the constants that a config does not name
    threads_constant: str | None  # What --threads sets
    fixed: dict[str, Value]  # Constants that the C does not have, with the values that it implies
    implied: dict[str, Value]  # For constants that are newer than some recordings, and so missing from them
    proof: "ProofPlan | None"
    cores: tuple["CorePlan", ...] = ()
    stated_claim: tuple[str, ...] = ()  # See `claimed`.
    models: dict[str, "Model"] = field(default_factory=dict, repr=False, compare=False)
    recordings: dict[str, "RecordingPlan"] = field(default_factory=dict, repr=False, compare=False)
    explorations: dict[str, "ExplorationPlan"] = field(default_factory=dict, repr=False, compare=False)
    findings: list[Finding] = field(default_factory=list, repr=False, compare=False)
    groups: dict[str, dict[str, Value]] = field(default_factory=dict, repr=False, compare=False)
    # By spec: this mechanism with another algorithm, binding and defaults. They share everything else.
    variants: dict[str, "Mechanism"] = field(default_factory=dict, repr=False, compare=False)

    @property
    def own_models(self) -> list["Model"]:
        """Those of this spec, not of another variant."""
        return [model for model in self.models.values() if model.mechanism.spec == self.spec]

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

    @property
    def has_explorer(self) -> bool:
        """A project from the first release has a runtime without weak memory."""
        return (self.project.c_reference / "runtime" / "explore.c").is_file()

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
        for model in self.own_models:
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
    def claimed(self) -> list[str]:
        """The properties that any design of it must have. By default, those of the first model that holds."""
        holding = (model.config.checked for model in self.own_models if model.expected == "holds")
        return [*self.stated_claim] or next(holding, [])

    def require_listed_configs(self) -> None:
        for config in sorted(
            {*self.folder.glob("*.cfg")} - {model.config_path for model in self.models.values()}
        ):
            cure = f"Add [models.{config.stem}] there, or move the config to a subfolder"
            raise InputError(
                f"models.toml does not list this, so nothing would check it. {cure}", shown(config)
            )

    def require_planned_c(self) -> None:
        """A mechanism may have no C, but then it must not speak of any."""
        folder = self.project.c_reference / self.name
        planned = (
            self.recordings
            or self.explorations
            or any(model.replay for model in self.models.values())
            or any(folder.glob("*.c"))
        )
        if planned and not self.has_c:
            raise InputError(
                "this is missing, so the C can be neither replayed nor recorded", shown(folder / "driver.c")
            )

    @property
    def safeguards(self) -> list[str]:
        listed = self.sources.definitions.get("Safeguards")
        return strings_in(listed.body) if listed else []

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
    stated_group: str | None = None
    changes: dict[str, Value] = field(default_factory=dict)  # To its constants, for one run

    @cached_property
    def config(self) -> Config:
        return (
            Config.load(self.config_path).with_defaults(self.mechanism.defaults).with_constants(self.changes)
        )

    def finding(self) -> Finding | None:
        return next((each for each in self.mechanism.findings if self.name in each.all_models), None)

    def group(self) -> str:
        """A key of GROUPS. A list of strings in the manifest matches any of them."""
        finding, constants = self.finding(), self.config.constants
        if self.stated_group:
            return self.stated_group
        if finding and not (finding.safe and self.expected == "violated"):
            return "mend" if self.name in finding.mend_models else "today" if finding.shipped else "proposal"
        if self.config.omitted:
            return "omitted"
        for group, wanted in self.mechanism.groups.items():
            choices = {name: each if isinstance(each, frozenset) else {each} for name, each in wanted.items()}
            if all(constants.get(name) in choices[name] for name in choices):
                return group
        return "other"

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
    delays: bool = True

    def undelayed(self) -> "RecordingPlan":
        return replace(self, name=f"{self.name}-no-delays", delays=False)


@dataclass(frozen=True)
class ExplorationPlan:
    """A run of the C on weak memory."""

    name: str  # mechanism/name
    mechanism: Mechanism
    rounds: int  # If it is exhaustive, the most to try
    constants: dict[str, Value] = field(default_factory=dict)
    omit: tuple[str, ...] = ()
    expected: str = "passed"  # Or "failed"
    exhaustive: bool = False
    seed: int = 1
    sample: int = 20  # How many rounds of each kind are validated


@dataclass(frozen=True)
class CorePlan:
    """A module of specs/core/, which is proved for any size."""

    module: str
    theorem: str  # In plain words
    small: dict[str, Value]  # The sizes for examples, and for Apalache
    only: dict[str, Value]  # It stands for the spec only if these constants have this value, or one of these.

    def stands_for(self, name: str, value: Value) -> bool:
        wanted = self.only.get(name, value)
        return value == wanted or (isinstance(wanted, frozenset) and value in wanted)


@dataclass(frozen=True)
class ProofPlan:
    """How to discharge the inductive invariant in specs/proofs/."""

    module: str  # The typed wrapper, for Apalache
    constants: dict[str, Value]
    omit: tuple[str, ...]  # Without each of these, the induction must fail.
    small: dict[str, Value]  # Changes to `constants` for that
    encoding: str  # Apalache's --smt-encoding
    cuts: tuple[int, ...]  # See Query.
