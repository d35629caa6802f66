"""What an exploration adds to a round of its recording: the accesses that no interleaving explains."""

from msgspec import Struct


class Access(Struct, frozen=True):
    process: int
    stores: bool
    value: int
    place: str
    word: str  # The C's expression for its address, if that is known


class Reordering(Struct, frozen=True):
    """`access` ran after the store `passed`, yet acted as if it came before."""

    access: Access
    passed: Access

    def __str__(self) -> str:
        access, passed = self.access, self.passed
        word = (access.word or passed.word).removeprefix("&") or "a word"
        other = f"process {passed.process}'s store of {passed.value} at {passed.place}"
        if access.stores:
            return (
                f"Process {access.process}'s store of {access.value} to {word} at {access.place} "
                f"ran after {other}, but was overwritten by it."
            )
        return (
            f"Process {access.process}'s load of {word} at {access.place} was stale: "
            f"it read {access.value}, and missed {other}."
        )


class Explored(Struct, frozen=True):
    round: int  # Of the exploration, which records only some
    seed: int | None  # None if it was exhaustive
    reordered: tuple[Reordering, ...]

    @property
    def sentences(self) -> list[str]:
        how = "an exhaustive exploration" if self.seed is None else f"an exploration with seed {self.seed}"
        causes = list(dict.fromkeys(map(str, self.reordered)))
        return [f"This is round {self.round} of {how}.", *(causes or ["It needs no stale atomic load."])]
