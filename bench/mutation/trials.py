"""Putting a mutant through the checks, and remembering each outcome."""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from pgspec.base.cache import cache_dir, digest
from pgspec.base.errors import ToolError
from pgspec.base.files import write_text
from pgspec.jobs.replay.replaying import replayed_by_default
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import Mechanism

from .checks import SHARE_OF_STRESS, Check, Exploration, Outcome, Replay, Sanitizer, Undecided, Validation
from .operators import Mutant
from .programs import DoesNotBuild, Way, WeakWay

STAGES = ("replay", "validation", "sanitizer")
ORDER_STAGES = ("exploration", "longer exploration")
LONGER = 10  # Times the rounds


@dataclass(frozen=True)
class Fate:
    verdict: str  # The stage that caught it, "same code", "survived" or "undecided"
    detail: str = ""


def _stored_at(*key: object) -> Path:
    return cache_dir() / "mutants" / digest(*key)


def _remembered(path: Path, work: Callable[[], Outcome]) -> Outcome:
    if not path.exists():
        write_text(path, json.dumps(asdict(work())))
    return Outcome(**json.loads(path.read_text()))


class Trials:
    """For the mutants of one mechanism."""

    def __init__(self, bench: Workbench, mechanism: Mechanism, scratch: Path) -> None:
        def way(name: str, cflags: str = "") -> Way:
            return Way(mechanism.project.c_reference, f"{mechanism.name}-{name}", scratch, cflags)

        self.scratch, self.plain = scratch, way("plain")

        def runs(file: str) -> list[str]:
            path = mechanism.project.c_reference / mechanism.name / file
            return [line for line in path.read_text().splitlines() if line.strip()] if path.exists() else []

        replay, record = way("replay"), way("record")
        sanitized, delayed = way("plain", "-fsanitize=thread"), way("record", "-fsanitize=thread")
        guarded = way("plain", "-fsanitize=address,undefined -fno-sanitize-recover=all")
        graphs = [model for model in mechanism.models.values() if replayed_by_default(model, None)]
        weak = WeakWay(mechanism.project.c_reference, f"{mechanism.name}-explore", scratch)
        explorations = [plan for plan in mechanism.explorations.values() if not plan.omit]
        self.checks: list[Check] = [
            *(Replay(bench, model, replay) for model in sorted(graphs, key=lambda model: model.states or 0)),
            *(Validation(bench, plan, record) for plan in mechanism.recordings.values() if not plan.omit),
            *(Sanitizer(line, sanitized, SHARE_OF_STRESS) for line in runs("stress.args")),
            *(Sanitizer(line, guarded, SHARE_OF_STRESS) for line in runs("stress.args")),
            *(Sanitizer(line, delayed) for line in ("--rounds 200", *runs("delayed.args"))),
            *(Exploration(bench, plan, weak) for plan in explorations),
            *(Exploration(bench, plan, weak, LONGER) for plan in explorations if not plan.exhaustive),
        ]
        self._built: dict[Way, tuple[Mutant | None, Path]] = {}
        self._unchanged_code = cache(
            lambda file: self.plain.machine_code((self.plain.root / file).read_text())
        )

    def _program(self, way: Way, mutant: Mutant | None) -> Path:
        if way not in self._built or self._built[way][0] != mutant:
            self._built[way] = mutant, way.build(mutant)
        return self._built[way][1]

    def _path(self, check: Check, mutant: Mutant | None) -> Path:
        return _stored_at(check.stage, check.identity, check.way.identity, mutant and mutant.text)

    def _outcome(self, check: Check, mutant: Mutant | None) -> Outcome:
        def work() -> Outcome:
            usual_seconds = self._outcome(check, None).cpu_seconds if mutant else None
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                outcome = check.run(self._program(check.way, mutant), Path(folder), usual_seconds)
            if outcome.caught and not mutant:  # It would seem to catch every mutant.
                raise ToolError(f"the unchanged C fails {check.stage} {check.name}: {outcome.caught}")
            return outcome

        return _remembered(self._path(check, mutant), work)

    def _has_other_code(self, mutant: Mutant) -> bool:
        def work() -> Outcome:
            same = self.plain.machine_code(mutant.text) == self._unchanged_code(mutant.file)
            return Outcome(None if same else "differs")

        return bool(_remembered(_stored_at(self.plain.identity, mutant.text), work).caught)

    def fate(self, mutant: Mutant, stages: Sequence[str] = STAGES) -> Fate:
        """A memory order often makes no difference to this machine's code, so it is only explored."""
        doubt = None
        try:
            if mutant.operator == "order":
                stages = ORDER_STAGES
            elif not self._has_other_code(mutant):
                return Fate("same code")
            for stage in stages:
                checks = [check for check in self.checks if check.stage == stage]
                for check in sorted(checks, key=lambda check: not self._path(check, mutant).exists()):
                    try:
                        if caught := self._outcome(check, mutant).caught:
                            return Fate(stage, f"{check.name}: {caught}")
                    except Undecided as error:
                        doubt = f"{check.name}: {error}"
        except DoesNotBuild as error:
            raise ToolError(f"{mutant.name} does not build:\n{error}") from None
        return Fate("undecided", doubt) if doubt else Fate("survived")
