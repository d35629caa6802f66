"""What needs no server."""

import re

import pytest
from conftest import CATALOGUE, ROOT, edit

from pgspec.base.errors import InputError
from pgspec.jobs.check.checking import check_target
from pgspec.jobs.check.targets import Target
from pgspec.jobs.drive.stops import directions
from pgspec.jobs.verify.answers import answers
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project
from pgspec.project.scaffolding import copy_mechanism
from pgspec.project.server_binding import binding_for, fits, servers_followed
from pgspec.views.report import write_report

FITS = {name: fit for mechanism in CATALOGUE.mechanisms() for name, fit in fits(mechanism).items()}


@pytest.mark.parametrize("name", FITS)
def test_a_bound_model_fits_its_binding(name):
    model, fit = CATALOGUE.model(name), FITS[name]
    assert name in binding_for(model).models
    assert set(fit.findings) <= {finding.name for finding in model.mechanism.findings}
    assert bool(fit.damage) == (model.expected == "violated")
    assert all(fit.first <= int(version[:2]) <= fit.last for version in fit.ran_on)


def test_a_finding_claims_only_the_servers_of_its_own_models():
    snapshot = CATALOGUE.mechanism("snapshot")
    assert "18.6" in servers_followed(snapshot, "snapshot/import")["snapshot/import-shared-lock"]
    assert [
        each.name for each in snapshot.findings if not each.shipped and servers_followed(snapshot, each.name)
    ] == []


def test_the_findings_and_the_report_name_the_servers(warm_bench, tmp_path):
    models = map(CATALOGUE.model, ("freelist/lost-lap", "checkpoint/no-fpw"))
    results = [check_target(warm_bench, Target.of_model(model)) for model in models]
    found = {each.finding.name: each for each in answers([CATALOGUE.mechanism("freelist")], results)}
    assert "18.6" in found["freelist/lost-lap"].to_json()["servers"]["freelist/lost-lap"]
    assert found["freelist/refill"].to_json()["servers"] == {}
    page = write_report(CATALOGUE, results, tmp_path, list(found.values())).read_text()
    assert page.count("Held against PostgreSQL 15.18, 18.6, in earlier runs.") == 1
    freelist, checkpoint = re.findall(r'<p class="servers">(.*)</p>', page)
    assert "<code>freelist/lost-lap</code> on 15.18, 18.6" in freelist
    assert checkpoint == "No real server has been driven along this spec."


def test_the_manual_lists_the_versions_that_the_bindings_record():
    rows = dict(re.findall(r"^\| `([a-z]+)` \| (\d.*?) \|", (ROOT / "docs/real-server.md").read_text(), re.M))
    for mechanism in CATALOGUE.mechanisms():
        recorded = {version for each in servers_followed(mechanism).values() for version in each}
        assert rows.get(mechanism.name, "") == ", ".join(sorted(recorded))


def test_a_copy_keeps_the_binding_but_not_its_record(own_project):
    copy_mechanism(Catalogue(Project(own_project)).mechanism("clog"), "mine")
    catalogue = Catalogue(Project(own_project))
    assert "mine/extra-waits" in binding_for(catalogue.model("mine/group")).models
    assert servers_followed(catalogue.mechanism("clog")) and not servers_followed(catalogue.mechanism("mine"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("TryLock =", "TryLok =", "there is no label 'TryLok'; did you mean 'TryLock'"),
        ("[models.extra-waits]", "[models.extra-wait]", "there is no model 'extra-wait'"),
        (
            'TryLock = "leave',
            'TryLock = "exit',
            "'exit LWLockConditionalAcquire' is not one of: enter FUNCTION",
        ),
        ('TryLock = "leave', 'TryLock = "{{ valus }}', "TryLock: 'valus' is undefined"),
    ],
)
def test_a_slip_in_a_binding_is_named_with_its_line(own_project, old, new, cause):
    edit(path := own_project / "models/clog/postgres/binding.toml", old, new)
    line = path.read_text().partition(new)[0].count("\n") + 1
    with pytest.raises(InputError) as error:
        binding = binding_for(Catalogue(Project(own_project)).model("clog/group"))
        directions("TryLock", binding.labels["TryLock"], {})
    assert f"binding.toml:{line}: {cause}" in str(error.value)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("freelist/early-hand-weak", 'only where Memory is "sc"'),
        ("checkpoint/classic", "has no binding to a server"),
    ],
)
def test_a_model_that_no_server_can_follow_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        binding_for(CATALOGUE.model(name))


@pytest.mark.parametrize("option", [["--bindir", "."], ["-o", "script.sh"]])
def test_the_options_for_a_server_need_the_flag(pgspec, option):
    run = pgspec("replay", "clog", *option)
    assert (run.status, f"{option[0]} needs --postgres" in run.err) == (2, True)
