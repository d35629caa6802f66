"""What `check` was asked for: models and files, each with its config."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pgspec.base.errors import InputError
from pgspec.engines.tlc.job import Simulation
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project
from pgspec.project.mechanism import Mechanism, Model, SimulationPlan
from pgspec.tla.config import Config, Settings, parse_settings
from pgspec.tla.source import Sources
from pgspec.tla.usage import Usage


@dataclass(frozen=True)
class SimulationOptions:
    """What the user said of a simulation. None leaves it to models.toml, or to the default."""

    seed: int | None = None
    behaviours: int | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        limits = {"seed": (0, 2**63 - 1), "behaviours": (1, 2**31 - 1), "depth": (1, 100_000)}
        for name, (least, most) in limits.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise InputError(f"--{name} must be from {least} to {most:,}")

    @staticmethod
    def of(simulate: bool, *given: int | None) -> "SimulationOptions | None":
        if not simulate and any(value is not None for value in given):
            raise InputError("--seed, --behaviours and --depth are only for --simulate")
        return SimulationOptions(*given) if simulate else None


@dataclass(frozen=True)
class Target:
    """A module and a config to check it with."""

    name: str
    module: Path
    sources: Sources
    config: Config
    model: Model | None = None  # None for a user's own file
    changed: bool = False  # By --set or --config, so the catalogue's expectations are off
    deep: bool = False
    simulation: Simulation | None = None
    searched: Project | None = None  # For the modules of a user's own file
    modest: bool = False  # Run as the catalogue's models are: by one worker, perhaps in a shared JVM
    watched: bool = True  # For the actions, witnesses and omitted safeguards that a model never gets to

    @staticmethod
    def of_model(model: Model, deep: bool = False) -> "Target":
        config = model.config.with_constants(model.deep) if deep else model.config
        return Target(model.name, model.module, model.sources, config, model, deep=deep)

    @staticmethod
    def of_file(module: Path, config: Path | None, library: Sequence[Path], project: Project) -> "Target":
        """The project that the file is in comes before the given one."""
        project = Project.enclosing(module.absolute().parent) or project
        sources = Sources.load([module.absolute()], [*library, *project.library])
        beside, within = (
            module.with_suffix(".cfg"),
            sources.modules[module.stem].appended("CONFIG", module.stem),
        )
        if config or beside.is_file():
            settings = Config.load(config or beside)
        elif within:
            settings = Config(module, within)
        else:
            raise InputError(f"there is no {beside.name} beside it; name a config with --config", module)
        return Target(str(module), module.absolute(), sources, settings, searched=project)

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.sources, self.config)

    def project(self) -> Path | None:
        project = self.model.mechanism.project if self.model else self.searched
        folders = {module.path.parent for module in self.sources.modules.values()}
        return project.root if project and folders & {*project.library} else None

    def with_config(self, path: Path) -> "Target":
        defaults = self.model.mechanism.defaults if self.model else {}
        return replace(self, config=Config.load(path).with_defaults(defaults), changed=True)

    def with_settings(self, settings: Settings) -> "Target":
        declared = dict.fromkeys(self.sources.constants_of(self.module.stem))
        changes = parse_settings(settings, declared | self.config.constants)
        if self.model and isinstance(omit := changes.get("Omit"), frozenset):
            self.model.mechanism.require_safeguards(omit)
        for name, value in changes.items():
            if type(value) is str and (allowed := self.usage.choices(name)) and value not in allowed:
                raise InputError(f"--set: {name} cannot be {value!r}. It is one of {', '.join(allowed)}")
        config = self.config.with_constants(changes)
        if changes and self.pinned and self.module == self.pinned.mechanism.module:
            config = self._held_to_the_claim(config, self.pinned.mechanism)
        return replace(self, config=config, changed=self.changed or bool(changes))

    def _held_to_the_claim(self, config: Config, mechanism: Mechanism) -> Config:
        """A model lists what its own question needs, which a change can leave far behind."""
        added = [name for name in mechanism.claimed if name not in config.checked]
        temporal = {name for name in added if any(map(self.usage.is_temporal, self.usage.meanings(name)))}
        lines = [
            f"{'PROPERTY' if name in temporal else 'INVARIANT'} {name}"
            for name in added
            if name != "Deadlock"
        ]
        return (config.without("CHECK_DEADLOCK") if "Deadlock" in added else config).with_lines(*lines)

    def simulated(self, asked: SimulationOptions) -> "Target":
        """As models.toml has it, unless the config is the user's."""
        listed = self.model.simulation if self.model and not self.changed else None
        plan = listed or SimulationPlan({}, None, None)
        simulation = Simulation(
            seed=1 if asked.seed is None else asked.seed,
            behaviours=asked.behaviours or plan.behaviours or 100,
            depth=asked.depth or 10_000,
            pace=plan.pace,
        )
        return replace(self, config=self.config.with_constants(plan.constants), simulation=simulation)

    @property
    def is_quick(self) -> bool:
        """Whether this is a model just as its .cfg has it."""
        return bool(self.pinned) and not self.deep and not self.simulation

    @property
    def pinned(self) -> Model | None:
        """The model, if its expectations apply."""
        return None if self.changed else self.model

    @property
    def expected(self) -> str:
        return self.pinned.expected if self.pinned else "holds"


def _those_with(
    bench: Workbench, models: list[Model], what: str, has: Callable[[Model], object]
) -> list[Model]:
    if found := [model for model in models if has(model)]:
        return found
    others = ", ".join(model.name for model in bench.catalogue.models() if has(model))
    raise InputError(f"none of these models has {what}" + (f" (these do: {others})" if others else ""))


def find_targets(
    bench: Workbench,
    names: Sequence[str],
    settings: Settings | None = None,
    config: Path | None = None,
    library: Sequence[Path] = (),
    deep: bool = False,
    simulate: SimulationOptions | None = None,
) -> list[Target]:
    """For mechanisms, models and .tla files; for no names, every model."""
    if deep and simulate:
        raise InputError("--deep and --simulate cannot be combined")
    for folder in library:
        if not folder.is_dir():
            raise InputError("there is no such folder for --library", folder)
    files = [name for name in names if name.endswith(".tla")]
    others = [name for name in names if name not in files]
    models = bench.catalogue.models(others) if others or not files else []
    for mechanism in bench.catalogue.wholly_named(others) if models else ():
        mechanism.require_listed_configs()
    if deep and models:
        models = _those_with(bench, models, "a deep configuration", lambda model: model.deep)
    if simulate and models:
        models = _those_with(bench, models, "a simulation", lambda model: model.simulation)
    targets = [Target.of_model(model, deep) for model in models]
    if config:
        targets = [target.with_config(config) for target in targets]
    targets += [
        replace(Target.of_file(Path(file), config, library, bench.project), deep=deep) for file in files
    ]
    if simulate:
        targets = [target.simulated(simulate) for target in targets]
    return [target.with_settings(settings or {}) for target in targets]


def find_target(
    bench: Workbench,
    name: str,
    settings: Settings | None = None,
    config: Path | None = None,
    library: Sequence[Path] = (),
) -> Target:
    """For one model or .tla file."""
    if name.rstrip("/") in bench.catalogue.names:
        models = [model.name for model in bench.catalogue.models([name])]
        raise InputError(f"{name} is a mechanism; name one of its models: {', '.join(models)}")
    return find_targets(bench, [name], settings, config, library)[0]
