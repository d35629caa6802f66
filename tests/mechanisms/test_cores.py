"""Each core is proved by each engine, can fail, and is not refined by an unsafe design."""

import re

import pytest
from conftest import CATALOGUE, needs_apalache, needs_tlaps

from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.check.checking import check_target
from pgspec.jobs.check.targets import Target
from pgspec.jobs.prove.by_apalache import prove_by_apalache
from pgspec.jobs.prove.by_tlaps import proof_modules, prove_by_tlaps
from pgspec.jobs.prove.cores import CoreProof, core_sources, safeguards
from pgspec.jobs.workbench import Workbench

CORES = {plan.module: (mechanism, plan) for mechanism in CATALOGUE.mechanisms() for plan in mechanism.cores}
each_core = pytest.mark.parametrize("name", CORES)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    bench = Workbench(project=CATALOGUE.project, out=tmp_path_factory.mktemp("out"))
    with sharing_jvms(bench):
        yield bench


def check_without(bench, model, omitted, *lines):
    """With these lines in place of its properties."""
    target = Target.of_model(CATALOGUE.model(model))
    config = target.config.without("INVARIANTS?|PROPERTY|PROPERTIES|CHECK_DEADLOCK")
    config = config.with_lines(*lines, "CHECK_DEADLOCK FALSE").with_constants({"Omit": frozenset([omitted])})
    result = check_target(bench, Target(model, target.module, target.sources, config))
    return result.verdict, result.violated


@pytest.mark.parametrize(
    ("model", "omitted"),
    [
        ("checkpoint/invariant", "redo-skip"),
        ("checkpoint/refines-truncate", "truncate-delay-start"),
        ("clog/refines-three", "cas"),
        ("freelist/invariant", "not-in-list-test"),
        ("slru/refines-any-victim", "clear-dirty-first"),
        ("snapshot/invariant", "recheck"),
        ("snapshot/refines-count-subxids", "increment-prepare"),
    ],
)
def test_an_unsafe_design_does_not_refine_the_core(shared, model, omitted):
    assert check_without(shared, model, omitted, "PROPERTY RefinesCore") == ("violated", "RefinesCore")


@pytest.mark.parametrize(
    ("model", "omitted", "kind", "claim"),
    [
        ("checkpoint/refines-commit", "commit-flush", "INVARIANT", "CommitsSurvive"),
        ("clog/invariant", "member-flag", "PROPERTY", "Linearizable"),
        ("freelist/invariant", "not-in-list-test", "INVARIANT", "NoCycle"),
        ("slru/refines-any-victim", "clear-dirty-first", "INVARIANT", "NoLostUpdate"),
        ("snapshot/refines-cache-subxids", "invalidate-end", "PROPERTY", "Linearizable"),
        ("snapshot/refines-count-subxids", "increment-prepare", "PROPERTY", "Linearizable"),
    ],
)
def test_where_the_specs_claim_fails_so_does_the_cores(shared, model, omitted, kind, claim):
    """In a safe design both hold, so even a mapping that hid the damage would pass."""
    assert check_without(shared, model, omitted, f"{kind} {claim}") == ("violated", claim)
    assert check_without(shared, model, omitted, f"{kind} CoreImpliesClaim") == ("holds", None)


@each_core
def test_a_core_is_linked_to_its_spec_and_has_only_its_safeguards(name):
    mechanism, plan = CORES[name]
    linked = [model for model in mechanism.models.values() if "RefinesCore" in model.config.properties]
    assert any(all(plan.stands_for(*each) for each in model.config.constants.items()) for model in linked)
    assert all(name in model.sources.modules for model in linked)
    text = "".join(module.text for module in core_sources(mechanism, plan).modules.values())
    assert set(re.findall(r'Has\("([^"]+)"\)', text)) == set(safeguards(core_sources(mechanism, plan)))
    assert set(safeguards(core_sources(mechanism, plan))) <= set(mechanism.safeguards)


@each_core
def test_the_proof_of_record_states_the_theorem(shared, name):
    modules = proof_modules(CoreProof.of(shared, *CORES[name], {}))
    assert modules[0].name == f"{name}Proof"
    assert not any("OMITTED" in module.text for module in modules)


@each_core
def test_tlaps_proves_it(bench, name):
    result = prove_by_tlaps(bench, needs_tlaps(), CoreProof.of(bench, *CORES[name], {}))
    assert (result.verdict, result.problem) == ("proved", None)


@each_core
def test_apalache_agrees(bench, name):
    needs_apalache()
    proof = CoreProof.of(bench, *CORES[name], {})
    results = [prove_by_apalache(bench, proof, each) for each in proof.obligations() if not each.omit]
    assert [(result.name, result.problem) for result in results if result.verdict != "proved"] == []
