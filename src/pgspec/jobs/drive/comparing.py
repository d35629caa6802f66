"""The server's shared memory, held against the spec's."""

from pgspec.jobs.drive.stage import Memory, Stage
from pgspec.tla.values import format_value


class Mismatch(Exception):
    pass


class Comparison:
    def __init__(self, stage: Stage, spec: Memory) -> None:
        self._stage, self._seen = stage, stage.memory(mover=0)
        self.fields = [field for field in spec if field in self._seen]
        self.unsettled: dict[int, tuple[str, ...]] = {}  # Left out until that process's next step

    def look(self, mover: int) -> None:
        self._seen = self._stage.memory(mover)

    def _differing(self, spec: Memory) -> list[str]:
        differing = (field for field in self.fields if self._seen[field] != spec[field])
        return [field for field in differing if not any(field in each for each in self.unsettled.values())]

    def differences(self, spec: Memory) -> str:
        return "; ".join(
            f"{field} is {format_value(self._seen[field])} in the server, "
            f"but {format_value(spec[field])} in the spec"
            for field in self._differing(spec)
        )

    def differing_words(self, spec: Memory) -> dict[str, tuple[str, int]]:
        """Each with its field and its place there."""
        return {
            word: (field, index + 1)
            for field in self._differing(spec)
            for index, word in enumerate(self._stage.words(field))
            if self._seen[field][index] != spec[field][index]
        }

    def require(self, spec: Memory) -> None:
        if differences := self.differences(spec):
            raise Mismatch(differences)
