"""Building the C, in the user's cache."""

import os
import platform
import shlex
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

from pgspec.base.cache import cache_dir, caching, digest, is_cached
from pgspec.base.errors import InputError, ToolError
from pgspec.base.files import read_text
from pgspec.base.runner import Runner
from pgspec.project.mechanism import Mechanism

_building = threading.Lock()


def find_command(command: str, advice: str) -> list[str]:
    """Its words, split as a shell would. The program's path is absolute, to run in any folder."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"cannot read the command {command!r}: {str(error).lower()}") from None
    if not words:
        raise InputError(f"the command {command!r} names no program")
    if not (program := shutil.which(words[0])):
        raise ToolError(f"found no {words[0]}. {advice}")
    return [str(Path(program).absolute()), *words[1:]]


def compiler_command(cc: str | None = None) -> list[str]:
    advice = "Install a C compiler and make, such as Debian's build-essential"
    find_command("make", advice)
    if cc is not None:
        return find_command(cc, "Install it, or give --cc its path")
    return find_command(os.environ.get("CC") or "cc", advice)


def find_compiler(cc: str | None = None) -> str:
    """The first line of its version."""
    version = subprocess.run([*compiler_command(cc), "--version"], capture_output=True, text=True)
    return version.stdout.split("\n")[0]


def build(runner: Runner, mechanism: Mechanism, way: str, cc: str | None = None) -> Path:
    """The mechanism's "plain", "record", "replay", "explore" or "bench" program. `cc` stands in for CC."""
    root = mechanism.project.c_reference
    if not mechanism.has_c:
        raise InputError(f"{mechanism.name} has no C: there is no {root / mechanism.name / 'driver.c'}")
    if way == "explore" and not mechanism.has_explorer:
        cure = "copy runtime/ and the Makefile here from a new `pgspec init`"
        raise InputError(f"this runtime has no weak memory yet: {cure}", root)
    paths = [
        root / "Makefile",
        *sorted(root.glob("runtime/*.[ch]")),
        *sorted(root.glob(f"{mechanism.name}/*.[ch]")),
    ]
    files = {str(path.relative_to(root)): read_text(path) for path in paths}
    compiler = shlex.join(compiler_command(cc))
    flags = [compiler, *(os.environ.get(name) for name in ("CFLAGS", "LDFLAGS"))]
    name = f"{mechanism.name}-{way}"
    program = cache_dir() / "programs" / digest(files, find_compiler(cc), flags, platform.machine()) / name

    with _building:
        if is_cached(program):
            return program
        # In a copy, as make cannot cope with spaces in paths and the original may be read-only.
        with runner.progress.task(f"build {name}"), tempfile.TemporaryDirectory(prefix="pgspec-") as scratch:
            for relative, text in files.items():
                (Path(scratch) / relative).parent.mkdir(exist_ok=True)
                (Path(scratch) / relative).write_text(text, encoding="utf-8")
            said: list[str] = []
            make = ["make", "-s", "BUILD=build", f"CC={compiler.replace('$', '$$')}", f"build/{name}"]
            if runner.processes.run(make, Path(scratch), said.append) != 0:
                raise InputError("the C does not build:\n" + "\n".join(said[:30]), root)
            with caching(program) as draft:
                shutil.copy(Path(scratch) / "build" / name, draft)
    return program
