"""Reading a binding's values as TLC prints them. They come by the million, so no general parser is used."""

import re
from functools import lru_cache

INTEGERS = r"<< ?((?:-?\d+(?:, )?)*)>>"
FIELD = re.compile(rf"(\w+) \|-> {INTEGERS}")


@lru_cache(maxsize=2**16)
def integers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(", "))) if text else ()


def shared_memory(record: str) -> dict[str, tuple[int, ...]] | None:
    """None if some field is not a sequence of integers."""
    fields = FIELD.findall(record)
    return {name: integers(text) for name, text in fields} if len(fields) == record.count("|->") else None
