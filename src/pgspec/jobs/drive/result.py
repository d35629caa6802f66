"""What a replay through a real server found."""

from dataclasses import dataclass, field
from pathlib import Path

from pgspec.jobs.replay.result import ReplayResult


@dataclass(frozen=True)
class DriveResult(ReplayResult):
    server: str | None = None  # Its version
    # Of the edges replayed, by label: those on which the backend stood still, since the binary has
    # no stop there; and those that the extension took for it.
    unmoved: dict[str, int] = field(default_factory=dict)
    played: dict[str, int] = field(default_factory=dict)
    waits: int = 0  # A process that the spec blocks, in each state in which it does
    waits_tried: int = 0
    compared: tuple[str, ...] = ()  # The fields of Shared
    not_compared: tuple[str, ...] = ()
    limits: str = ""
    hint: str = ""
    script: Path | None = None

    @property
    def edges_apart(self) -> int:
        return sum(self.unmoved.values()) + sum(self.played.values())

    def to_json(self) -> dict[str, object]:
        return super().to_json() | {
            "server": self.server,
            "edges_apart": self.edges_apart,
            "unmoved": self.unmoved,
            "played": self.played,
            "waits": self.waits,
            "waits_tried": self.waits_tried,
            "compared": self.compared,
            "not_compared": self.not_compared,
            "limits": self.limits,
            "function": (self.finding and self.finding.place) or None,
            "script": self.script and str(self.script),
        }
