"""Where a step can be mutated, and what each statement touches."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from pgspec.tla import syntax
from pgspec.tla.source import Sources
from pgspec.tla.syntax import Node
from pgspec.views.guide import Lock

from .pluscal import Algorithm, Block, Statement, Step

Path = tuple[int, ...]  # A position in a block, then which of that statement's blocks, and so on
Change = tuple[str, str, dict[str, str]]  # A label, a description, and new text for some steps


@cache
def parsed(code: str) -> Node:
    tree = syntax.parse(f"---- MODULE M ----\nE == {code}\n====")
    return syntax.part(next(syntax.find(tree, "operator_definition")), "definition")


def decided(condition: Node) -> bool | None:
    """Its value with every safeguard and on sequentially consistent memory, if that settles it."""
    condition = syntax.bare(condition)
    text, operator = syntax.text(condition), syntax.operator(condition)
    if text == 'Memory = "sc"' or (condition.type == "bound_op" and text.startswith("Has(")):
        return True
    if text in ('Memory # "sc"', 'Memory = "weak"'):
        return False
    if operator not in ("lnot", "land", "lor"):
        return None
    right = decided(syntax.part(condition, "rhs"))
    if operator == "lnot":
        return None if right is None else not right
    both, settling = {decided(syntax.part(condition, "lhs")), right}, operator == "lor"
    return settling if settling in both else None if None in both else not settling


def conjuncts(wait: Statement) -> list[Statement]:
    return [Statement("await", syntax.text(part)) for part in syntax.conjuncts(parsed(wait.code))]


def assignments(statement: Statement) -> list[tuple[str, str]]:
    """Each place and its value."""
    pairs = (each.split(" := ", 1) for each in statement.code.split(" || "))
    return [(place, value) for place, value in pairs] if statement.kind == "assign" else []


def variable_of(place: str) -> str:
    return syntax.names_in(parsed(place))[0]


def writes(statement: Statement) -> set[str]:
    return {variable_of(place) for each in statement.walk() for place, _ in assignments(each)}


def names(statement: Statement) -> set[str]:
    """Those in the statement itself, and not in its blocks."""
    if statement.kind in ("goto", "skip", "either"):
        return set()
    return set(syntax.names_in(parsed(f"<<{statement.code.replace(' := ', ', ').replace(' || ', ', ')}>>")))


def _bound(statement: Statement) -> set[str]:
    bindings = parsed(f"<<{statement.code}>>").named_children if statement.kind == "with" else []
    return {name for binding in bindings for name in syntax.names_in(binding)[:1]}


def replaced(block: Block, path: Path, *statements: Statement) -> Block:
    at = path[0]
    if len(path) > 1:
        blocks = list(block[at].blocks)
        blocks[path[1]] = replaced(blocks[path[1]], path[2:], *statements)
        statements = (replace(block[at], blocks=tuple(blocks)),)
    return (*block[:at], *statements, *block[at + 1 :])


@dataclass(frozen=True)
class Site:
    """A statement that runs with every safeguard present."""

    step: Step
    path: Path
    statement: Statement
    within: Block  # The statements around it, but for the `if`s that are decided
    earlier: Block  # What may run before it in the step, those included

    @property
    def bound(self) -> set[str]:
        return {name for statement in self.within for name in _bound(statement)}

    def becomes(self, *statements: Statement) -> Block:
        return replaced(self.step.body, self.path, *statements)


def _live_blocks(statement: Statement) -> list[tuple[int, Block]]:
    value = decided(parsed(statement.code)) if statement.kind == "if" else None
    return [(n, block) for n, block in enumerate(statement.blocks) if value in (None, n == 0)]


def _sites(step: Step, block: Block, path: Path, within: Block, earlier: Block) -> Iterator[Site]:
    for at, statement in enumerate(block):
        yield Site(step, (*path, at), statement, within, earlier)
        live, inner = _live_blocks(statement), list[Site]()
        around = (*within, statement) if len(live) == len(statement.blocks) else within
        for n, branch in live:
            inner += _sites(step, branch, (*path, at, n), around, (*earlier, replace(statement, blocks=())))
        yield from inner
        earlier += tuple(replace(each, blocks=()) for each in (statement, *(s.statement for s in inner)))


def sites_of(step: Step) -> list[Site]:
    return list(_sites(step, step.body, (), (), ()))


def _successors(block: Block, following: str) -> set[str]:
    last = block[-1] if block else Statement("skip")
    if last.kind == "goto":
        return {last.code}
    return {to for _, branch in _live_blocks(last) for to in _successors(branch, following)} or {following}


def successors(step: Step) -> set[str]:
    return _successors(step.body, step.following)


@dataclass(frozen=True)
class Subject:
    """An algorithm, less the steps and the variables that are only its test rig."""

    sources: Sources
    algorithm: Algorithm
    locks: Sequence[Lock]
    spare: Collection[str]

    @cached_property
    def reachable(self) -> list[Step]:
        """With every safeguard present."""
        steps = {step.label: step for step in self.algorithm.steps}
        pending = list({step.process: step.label for step in reversed(steps.values())}.values())
        found = set[str]()
        while pending:
            if (label := pending.pop()) not in found and label != "Done":
                found.add(label)
                pending += successors(steps[label])
        return [step for step in steps.values() if step.label in found]

    @cached_property
    def sites(self) -> list[Site]:
        return [site for step in self.reachable if step.label not in self.spare for site in sites_of(step)]

    @cached_property
    def shared(self) -> set[str]:
        return self.algorithm.global_variables - set(self.spare)

    def uses(self, statement: Statement) -> set[str]:
        """Also through the operators that it calls."""
        return self.sources.reachable_from(names(statement))

    def is_store(self, statement: Statement) -> bool:
        return statement.kind == "assign" and bool(writes(statement) & self.shared)

    def depends_on_state(self, statement: Statement, site: Site) -> bool:
        """A test of constants chooses a design, and one of spare variables deals out the work."""
        return bool(self.uses(statement) & (self.sources.variables | site.bound) - set(self.spare))
