"""What the project knows about a trace: its guide, its picture, its spec and its C.

A trace may come from anywhere, so no path in it is ever opened. Its names only
choose among the files that the project, or the user's own spec, already has.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from pgspec.base.files import name_within, read_text
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project
from pgspec.project.mechanism import Mechanism
from pgspec.tla.module import Module
from pgspec.tla.source import Sources
from pgspec.tla.trace import Step, Trace
from pgspec.views.guide import Guide, load_guide
from pgspec.views.places import CPlaces, Place


@dataclass(frozen=True)
class Backdrop:
    project: Project
    mechanism: Mechanism | None = None
    sources: Sources | None = None

    @staticmethod
    def of_mechanism(mechanism: Mechanism) -> "Backdrop":
        return Backdrop(mechanism.project, mechanism, mechanism.sources)

    @staticmethod
    def find(trace: Trace, own_spec: Path | None = None, library: Sequence[Path] = ()) -> "Backdrop":
        """`own_spec` is the .tla file that the user named, if the trace came from one."""
        catalogue = Catalogue(Project.find())
        project, name = catalogue.project, trace.model.partition("/")[0]
        if own_spec:
            project = Project.enclosing(own_spec.absolute().parent) or project
            return Backdrop(
                project, sources=Sources.load([own_spec.absolute()], [*library, *project.library])
            )
        if name in catalogue.names:
            plain = catalogue.mechanism(name)
            for mechanism in (plain, *plain.variants.values()):
                if mechanism.sources.variables >= trace.steps[0].state.keys() >= {"pc"}:
                    return Backdrop.of_mechanism(mechanism)
        abstract = [path for path in project.root.glob("specs/abstract/*.tla") if path.stem == name]
        return Backdrop(project, sources=Sources.load(abstract) if abstract else None)

    def _optional_file(self, name: str) -> Path | None:
        return path if self.mechanism and (path := self.mechanism.folder / name).is_file() else None

    @cached_property
    def guide(self) -> Guide | None:
        path = self._optional_file("guide.toml")
        return load_guide(path) if path else None

    @cached_property
    def picture(self) -> str:
        path = self._optional_file("picture.js")
        return read_text(path) if path else ""

    def _shown(self, path: Path) -> str:
        return name_within(self.project.root, path)

    @cached_property
    def _modules(self) -> dict[str, Module]:
        return {
            module.path.name: module for module in (self.sources.modules.values() if self.sources else ())
        }

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """The lines of every file that a page may show."""
        texts = {module.path: module.text for module in self._modules.values()}
        if self.mechanism:
            paths = sorted(self.project.c_reference.glob(f"{self.mechanism.name}/*.c"))
            texts |= {path: read_text(path) for path in paths}
        return {self._shown(path): text.split("\n") for path, text in texts.items()}

    def spec_place(self, step: Step) -> Place | None:
        module, line = self._modules.get(PurePosixPath(step.file or "").name), step.line
        # The label's line as it is now, in case the spec has been edited since the trace was made.
        if self.sources and (label := self.sources.labels.get(step.action or "")):
            module, line = self.sources.algorithm, label.line
        if not module or not line:
            return None
        file = self._shown(module.path)
        lines, last = self.files[file], line
        if not 1 <= line <= len(lines):
            return None
        # A step goes on for as long as its lines are indented more than its first.
        while last < len(lines) and _indent(lines[last]) > _indent(lines[line - 1]):
            last += 1
        return Place(file, line, line, last)

    @cached_property
    def c_places(self) -> CPlaces:
        return CPlaces.find({file: lines for file, lines in self.files.items() if file.endswith(".c")})


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
