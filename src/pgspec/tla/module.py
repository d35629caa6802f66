"""One TLA+ module: its declarations, its definitions and its PlusCal algorithm."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf
from pathlib import Path

from pgspec.base.errors import InputError
from pgspec.base.files import line_at, read_text, shown
from pgspec.tla import syntax
from pgspec.tla.comments import blank, without_comments
from pgspec.tla.syntax import Node

HEADER = re.compile(r"-{4,} *MODULE\s+(\w+)")
BORDER = re.compile(r'"(?:\\.|[^"\\\n])*"|(-{4,} *MODULE\b)|(={4,})')
# The translator looks for these in the bare text, wherever they are.
ALGORITHM = r"--(?:fair\s+)?algorithm\b"
ALGORITHM_GOES_ON = r"\s+\w+\s*(?:[{;]|\(\*|\\\*|(?:variables?|define|macro|procedure|fair|process|begin)\b)"
TRANSLATION = re.compile(r"BEGIN +TRANSLATION")


@dataclass(frozen=True)
class Definition:
    name: str
    node: Node
    is_local: bool = False

    @property
    def body(self) -> Node:
        return syntax.part(self.node, "definition")

    @property
    def parameters(self) -> list[str]:
        return [syntax.text(each) for each in self.node.children_by_field_name("parameter") if each.is_named]

    @property
    def line(self) -> int:
        return syntax.line(self.node)

    @cached_property
    def uses(self) -> list[str]:
        return syntax.names_in(self.node)


@dataclass(frozen=True)
class Label:
    name: str
    process: str  # The name of the PlusCal process, or ""
    takes_self: bool
    line: int  # In the algorithm, not in its translation

    def actor(self, process_id: str) -> str:
        """Such as "Backend 2". A process that is the only one of its kind needs no id."""
        return f"{self.process} {process_id}".strip() if self.takes_self else self.process


@dataclass(frozen=True)
class Module:
    path: Path
    text: str

    @staticmethod
    def load(path: Path) -> "Module":
        text = read_text(path)
        if not (header := HEADER.search(text)):
            raise InputError(f"not a TLA+ module: there is no line ---- MODULE {path.stem} ----", shown(path))
        if header[1] != path.stem:
            cause = f"this is module {header[1]}, so TLC needs the file to be named {header[1]}.tla"
            raise InputError(cause, shown(path), line_at(text, header.start()))
        return _parsed_once(path, text)

    @cached_property
    def name(self) -> str:
        return header[1] if (header := HEADER.search(self.text)) else self.path.stem

    def appended(self, kind: str, name: str) -> str | None:
        """The MODULE or CONFIG of that name that follows the module in its file, on the lines that it has."""
        heading = re.compile(rf"-{{4,}} *{kind}\s+{name}\b *-*").search(self.text, len(self.code))
        if heading and kind == "MODULE":
            return blank(self.text[: heading.start()]) + self.text[heading.start() :]
        return heading and blank(self.text[: heading.end()]) + self.text[heading.end() :].split("====")[0]

    @cached_property
    def code(self) -> str:
        """Up to the module's end, with blanks for its comments and for what comes before it."""
        start = header.start() if (header := HEADER.search(self.text)) else 0
        code, depth = blank(self.text[:start]) + without_comments(self.text[start:]), 0
        for border in BORDER.finditer(code):
            depth += bool(border[1]) - bool(border[2])
            if border[2] and depth == 0:
                return code[: border.end()]
        return code

    def parsed(self, text: str) -> Node:
        if line := syntax.line_nested_too_deeply(text):
            cause = f"lists or proofs are nested deeper than the limit of {syntax.MAX_NESTED_LISTS}"
            raise InputError(cause, shown(self.path), line)
        return syntax.parse(text)

    @cached_property
    def tree(self) -> Node:
        return self.parsed(self.code)

    @cached_property
    def nodes(self) -> dict[str, list[Node]]:
        """All of them, by type, and the operators among them by name too."""
        found = defaultdict(list)
        for node in syntax.walk(self.tree):
            if node.type.endswith("fix_op"):
                found[f"{syntax.operator(node)} operator"].append(node)
            found[node.type].append(node)
        return found

    @cached_property
    def pluscal(self) -> Node:
        """The tree with its comments, one of which holds the algorithm."""
        return self.parsed(self.text)

    def units(self, *kinds: str) -> Iterator[Node]:
        """The module's own, and not those within a definition or an inner module."""
        pending = [self.tree]
        while pending:
            node = pending.pop()
            outermost = node.type == "module" and node.parent == self.tree
            if node.type in kinds:
                yield node
            elif outermost or node.type in ("source_file", "ERROR", "local_definition"):
                pending += reversed(node.named_children)

    @cached_property
    def extends(self) -> list[str]:
        return [name for unit in self.units("extends") for name in syntax.names_in(unit)]

    @cached_property
    def imports(self) -> list[str]:
        """By EXTENDS or INSTANCE, at any depth."""
        if "INSTANCE" not in self.code and self.code.count("EXTENDS") < 2:
            return self.extends
        units = syntax.find(self.tree, "extends", "instance")
        return [
            syntax.text(name) for unit in units for name in unit.children if name.type == "identifier_ref"
        ]

    def _declared(self, kind: str) -> list[str]:
        declared = (each for unit in self.units(kind) for each in unit.named_children)
        return [syntax.text(each) for each in declared if each.type == "identifier"]

    @cached_property
    def variables(self) -> list[str]:
        return self._declared("variable_declaration")

    @cached_property
    def constants(self) -> list[str]:
        """Those that take no arguments."""
        return self._declared("constant_declaration")

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        found = {}
        for unit in self.units("operator_definition", "function_definition", "module_definition"):
            name = syntax.text(syntax.part(unit, "name"))
            found[name] = Definition(name, unit, bool(unit.parent and unit.parent.type == "local_definition"))
        return found

    def definition_at(self, line: int) -> str | None:
        return next((d.name for d in reversed(self.definitions.values()) if d.line <= line), None)

    @cached_property
    def algorithm_offset(self) -> int | None:
        """A module with no translation may only be speaking of PlusCal, or have an old one beside it."""
        start, end = len(self.code) - len(self.code.lstrip()), len(self.code)
        if TRANSLATION.search(self.text, start, end):
            found = re.search(ALGORITHM, self.text)
        else:
            found = re.compile(ALGORITHM + ALGORITHM_GOES_ON).search(self.text, start, end)
        return found.start() if found else None

    @cached_property
    def written_labels(self) -> list[Node]:
        bodies = syntax.find(self.pluscal, "pcal_algorithm_body", "pcal_if", "pcal_while")
        return [label for body in bodies for label in body.children_by_field_name("label")]

    @cached_property
    def labels(self) -> dict[str, Label]:
        """The labels of the PlusCal algorithm, if there is one."""
        if self.algorithm_offset is None:
            return {}
        actions = {name: each for name, each in self.definitions.items() if _tests_its_label(each)}
        owners = {
            name: process.name
            for process in self.definitions.values()
            if process.name not in ("Next", *actions) and set(process.uses) - {"self"} <= actions.keys()
            for name in process.uses
        }
        written = {syntax.text(label): syntax.line(label) for label in self.written_labels}
        return {
            name: Label(name, owners.get(name, ""), bool(action.parameters), written.get(name, action.line))
            for name, action in actions.items()
        }

    def awaited_at(self, label: str) -> list[str]:
        """The conditions of a step's `await`s, and its calls of macros that have one."""
        blocking = {
            syntax.text(syntax.part(next(syntax.find(macro, "pcal_macro_decl"), macro), "name"))
            for macro in syntax.find(self.pluscal, "pcal_macro")
            if any(syntax.find(macro, "pcal_await"))
        }
        starts = {syntax.text(each): each.start_byte for each in self.written_labels}
        start = starts.get(label, inf)
        end = min((other for other in starts.values() if other > start), default=inf)
        return [
            " ".join(syntax.text(node.named_children[-1] if node.type == "pcal_await" else node).split())
            for node in syntax.find(self.pluscal, "pcal_await", "pcal_macro_call")
            if start < node.start_byte < end
            and (node.type == "pcal_await" or syntax.text(syntax.part(node, "name")) in blocking)
        ]

    @cached_property
    def process_locals(self) -> list[str]:
        """The PlusCal variables that each process has its own copy of."""
        found = []
        for start in syntax.conjuncts(self.definitions["Init"].body) if "Init" in self.definitions else ():
            bound = syntax.part(start, "rhs").named_children[:1]
            if (
                syntax.operator(start) == "eq"
                and bound
                and syntax.text(syntax.part(bound[0], "intro")) == "self"
            ):
                found.append(syntax.text(syntax.part(start, "lhs")))
        return [name for name in found if name != "pc"]


_parsed_once = lru_cache(maxsize=64)(Module)  # The models of a mechanism share its modules.


def _tests_its_label(action: Definition) -> bool:
    """As the translator begins each action: pc[self] = "Label"."""
    test = syntax.conjuncts(action.body)[0] if action.body.type == "conj_list" else action.body
    return (
        syntax.operator(test) == "eq"
        and syntax.text(syntax.part(test, "rhs")) == f'"{action.name}"'
        and syntax.names_in(syntax.part(test, "lhs"))[:1] == ["pc"]
    )
