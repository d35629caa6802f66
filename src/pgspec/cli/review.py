"""Reviewing a patch."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from pgspec.base.errors import InputError, overall
from pgspec.cli.options import PATH, json_option
from pgspec.cli.output import print_json
from pgspec.jobs.file_kinds import copy_of_stream, is_stream
from pgspec.jobs.workbench import Workbench
from pgspec.views import terminal


@click.command()
@click.argument("patches", nargs=-1, metavar="PATCH... | RANGE...", type=click.Path(readable=False))
@click.option("--repo", type=PATH, metavar="DIR", help="Take commits of this clone, such as master..topic.")
@click.option(
    "--drift", is_flag=True, help="List its commits to the modelled functions, up to HEAD or a revision."
)
@json_option
def review(patches: Sequence[str], repo: Path | None, drift: bool, as_json: bool) -> None:
    """Find what a patch touches of the specs.

    A PATCH is a diff, the output of git format-patch, or a mail.
    """
    from pgspec.jobs.review.drift import find_drift
    from pgspec.jobs.review.reviewing import review_commits, review_files, with_models
    from pgspec.views.review import tell_drift, tell_review

    bench, width = Workbench(), terminal.story_width()
    if drift:
        if not repo or len(patches) > 1:
            raise InputError("--drift takes --repo DIR, and at most one revision")
        drifts = find_drift(bench, repo, patches[0] if patches else "HEAD")
        print_json([each.to_json() for each in drifts]) if as_json else click.echo(tell_drift(drifts, width))
        sys.exit(overall(each.status for each in drifts))
    if not patches:
        raise InputError("name a patch, or with --repo a range of commits")
    if repo:
        found = review_commits(bench, repo, patches)
    else:
        with ExitStack() as copies:
            paths = {name: Path(name) for name in patches}
            streams = {n: copies.enter_context(copy_of_stream(p)) for n, p in paths.items() if is_stream(p)}
            found = review_files(bench, paths | streams)
    found = with_models(bench, found)
    if as_json:
        print_json([touch.to_json() for touch in found.touches], **found.more_json())
    else:
        click.echo(tell_review(found, width))
