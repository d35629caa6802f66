import json
import subprocess
from collections import Counter

from conftest import CATALOGUE, PGSPEC, ROOT

from pgspec.jobs.ask.walk import Walk
from pgspec.jobs.check.targets import Target
from pgspec.jobs.replay.export import export_graph
from pgspec.tla.itf import load_trace
from pgspec.views.answers import WalkTeller
from pgspec.views.backdrop import Backdrop


def step(folder, script, *arguments):
    command = [*PGSPEC, "step", *arguments]
    return subprocess.run(command, cwd=folder, input=script, capture_output=True, text=True)


def test_the_choices_are_the_edges_of_the_graph(warm_bench):
    model = CATALOGUE.model("walskip/small")
    graph, walk, state = export_graph(warm_bench, model), Walk(warm_bench, Target.of_model(model)), 0
    for _ in range(5):
        edges = [edge for edge in graph.edges if edge.source == state]
        assert Counter((c.step.process, c.step.action) for c in walk.choices) == Counter(
            (process, label) for process, label, _ in {(e.process, e.label, e.target) for e in edges}
        )
        state = edges[0].target
        walk.take(walk.choices[0])


def test_a_walk_along_a_counterexample_ends_in_its_violation(warm_bench):
    model, trace = (
        CATALOGUE.model("walskip/no-assign-lsn"),
        load_trace(ROOT / "traces/walskip/no-assign-lsn.itf.json"),
    )
    walk = Walk(warm_bench, Target.of_model(model))
    teller = WalkTeller(walk, Backdrop.of_mechanism(model.mechanism), 200)
    for wanted in trace.steps[1:]:
        assert not walk.violated
        menu = teller.menu()
        walk.take(next(choice for choice in walk.choices if choice.step.state == wanted.state))
    assert f"BREAKS {model.property}" in menu and f"Here {model.property} is violated" in teller.menu()
    assert (walk.trace().steps, walk.trace().violated) == (trace.steps, model.property)


def test_a_script_walks_goes_back_and_saves_what_the_c_follows(pgspec, tmp_path):
    done = step(tmp_path, "back\n1 1\n\n3\r\nb\n2 2\nstate\nsave my walk.itf.json\n", "clog/group", "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert result["path"] == ["1:Call", "1:TryLock", "2:Call", "2:TryLock"]
    assert [each["label"] for each in result["enabled"]] == ["Update", "Announce", "Call"]
    assert "Backend 2 cannot get the lock at once" in done.stderr and "exclusive = <<1>>" in done.stderr
    replayed = pgspec("replay", "my walk.itf.json", "--json").result
    assert (replayed["as_expected"], replayed["edges_replayed"], replayed["counterexample"]) == (
        True,
        4,
        False,
    )


def test_a_slip_in_a_script_is_bad_input(tmp_path):
    done = step(tmp_path, "\n4\n", "clog/group", "--set", "NBackends=2")
    assert done.returncode == 2 and "standard input:2: '4' is not one of the 2 choices" in done.stderr
