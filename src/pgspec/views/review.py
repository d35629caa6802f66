"""A review, and drift, as text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from pgspec.jobs.review.diffs import OUTSIDE, UNKNOWN
from pgspec.jobs.review.drift import Drift
from pgspec.jobs.review.reviewing import Gap, Review, Touch
from pgspec.views.backdrop import Backdrop
from pgspec.views.story import GLUE, printable, wrapped

Paragraph = tuple[int, str]  # With its depth
CLOSING = (
    "This says where to look, and not that the patch is safe. Nothing was checked, and a patch can break a "
    "mechanism from a caller or a callee."
)


def _touch(touch: Touch, review: Review) -> Iterator[Paragraph]:
    source, lines, guide = touch.source, touch.lines, Backdrop.of_mechanism(touch.mechanism).guide
    when = f"as it was until {source.until}, and not on master" if source.until else f"as at {source.commit}"
    yield 0, f"{touch.mechanism.name}: {touch.mechanism.title}, {when}"
    today = {
        function.name for other in review.touches if not other.source.until for function in other.functions
    }
    if source.until and today.issuperset(function.name for function in touch.functions):
        yield 1, f"For a patch to an older branch, it has {', '.join(f.name for f in touch.functions)} too."
        return
    yield 1, f"Changed functions, and their labels in {touch.spec}:"
    for function in touch.functions:
        labels = (f"{name}{GLUE}({lines[name]})" for name in function.labels if name in lines)
        yield 2, f"{function.name}: {', '.join(labels)}"
    if safeguards := touch.safeguards:
        yield 1, "Safeguards there:"
        for name, model in safeguards.items():
            rule = guide and guide.safeguards.get(name)
            without = model and f"Without it: pgspec{GLUE}show{GLUE}{model}"
            yield 2, " ".join(filter(None, (f"{name}: {rule}." if rule else f"{name}.", without)))
    yield (
        1,
        "Next, in a project of your own (pgspec init DIR), change those labels as the patch does, and run:",
    )
    yield from ((2, command) for command in touch.commands)


def _synchronization(review: Review) -> Iterator[Paragraph]:
    yield 0, "Changed lines with a lock, a barrier or an atomic:" + " none" * (not review.synchronization)
    places = groupby(review.synchronization, key=lambda each: (each[0].file, each[0].function, each[2]))
    for (file, function, modelled), found in places:
        place = file if function in (OUTSIDE, UNKNOWN) else f"{file}, {function}"
        yield 1, place + " (not modelled)" * (not modelled and function != UNKNOWN)
        yield from ((2, f"{line.number} {kind} {line.sign} {line.code}") for line, kind, _ in found)


def _gap(gap: Gap) -> str:
    parts = [", ".join(gap.functions), "code outside any function" * gap.declarations]
    if gap.unplaced:
        span = "-".join(map(str, dict.fromkeys((gap.unplaced[0], gap.unplaced[-1]))))
        parts.append(
            f"a function that the diff does not name, at {span}" + " (--repo can tell)" * bool(gap.near)
        )
    near = f" Other parts of this file are in {', '.join(gap.near)}." if gap.near else ""
    return f"{gap.file}: {'; '.join(filter(None, parts))}.{near}"


def _gaps(gaps: Sequence[Gap]) -> Iterator[Paragraph]:
    """The nearest to a spec first."""
    yield 0, "Not covered by any spec:"
    told = [gap for gap in gaps if gap.functions or gap.unplaced or (gap.near and gap.declarations)]
    yield from ((1, _gap(gap)) for gap in sorted(told, key=lambda gap: not gap.near))
    if rest := [gap.file for gap in gaps if gap not in told]:
        yield 1, f"Declarations, or no C: {', '.join(rest)}."


def _text(sections: Iterable[Iterable[Paragraph]], width: int) -> str:
    def lines(depth: int, text: str) -> list[str]:
        glued = GLUE.join(map(printable, text.split(GLUE)))
        return wrapped(glued, width, "  " * depth, "  " * (depth + 2 * bool(depth)))

    return "\n\n".join("\n".join(line for each in section for line in lines(*each)) for section in sections)


def tell_review(review: Review, width: int) -> str:
    unsure = any(gap.unplaced and gap.near for gap in review.gaps)
    nothing = (
        "It may change a modelled function: see below." if unsure else "It changes no modelled function."
    )
    sections: list[Iterable[Paragraph]] = [
        *([[(0, commit) for commit in review.read]] if review.read else []),
        *((_touch(touch, review) for touch in review.touches) if review.touches else [[(0, nothing)]]),
        _synchronization(review),
        *([_gaps(review.gaps)] if review.gaps else []),
        [*((0, f"warning: {warning}") for warning in review.warnings), (0, CLOSING)],
    ]
    return _text(sections, width)


def _drift(drift: Drift) -> Iterator[Paragraph]:
    source, count = drift.source, len(drift.changes)
    span = f"since {source.commit}" + (f", until {source.until} removed the design" if source.until else "")
    yield 0, f"{source.mechanism.name}: {count or 'no'} commit{'s' * (count != 1)} to its functions {span}"
    for change in drift.changes:
        yield 1, f"{change.commit.hash} {change.commit.date} {change.commit.subject}"
        yield 2, ", ".join(change.functions) + (f" ({', '.join(change.kinds)})" if change.kinds else "")
    if drift.missing:
        yield 1, f"No longer there: {', '.join(drift.missing)}"


def tell_drift(drifts: Sequence[Drift], width: int) -> str:
    return _text(map(_drift, drifts), width)
