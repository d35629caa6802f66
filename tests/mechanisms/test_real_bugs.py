"""The models that hold are large enough, and strict enough, to see bugs that PostgreSQL has had."""

import pytest
from conftest import CATALOGUE, copy_mechanism, edit


@pytest.mark.parametrize(
    ("commit", "bug", "holding"),
    [
        ("b786304c29", "clog/leave-with-link", "clog/leavers"),
        ("1fe1f42e3e", "snapshot/prepare-shared-lock", "snapshot/completion-count"),
        ("450c7defa6", "snapshot/count-before-subxid", "snapshot/subxid-scan"),
        ("0ebeec35fc", "snapshot/import-shared-lock", "snapshot/import"),
        ("9ff69034b2", "freelist/clean-after-unlock", "freelist/checkpointer"),
    ],
)
def test_a_model_that_holds_would_fail_with_the_bug(commit, bug, holding):
    """`verify` checks both verdicts. This ties them together."""
    bug, holding = CATALOGUE.model(bug), CATALOGUE.model(holding)
    assert (bug.source, bug.expected, holding.expected) == (commit, "violated", "holds")
    assert bug.config.constants | {"Omit": frozenset()} == holding.config.constants
    assert bug.property in holding.config.checked


@pytest.fixture
def check_edited(pgspec, tmp_path):
    def check(model, old, new, *options):
        mechanism = CATALOGUE.model(model).mechanism
        copy_mechanism(mechanism.name, tmp_path)
        edit(spec := tmp_path / f"specs/{mechanism.spec}.tla", old, new)
        assert pgspec("translate", spec).status == 0
        return pgspec("check", model, "--json", *options).result["property"]

    return check


def test_the_semaphore_without_its_barrier_leaves_a_follower_asleep(check_edited):
    barrier = 'if (Has("sleep-barrier")) { mem := ReadBarrier(mem, self) };'
    assert check_edited("clog/barrier-weak", barrier, "", "--set", "NStrays=0") == "Deadlock"


def test_the_shared_lock_without_its_barrier_shows_a_retired_cache(check_edited):
    barrier = r"sharers \cup {self}; FullBarrier()"
    assert check_edited("snapshot/barriers-weak", barrier, r"sharers \cup {self}") == "Linearizable"


@pytest.mark.parametrize(
    ("model", "label", "store"),
    [
        ("snapshot/scan", "XidUnlock:", "completionCount := completionCount + 1"),
        (
            "freelist/two-updaters",
            "MarkDirty:",
            "tag := [b \\in Buffers |-> IF tag[b] = 2 THEN None ELSE tag[b]]",
        ),
        ("slru/lookups", "LoadCur:", "dirty[slotno] := TRUE"),
    ],
)
def test_a_store_at_a_label_without_its_lock_is_noticed(check_edited, model, label, store):
    assert check_edited(model, f"\n{label}", f"\n{label} {store};") == "StepsUnderLock"


@pytest.mark.parametrize(
    ("model", "old", "new"),
    [
        ("clog/subxids", "wakeidx = None,", "wakeidx = -1,"),
        ("snapshot/scan", "copied = 0,", "copied = -1,"),
        ("freelist/hot-pages", "trycounter = 0,", "trycounter = -1,"),
        ("slru/new-page", "stuck = None,", "stuck = -1,"),
    ],
)
def test_type_ok_can_fail(check_edited, model, old, new):
    assert check_edited(model, old, new) == "TypeOK"
