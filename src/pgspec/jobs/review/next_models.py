"""The smallest models that take some labels. One that never takes a label holds whatever is done to it."""

from collections.abc import Collection
from contextlib import suppress
from math import inf
from typing import Any

from pgspec.base.errors import PgspecError
from pgspec.engines.tlc.job import TlcJob
from pgspec.engines.tlc.running import run_tlc
from pgspec.jobs.workbench import Workbench
from pgspec.jobs.wrappers import render
from pgspec.project.mechanism import Mechanism, Model


def _idle_labels(bench: Workbench, mechanism: Mechanism, models: list[Model]) -> dict[str, frozenset[str]]:
    """Nothing, if TLC cannot tell: a review needs no Java, nor a spec that is whole."""
    if "IdleActions" not in mechanism.sources.definitions:
        return {model.name: frozenset() for model in models}
    modules = mechanism.sources.extended_by(mechanism.module.stem)
    variables = [name for module in modules for name in module.variables]
    generated = {"PgspecIdle": render("PgspecIdle", mechanism, models=models, variables=variables)}
    job = TlcJob(
        f"models of {mechanism.name}", mechanism.sources, "PgspecIdle", "", None, generated, cacheable=True
    )
    with suppress(PgspecError):
        notes: Any = run_tlc(bench, job).output.noted("idle")
        return dict(notes)
    return {}


def models_taking(bench: Workbench, mechanism: Mechanism, labels: Collection[str]) -> list[str]:
    """Of the safe models, with those of today's design first."""
    safe = (m for m in mechanism.models.values() if m.expected == "holds" and not m.config.omitted)
    plain = (model for model in safe if model.module == mechanism.module)
    models = sorted(plain, key=lambda model: (model.group() != "today", model.states or inf))
    taken = {name: {*labels} - idle for name, idle in _idle_labels(bench, mechanism, models).items()}
    for name in reversed([*taken]):
        if taken[name] <= {label for other in taken.keys() - {name} for label in taken[other]}:
            del taken[name]
    return list(taken)
