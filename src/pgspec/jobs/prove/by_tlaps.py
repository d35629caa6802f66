"""A core's proof of record: its sibling module, checked by TLAPS."""

import time
from collections.abc import Sequence
from dataclasses import replace

from pgspec.base.errors import InputError
from pgspec.base.files import shown
from pgspec.engines.smt.solvers import solvers
from pgspec.engines.tlaps.running import Tlaps, check_proofs
from pgspec.jobs.prove.cores import CoreProof, core_sources
from pgspec.jobs.prove.failures import logged_session, queries, small_encoding, with_counterexample
from pgspec.jobs.prove.obligations import THEOREM, ProveResult
from pgspec.jobs.workbench import Workbench
from pgspec.tla import syntax
from pgspec.tla.module import Module
from pgspec.tla.values import format_value

INTACT = "Omit = {}"


def _words(node: syntax.Node) -> str:
    return " ".join(syntax.text(node).split())


def _require_checkable(module: Module, known: set[str]) -> None:
    """tlapm believes any assumption, and the theorems of the modules that it imports."""
    if line := syntax.first_error(module.tree):
        raise InputError("pgspec cannot read this", shown(module.path), line)
    if module.imports != module.extends or not known.issuperset(module.imports):
        cause = "a proof must extend just its core's modules, TLAPS and other proofs, with no INSTANCE"
        raise InputError(cause, shown(module.path))
    for assumption in syntax.find(module.tree, "assumption"):
        if _words(assumption) != f"ASSUME Intact == {INTACT}":
            cause = f"a proof may have only this assumption: ASSUME Intact == {INTACT}"
            raise InputError(cause, shown(module.path), syntax.line(assumption))


def proof_modules(proof: CoreProof) -> list[Module]:
    """The sibling, and then those whose lemmas it uses. Each must be checked."""
    sources = core_sources(proof.mechanism, proof.plan, "Proof")
    given = {module.name for module in proof.sources.extended_by(proof.plan.module)} | {"TLAPS"}
    modules = [each for each in sources.extended_by(f"{proof.plan.module}Proof") if each.name not in given]
    for module in modules:
        _require_checkable(module, given | {each.name for each in modules})
    _require_the_theorem(proof, modules[0])
    return modules


def _require_the_theorem(proof: CoreProof, module: Module) -> None:
    if proof.plan.module not in module.extends:
        raise InputError(f"this must extend {proof.plan.module}", shown(module.path))
    for other in proof.sources.modules.values():
        for theorem in syntax.find(other.tree, "theorem"):
            raise InputError("TLAPS would not check a theorem here", shown(other.path), syntax.line(theorem))
    claim = "StartsRight /\\ [][StepsRight]_vars /\\ []Safe" if proof.core.refines else "[]Safe"
    wanted = f"Init /\\ [][Next]_vars => {claim}"
    if wanted not in (_words(syntax.part(each, "statement")) for each in module.units("theorem")):
        raise InputError(f"this must prove THEOREM {wanted}", shown(module.path))
    subscript = proof.core.formulas.definitions.get("vars")
    if not subscript or {item.name for item in subscript.items()} != proof.core.formulas.variables.keys():
        raise InputError("vars must be the tuple of all variables", shown(proof.core.module.path))


def _explained(bench: Workbench, proof: CoreProof, result: ProveResult) -> ProveResult:
    """A step that TLAPS cannot prove may still be true. Only a counterexample makes it false."""
    with solvers(bench) as started, logged_session(bench, started, result) as session:
        for obligation in (each for each in proof.obligations() if not each.wants_example):
            small = small_encoding(proof, obligation)
            if found := session.counterexample(small, queries(small, obligation)):
                broken = with_counterexample(result, proof, obligation, found)
                return replace(broken, problem=f"{broken.problem}\n{result.problem}")
    return result


def _unproved(module: Module, numbers: Sequence[int]) -> str:
    lines = module.text.split("\n")
    return "\n".join(f"TLAPS cannot prove {shown(module.path)}:{n}: {lines[n - 1].strip()}" for n in numbers)


def prove_by_tlaps(bench: Workbench, tlaps: Tlaps, proof: CoreProof) -> ProveResult:
    modules, omit = proof_modules(proof), proof.settings["Omit"]
    texts = {each.name: each.text.replace(INTACT, f"Omit = {format_value(omit)}") for each in modules}
    texts |= {name: each.text for name, each in proof.sources.modules.items() if name != "TLAPS"}
    result = replace(proof.result(THEOREM, "tlaps", tlaps.version), sizes="any", constants={"Omit": omit})
    result, began = result.begun(bench.out), time.monotonic()
    assert result.log_path
    with result.log_path.open("a", encoding="utf-8", buffering=1) as log:
        for module in modules:
            with bench.progress.task(f"prove {result.name}") as report:
                answer = check_proofs(bench, tlaps, texts, module.name, log.write, report)
            if not answer.proved:
                break
    result = replace(result, seconds=time.monotonic() - began, problem=answer.undecided)
    if answer.failed_lines:
        return _explained(bench, proof, replace(result, problem=_unproved(module, answer.failed_lines[:5])))
    return result.judged(THEOREM, False) if answer.proved else result
