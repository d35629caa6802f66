"""Building a mechanism with one file changed. The others are compiled once."""

import shlex
import shutil
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from pgspec.base.cache import digest
from pgspec.engines.c.building import MAKE, compiler_command, find_compiler

from .operators import Mutant


class DoesNotBuild(Exception):
    pass


@dataclass(frozen=True)
class Way:
    """One of the Makefile's builds of one mechanism."""

    root: Path  # c_reference
    program: str  # Such as clog-replay
    scratch: Path
    cflags: str = ""

    @cached_property
    def _recipe(self) -> tuple[list[str], list[str]]:
        """The flags and the files, as the Makefile has them."""
        make = [MAKE, "-nB", "CC=compile", f"CFLAGS={self.cflags}", "LDFLAGS=", f"build/{self.program}"]
        said = subprocess.run(make, cwd=self.root, capture_output=True, text=True, check=True).stdout
        words = shlex.split(next(line for line in said.splitlines() if line.startswith("compile ")))[1:-2]
        return [w for w in words if not w.endswith(".c")], [w for w in words if w.endswith(".c")]

    @cached_property
    def identity(self) -> str:
        flags, files = self._recipe
        headers = sorted({header for file in files for header in (self.root / file).parent.glob("*.h")})
        texts = [path.read_text() for path in (*(self.root / file for file in files), *headers)]
        return digest(find_compiler(), flags, texts)

    def _compile(self, *arguments: str | Path, source: str | None = None) -> str:
        command = [*_compiler(), *self._recipe[0], "-w", *arguments]
        done = subprocess.run(command, cwd=self.root, input=source, capture_output=True, text=True)
        if done.returncode:
            raise DoesNotBuild(done.stderr)
        return done.stdout

    def _object(self, file: str) -> Path:
        path = self.scratch / f"{digest(self.identity, file)}.o"
        if not path.exists():
            self._compile("-O2", "-c", file, "-o", path)
        return path

    def build(self, mutant: Mutant | None) -> Path:
        """The changed file is not optimized, as that would cost more than most mutants take to fail."""
        program = self.scratch / f"{self.program}-{self.identity}"
        objects = [self._object(file) for file in self._recipe[1] if not mutant or file != mutant.file]
        if mutant:
            self._compile("-O0", *objects, "-x", "c", "-", "-o", program, source=mutant.text)
        else:
            self._compile(*objects, "-o", program)
        return program

    def machine_code(self, text: str) -> str:
        return self._compile("-O2", "-S", "-x", "c", "-", "-o", "-", source=text)


@dataclass(frozen=True)
class WeakWay(Way):
    """The explore build, whose files do not all have the same flags. So make builds it, in a copy."""

    @cached_property
    def _copy(self) -> Path:
        unwanted = shutil.ignore_patterns("build")
        return shutil.copytree(self.root, self.scratch / self.program, ignore=unwanted, dirs_exist_ok=True)

    @cached_property
    def identity(self) -> str:
        folders = ("runtime", self.program.removesuffix("-explore"))
        paths = [path for folder in folders for path in sorted(self._copy.glob(f"{folder}/*.[ch]"))]
        return digest(find_compiler(), [path.read_text() for path in (self._copy / "Makefile", *paths)])

    def build(self, mutant: Mutant | None) -> Path:
        make = [MAKE, "-s", "BUILD=build", f"build/{self.program}"]
        with ExitStack() as undo:
            if mutant:
                path = self._copy / mutant.file
                undo.callback(path.write_text, path.read_text())
                path.write_text(mutant.text)
            done = subprocess.run(make, cwd=self._copy, capture_output=True, text=True)
        if done.returncode:
            raise DoesNotBuild(done.stderr)
        return self._copy / "build" / self.program


_compiler = cache(compiler_command)
