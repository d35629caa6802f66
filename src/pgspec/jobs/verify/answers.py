"""Each finding, held against the results of one run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from pgspec.base.errors import Status, overall
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.prove.obligations import ProveResult
from pgspec.jobs.replay.result import ReplayResult
from pgspec.jobs.verify.verifying import Result
from pgspec.project.findings import Finding
from pgspec.project.mechanism import Mechanism
from pgspec.project.server_binding import servers_followed


@dataclass(frozen=True)
class Answer:
    finding: Finding
    checks: dict[str, CheckResult]  # Of its models, as far as they were run
    proofs: list[ProveResult]
    status: Status
    servers: dict[str, tuple[str, ...]]  # See servers_followed. It is no result of this run.

    @property
    def confirmed(self) -> bool:
        return self.status is Status.OK

    def to_json(self) -> dict[str, object]:
        stated = asdict(self.finding)
        return {"finding": stated.pop("name"), **stated, "confirmed": self.confirmed, "servers": self.servers}


def _answer(mechanism: Mechanism, finding: Finding, results: Sequence[Result]) -> Answer:
    evidence = [
        r for r in results if isinstance(r, CheckResult | ReplayResult) and r.model in finding.all_models
    ]
    checks = {result.model: result for result in evidence if isinstance(result, CheckResult)}
    proofs = [
        result for result in results if isinstance(result, ProveResult) and result.core in finding.proofs
    ]
    missing = {*finding.all_models, *finding.proofs} - {*checks, *(proof.core for proof in proofs)}
    statuses = [*(result.status for result in evidence), *(proof.status for proof in proofs)]
    status = overall([*statuses, *(Status.UNDECIDED for _ in missing)])
    return Answer(finding, checks, proofs, status, servers_followed(mechanism, finding.name))


def answers(mechanisms: Sequence[Mechanism], results: Sequence[Result]) -> list[Answer]:
    """Those about PostgreSQL as it is shipped come first, and in each part the unsafe."""
    found = (_answer(mechanism, each, results) for mechanism in mechanisms for each in mechanism.findings)
    return sorted(found, key=lambda answer: (not answer.finding.shipped, answer.finding.safe))
