"""Starting a project, or a mechanism in one. Nothing that is there is overwritten."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from pgspec.base.errors import InputError
from pgspec.base.files import read_text, shown
from pgspec.project.folders import Project
from pgspec.project.mechanism import Mechanism

STARTER = Path(__file__).with_name("starter")  # A mechanism of that name, laid out as in a project
WEAK_STARTER = STARTER.with_name("weak_starter")
WEAK_MODULES = ("WeakMemory", "SharedMemory", "LoadOrder")  # Which that one uses, and a project may lack
FOLDERS = ("specs", "models", "c_reference")
BY_PRODUCTS = {"build", "states", "__pycache__"}  # Of make, TLC and Python
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
# The modules of TLC's jar that a mechanism could hide, and those that pgspec generates
RESERVED_MODULES = re.compile(
    r"bags|finitesets|integers|json|naturals|randomization|reals|realtime|sequences|tlc(ext)?|toolbox|pgspec.*"
)
NAMES_MODULES = re.compile(r"^.*\b(MODULE|EXTENDS|INSTANCE)\b.*|^(spec|module) *=.*", re.M)
FINDINGS = re.compile(r"^\[findings\..*?(?=^\[|\Z)", re.M | re.S)
SERVER_CLAIMS = re.compile(r"^(ran_on|findings) *=.*\n", re.M)


def _files(root: Path) -> Iterator[Path]:
    """Relative to the root."""
    for folder in FOLDERS:
        for path in sorted((root / folder).rglob("*")):
            if path.is_file() and not BY_PRODUCTS.intersection(path.relative_to(root).parts):
                yield path.relative_to(root)


def _refuse_existing(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise InputError("this already exists, so nothing was written", shown(path))


def _create(files: dict[Path, bytes]) -> list[Path]:
    """All of them or none."""
    for path in files:
        _refuse_existing(path)
    with ExitStack() as undo:
        for path, content in files.items():
            for folder in reversed(path.parents):
                if not folder.is_dir():
                    _refuse_existing(folder)
                    folder.mkdir()
                    undo.callback(folder.rmdir)
            with path.open("xb") as file:
                undo.callback(path.unlink)
                file.write(content)
        undo.pop_all()
    return list(files)


def copy_project(folder: Path) -> list[Path]:
    """Only the contents are copied, since the installed files may be read-only."""
    packaged = Project.packaged().root
    return _create({folder / path: (packaged / path).read_bytes() for path in _files(packaged)})


def _module_name(name: str) -> str:
    """Such as WalInsert, for wal-insert. No keyword of TLA+ has a small letter."""
    words = re.findall(r"[A-Za-z0-9]+", name)
    return "".join(word.capitalize() if word.isupper() else word[0].upper() + word[1:] for word in words)


def _claim_name(project: Project, name: str) -> str:
    """The name of its module."""
    if not NAME.fullmatch(name):
        raise InputError(f"{name!r} must be a letter and then at most 39 letters, digits, - and _")
    module = _module_name(name)
    for folder in ("models", "c_reference"):
        _refuse_existing(project.root / folder / name)
    # Some file systems take no notice of case.
    modules = {path.stem.lower() for folder in project.library for path in folder.glob("*.tla")}
    if name.lower() in BY_PRODUCTS or module.lower() in modules or RESERVED_MODULES.fullmatch(module.lower()):
        raise InputError(f"the name {name}, or its module {module}, is taken")
    return module


def add_mechanism(project: Project, name: str, weak_memory: bool = False) -> list[Path]:
    module, starter = _claim_name(project, name), WEAK_STARTER if weak_memory else STARTER

    def renamed(text: str) -> str:
        return re.sub("[Ss]tarter", lambda found: name if found[0] == "starter" else module, text)

    files = {renamed(str(path)): renamed(read_text(starter / path)) for path in _files(starter)}
    for used in WEAK_MODULES if weak_memory else ():
        if used == module:
            raise InputError(f"the name {name}, or its module {module}, is taken")
        if not any((folder / f"{used}.tla").is_file() for folder in project.library):
            files[f"specs/{used}.tla"] = read_text(Project.packaged().root / "specs" / f"{used}.tla")
    return _create({project.root / path: text.encode() for path, text in files.items()})


def copy_mechanism(original: Mechanism, name: str) -> list[Path]:
    """With its own spec, binding, models and C. It shares the other modules, and has no findings yet."""
    root, module = original.project.root, _claim_name(original.project, name)
    own_module = re.compile(rf"\b(MC)?{original.spec}(Binding)?\b")

    def rename_modules(text: str) -> str:
        return own_module.sub(rf"\g<1>{module}\g<2>", text)

    def copy(path: Path) -> tuple[Path, bytes]:
        folders = (name if folder == original.name else folder for folder in path.parts[:-1])
        text = NAMES_MODULES.sub(lambda line: rename_modules(line[0]), read_text(root / path))
        text = text.replace(f'#include "{original.name}/', f'#include "{name}/')
        text = FINDINGS.sub("", text) if path.name == "models.toml" else text
        text = SERVER_CLAIMS.sub("", text) if path.parent.name == "postgres" else text
        return root.joinpath(*folders, rename_modules(path.name)), text.encode()

    def is_own(path: Path) -> bool:
        return (
            bool(own_module.fullmatch(path.stem))
            if path.parts[0] == "specs"
            else path.parts[1] == original.name
        )

    return _create(dict(map(copy, filter(is_own, _files(root)))))
