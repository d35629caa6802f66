"""Every small change that can be made to a C file, found by its syntax alone."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import tree_sitter_c
from tree_sitter import Language, Node, Parser

SHIFTED_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
ARITHMETIC = {"fetch_add": "+", "fetch_sub": "-", "fetch_and": "&", "fetch_or": "|"}
ATOMIC_CALL = re.compile(r"atomic_(?!init|signal)(\w+?)(_explicit)?")
# The next weaker orders. What catches those would catch any that is weaker still.
WEAKER = {
    "seq_cst": ["acq_rel"],
    "acq_rel": ["acquire", "release"],
    "acquire": ["relaxed"],
    "release": ["relaxed"],
}
BELOW_SEQ_CST = {"load": "acquire", "store": "release", "failed": "acquire"}
FENCE = "thread_fence"


@dataclass(frozen=True)
class Mutant:
    name: str  # Says what changed, and stays the same when other lines move
    file: str  # Relative to c_reference
    line: int
    operator: str
    text: str  # Of the whole file


class Change(NamedTuple):
    description: str
    edits: list[tuple[Node, str]]  # In the order of the file


def _text(node: Node | None) -> str:
    return " ".join(node.text.decode().split()) if node and node.text else ""


def _mentions(node: Node, names: Collection[str]) -> bool:
    return any(word in names for word in re.findall(r"\w+", _text(node)))


def _is_dead(node: Node) -> bool:
    """Whether it runs only with a safeguard omitted."""
    earlier = node.prev_named_sibling
    if earlier and re.fullmatch(r'if \(Has\("[^"]*"\)\) return [^;]*;', _text(earlier)):
        return True
    if not node.parent or node.parent.type != "if_statement":
        return False
    condition = _text(node.parent.child_by_field_name("condition"))
    if node == node.parent.child_by_field_name("consequence"):
        return bool(re.fullmatch(r'\(!Has\("[^"]*"\)( && [^|]*)?\)', condition))
    return node.type == "else_clause" and bool(re.fullmatch(r'\(Has\("[^"]*"\)\)', condition))


def _is_spared(node: Node, spare: Collection[str]) -> bool:
    if node.type in ("expression_statement", "declaration"):
        return _mentions(node, spare) or _is_dead(node)
    condition = node.child_by_field_name("condition")
    return _is_dead(node) or (condition is not None and _mentions(condition, spare))


def _walk(node: Node, spare: Collection[str]) -> Iterator[Node]:
    if not _is_spared(node, spare):
        yield node
        for child in node.named_children:
            yield from _walk(child, spare)


def _drop(node: Node, _spare: Collection[str]) -> Iterator[Change]:
    if _text(node).startswith(f"atomic_{FENCE}"):  # That is for `order`.
        return
    if (
        node.type in ("expression_statement", "break_statement", "continue_statement")
        or _text(node) == "return;"
    ):
        yield Change(_text(node), [(node, ";")])


def _swap(node: Node, spare: Collection[str]) -> Iterator[Change]:
    """Two neighbours. A hook between them stays where it is."""
    if node.type == "compound_statement":
        statements = [c for c in node.named_children if c.type != "comment" and not _is_spared(c, spare)]
        for first, second in pairwise(statements):
            if first.type == second.type == "expression_statement" and _text(first) != _text(second):
                yield Change(
                    f"{_text(first)} {_text(second)}", [(first, _text(second)), (second, _text(first))]
                )


def _negate(node: Node, _spare: Collection[str]) -> Iterator[Change]:
    if (condition := node.child_by_field_name("condition")) and node.type != "switch_statement":
        yield Change(_text(condition), [(condition, f"(!({_text(condition)}))")])


def _bound(node: Node, _spare: Collection[str]) -> Iterator[Change]:
    sign = node.child_by_field_name("operator")
    if node.type == "binary_expression" and sign and (shifted := SHIFTED_BOUNDS.get(_text(sign))):
        yield Change(f"{_text(node)} to {shifted}", [(sign, shifted)])


def _value(node: Node, _spare: Collection[str]) -> Iterator[Change]:
    if node.type in ("true", "false"):
        shifted = "false" if node.type == "true" else "true"
    elif node.type == "number_literal" and re.fullmatch(r"-?\d+", _text(node)):
        shifted = str(int(_text(node)) + 1)
    else:
        return
    yield Change(f"{_text(node)} to {shifted} in {_text(node.parent)}", [(node, shifted)])


def _atomic_call(node: Node) -> tuple[str, bool, list[str]] | None:
    """The operation, whether its orders are explicit, and the arguments."""
    found = ATOMIC_CALL.fullmatch(_text(node.child_by_field_name("function")))
    arguments = node.child_by_field_name("arguments")
    if not found or not arguments:
        return None
    return found[1], bool(found[2]), [_text(argument) for argument in arguments.named_children]


def _split(node: Node, _spare: Collection[str]) -> Iterator[Change]:
    """An atomic update becomes a load and a store, each still atomic and fully ordered."""
    if not (call := _atomic_call(node)):
        return
    operation, _, (word, *rest) = call
    if operation.startswith("compare_exchange"):
        then = f"_Bool same_ = old_ == *({rest[0]}); "
        then += f"if (same_) atomic_store({word}, {rest[1]}); else *({rest[0]}) = old_; same_;"
    elif operation in ARITHMETIC:
        then = f"atomic_store({word}, old_ {ARITHMETIC[operation]} ({rest[0]})); old_;"
    elif operation == "exchange":
        then = f"atomic_store({word}, {rest[0]}); old_;"
    else:
        return
    split = f"({{ __typeof__(*({word}) + 0) old_ = atomic_load({word}); {then} }})"
    yield Change(f"{operation} of {word}", [(node, split)])


def _order(node: Node, _spare: Collection[str]) -> Iterator[Change]:
    """One order of an access or a fence becomes the next weaker, or a fence goes."""
    if not (call := _atomic_call(node)):
        return
    operation, explicit, arguments = call
    kinds = [operation, "failed"] if operation.startswith("compare_exchange") else [operation]
    if operation == FENCE:
        yield Change("no fence", [(node, "(void)0")])
    elif not explicit:
        arguments += ["memory_order_seq_cst"] * len(kinds)
    function = f"atomic_{operation}{'' if operation == FENCE else '_explicit'}"
    for at, kind in enumerate(kinds, start=len(arguments) - len(kinds)):
        # Of a choice between orders, the first is the one with every safeguard.
        if not (order := re.search(r"memory_order_(\w+)", arguments[at])):
            continue
        below = BELOW_SEQ_CST.get(kind) if order[1] == "seq_cst" else None
        for weaker in [below] if below else WEAKER.get(order[1], []):
            changed = [*arguments[:at], f"memory_order_{weaker}", *arguments[at + 1 :]]
            what = "fence" if operation == FENCE else f"{kind} of {arguments[0]}"
            yield Change(f"{what} to {weaker}", [(node, f"{function}({', '.join(changed)})")])


OPERATORS: dict[str, Callable[[Node, Collection[str]], Iterator[Change]]] = {
    "drop": _drop,
    "swap": _swap,
    "negate": _negate,
    "bound": _bound,
    "value": _value,
    "split": _split,
    "order": _order,
}


def _functions(source: bytes) -> Iterator[tuple[str, Node]]:
    """Each one's name and body."""
    for node in Parser(Language(tree_sitter_c.language())).parse(source).root_node.named_children:
        name = re.search(r"(\w+)\(", _text(node.child_by_field_name("declarator")))
        if node.type == "function_definition" and name and (body := node.child_by_field_name("body")):
            yield name[1], body


def _edited(source: bytes, change: Change) -> str:
    for node, replacement in reversed(change.edits):
        source = source[: node.start_byte] + replacement.encode() + source[node.end_byte :]
    return source.decode()


def mutants_of(file: str, text: str, spare: Collection[str]) -> Iterator[Mutant]:
    source, seen = text.encode(), Counter[str]()
    for function, body in _functions(source):
        for node in () if function in spare else _walk(body, spare):
            for operator, changes in OPERATORS.items():
                for change in changes(node, spare):
                    name = f"{file} {function}: {operator} {change.description}"
                    seen[name] += 1
                    name += f" ({seen[name]})" if seen[name] > 1 else ""
                    line = change.edits[0][0].start_point.row + 1
                    yield Mutant(name, file, line, operator, _edited(source, change))
