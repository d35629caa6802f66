"""The PlusCal translator."""

import re
import shlex
import tempfile
import threading
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from pgspec.base.cache import cache_dir, caching, digest, is_cached
from pgspec.base.errors import InputError, ToolError
from pgspec.base.files import line_at, read_text, rewrite_text, shown
from pgspec.base.runner import Runner
from pgspec.engines.java import find_java
from pgspec.engines.tlc.jar import find_jar
from pgspec.tla import syntax
from pgspec.tla.module import Module
from pgspec.tla.source import Sources

LABELS = """
PlusCal needs a label at the start of a process, on a while, after a goto, after an if or either that
has a label or a goto in it, and before a step assigns a variable for the second time.
Beware: a new label is a new place for other processes to come between. If PostgreSQL has none there,
keep the step whole: join the assignments with ||, or move the rest of it into the branches."""
_translating = threading.Lock()


def _kept_at(text: str) -> Path:
    return cache_dir() / "translations" / digest(find_jar().sha256, text)


def translated(runner: Runner, module: Module) -> Module:
    """The module with a fresh translation. The file is not touched."""
    jar = find_jar()
    cached = _kept_at(module.text)
    with _translating:
        if runner.use_cache and is_cached(cached):
            return Module(module.path, read_text(cached))
        with tempfile.TemporaryDirectory(prefix="pgspec-") as folder:
            copy = Path(folder) / "Copy.tla"
            copy.write_text(module.text, encoding="utf-8")
            java = [
                str(find_java().path),
                "-XX:TieredStopAtLevel=1",
                "-Dfile.encoding=UTF-8",
                "-cp",
                str(jar.path),
            ]
            lines: list[str] = []
            status = runner.processes.run(
                [*java, "pcal.trans", "-nocfg", copy.name], copy.parent, lines.append
            )
            output = " ".join(" ".join(lines).split())
            if error := re.search(r"Unrecoverable error: *(?:-- )?(.*)", output):
                line = re.search(r"line (\d+)", error[1])
                advice = LABELS if re.search("missing label|multiple assignment", error[1], re.I) else ""
                raise InputError(
                    f"PlusCal: {error[1]}{advice}", shown(module.path), int(line[1]) if line else None
                )
            if status != 0:
                raise ToolError(f"the PlusCal translator failed: {output}")
            text = read_text(copy)
        for place in {cached, _kept_at(text)}:  # A fresh translation is its own.
            with caching(place) as draft:
                draft.write_text(text, encoding="utf-8")
    return Module(module.path, text)


def refresh_translation(runner: Runner, module: Module) -> bool:
    """In its file, unless that was saved again meanwhile. Whether it wrote."""
    text = translated(runner, module).text
    if is_stale := text != module.text == read_text(module.path):
        rewrite_text(module.path, text)
    return is_stale


def _is_unordered(node: syntax.Node) -> bool:
    """Translators differ in how they order the variables."""
    if node.type != "tuple_literal" or not node.parent:
        return node.type == "variable_declaration"
    return (
        syntax.operator(node.parent) == "unchanged" or syntax.text(syntax.part(node.parent, "name")) == "vars"
    )


def _meaning(module: Module) -> Iterator[object]:
    """Its tree, which has the nesting of its lists and none of its other layout."""
    yield sorted(module.variables)
    pending = [module.tree]
    while pending:
        node = pending.pop()
        if not _is_unordered(node):
            children = [child for child in node.children if child.type != "variable_declaration"]
            yield (node.type, len(children)) if children else syntax.text(node).strip()
            pending += children
        elif node.type == "tuple_literal":
            yield sorted(map(syntax.text, node.named_children))


@lru_cache(maxsize=16)
def _mean_the_same(one: Module, other: Module) -> bool:
    lines, other_lines = (
        [line.rstrip() for line in m.code.split("\n") if line.strip()] for m in (one, other)
    )
    if lines == other_lines:
        return True
    return not one.tree.has_error and not other.tree.has_error and [*_meaning(one)] == [*_meaning(other)]


def require_fresh_translations(runner: Runner, sources: Sources) -> None:
    """The translator's own checksum misses some edits, so translate again and compare."""
    for module in sources.modules.values():
        if module.algorithm_offset is None:
            continue
        if not _mean_the_same(translated(runner, module), module):
            raise InputError(
                "the TLA+ translation does not match the PlusCal algorithm. Mend it with: "
                f"pgspec translate {shlex.quote(shown(module.path))}",
                shown(module.path),
                line_at(module.text, module.algorithm_offset),
            )
