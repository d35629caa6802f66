"""A trace or a rejection as text: who moved, where, and only what changed."""

import re
import textwrap
from collections.abc import Iterator

from pgspec.jobs.validate.rejection import Rejection, Thread
from pgspec.tla.trace import CUT_SHORT, Step, Trace, changes, with_closing_step
from pgspec.tla.values import Value, entries, format_value

MAIL_WIDTH = 72
GLUE = "\0"  # A space at which a line should not break


def printable(text: str) -> str:
    """A file from elsewhere must not send escape codes to the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def wrapped(text: str, width: int, first: str = "", rest: str | None = None) -> list[str]:
    rest = " " * len(first) if rest is None else rest
    lines = textwrap.wrap(text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
    return [line.replace(GLUE, " ") for line in lines] or [first.rstrip()]


def _assignments(pairs: list[tuple[str, Value]], room: int) -> str:
    """Each stays on one line if it can."""
    items = [printable(f"{name} = {format_value(value)}") for name, value in pairs]
    return ", ".join(item.replace(" ", GLUE) if len(item) < room else item for item in items)


def what_changed(trace: Trace, before: Step, step: Step) -> list[tuple[str, Value]]:
    """Shared variables first. The mover's own come without its index, and its pc not at all."""
    shared, own = [], []
    for change in changes(before.state, step.state):
        movers = step.process is not None and change.path[:1] == (step.process,)
        if change.variable == "pc" and (movers or (step.action and not change.path)):
            continue
        if movers and change.variable in trace.process_locals:
            own.append(
                (change.variable + change.place.removeprefix(f"[{format_value(change.path[0])}]"), change.new)
            )
        else:
            shared.append((change.variable + change.place, change.new))
    return shared + own


def _steps(trace: Trace, width: int, start: int = 1) -> Iterator[str]:
    shown = trace.steps[start:]
    columns = [
        len(str(len(trace.steps))),
        *(max((len(getattr(s, key) or "") for s in shown), default=0) for key in ("actor", "action")),
    ]
    for number, step in enumerate(shown, start=start):
        if trace.loop == number - 1:
            yield "--- the loop starts here ".ljust(width, "-")
        cells = [
            str(number).rjust(columns[0]),
            (step.actor or "").ljust(columns[1]),
            (step.action or "").ljust(columns[2]),
        ]
        lead = printable(" ".join(cell for cell in cells if cell)) + "  "
        indent = " " * min(len(lead), width // 2)
        text = _assignments(what_changed(trace, trace.steps[number - 1], step), width - len(indent))
        if len(lead) > len(indent):
            yield from wrapped(lead, width, rest="    ")
            lead = indent
        if text or lead != indent:
            yield from wrapped(text, width, lead, indent)
    if trace.loop == len(trace.steps) - 1:
        yield "--- nothing need ever happen again ".ljust(width, "-")
    elif trace.loop is not None:
        yield f"--- the loop is closed: back to step {trace.loop + 1}, for ever ".ljust(width, "-")


def _values(state: dict[str, Value], names: list[str], width: int) -> Iterator[str]:
    for name in names:
        whole, parts = f"{name} = {format_value(state[name])}", entries(state[name])
        if len(whole) <= width - 2 or not parts:
            yield from wrapped(printable(whole), width, "  ", "      ")
        else:
            pairs = [(f"{name}[{format_value(key)}]", part) for key, part in parts.items()]
            yield from wrapped(_assignments(pairs, width - 4), width, "  ", "  ")


def tell_trace(trace: Trace, width: int = MAIL_WIDTH, waiting: str = "") -> str:
    def paragraph(text: str, label: str = "") -> list[str]:
        return [*wrapped(printable(text), width, label), ""] if text else []

    trace = with_closing_step(trace)
    constants = [(name, trace.constants[name]) for name in sorted(trace.constants) if name != "Omit"]
    verdict = (
        "deadlock" if trace.violated == "Deadlock" else trace.violated and f"{trace.violated} is violated"
    )
    lines = paragraph(": ".join(part for part in (trace.model, verdict) if part))
    lines += paragraph(trace.question, "Question:  ")[:-1]
    lines += paragraph(", ".join(trace.omitted), "Omitted:   ")[:-1]
    if constants:
        lines += [*wrapped(_assignments(constants, width - 12), width, "Constants: "), ""]

    first, last = trace.steps[0].state, trace.steps[-1].state
    if not trace.question:  # For a catalogue model it is the spec's Init, and only noise.
        lines += ["At first:", *_values(first, list(first), width), ""]
    if len(trace.steps) > 1 or trace.loop is not None:
        lines += [*_steps(trace, width), ""]

    if trace.violated:
        lines += paragraph(
            f"{verdict[0].upper()}{verdict[1:]}. {trace.meaning and 'It says: '}{trace.meaning}"
        )
    lines += paragraph(waiting and f"Left waiting: {waiting}")
    if involved := [name for name in trace.involved if last.get(name, ()) != ()]:
        lines += ["The values at the end:", *_values(last, involved, width)]
        final = changes(last, trace.steps[-2].state) if len(trace.steps) > 1 and trace.loop is None else ()
        if earlier := [(c.variable + c.place, c.new) for c in final if c.variable in involved]:
            lines += ["and before the last step:", *wrapped(_assignments(earlier, width - 4), width, "  ")]
        lines.append("")
    lines += paragraph(trace.explanation)
    lines += paragraph(CUT_SHORT if trace.is_cut else "")
    return "\n".join(lines).rstrip() + "\n"


def _thread(thread: Thread, actors: dict[int, str], width: int) -> Iterator[str]:
    event = thread.next_event
    if event is None and thread.spec_label == "Done":
        yield f"{thread.actor} has finished."
        return
    yield thread.actor
    did = f"{event.text}, line {event.line} of the recording" if event else "nothing more"
    yield from wrapped(did + (f" ({thread.c_place})" if thread.c_place else ""), width, "  the C did:   ")
    if thread.waits_for:
        yield from wrapped(
            f"a step of {' and '.join(actors[p] for p in thread.waits_for)} that is unexplained",
            width,
            "  but after:   ",
        )
        return
    if thread.spec_label in (None, "Done"):
        allowed = "nothing: it has " + ("finished" if thread.spec_label else "no such process")
    else:
        choices = [*thread.allowed[:8], *(["..."] if len(thread.allowed) > 8 else [])]
        allowed = " or ".join(choices) or f"nothing: it is blocked at {thread.spec_label}"
        allowed += f" ({thread.spec_place})"
    yield from wrapped(allowed, width, "  spec allows: ")


def tell_rejection(rejection: Rejection, width: int = MAIL_WIDTH, last_steps: int | None = None) -> str:
    lines = wrapped(
        f"Round {rejection.round}, which ends at line {rejection.line}, is rejected. "
        f"The spec explains {rejection.explained} of its {rejection.events} events.",
        width,
    )
    start = 1 if last_steps is None else max(1, rejection.explained - last_steps + 1)
    if rejection.omitted:
        lines += wrapped(f"The C was run without: {', '.join(rejection.omitted)}.", width)
    if not rejection.exhaustive:
        lines.append("Only the likeliest orders were tried, so it may explain more.")
    if rejection.explained:
        heading = "The longest prefix that it explains" + (" ends:" if start > 1 else ":")
        lines += ["", heading, *_steps(rejection.prefix, width, start)]
    lines.append("")
    actors = {thread.process: thread.actor for thread in rejection.threads}
    for thread in rejection.culprits_first:
        lines += _thread(thread, actors, width)
    for difference in rejection.memory:
        lines += wrapped(difference, width, rest="  ")
    if rejection.damage:
        lines += ["", *wrapped(f"The C's own check failed: {printable(rejection.damage)}", width)]
    if rejection.explored:
        lines.append("")
        for sentence in rejection.explored.sentences:
            lines += wrapped(printable(sentence), width, rest="  ")
    return "\n".join(lines) + "\n"
