"""What TLC is asked about a target, and where the answer goes."""

import os
import shlex
from dataclasses import replace
from pathlib import Path

from pgspec.base.cache import digest
from pgspec.base.files import write_text
from pgspec.engines.tlc.jar import find_jar
from pgspec.engines.tlc.job import TlcJob, java_arguments, tlc_arguments
from pgspec.jobs.check.targets import Target
from pgspec.jobs.workbench import Workbench
from pgspec.jobs.wrappers import render
from pgspec.tla.values import ModelValue, Value, format_value

DEEP_HEAP = 2048  # MiB. Enough for the models in the catalogue, since TLC keeps its queue on disk


def tlc_job(bench: Workbench, target: Target) -> TlcJob:
    modest = target.is_quick or target.modest
    risks_liveness = not modest and not find_jar().shares_liveness_safely and target.usage.checks_liveness
    return TlcJob(
        name=f"{'simulate' if target.simulation else 'check'} {target.name}",
        sources=target.sources,
        root=target.module.stem,
        config=target.config.code,
        config_path=target.config.path,
        # A seed gives the same behaviours only to one worker.
        workers=1 if modest or target.simulation or risks_liveness else bench.threads,
        large=not modest,
        heap=DEEP_HEAP if target.pinned else None,
        cacheable=not target.simulation,
        resumable=target.deep,
        keeps_prints=True,
        simulation=target.simulation,
    )


def _needs_a_module(value: Value) -> bool:
    if isinstance(value, frozenset):
        return any(map(_needs_a_module, value)) and not any(isinstance(each, ModelValue) for each in value)
    return value < 0 if isinstance(value, int) else "\\" in format_value(value)


def with_any_values(job: TlcJob, target: Target) -> TlcJob:
    """TLC reads no minus sign in a config, and no escape in a string there. Such values get a definition."""
    values = {name: value for name, value in target.config.constants.items() if _needs_a_module(value)}
    if not values:
        return job
    config = replace(target.config, text=job.config).without_constants(values)
    config = config.with_lines(*(f"CONSTANT {name} <- PgspecValueOf{name}" for name in values))
    modules = {
        "PgspecValues": render("PgspecValues", None, values=values),
        "PgspecSet": f"---- MODULE PgspecSet ----\nEXTENDS {job.root}, PgspecValues\n====\n",
    }
    return replace(job, root="PgspecSet", config=config.text, generated=job.generated | modules)


def stock_command(bench: Workbench, target: Target) -> str:
    """The command that checks the same thing with TLC alone."""
    job, jar = with_any_values(tlc_job(bench, target), target), find_jar()
    module, config = target.module, target.config.path
    if job.generated:
        folder = output_path(bench, target, "configs", "")
        for name, text in job.generated.items():
            write_text(folder / f"{name}.tla", text)
        module, config = folder / f"{job.root}.tla", folder / f"{job.root}.cfg"
        write_text(config, job.config)
    elif target.changed or (target.model and not target.is_quick):
        config = output_path(bench, target, "configs", ".cfg")
        write_text(config, target.config.text)
    library = os.pathsep.join(
        dict.fromkeys(str(each.path.parent) for each in target.sources.modules.values())
    )
    # TLC 2.18 takes even an absolute path from the module's folder.
    from_module = os.path.relpath(config.resolve(), module.parent.resolve())
    tlc = ["tlc2.TLC", *tlc_arguments(job, jar), "-config", from_module, str(module)]
    return shlex.join([*java_arguments(job, jar), f"-DTLA-Library={library}", *tlc])


def output_path(bench: Workbench, target: Target, folder: str, suffix: str) -> Path:
    name = target.name if target.model else target.module.stem
    inputs = (str(target.module), target.config.text, *([target.simulation] if target.simulation else []))
    variant = "" if target.is_quick else f"-{digest(*inputs)[:8]}"
    return bench.out / folder / f"{name}{variant}{suffix}"
