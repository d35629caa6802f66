"""Building the C, in the user's cache."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from pgspec.base.cache import cache_dir, caching, digest, is_cached
from pgspec.base.errors import InputError, ToolError
from pgspec.base.files import read_text
from pgspec.base.runner import Runner
from pgspec.project.mechanism import Mechanism

MAKE = "gmake" if "bsd" in sys.platform else "make"  # GNU's
SHARED = "explorer.o"  # The part of every explore build that is the same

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
    find_command(MAKE, advice)
    if cc is not None:
        return find_command(cc, "Install it, or give --cc its path")
    return find_command(os.environ.get("CC") or "cc", advice)


def find_compiler(cc: str | None = None) -> str:
    """The first line of its version."""
    version = subprocess.run([*compiler_command(cc), "--version"], capture_output=True, text=True)
    return version.stdout.split("\n")[0]


def _make(runner: Runner, root: Path, folders: list[str], target: str, cc: str | None, *made: Path) -> Path:
    """One of the Makefile's targets, from the C in those folders and from targets that are `made`."""
    paths = [root / "Makefile", *(path for name in folders for path in sorted(root.glob(f"{name}/*.[ch]")))]
    files = {str(path.relative_to(root)): read_text(path) for path in paths}
    compiler = shlex.join(compiler_command(cc))
    flags = [compiler, *(os.environ.get(name) for name in ("CFLAGS", "LDFLAGS"))]
    result = cache_dir() / "programs" / digest(files, find_compiler(cc), flags, platform.machine()) / target

    with _building:
        if is_cached(result):
            return result
        # In a copy, as make cannot cope with spaces in paths and the original may be read-only.
        with (
            runner.progress.task(f"build {target}"),
            tempfile.TemporaryDirectory(prefix="pgspec-") as scratch,
        ):
            for relative, text in files.items():
                (Path(scratch) / relative).parent.mkdir(exist_ok=True)
                (Path(scratch) / relative).write_text(text, encoding="utf-8")
            make = [MAKE, "-s", "BUILD=build", f"CC={compiler.replace('$', '$$')}", f"build/{target}"]
            (built := Path(scratch) / "build").mkdir()
            for path in made:
                shutil.copy(path, built)
                make += ["-o", f"build/{path.name}"]
            said: list[str] = []
            if runner.processes.run(make, Path(scratch), said.append) != 0:
                raise InputError("the C does not build:\n" + "\n".join(said[:30]), root)
            with caching(result) as draft:
                shutil.copy(built / target, draft)
    return result


def build(runner: Runner, mechanism: Mechanism, way: str, cc: str | None = None) -> Path:
    """The mechanism's "plain", "record", "replay", "explore" or "bench" program. `cc` stands in for CC."""
    root = mechanism.project.c_reference
    if not mechanism.has_c:
        raise InputError(f"{mechanism.name} has no C: there is no {root / mechanism.name / 'driver.c'}")
    if way == "explore" and not mechanism.has_explorer:
        cure = "copy runtime/ and the Makefile here from a new `pgspec init`"
        raise InputError(f"this runtime has no weak memory yet: {cure}", root)
    shared = [_make(runner, root, ["runtime"], SHARED, cc)] if way == "explore" else []
    return _make(runner, root, ["runtime", mechanism.name], f"{mechanism.name}-{way}", cc, *shared)
