"""Validation's first pass: the spec takes each round's likeliest sequence, with no search."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice, product
from string import ascii_letters

from pgspec.binding import shared_memory
from pgspec.rounds import LoggedRound
from pgspec.search import Search
from pgspec.tla.values import Value, format_value

ENDED = re.compile(r'\\"ended\\", (\d+), \{(.*?)\}, \[(.*)\]')
WORTH_OPTIMIZING = 150_000  # Events


@dataclass(frozen=True)
class Followed:
    explained: set[int]  # The rounds' numbers
    witnesses: set[str]
    idle: frozenset[Value]


def _by_letter(items: Sequence[str], width: int) -> str:
    """Nested records, in which the letters of the n-th code lead to the n-th item."""
    if width == 0:
        return items[0]
    size = len(ascii_letters) ** (width - 1)
    fields = zip(ascii_letters, range(0, len(items), size), strict=False)
    parts = (f"{letter} |-> {_by_letter(items[start : start + size], width - 1)}" for letter, start in fields)
    return "[" + ",\n  ".join(parts) + "]"


def follow_sequences(search: Search, rounds: Sequence[LoggedRound]) -> Followed:
    """Each of the rounds must have a sequence."""
    events = [format_value(tuple(event)) for event in search.recording.numbered_events]
    width = next(width for width in count(1) if len(ascii_letters) ** width >= len(events))
    codes = ["".join(letters) for letters in islice(product(ascii_letters, repeat=width), len(events))]
    texts = ["".join(map(codes.__getitem__, round_.sequence or ())) for round_ in rounds]
    job = search.job(
        "PgspecSequence",
        rounds[0].number,
        "VIEW PgspecPlace",
        events=_by_letter(events, width),
        rounds=texts,
        width=width,
        witnesses=search.witnesses,
    )
    large = sum(map(len, texts)) >= WORTH_OPTIMIZING * width
    output = search.exhaust(replace(job, large=large, heap="1g"))

    followed = Followed(set(), set(), output.idle_actions)
    for ended in filter(None, map(ENDED.search, output.notes)):
        round_, memory = rounds[int(ended[1]) - 1], shared_memory(ended[3])
        if memory is not None and {field for field in memory.items() if field[1]} == round_.shared:
            followed.explained.add(round_.number)
            followed.witnesses.update(re.findall(r"\w+", ended[2]))
    return followed
