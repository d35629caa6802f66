"""Which of PostgreSQL's functions a mechanism's labels stand for: [source] in its models.toml.

Only `review` reads it, so a spec can be edited without keeping it up.
"""

import re
from dataclasses import dataclass

from pgspec.project.mechanism import Mechanism
from pgspec.project.toml_table import Table


@dataclass(frozen=True)
class MappedFunction:
    file: str
    name: str
    labels: tuple[str, ...]
    safeguards: tuple[str, ...]


@dataclass(frozen=True)
class SourceMap:
    mechanism: Mechanism
    commit: str  # At which the spec was compared with the source
    until: str | None  # The commit that took this design out of master
    functions: tuple[MappedFunction, ...]

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(function.file for function in self.functions))

    @property
    def unknown_names(self) -> list[str]:
        """Labels and safeguards that the spec no longer has."""
        known = {*self.mechanism.sources.labels, *self.mechanism.safeguards}
        names = (name for function in self.functions for name in (*function.labels, *function.safeguards))
        return [name for name in dict.fromkeys(names) if name not in known]


def _hash(table: Table, key: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{7,64}", commit := table.required(key, str)):
        raise table.error(key, f"{key} must be the hash of a commit")
    return commit


def _function(file: str, name: str, table: Table) -> MappedFunction:
    table.allow(["labels", "safeguards"])
    return MappedFunction(file, name, table.strings("labels"), table.strings("safeguards"))


def load_source_map(mechanism: Mechanism) -> SourceMap | None:
    table = Table.load(mechanism.folder / "models.toml").table("source")
    if not table.items:
        return None
    files = [key for key in table.items if key not in ("commit", "until")]
    return SourceMap(
        mechanism,
        _hash(table, "commit"),
        _hash(table, "until") if "until" in table.items else None,
        tuple(_function(file, *entry) for file in files for entry in table.tables(file).items()),
    )
