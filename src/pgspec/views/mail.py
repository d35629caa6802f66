"""A counterexample as a short mail: the conclusion, the steps that matter in plain words, and its grounds."""

import re
import shlex
from collections.abc import Iterator
from itertools import groupby

from pgspec.base.files import name_within, read_text
from pgspec.project.folders import Project
from pgspec.project.mechanism import Model
from pgspec.tla.trace import Trace
from pgspec.tla.values import Value, format_constants
from pgspec.views.backdrop import Backdrop
from pgspec.views.headline import Headline, headline
from pgspec.views.key_steps import by_importance
from pgspec.views.lanes import Lanes, shortened
from pgspec.views.story import printable, wrapped

MAX_LINES, MAX_STEPS, MIN_STEPS = 45, 15, 6


def _setting(value: Value) -> str:
    return ",".join(sorted(map(str, value))) if isinstance(value, frozenset) else str(value)


def _command(trace: Trace, model: Model) -> str:
    changed = {n: v for n, v in trace.constants.items() if model.config.constants.get(n, v) != v}
    settings = (word for name, value in changed.items() for word in ("--set", f"{name}={_setting(value)}"))
    return shlex.join(["pgspec", "show", model.name, *settings])


def _conclusion(trace: Trace, words: Headline) -> Iterator[str]:
    facts = dict(words.facts)
    answer = re.sub(r"^(?:No|Yes)[:.] (.)", lambda first: first[1].upper(), facts.pop("What went wrong", ""))
    broken = trace.meaning and f"This breaks the promise: {trace.meaning[0].lower()}{trace.meaning[1:]}"
    yield " ".join(filter(None, (f"{trace.model}:", answer, broken or f"{words.verdict}.")))
    yield from (f"{heading}: {text}" for heading, text in facts.items() if heading != "Promise broken")


def _is_edited(model: Model) -> bool:
    """Whether the spec is other than the one that a reader's pgspec has."""
    spec = model.sources.algorithm
    shipped = spec and Project.packaged().root / name_within(model.mechanism.project.root, spec.path)
    return bool(spec and shipped and not (shipped.is_file() and read_text(shipped) == spec.text))


def _grounds(trace: Trace, model: Model) -> Iterator[str]:
    if not trace.explanation and trace.loop is None:
        last = trace.steps[-1].state
        if values := {n: last[n] for n in trace.involved if n not in (*trace.process_locals, "pc")}:
            yield f"At the end: {shortened(format_constants(values), 200)}."
    if _is_edited(model):
        yield "This is from a spec of our own. With it, to repeat this, and with --full for every step:"
        return
    finding = model.finding()
    if finding and finding.mend and model.name in finding.models:
        yield f"The mend: {finding.mend}"
    sources = "; ".join(map(str, finding.rests_on)) if finding else model.source
    grounds = f"This is from a model that rests on {sources}." if sources else "This is from a model."
    yield f"{grounds} {finding.caveat}" if finding else grounds
    yield "To repeat it, with --full for every step:"


def _steps(trace: Trace, lanes: Lanes, kept: set[int], width: int) -> Iterator[str]:
    names, digits = list(lanes.names.values()), len(str(len(trace.steps) - 1))

    def actor(number: int) -> str:
        return names[lanes.rows[number].lane or 0]

    for is_kept, run in groupby(range(1, len(trace.steps)), key=kept.__contains__):
        numbers = list(run)
        for number in numbers if is_kept else ():
            row, again = lanes.rows[number], "From here on, for ever: " * (trace.loop == number - 1)
            text = f"{again}{actor(number)} {row.text or row.action}."
            yield from wrapped(printable(text), width, f"{number:>{digits + 1}}. ")
        if not is_kept:
            actors = ", ".join(dict.fromkeys(map(actor, numbers)))
            yield from wrapped(
                printable(f"({len(numbers)} step{'s' * (len(numbers) > 1)} of {actors})"),
                width,
                " " * (digits + 3),
            )


def write_mail(trace: Trace, backdrop: Backdrop, lanes: Lanes, model: Model, width: int) -> str:
    """With as many of the weightiest steps as fit."""
    assert backdrop.guide and backdrop.sources
    words = headline(trace, backdrop, lanes)
    head, tail = (
        [line for paragraph in part for line in wrapped(printable(paragraph), width)]
        for part in (_conclusion(trace, words), _grounds(trace, model))
    )
    ending = wrapped(words.ending, width) if trace.loop is not None or trace.violated == "Deadlock" else []
    ranked = by_importance(trace, backdrop.sources, backdrop.guide)
    always = {len(trace.steps) - 1, *([] if trace.loop is None else [trace.loop + 1])}
    for count in range(MAX_STEPS, MIN_STEPS - 1, -1):
        steps = list(_steps(trace, lanes, {*ranked[:count]} | always, width))
        lines = [*head, "", *steps, *ending, "", *tail, printable(_command(trace, model))]
        if len(lines) <= MAX_LINES:
            break
    return "\n".join(lines) + "\n"


def write_walk(trace: Trace, lanes: Lanes, width: int) -> str:
    """Every step of a behaviour that breaks no promise."""
    head = " ".join(filter(None, (f"{trace.model}:", trace.question or "a behaviour.", trace.explanation)))
    steps = _steps(trace, lanes, set(range(len(trace.steps))), width)
    constants = wrapped(printable(f"Constants: {format_constants(trace.constants)}"), width, rest="  ")
    return "\n".join([*wrapped(printable(head), width), "", *steps, "", *constants]) + "\n"
