"""The guides, held against the specs and the stored counterexamples."""

import re

import pytest
from conftest import CATALOGUE
from viewing import STORED, backdrop_of, labels_of, stored

from pgspec.base.errors import InputError
from pgspec.tla.values import entries
from pgspec.views.guide import load_guide
from pgspec.views.lanes import lay_out

GUIDED = [name for name in CATALOGUE.names if (CATALOGUE.mechanism(name).folder / "guide.toml").is_file()]


@pytest.mark.parametrize("name", GUIDED)
def test_a_guide_speaks_of_its_spec(name):
    guide, mechanism = backdrop_of(name).guide, CATALOGUE.mechanism(name)
    labels = labels_of(mechanism)
    assert guide.steps.keys() == labels
    assert guide.safeguards.keys() == set(mechanism.safeguards)
    assert {label for wait in guide.waits for label in wait.labels} <= labels


@pytest.mark.parametrize("name", [name for name in STORED if name.partition("/")[0] in GUIDED])
def test_locks_and_waits_agree_with_what_tlc_found(name):
    trace = stored(name)
    lanes = lay_out(trace, backdrop_of(name))
    assert lanes.misfit == ""
    assert all(row.text and not re.search(r"\b(None|True|False)\b", row.text) for row in lanes.rows)
    waits = [span for span in lanes.spans if span.kind == "wait"]
    for wait in waits:
        assert wait.lane not in {row.lane for row in lanes.rows[wait.start + 1 : wait.end + 1]}
    if trace.violated == "Deadlock":
        stuck = {list(lanes.names)[wait.lane] for wait in waits if wait.end == len(trace.steps)}
        assert stuck == {p for p, label in entries(trace.steps[-1].state["pc"]).items() if label != "Done"}


def test_a_lock_is_held_from_one_step_to_another():
    trace = stored("clog/wake-before-update")
    lanes = lay_out(trace, backdrop_of("clog"))
    holders = [0] * len(trace.steps)
    for span in lanes.spans:
        if (span.kind, span.what) == ("exclusive", "bank 1's lock"):
            holders[span.start : span.end] = [list(lanes.names)[span.lane]] * (span.end - span.start)
    assert any(holders)
    assert holders == [step.state["exclusive"][0] for step in trace.steps]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[steps]\nPush = "{{ x"', "guide.toml:2: Push: unexpected end"),
        ('[waits.w]\nat = ["A"]\nlock = "nope"', "guide.toml:3: there is no lock 'nope'"),
        ('[waits.w]\nat = ["A"]', "guide.toml:1: this table needs for"),
        ("[step]", "did you mean 'steps'"),
    ],
)
def test_a_mistake_in_a_guide_is_placed(tmp_path, text, complaint):
    (tmp_path / "guide.toml").write_text(text)
    with pytest.raises(InputError, match=re.escape(complaint)):
        load_guide(tmp_path / "guide.toml")
