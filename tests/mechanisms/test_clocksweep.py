"""What is particular to the clock sweep: the C's own checks, the batched hand, and variants."""

import re
from math import gcd

import pytest
from conftest import CATALOGUE, copy_mechanism, edit

from pgspec.base.errors import InputError
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project

BUSY = ["NBackends=4", "NCalls=4", "NBuffers=3", "NHot=2"]


@pytest.mark.parametrize("safeguard", CATALOGUE.mechanism("clocksweep").safeguards)
def test_the_c_finds_the_damage_without_the_spec(run_c, safeguard):
    done = run_c("clocksweep", "replay", "--rounds", "50000", "--omit", safeguard, *BUSY)
    assert done.returncode == 1 and "round" in done.stderr


def test_it_finds_none_with_every_safeguard(run_c):
    done = run_c("clocksweep", "replay", "--rounds", "5000", "Hand=count-laps", "NSyncs=8", *BUSY)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("buffers", [128, 129, 144])
def test_a_batch_of_32_counts_a_lap_twice_unless_it_ends_with_the_pool(run_c, buffers):
    """With one backend, so it takes no race."""
    sizes = ["--rounds", "1", "BatchSize=32", f"NBuffers={buffers}", "NBackends=1", "NSyncs=0"]
    sizes.append(f"NCalls={2 * buffers}")  # 64 laps
    counted = re.findall(
        r"64 laps, but they are counted as (\d+)",
        run_c("clocksweep", "replay", *sizes, "Hand=batched").stderr,
    )
    twice = 64 - 2 * gcd(buffers, 32)
    assert counted == ([str(64 + twice)] if twice else [])
    assert run_c("clocksweep", "replay", *sizes, "Hand=batched-mended").returncode == 0


def test_a_variant_is_changed_replayed_and_drawn_as_its_own_spec(pgspec, tmp_path):
    aligned = pgspec(
        "check", "clocksweep/batched", "--set", "NBuffers=4", "--set", "NCalls=1", "--json"
    ).result
    assert aligned["verdict"] == "holds" and "SweepNeverRetreats" in aligned["checked"]
    assert "NHot" not in aligned["constants"]
    assert pgspec("replay", "clocksweep/batched", "--json").result["damage"]
    assert pgspec("show", "clocksweep/batched", "-o", "page.html").status == 0
    assert "specs/BatchedSweep.tla" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('variant = "BatchedSweep"', 'variant = "BatchSweep"', "did you mean 'BatchedSweep'"),
        ("[variants.BatchedSweep]", "[variants.BatchSweep]", "MCBatchSweep.tla is missing"),
        ("BatchSize = 2", "BatchSizes = 2", "did you mean 'BatchSize'"),
    ],
)
def test_a_mistake_in_a_variant_is_placed(tmp_path, old, new, message):
    project = copy_mechanism("clocksweep", tmp_path / "project")
    edit(project / "models/clocksweep/models.toml", old, new)
    with pytest.raises(InputError, match=rf"models\.toml:\d+: .*{message}"):
        Catalogue(Project(project)).mechanism("clocksweep")
