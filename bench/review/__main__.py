"""Holds `review` against a comparison of each mapped function's whole text, before and after each commit.

python -m bench.review CLONE, where each branch tTHREAD_VERSION has a patch from the list on top of master.
"""

import random
import re
import subprocess
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import click

from pgspec.jobs.review.reviewing import Review, review_commits, review_files, source_maps
from pgspec.jobs.workbench import Workbench
from pgspec.project.source_map import SourceMap

MAX_FAR = 100  # Most patches touch no mapped file, and say little.


def git(clone: Path, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=clone, capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


@cache
def bodies(clone: Path, revision: str, file: str) -> dict[str, list[str]]:
    code = re.sub(r"/\*.*?\*/", " ", git(clone, "show", f"{revision}:{file}"), flags=re.S)
    return {
        found[1]: found[0].split() for found in re.finditer(r"^(\w+)\([^;]*?^\{.*?^\}", code, re.M | re.S)
    }


def truth(clone: Path, commits: str, maps: list[SourceMap]) -> set[str]:
    return {
        source.mechanism.name
        for source in maps
        for file in source.files
        for commit in git(clone, "rev-list", commits, "--", file).split()
        for name in (function.name for function in source.functions if function.file == file)
        if bodies(clone, f"{commit}^", file).get(name) != bodies(clone, commit, file).get(name)
    }


def outcome(review: Review, right: set[str]) -> str:
    named = {touch.mechanism.name for touch in review.touches}
    if named == right:
        return "right"
    possible = {name for gap in review.gaps if gap.unplaced for name in gap.near}
    return "extra" if named > right else "unsure" if right <= named | possible else "missed"


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.option("--threads", default=600, help="How many to draw. The last patch of each is taken.")
@click.option("--seed", default=1)
def main(clone: Path, threads: int, seed: int) -> None:
    bench, counts = Workbench(), Counter[tuple[str, ...]]()
    maps = source_maps(bench)
    files = {file for source in maps for file in source.files}
    branches = re.findall(r"^(\S*\bt(\d+)_(\d+))$", git(clone, "branch", "-a", "--format=%(refname)"), re.M)
    latest = {thread: name for name, thread, _ in sorted(branches, key=lambda branch: int(branch[2]))}
    for branch in random.Random(seed).sample(sorted(latest.values()), min(threads, len(latest))):
        commits = f"master..{branch}"
        near = bool(git(clone, "rev-list", "-1", commits, "--", *files))
        if not near and sum(n for key, n in counts.items() if key[0] == "no mapped file") >= 2 * MAX_FAR:
            continue
        right = truth(clone, commits, maps) if near else set()
        kind = "a mapped function" if right else "only others of a mapped file" if near else "no mapped file"
        with tempfile.NamedTemporaryFile("w") as patch:
            print(git(clone, "format-patch", "--stdout", commits), file=patch, flush=True)
            reviews = {"as a file": review_files(bench, {branch: Path(patch.name)})}
        reviews["with --repo"] = review_commits(bench, clone, [commits])
        for way, review in reviews.items():
            counts[kind, way, result := outcome(review, right)] += 1
            if result != "right":
                click.echo(f"{branch} {way}: {result}; it touches {sorted(right)}", err=True)
    for (kind, way, result), count in sorted(counts.items()):
        click.echo(f"Touching {kind}, {way}: {count} {result}")


main()
