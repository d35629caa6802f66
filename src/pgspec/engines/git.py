"""Reading a git repository."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pgspec.base.errors import InputError, ToolError
from pgspec.base.files import read_text
from pgspec.base.runner import Runner

MAX_COMMITS = 5000
# The user's settings must not change the form of a diff.
PLAIN_DIFFS = ("--patch", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative")


@dataclass(frozen=True)
class Commit:
    hash: str
    date: str
    subject: str
    diff: str


@dataclass(frozen=True)
class Repository:
    runner: Runner
    folder: Path

    def _git(self, *arguments: str) -> str:
        with tempfile.TemporaryDirectory(prefix="pgspec-") as scratch:
            attributes, output = Path(scratch, "attributes"), Path(scratch, "output")
            attributes.write_text("*.[ch] diff=cpp\n")  # Or a hunk can be headed by a label of goto.
            git = ["git", "-C", str(self.folder.absolute()), "-c", f"core.attributesFile={attributes}"]
            complaints: list[str] = []
            with output.open("wb") as file:
                status = self.runner.processes.run(
                    [*git, *arguments], Path(scratch), complaints.append, self.runner.timeout, stdout=file
                )
            if status is None:
                raise ToolError(f"git timed out after {self.runner.timeout:g} s")
            if status:
                raise InputError(f"git: {''.join(complaints[:1]).removeprefix('fatal: ')}", self.folder)
            return read_text(output, errors="replace")

    def commits(self, revisions: str, files: Sequence[str] = ()) -> list[Commit]:
        """Oldest first: those of a range, or a single one. With `files`, only their changes to those."""
        chosen = ["--no-merges", "--no-walk", "--end-of-options", revisions, "--", *(f":/{f}" for f in files)]
        if (count := int(self._git("rev-list", "--count", *chosen))) > MAX_COMMITS:
            raise InputError(
                f"{revisions} has {count:,} commits, and the limit is {MAX_COMMITS:,}", self.folder
            )
        form = ["--reverse", "--no-show-signature", "--abbrev=10", "--format=%x00%h%n%cs%n%s"]
        log = self._git("log", *form, *PLAIN_DIFFS, *chosen)
        return [Commit(*f"{entry}\n".split("\n", 3)) for entry in f"\n{log}".split("\n\0")[1:]]

    def text(self, revision: str, file: str) -> str:
        """Nothing, if there is no such file."""
        listed = self._git("ls-tree", "--full-tree", "--end-of-options", revision, file).split()
        return self._git("cat-file", "blob", listed[2]) if listed else ""
