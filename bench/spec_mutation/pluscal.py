"""A PlusCal algorithm as steps of statements, with its macros expanded, and the way back to text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pgspec.base.errors import InputError
from pgspec.tla import syntax
from pgspec.tla.module import Module
from pgspec.tla.syntax import Node

BULLETS = {"conj_list": " /\\ ", "disj_list": " \\/ "}
ATOMS = ("identifier_ref", "string", "nat_number")
COMMENTS = ("comment", "block_comment")


@dataclass(frozen=True)
class Statement:
    kind: str  # "assign", "await", "goto", "skip", "if", "with", "either", or "call" of a macro kept whole
    code: str = ""  # The assignment or the call, the condition, the bindings or the label
    blocks: tuple["Block", ...] = ()

    def __str__(self) -> str:
        bodies = [f"{{ {text_of(block)} }}" for block in self.blocks]
        match self.kind:
            case "if" | "with":
                return f"{self.kind} ({self.code}) {' else '.join(bodies)}"
            case "either":
                return f"either {' or '.join(bodies)}"
            case "await" | "goto" | "skip":
                return f"{self.kind} {self.code}".strip()
        return self.code

    def walk(self) -> Iterator["Statement"]:
        yield self
        for block in self.blocks:
            for statement in block:
                yield from statement.walk()


Block = tuple[Statement, ...]


def text_of(block: Iterable[Statement]) -> str:
    return "; ".join(map(str, block)) or "skip"


@dataclass(frozen=True)
class Step:
    label: str
    process: str
    body: Block
    following: str  # The label that it falls through to
    span: tuple[int, int]  # Of its statements, in the module's bytes


def _is_field(name: Node) -> bool:
    parent = name.parent
    return parent is not None and (
        parent.type == "except_update_record_field"
        or (parent.type == "record_value" and parent.named_children[0] != name)
    )


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in COMMENTS]


def _code(node: Node, arguments: Mapping[str, str]) -> str:
    """On one line, so bulleted lists become infix ones."""
    if node.type in COMMENTS:
        return ""
    if node.type == "identifier_ref" and not _is_field(node):
        return arguments.get(syntax.text(node), syntax.text(node))
    if node.type in BULLETS:
        items = (f"({_code(_parts(item)[-1], arguments)})" for item in _parts(node))
        return f"({BULLETS[node.type].join(items)})"
    source, pieces, at = node.text or b"", [], 0
    for child in node.named_children if node.type != "string" else ():
        pieces += [source[at : child.start_byte - node.start_byte].decode(), _code(child, arguments)]
        at = child.end_byte - node.start_byte
    return " ".join("".join([*pieces, source[at:].decode()]).split())


class Algorithm:
    """In the C syntax, with every label at the top level of a process, as this project's are."""

    def __init__(self, module: Module, keep_whole: Sequence[str] = ()) -> None:
        self.module = module
        (self._root,) = syntax.find(module.parsed(module.text), "pcal_algorithm")
        self._macros = {
            name: macro
            for macro in syntax.find(self._root, "pcal_macro")
            if (name := syntax.text(syntax.part(macro.children[0], "name"))) not in keep_whole
        }
        self.steps = [step for each in syntax.find(self._root, "pcal_process") for step in self._steps(each)]

    @property
    def global_variables(self) -> set[str]:
        lists = (each for each in self._root.children if each.type == "pcal_var_decls")
        return {syntax.text(declared.children[0]) for each in lists for declared in _parts(each)}

    def with_steps(self, bodies: Mapping[str, str]) -> Module:
        """With other statements after these labels. The translation is left as it was."""
        source = self.module.text.encode()
        for step in reversed(self.steps):
            if step.label in bodies:
                source = source[: step.span[0]] + bodies[step.label].encode() + source[step.span[1] :]
        return replace(self.module, text=source.decode())

    def _steps(self, process: Node) -> Iterator[Step]:
        name = syntax.text(syntax.part(process, "name"))
        statements: dict[str, list[Node]] = {}
        for node in _parts(_parts(process)[-1]):
            if node.type == "identifier":
                current = statements[syntax.text(node)] = []
            else:
                current.append(node)
        for (label, nodes), following in zip(statements.items(), [*statements, "Done"][1:], strict=True):
            body = tuple(statement for node in nodes for statement in self._block(node, {}))
            yield Step(label, name, body, following, (nodes[0].start_byte, nodes[-1].end_byte))

    def _block(self, node: Node, arguments: Mapping[str, str]) -> Block:
        kind, parts = node.type.removeprefix("pcal_"), _parts(node)
        match kind:
            case "algorithm_body":
                return tuple(statement for part in parts for statement in self._block(part, arguments))
            case "macro_call" if macro := self._macros.get(syntax.text(parts[0])):
                names = map(syntax.text, _parts(macro.children[0])[1:])
                values = (
                    _code(part, arguments) if part.type in ATOMS else f"({_code(part, arguments)})"
                    for part in parts[1:]
                )
                return self._block(_parts(macro)[-1], dict(zip(names, values, strict=True)))
            case "macro_call":
                return (Statement("call", _code(node, arguments)),)
            case "assign":  # A macro's argument can be the place, which takes no parentheses.
                return (Statement(kind, re.sub(r"^\((.*?)\) :=", r"\1 :=", _code(node, arguments))),)
            case "await" | "goto" | "skip":
                return (Statement(kind, _code(parts[0], arguments) if parts else ""),)
            case "if":
                then, otherwise = [*(self._block(part, arguments) for part in parts[1:]), ()][:2]
                return (Statement(kind, _code(parts[0], arguments), (then, otherwise)),)
            case "with":
                words = [_code(child, arguments) for child in node.children if child != parts[-1]]
                bindings = " ".join(words[2:]).rpartition(")")[0]
                return (Statement(kind, bindings, (self._block(parts[-1], arguments),)),)
            case "either":
                return (Statement(kind, "", tuple(self._block(part, arguments) for part in parts)),)
        cause = f"cannot mutate an algorithm with this {'label' if kind == 'identifier' else kind}"
        raise InputError(cause, self.module.path, syntax.line(node))
