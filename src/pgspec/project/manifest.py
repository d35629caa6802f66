"""Reading a mechanism's models.toml."""

from dataclasses import replace
from pathlib import Path

from pgspec.base.errors import unknown
from pgspec.project.findings import GROUPS, load_findings, load_groups
from pgspec.project.folders import Project
from pgspec.project.mechanism import (
    CorePlan,
    ExplorationPlan,
    Mechanism,
    Model,
    ProofPlan,
    RecordingPlan,
    SimulationPlan,
)
from pgspec.project.toml_table import Table
from pgspec.tla.values import Value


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


def _core(module: str, table: Table) -> CorePlan:
    table.allow(["theorem", "small", "only"])
    return CorePlan(module, table.required("theorem", str), table.constants("small"), table.constants("only"))


def _constants(mechanism: Mechanism, table: Table, key: str) -> dict[str, Value]:
    """TLC ignores a value for a name that the spec does not have."""
    constants, declared = table.constants(key), mechanism.sources.constants_of(mechanism.module.stem)
    for name in constants:
        if name not in declared and mechanism.sources.lacks(name):
            raise table.table(key).error(name, unknown("constant", name, declared))
    return constants


def _simulation(mechanism: Mechanism, table: Table) -> SimulationPlan:
    table.allow(["constants", "behaviours", "pace"])
    behaviours, pace = table.optional("behaviours", int), table.optional("pace", str)
    if behaviours is not None and not 0 < behaviours < 2**31:
        raise table.error("behaviours", "behaviours must be at least 1, and fit in 32 bits")
    if pace is not None and mechanism.sources.lacks(pace):
        raise table.error("pace", unknown("operator", pace, mechanism.sources.definitions))
    return SimulationPlan(_constants(mechanism, table, "constants"), behaviours, pace)


def _require_module(mechanism: Mechanism, table: Table, key: str) -> None:
    if not mechanism.module.is_file():
        specs = [path.stem.removeprefix("MC") for path in mechanism.folder.glob("MC*.tla")]
        raise table.error(
            key, f"{mechanism.module.name} is missing, so {unknown('spec', mechanism.spec, specs)}"
        )


def _variant(mechanism: Mechanism, table: Table, spec: str) -> Mechanism:
    variant = replace(mechanism, spec=spec, defaults=table.constants(spec), stated_claim=(), variants={})
    _require_module(variant, table, spec)
    _constants(variant, table, spec)
    return variant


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
            "variant",
            "group",
        ]
    )
    if spec := table.optional("variant", str):
        if spec not in mechanism.variants:
            raise table.error("variant", unknown("variant", spec, mechanism.variants))
        mechanism = mechanism.variants[spec]
    expected = table.required("expected", str)
    if expected not in ("holds", "violated"):
        raise table.error("expected", 'expected must be "holds" or "violated"')
    if (group := table.optional("group", str)) not in (None, *GROUPS):
        raise table.error("group", unknown("group", str(group), GROUPS))
    return Model(
        stated_group=group,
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
        deep=_constants(mechanism, table, "deep"),
        deep_states=table.optional("deep_states", int),
        simulation=_simulation(mechanism, table.table("simulate")) if "simulate" in table.items else None,
    )


def _witnesses(mechanism: Mechanism, table: Table) -> tuple[str, ...]:
    witnesses = table.strings("witnesses")
    for witness in witnesses:
        if mechanism.sources.lacks(witness):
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


def _exploration(mechanism: Mechanism, name: str, table: Table) -> ExplorationPlan:
    table.allow(["rounds", "constants", "omit", "exhaustive", "sample"])
    omit, sample = table.strings("omit"), table.optional("sample", int)
    for key, size in (("rounds", table.required("rounds", int)), ("sample", sample)):
        if size is not None and not 0 < size < 2**31:
            raise table.error(key, f"{key} must be at least 1, and fit in 32 bits")
    for safeguard in omit:
        if safeguard not in mechanism.safeguards:
            raise table.error("omit", unknown("safeguard", safeguard, mechanism.safeguards))
    return ExplorationPlan(
        name=f"{mechanism.name}/{name}",
        mechanism=mechanism,
        rounds=table.required("rounds", int),
        constants=_constants(mechanism, table, "constants"),
        omit=omit,
        expected="failed" if omit else "passed",
        exhaustive=bool(table.optional("exhaustive", bool)),
        sample=sample or ExplorationPlan.sample,
    )


def load_mechanism(project: Project, manifest: Path) -> Mechanism:
    table = Table.load(manifest)
    table.allow(
        [
            "spec",
            "title",
            "claim",
            "claimed",
            "properties",
            "constants",
            "c",
            "proof",
            "cores",
            "variants",
            "recordings",
            "explorations",
            "models",
            "findings",
            "sources",
            "source",
            "groups",
        ]
    )
    properties, c = table.table("properties"), table.table("c")
    c.allow(["threads", "fixed", "implied"])
    mechanism = Mechanism(
        name=manifest.parent.name,
        project=project,
        spec=table.required("spec", str),
        title=table.required("title", str),
        claim=table.required("claim", str),
        properties={name: properties.required(name, str) for name in properties.items},
        defaults=table.constants("constants"),
        threads_constant=c.optional("threads", str),
        fixed=c.constants("fixed"),
        implied=c.constants("implied"),
        proof=_proof(table.table("proof")) if "proof" in table.items else None,
        cores=tuple(_core(*each) for each in table.tables("cores").items()),
        stated_claim=table.strings("claimed"),
    )
    _require_module(mechanism, table, "spec")
    _constants(mechanism, table, "constants")
    for core in table.tables("cores").values():
        _constants(mechanism, core, "only")
    for name in mechanism.stated_claim:
        if name != "Deadlock" and mechanism.sources.lacks(name):
            raise table.error("claimed", unknown("property", name, mechanism.sources.definitions))
    for spec in table.tables("variants"):
        mechanism.variants[spec] = _variant(mechanism, table.table("variants"), spec)
    for name, entry in table.tables("models").items():
        mechanism.models[name] = _model(mechanism, name, entry)
    for name, entry in table.tables("recordings").items():
        mechanism.recordings[name] = _recording(mechanism, name, entry)
    for name, entry in table.tables("explorations").items():
        mechanism.explorations[name] = _exploration(mechanism, name, entry)
    expected = {name: model.expected for name, model in mechanism.models.items()}
    mechanism.findings.extend(load_findings(table, mechanism.name, expected))
    mechanism.groups.update(load_groups(table))
    return mechanism
