"""A finding is only as good as this run's evidence for it."""

import json

import pytest
from conftest import CATALOGUE, ROOT, edit

from pgspec.base.errors import InputError
from pgspec.jobs.verify.scope import Scope
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project

FINDINGS = """
[sources.thread]
title = "Count <b>faster</b>"
date = "2020-01-02"
message_id = "1@example.org"

[findings.store]
design = "A plain store"
safe = false
says = "loses additions."
caveat = "Two backends only."
models = ["no-cas"]
mend = "Compare and swap."
mend_models = ["safe"]
proofs = ["MineCore"]
rests_on = ["thread"]
"""


@pytest.fixture
def project(pgspec, own_project):
    assert pgspec("new", "mine", cwd=own_project).status == 0
    with (own_project / "models/mine/models.toml").open("a") as manifest:
        manifest.write(FINDINGS)
    return own_project


def test_verify_ends_with_the_findings_and_says_what_quick_left_out(pgspec, project):
    run = pgspec("verify", "mine", "--quick", cwd=project)
    assert run.status == 0 and "mine/safe" not in run.out
    assert "UNSAFE  A plain store: loses additions.\n          Mend: Compare and swap." in run.out
    assert "1 replay, 2 recordings, 1 exploration." in run.out
    assert "mine/safe" in pgspec("verify", "mine", "--quick", "--verbose", cwd=project).out


def test_the_report_opens_with_them_and_leads_back_to_its_rows(pgspec, project, tab):
    assert pgspec("verify", "mine", "--quick", cwd=project).status == 0
    tab.goto((project / "out/report/index.html").as_uri())
    assert tab.inner_text(".finding summary").split()[0] == "unsafe" and not tab.locator(".good").count()
    assert "Two backends only." in tab.inner_text(".finding summary")
    assert '"Count <b>faster</b>" (2020-01-02, Message-ID 1@example.org)' in tab.text_content(".finding")
    assert tab.locator('[id="mine/no-cas"]').is_hidden()
    tab.get_by_text("See it go wrong").click()
    tab.get_by_text("Report", exact=True).click()
    tab.locator('[id="mine/no-cas"]').wait_for()


def test_a_mend_that_fails_leaves_the_finding_unconfirmed(pgspec, project):
    edit(project / "specs/Mine.tla", "counter = NBackends * NAdds", "counter < 0")
    run = pgspec("verify", "mine", "--quick", cwd=project)
    assert run.status == 1 and "NOT CONFIRMED A plain store" in run.out and "FAIL  mine/safe" in run.out
    (finding,) = json.loads(pgspec("verify", "mine", "--quick", "--json", cwd=project).out)["findings"]
    assert (finding["finding"], finding["safe"], finding["confirmed"]) == ("mine/store", False, False)
    assert "not confirmed" in (project / "out/report/index.html").read_text()


def test_so_does_a_proof_that_fails(pgspec, project):
    edit(project / "specs/core/MineCore.tla", "Inv == TypeOK /\\ NoLostUpdate", "Inv == TypeOK")
    run = pgspec("verify", "mine", "--quick", cwd=project)
    assert run.status == 1 and "NOT CONFIRMED A plain store" in run.out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("safe = false", "safe = true", 'needs a model with expected = "holds"'),
        ('mend_models = ["safe"]', "", "a mend needs one of mend_models"),
        ('models = ["no-cas"]', 'models = ["nocas"]', "did you mean 'no-cas'"),
        ('date = "2020-01-02"', 'link = "javascript:alert(1)"', "a link must begin with"),
    ],
)
def test_a_finding_may_not_outrun_its_models(project, old, new, message):
    edit(project / "models/mine/models.toml", old, new)
    with pytest.raises(InputError, match=rf"models\.toml:\d+: .*{message}"):
        Catalogue(Project(project)).mechanism("mine")


@pytest.mark.parametrize("mechanism", CATALOGUE.mechanisms(), ids=lambda mechanism: mechanism.name)
def test_the_projects_findings_are_grounded_and_quickly_checked(mechanism):
    quick = Scope.quick(mechanism)
    assert mechanism.findings and len(quick.replayed) == len(quick.recorded) == 1
    for finding in mechanism.findings:
        assert set(finding.all_models) <= {model.name for model in quick.checked}
        assert finding.caveat and finding.rests_on
        assert all(source.date and (source.link or not source.commit) for source in finding.rests_on)
        assert finding.design in (ROOT / "README.md").read_text()
    assert [model.name for model in mechanism.models.values() if model.group() == "other"] == []
