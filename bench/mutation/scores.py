"""The benchmark's tables, given each mutant's fate and the labels of the survivors."""

import tomllib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .operators import Mutant
from .trials import ORDER_STAGES, STAGES, Fate

Fates = dict[Mutant, Fate]


@dataclass(frozen=True)
class Labels:
    """Reasons, by the mutant's name."""

    equivalent: dict[str, str]
    missed: dict[str, str]

    @staticmethod
    def load(path: Path) -> "Labels":
        groups = tomllib.loads(path.read_text())

        def reasons(kind: str) -> dict[str, str]:
            return {name: group["reason"] for group in groups.get(kind, ()) for name in group["mutants"]}

        return Labels(reasons("equivalent"), reasons("missed"))


def _column(mutant: Mutant, fate: Fate, labels: Labels) -> str:
    """What is undecided or has no label counts as missed."""
    if fate.verdict == "survived" and mutant.name in labels.equivalent:
        return "equivalent"
    return "missed" if fate.verdict in ("survived", "undecided") else fate.verdict


def _row(title: str, counts: Counter[str], columns: Sequence[str]) -> str:
    caught = sum(counts[stage] for stage in (*STAGES, *ORDER_STAGES))
    share = f"{caught / (caught + counts['missed']):.1%}" if caught + counts["missed"] else ""
    return f"| {' | '.join(map(str, (title, counts.total(), *(counts[c] for c in columns), share)))} |"


def _table(fates: Fates, labels: Labels, columns: Sequence[str], *keys: Callable[[Mutant], str]) -> str:
    lines = [f"| | Mutants | {' | '.join(c.capitalize() for c in columns)} | Caught |"]
    lines.append("| --- " + "| ---: " * (len(columns) + 2) + "|")
    for key in keys:
        for title in sorted(set(map(key, fates))):
            counts = Counter(_column(m, fate, labels) for m, fate in fates.items() if key(m) == title)
            lines.append(_row(title, counts, columns))
    everything = Counter(_column(mutant, fate, labels) for mutant, fate in fates.items())
    return "\n".join([*lines, _row("All", everything, columns)])


def tables(fates: Fates, labels: Labels) -> str:
    def mechanism(mutant: Mutant) -> str:
        return mutant.file.partition("/")[0]

    orders = {mutant: fate for mutant, fate in fates.items() if mutant.operator == "order"}
    others = {mutant: fate for mutant, fate in fates.items() if mutant not in orders}
    columns = ("same code", "equivalent", *STAGES, "missed")
    main = _table(others, labels, columns, mechanism, lambda mutant: f"`{mutant.operator}`")
    return f"{main}\n\nMemory orders\n\n{_table(orders, labels, (*ORDER_STAGES, 'missed'), mechanism)}"


def problems(fates: Fates, labels: Labels, possible: Collection[str]) -> Iterator[str]:
    for mutant, fate in fates.items():
        if fate.verdict == "undecided":
            yield f"undecided: {mutant.name}: {fate.detail}"
        elif fate.verdict == "survived" and mutant.name not in labels.equivalent | labels.missed:
            yield f"survived, and has no label: {mutant.name}"
        elif fate.verdict in (*STAGES, *ORDER_STAGES) and mutant.name in labels.equivalent:
            yield f"labelled equivalent, but caught: {mutant.name}: {fate.detail}"
    files = {mutant.file for mutant in fates}
    for name in labels.equivalent | labels.missed:
        if name.partition(" ")[0] in files and name not in possible:
            yield f"labelled, but there is no such mutant: {name}"
