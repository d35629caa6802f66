"""Finding PostgreSQL's programs."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pgspec.base.errors import InputError, ToolError


@dataclass(frozen=True)
class Installation:
    bindir: Path
    version: str  # Such as "15.18" or "19devel"

    @property
    def major(self) -> int:
        return int(re.split(r"\D", self.version)[0])

    @property
    def headers(self) -> Path | None:
        folder = _says(self.bindir / "pg_config", "--includedir-server")
        return Path(folder) if folder else None


def plain_environment() -> dict[str, str]:
    """In English and UTC, and without the variables that would point a program at the user's own server."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    return kept | {"LC_ALL": "C", "TZ": "UTC"}


def _says(program: Path | str, option: str) -> str:
    try:
        done = subprocess.run(
            [program, option], capture_output=True, text=True, errors="replace", timeout=60, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.strip()


def _usual_folders(program: str) -> Iterator[Path]:
    if bindir := _says("pg_config", "--bindir"):
        yield Path(bindir)
    if found := shutil.which(program):
        yield Path(found).resolve().parent
    # Debian and Red Hat keep each version's server programs off the PATH.
    for pattern in ("lib/postgresql/*/bin", "pgsql-*/bin"):
        yield from sorted(Path("/usr").glob(pattern), reverse=True)


def installations(program: str, bindir: Path | None = None) -> Iterator[Installation]:
    """Those that have the program, the likeliest first."""
    for folder in [bindir.absolute()] if bindir else _usual_folders(program):
        if version := re.search(r"\(PostgreSQL\) (\d[\w.]*)", _says(folder / program, "--version")):
            yield Installation(folder, version[1])
        elif bindir:
            raise InputError(f"there is no working {program} in this folder", bindir)


def find_installation(program: str, bindir: Path | None = None, major: int | None = None) -> Installation:
    for installation in installations(program, bindir):
        if major in (None, installation.major):
            return installation
        if bindir:
            raise InputError(f"this is PostgreSQL {installation.version}, but {major} is needed", bindir)
    raise ToolError(
        f"cannot find the {program} of PostgreSQL{f' {major}' if major else ''} by pg_config or PATH. "
        "Install the server, or name its programs' folder with --bindir."
    )
