"""Every patch here is of invented code, under the names of PostgreSQL's functions."""

import difflib
import gzip
import json
import subprocess
from email.message import EmailMessage

import pytest
from conftest import CATALOGUE, edit
from hypothesis import given, settings
from hypothesis import strategies as st

from pgspec.base.errors import InputError
from pgspec.jobs.review.diffs import OUTSIDE, UNKNOWN, parse_diff
from pgspec.jobs.review.mails import read_patch
from pgspec.jobs.review.next_models import models_taking
from pgspec.project.source_map import load_source_map

CLOG = "src/backend/access/transam/clog.c"
FILLER = "".join(f"\tstep({n});\n" for n in range(8))
SOURCE = f"""\
#include "toy.h"

typedef struct Toy
{{
\tint size;
}} Toy;

/*
 * Joins.
 */
static bool
TransactionGroupUpdateXidStatus(int toy)
{{
{FILLER}\t/* Keep the order. */
\tpg_write_barrier();
{FILLER}retry:
{FILLER}\tfinish();
}}

/*
 * Grows.
 */
void
GrowToy(void)
{{
{FILLER}\tLWLockAcquire(ToyLock, LW_SHARED);
}}
"""
NO_BARRIER = SOURCE.replace("\tpg_write_barrier();\n", "")


class Clone:
    def __init__(self, folder):
        self.folder = folder
        (folder / CLOG).parent.mkdir(parents=True)
        self.git("init", "-q")
        self.first = self.commit(SOURCE, "Begin")

    def git(self, *arguments):
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        return subprocess.run(git, cwd=self.folder, check=True, capture_output=True, text=True).stdout

    def commit(self, text, subject):
        (self.folder / CLOG).write_text(text)
        self.git("add", ".")
        self.git("commit", "-qm", subject)
        return self.git("rev-parse", "--short=10", "HEAD").strip()

    def patch(self, text):
        self.commit(text, "Change the toy")
        return self.git("format-patch", "-1", "--stdout")


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "a clone")


def places(patch):
    return {line.function for line in parse_diff(patch, "patch").lines}


def test_a_review_names_the_labels_the_safeguards_and_the_barrier(pgspec, clone, tmp_path):
    (tmp_path / "v1.patch").write_text(clone.patch(NO_BARRIER.replace("LW_SHARED", "LW_EXCLUSIVE")))
    run = pgspec("review", "v1.patch", "--json")
    assert (run.status, run.result["mechanism"]) == (0, "clog")
    assert run.result["functions"] == ["TransactionGroupUpdateXidStatus"]
    assert "ClearFlag" in run.result["labels"] and "ReadStatus" not in run.result["labels"]
    assert "write-barrier" in run.result["safeguards"] and "own-xid-test" not in run.result["safeguards"]
    more = json.loads(run.out)
    assert [(line["kind"], line["sign"], line["modelled"]) for line in more["synchronization"]] == [
        ("barrier", "-", True),
        ("lock", "-", False),
        ("lock", "+", False),
    ]
    assert [(gap["file"], gap["functions"]) for gap in more["not_covered"]] == [(CLOG, ["GrowToy"])]

    text = pgspec("review", "v1.patch").out
    assert f"ClearFlag ({run.result['lines']['ClearFlag']})" in text
    assert "pgspec show clog/no-barrier-weak" in text and "pgspec check clog/extra-waits clog/" in text
    assert "GrowToy (not modelled)" in text and "not that the patch is safe" in text


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Keep the order.", "Order matters.", set()),
        (" * Grows.", " * Grows it.", set()),
        ("/* Keep the order. */", "/* Now */ *toy = 1;", {"TransactionGroupUpdateXidStatus"}),
        ("/* Keep the order. */", "*toy = 1;", {"TransactionGroupUpdateXidStatus"}),
        ("(int toy)", "(long toy)", {"TransactionGroupUpdateXidStatus"}),
        ("int size", "long size", {OUTSIDE}),
        (
            "/*\n * Grows.",
            "static void\nShrinkToy(void)\n{\n\tshrink();\n}\n\n/*\n * Grows.",
            {OUTSIDE, "ShrinkToy"},
        ),
        (" * Grows.\n */\n", " * Grows.\n */\n#define BIG 1\n", {OUTSIDE}),
        ("finish()", "end()", {UNKNOWN}),
    ],
)
def test_a_line_is_placed_in_its_function(clone, old, new, expected):
    assert places(clone.patch(SOURCE.replace(old, new))) == expected


def test_a_repository_tells_the_function_that_a_diff_does_not(pgspec, clone, tmp_path):
    (tmp_path / "v1.patch").write_text(clone.patch(SOURCE.replace("finish()", "end()")))
    text = " ".join(pgspec("review", "v1.patch").out.split())
    assert "the diff does not name" in text and "are in clog" in text
    assert "It changes no modelled function" not in text
    assert pgspec("review", "--repo", clone.folder, "HEAD", "--json").result["mechanism"] == "clog"


def test_a_range_is_all_its_commits_and_a_revision_only_one(pgspec, clone):
    clone.commit(NO_BARRIER, "Drop the barrier")
    clone.commit(NO_BARRIER.replace("LW_SHARED", "LW_EXCLUSIVE"), "Lock harder")
    assert (
        pgspec("review", "--repo", clone.folder, f"{clone.first}..", "--json").result["mechanism"] == "clog"
    )
    run = pgspec("review", "--repo", clone.folder, "HEAD")
    assert "Lock harder" in run.out and "It changes no modelled function" in run.out
    for revisions, cause in [("nowhere", "nowhere"), ("HEAD..HEAD", "no commits"), ("--output=x", "git: ")]:
        run = pgspec("review", "--repo", clone.folder, "--", revisions)
        assert run.status == 2 and cause in run.err
    assert not (clone.folder / "x").exists()


def mail(patch, **attachment):
    message = EmailMessage()
    message["Subject"] = "Re: toys"
    message.set_content("Here it is.\n> -\tquoted();\n" if attachment else patch, cte="quoted-printable")
    if attachment:
        content = gzip.compress(patch.encode()) if attachment["filename"].endswith(".gz") else patch.encode()
        message.add_attachment(content, "application", "octet-stream", **attachment)
    return message.as_bytes()


@pytest.mark.parametrize(
    "dress",
    [
        lambda patch: patch.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda patch: patch.replace("Change the toy", "Chang\xe9").encode("latin-1"),
        lambda patch: patch[patch.index("--- a/") :].replace(" a/", " old tree/").encode(),
        lambda patch: patch.replace("\n", "  \n").encode(),
        lambda patch: patch.expandtabs(4).encode(),
        lambda patch: gzip.compress(patch.encode()),
        mail,
        lambda patch: mail(patch, filename="v1.patch"),
        lambda patch: mail(patch.replace("\n", "\r\n"), filename="v1.patch.gz"),
        lambda patch: (
            b"From a@example.com Mon Jan  5 10:00:00 2026\n\nHello\n\n"
            b"From b@example.com Mon Jan  5 11:00:00 2026\n" + mail(patch, filename="v1.diff")
        ),
    ],
)
def test_a_patch_reads_the_same_however_it_comes(clone, tmp_path, dress):
    (tmp_path / "in").write_bytes(dress(clone.patch(NO_BARRIER)))
    (line,) = (line for diff in read_patch(tmp_path / "in", "in") for line in diff.lines)
    assert line.file.endswith(CLOG)
    assert (line.number, line.code, line.function) == (
        23,
        "pg_write_barrier();",
        "TransactionGroupUpdateXidStatus",
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Hello\n", "in: there is no unified diff"),
        (b"\n--- a/x.c\n+++ b/x.c\n@@ -1,2 +1,2 @@\n one\nwrapped\n", "in:6: the diff is damaged"),
        (b"*** a/x.c\n--- b/x.c\n***************\n*** 1,2 ****\n", "in:3: this is a context diff"),
        (mail("", filename="series.tar.gz"), "in: series.tar.gz is an archive"),
        (mail("@@ -1 +1 @@\n", filename="v2.patch"), "in, v2.patch:1: the diff is damaged"),
    ],
)
def test_what_is_no_patch_is_refused(tmp_path, content, message):
    (tmp_path / "in").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_patch(tmp_path / "in", "in")


@settings(max_examples=60)
@given(st.sets(st.integers(0, 5)), st.integers(0, 7), st.integers(1, 4))
def test_no_changed_function_is_missed_or_invented(changed, line, context):
    def source(those):
        bodies = (FILLER.replace(f"step({line})", "leap()") if n in those else FILLER for n in range(6))
        return "".join(f"void\nToy{n}(void)\n{{\n{body}}}\n\n" for n, body in enumerate(bodies)).splitlines(
            True
        )

    old, patch = source(()), []
    for text in difflib.unified_diff(old, source(changed), "a/x.c", "b/x.c", n=context):
        if text.startswith("@@"):  # As diff -p does
            above = old[: int(text[4:].split(",")[0]) - 1]
            text = text.strip() + " " + next((each for each in reversed(above) if each[0].isalpha()), "\n")
        patch.append(text)
    assert places("".join(patch)) == {f"Toy{n}" for n in changed}


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(
            [
                "--- a/x.c",
                "+++ b/x.c",
                "@@ -1 +1 @@",
                "@@ -0,0 +1,2 @@ F(",
                "+}",
                "-",
                " ",
                "",
                "\\",
                "diff --git a/x.c b/x.c",
                "rename to y",
            ]
        )
    )
)
def test_any_text_is_read_or_refused(lines):
    try:
        assert {line.sign for line in parse_diff("\n".join(lines), "in").lines} <= {"+", "-"}
    except InputError as error:
        assert 1 <= int(str(error).split(":")[1]) <= len(lines)


def test_drift_lists_the_commits_to_mapped_functions_and_those_that_are_gone(pgspec, clone, own_project):
    manifest = own_project / "models/clog/models.toml"
    before, _, rest = manifest.read_text().partition("[source]")
    manifest.write_text(
        f'{before}[source]\ncommit = "{clone.first}"\n[source."{CLOG}"]\n'
        'TransactionGroupUpdateXidStatus = { labels = ["Push", "Gone"] }\n'
        + rest[rest.index("[properties]") :]
    )
    drift = ["review", "--drift", "--repo", clone.folder]
    clone.commit(SOURCE.replace("LW_SHARED", "LW_EXCLUSIVE").replace("the order", "order"), "Elsewhere")
    assert pgspec(*drift, cwd=own_project).status == 0

    dropped = clone.commit(NO_BARRIER, "Drop the barrier")
    clone.commit(NO_BARRIER.replace("TransactionGroupUpdateXidStatus", "Join"), "Rename")
    run = pgspec(*drift, "--json", cwd=own_project)
    assert (run.status, run.result["missing"]) == (1, ["TransactionGroupUpdateXidStatus"])
    assert [(c["subject"], c["synchronization"]) for c in run.result["commits"]] == [
        ("Drop the barrier", ["barrier"]),
        ("Rename", []),
    ]
    text = pgspec(*drift, dropped, cwd=own_project).out
    assert f"{dropped} " in text and "Rename" not in text and "No longer" not in text
    assert (
        "has Gone, which the spec has not"
        in pgspec("review", "--repo", clone.folder, dropped, cwd=own_project).out
    )

    edit(manifest, clone.first, "--all")
    assert "must be the hash" in pgspec(*drift, cwd=own_project).err


@pytest.mark.parametrize(
    ("mechanism", "labels", "models"),
    [
        ("clog", ["Push"], ["clog/extra-waits"]),
        ("clog", ["ReadStatus"], ["clog/readers"]),
        ("clog", ["Repost", "SwitchBank"], ["clog/extra-waits", "clog/banks"]),
        ("clog", ["PeekFlag"], []),
    ],
)
def test_the_models_to_run_next_take_the_labels(warm_bench, mechanism, labels, models):
    assert models_taking(warm_bench, CATALOGUE.mechanism(mechanism), labels) == models


@pytest.mark.parametrize("mechanism", CATALOGUE.mechanisms(), ids=lambda mechanism: mechanism.name)
def test_each_mechanism_has_models_to_run_next(warm_bench, mechanism):
    assert models_taking(warm_bench, mechanism, load_source_map(mechanism).functions[0].labels)
