"""The short form of a counterexample."""

import re
import shlex

import pytest
from conftest import CATALOGUE, ROOT, edit
from viewing import STORED, stored

from pgspec.jobs.subjects import find_subject
from pgspec.views.forms import tell

TLA = re.compile(r"\|->|<<|>>|:>|@@|/\\|\\/|\w\[|\bTRUE\b|\bFALSE\b|[{}]")
STEP = re.compile(r"^ +(\d+)\. ", re.M)


def unwrapped(text):
    return " ".join(text.split())


@pytest.mark.parametrize("name", STORED)
def test_a_mail_is_short_plain_and_accounts_for_every_step(name):
    trace = stored(name)
    mail = tell(trace)
    assert len(mail.splitlines()) <= 45 and max(map(len, mail.splitlines())) <= 72
    assert not TLA.search(mail)
    assert unwrapped(trace.explanation)[5:] in unwrapped(mail.partition("\n\n")[0])
    told, folded = STEP.findall(mail), re.findall(r"^ +\((\d+) steps? of ", mail, re.M)
    assert len(told) <= 17 and len(told) + sum(map(int, folded)) == int(told[-1]) >= len(trace.steps) - 1


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        (
            "snapshot/as-posted",
            ["marks the cache valid", "previous xmin, 0", "copies xmin 0", "xmin 0, xmax 0"],
        ),
        ("snapshot/import-shared-lock", ["clears its xmin", "entry 1's xmin: 2", "entry 2's xmin: none"]),
        (
            "checkpoint/by-buffer",
            ["sets partition 0's redo point", "evicts page 1", "torn", "corrupts the page"],
        ),
    ],
)
def test_the_race_and_the_bad_read_are_kept(name, steps):
    told = unwrapped(tell(stored(name)).split("\n\n")[1])
    assert [words for words in steps if words not in told] == []


@pytest.mark.parametrize("name", [name for name in STORED if CATALOGUE.model(name).finding()])
def test_a_finding_gives_its_grounds(name):
    finding, mail = CATALOGUE.model(name).finding(), unwrapped(tell(stored(name)))
    assert finding.rests_on[0].title in mail and finding.caveat in mail


def test_a_stale_load_is_called_so():
    assert "(stale: memory has" in unwrapped(tell(stored("snapshot/no-read-barrier-weak")))


def test_a_changed_model_keeps_its_words_and_its_command(pgspec):
    mail = pgspec("show", "clog/skip-wait", "--set", "NBackends=2").out
    assert unwrapped(CATALOGUE.model("clog/skip-wait").explanation) in unwrapped(mail)
    command = shlex.split(mail.splitlines()[-1])[1:]
    assert "NBackends=2" in command and pgspec(*command).out == mail


@pytest.mark.parametrize("mechanism", CATALOGUE.names)
def test_a_rejection_has_named_values_one_name_for_a_process_and_the_omission(warm_bench, mechanism):
    rejection = find_subject(warm_bench, str(ROOT / "traces" / mechanism / "rejected.ndjson.gz"))
    story = tell(rejection, full=True)
    assert f"run without: {rejection.omitted[0]}" in story and not re.search(r"\bProc \d", story)
    assert [
        e.text for thread in rejection.threads for e in thread.log if re.search(r"\([^=]*\)", e.text)
    ] == []


def test_the_mail_of_an_edited_spec_says_so_and_gives_the_values(pgspec, own_project):
    spec = own_project / "specs/ClogGroup.tla"
    edit(
        spec,
        "Has(safeguard) == safeguard \\notin Omit",
        'Has(safeguard) == safeguard \\notin Omit \\cup {"first-wait"}',
    )
    mail = " ".join(pgspec("show", "clog/extra-waits", cwd=own_project).out.split())
    assert "a spec of our own" in mail and "rests on" not in mail
    assert "At the end: " in mail and "sem = <<" in mail
