"""Long sequences as strings of letters, which TLC parses far faster than tuples."""

from collections.abc import Iterable, Sequence
from itertools import count, islice, product
from string import ascii_letters


def _by_letter(items: Sequence[str], width: int) -> str:
    if width == 0:
        return items[0]
    size = len(ascii_letters) ** (width - 1)
    fields = zip(ascii_letters, range(0, len(items), size), strict=False)
    parts = (f"{letter} |-> {_by_letter(items[start : start + size], width - 1)}" for letter, start in fields)
    return "[" + ",\n  ".join(parts) + "]"


class Codes:
    """Gives each of some TLA+ expressions a code of `width` letters."""

    def __init__(self, items: Sequence[str]) -> None:
        self.width = next(width for width in count(1) if len(ascii_letters) ** width >= len(items))
        # Nested records, in which the letters of a code lead to its item
        self.table = _by_letter(items, self.width) if items else "<<>>"
        self._codes = list(map("".join, islice(product(ascii_letters, repeat=self.width), len(items))))

    def spell(self, indexes: Iterable[int]) -> str:
        return "".join(map(self._codes.__getitem__, indexes))
