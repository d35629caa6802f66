"""The answers of `reach`, `needs` and `step`, as text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pgspec.jobs.ask.needs import Need
from pgspec.jobs.ask.reach import ReachResult
from pgspec.jobs.ask.walk import Choice, Walk
from pgspec.tla.trace import Trace
from pgspec.tla.values import format_constants
from pgspec.views import forms
from pgspec.views.backdrop import Backdrop
from pgspec.views.headline import headline
from pgspec.views.lanes import lay_out
from pgspec.views.story import printable, wrapped
from pgspec.views.summary import weak_scope


def paragraphs(texts: Sequence[str], width: int) -> str:
    return "\n".join(line for text in texts for line in wrapped(printable(text), width, "", "  "))


def tell_reach(result: ReachResult, width: int, full: bool) -> str:
    check = result.check
    warnings = [f"warning: {warning}" for warning in check.warnings]
    if result.trace:
        return forms.tell(result.trace, width, full) + paragraphs(warnings, width)
    if result.verdict == "undecided":
        return paragraphs([f"{check.model}: undecided: {'; '.join(check.problems) or check.violated}"], width)
    limits = "".join(f"; {limit}" for limit in (*check.limits, *weak_scope(check.weak_variables)))
    answer = (
        f"{check.model}: no, it cannot happen at this size. TLC visited all {check.distinct_states:,} states"
    )
    return paragraphs(
        [f"{answer}{limits}.", f"Constants: {format_constants(check.constants)}", *warnings], width
    )


def needs_rows(needs: Sequence[Need]) -> list[list[str]]:
    """With the headings first."""
    cells: dict[str, list[Need]] = {}
    for need in needs:
        cells.setdefault(need.safeguard, []).append(need)
    rows = [["safeguard", *dict.fromkeys(need.memory for need in needs), ""]]
    for name, row in cells.items():
        other = next((f"but see {need.needed_in}" for need in row if need.needed_in), "")
        words = (
            f"needed: {need.check.violated}" if need.verdict == "needed" else need.verdict for need in row
        )
        rows.append([name, *words, other])
    return rows


def needs_notes(needs: Sequence[Need]) -> Iterator[str]:
    first = needs[0].check
    sizes = {name: value for name, value in first.constants.items() if name not in ("Omit", "Memory")}
    yield f"Each is omitted alone from {first.model}, with {format_constants(sizes)}."
    yield f'"Not needed" is only for that size, and for {", ".join(first.checked)}.'
    for scope in weak_scope(needs[-1].check.weak_variables):
        yield f"Under {needs[-1].memory}, {scope}."
    yield from dict.fromkeys(f"Undecided: {need.problem}." for need in needs if need.problem)
    if example := next((need for need in needs if need.verdict == "needed"), None):
        yield f"To see why one is needed, `pgspec show` its trace, such as {example.check.trace_path}"


class WalkTeller:
    def __init__(self, walk: Walk, backdrop: Backdrop, width: int) -> None:
        self.walk, self.backdrop, self.width = walk, backdrop, width

    def sentence(self, choice: Choice, after: Sequence[Choice]) -> str:
        if not after:
            return format_constants(choice.step.state)
        lanes = lay_out(replace(self.walk.trace(), steps=(after[-1].step, choice.step)), self.backdrop)
        row, broken = (
            lanes.rows[-1],
            ", ".join(name for name in choice.broken if name not in after[-1].broken),
        )
        text = f"{lanes.names[choice.step.process]} {row.text}".strip()
        return f"{text} [{row.action}]" + (f" BREAKS {broken}" if broken else "")

    def _ending(self, trace: Trace) -> Iterator[str]:
        lanes = lay_out(replace(trace, steps=trace.steps[-1:]), self.backdrop)
        names = list(lanes.names.values())
        yield from (
            f"{names[span.lane]} waits for {span.what}." for span in lanes.spans if span.kind == "wait"
        )
        if trace.violated:
            yield f"{headline(trace, self.backdrop, lanes).ending} {trace.meaning}"
        elif not self.walk.choices:
            yield "No process can move."

    def menu(self) -> str:
        taken = self.walk.taken
        if len(taken) > 1:
            texts = [f"Step {len(taken) - 1}: {self.sentence(taken[-1], taken[:-1])}"]
        else:
            texts = ["At the start" if taken else "Choose an initial state"]
        lines = [paragraphs([*texts, *(self._ending(self.walk.trace()) if taken else ())], self.width)]
        for number, choice in enumerate(self.walk.choices, start=1):
            lines += wrapped(printable(self.sentence(choice, taken)), self.width, f"{number:>3}. ")
        return "\n".join(lines)
