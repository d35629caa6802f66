"""What every mechanism must satisfy."""

import re
import shutil
import subprocess

import pytest
from conftest import CATALOGUE, ROOT
from viewing import labels_of, stored

from pgspec.jobs.replay.export import export_graph
from pgspec.jobs.replay.replaying import why_not_replayable
from pgspec.jobs.validate.validating import validate_file
from pgspec.jobs.verify.scope import Scope
from pgspec.project.hooks import find_hooks
from pgspec.tla.itf import load_trace
from pgspec.views.forms import tell

MECHANISMS = CATALOGUE.mechanisms()
FAILING = [model for model in CATALOGUE.models() if model.expected == "violated"]


def each(name, items):
    return pytest.mark.parametrize(name, items, ids=lambda item: item.name)


@each("mechanism", MECHANISMS)
def test_verify_is_given_enough_to_do(mechanism):
    """`make verify` does it."""
    scope = Scope.whole(mechanism)
    graphs = [model.states for model in scope.replayed if model.expected == "holds"]
    assert max(graphs) >= min(30_000, max(model.states or 0 for model in scope.checked))
    assert all(model.states for model in scope.checked if model.expected == "holds")
    unsafe = [
        m for m in scope.checked if m in FAILING and stored(m.name).loop is None and not why_not_replayable(m)
    ]
    assert [model.name for model in unsafe if model not in scope.replayed] == []
    assert {bool(plan.omit) for plan in scope.recorded} == {False, True}


@each("mechanism", MECHANISMS)
def test_every_property_is_seen_to_fail(mechanism):
    configs = [model.config for model in mechanism.models.values()]
    claimed = {name for config in configs for name in config.invariants + config.properties}
    # The refinement of a core is seen to fail in test_cores.py.
    # What no safeguard can break is seen to fail in a damaged spec, by the tests beside this one.
    claimed &= mechanism.sources.definitions.keys()
    failing = {model.property for model in mechanism.models.values()}
    claimed -= {"TypeOK", "LocksHeld", "LoadsInOrder"} - failing
    assert claimed == failing - {None, "Deadlock"}
    assert claimed <= mechanism.properties.keys()


@each("mechanism", MECHANISMS)
def test_every_safeguard_has_a_model_without_it(mechanism):
    omitted = set().union(*(model.config.constants["Omit"] for model in mechanism.models.values()))
    assert omitted == set(mechanism.safeguards)
    c_text = "".join(path.read_text() for path in (ROOT / "c_reference" / mechanism.name).glob("*.[ch]"))
    for text in (c_text, mechanism.sources.algorithm.text):
        assert set(re.findall(r'Has\("([^"]+)"\)', text)) <= omitted


@each("mechanism", MECHANISMS)
def test_configs_are_all_listed_and_alike(mechanism):
    models = mechanism.models.values()
    assert set(mechanism.folder.glob("*.cfg")) == {model.config_path for model in models}
    for model in models:
        assert model.config.constants.keys() == model.mechanism.example_config.constants.keys(), model.name
        assert model.config.overrides == model.mechanism.example_config.overrides, model.name
        assert model.source, model.name
        assert model.explanation if model.expected == "violated" else model.witnesses, model.name


@each("mechanism", MECHANISMS)
def test_each_label_has_a_hook(mechanism):
    labels = labels_of(mechanism) - {"Drain"}  # The hardware takes that step.
    assert find_hooks(mechanism).keys() == labels


@each("model", FAILING)
def test_stored_counterexample_fits_the_spec(warm_bench, model):
    stem = ROOT / "traces" / model.name
    trace, advice = load_trace(stem.with_suffix(".itf.json")), "run: make traces"
    assert (trace.violated, trace.constants) == (model.property, model.config.constants), advice
    assert trace.explanation == model.explanation, advice
    assert stem.with_suffix(".svg").is_file() == bool(model.finding()), advice
    assert not model.finding() or stem.with_suffix(".txt").read_text() == tell(trace), advice
    for step in trace.steps[1:]:
        assert step.process is not None
        assert step.line == model.mechanism.sources.labels[step.action].line, advice
    export_graph(warm_bench, model, along=trace)  # Raises unless every step is the spec's.


@each("mechanism", MECHANISMS)
@pytest.mark.parametrize("verdict", ["accepted", "rejected"])
def test_stored_recording_keeps_its_verdict(warm_bench, mechanism, verdict):
    assert (
        validate_file(warm_bench, ROOT / "traces" / mechanism.name / f"{verdict}.ndjson.gz").verdict
        == verdict
    )


def make(tmp_path, *arguments):
    copy = shutil.copytree(ROOT / "c_reference", tmp_path / "c", ignore=shutil.ignore_patterns("build"))
    done = subprocess.run(["make", "-s", "-j2", *arguments], cwd=copy, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_c_builds_without_warnings(tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    make(tmp_path, f"CC={compiler}", "CFLAGS=-O2 -Werror")


@each("mechanism", MECHANISMS)
def test_c_passes_its_stress_test_under_sanitizers(tmp_path, mechanism):
    make(tmp_path, "sanitize", f"MECHANISMS={mechanism.name}")
