"""Is a model vacuous? A look-out notes each action and witness that TLC reaches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pgspec.base.files import shown
from pgspec.engines.tlc.job import TlcJob
from pgspec.engines.tlc.output import TlcOutput
from pgspec.jobs.wrappers import render
from pgspec.project.mechanism import Model
from pgspec.tla.config import Config


def with_look_out(job: TlcJob, model: Model, config: Config) -> TlcJob:
    """Notes each action and each witness when it is first reached."""
    additions = ["PROPERTY PgspecWatch"]
    if job.simulation:
        additions.append("CONSTRAINT PgspecRunning")
        if job.simulation.pace:
            config = config.without("SPECIFICATION|INIT|NEXT")
            additions.append("INIT Init NEXT PgspecNext")
    context = {"module": model.module.stem, "witnesses": model.witnesses, "simulation": job.simulation}
    return replace(
        job,
        root="PgspecCheck",
        config="\n".join([config.code, *additions, ""]),
        generated={"PgspecCheck": render("PgspecCheck", model.mechanism, **context)},
    )


def vacuity(model: Model, output: TlcOutput, reached: Sequence[str]) -> Iterator[str]:
    idle = output.idle_actions
    labels, taken = model.mechanism.sources.labels, {note[0] for note in output.noted("taken")}
    if never := [label for label in labels if label not in taken and label not in idle]:
        yield (
            f"never taken: {', '.join(never)}. If these constants rule that out, "
            f"say so in IdleActions, in {shown(model.mechanism.module)}"
        )
    if surprising := [label for label in labels if label in taken and label in idle]:
        yield f"taken, though IdleActions rules it out: {', '.join(surprising)}"
    if missed := [witness for witness in model.witnesses if witness not in reached]:
        files = {n: m.path for m in reversed(model.sources.modules.values()) for n in m.definitions}
        places = (f"{name} ({shown(files[name])}:{model.sources.definitions[name].line})" for name in missed)
        yield f"witness not reached: {', '.join(places)}"
