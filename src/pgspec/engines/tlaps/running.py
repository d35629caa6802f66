"""Finding and running tlapm."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pgspec.base.errors import ToolError
from pgspec.base.runner import Runner

UNSOUND = re.compile(r"1\.[0-5]\.")  # 1.4.5 and 1.5.0 can prove FALSE, and none of these has --strict.
STRETCH = "4"  # Its limits are in wall time, which a busy machine uses up.
FAILED = re.compile(r"@!!loc:(\d+:.*)\n@!!status:(?:failed|interrupted)")
PROVED = re.compile(r"@!!loc:(\d+:.*)\n@!!status:(?:proved|trivial)")


@dataclass(frozen=True)
class Tlaps:
    program: Path
    version: str


@dataclass(frozen=True)
class Answer:
    proved: int  # How many obligations, if that was all of them
    failed_lines: tuple[int, ...] = ()
    undecided: str | None = None


def find_tlaps(runner: Runner) -> Tlaps:
    home = os.environ.get("TLAPS_HOME")
    if not (found := shutil.which("tlapm", path=home and str(Path(home) / "bin"))):
        raise ToolError(
            f"TLAPS_HOME is {home}, which has no bin/tlapm"
            if home
            else "found no TLAPS. Put tlapm on PATH, or set TLAPS_HOME"
        )
    lines: list[str] = []
    program = Path(found).absolute()
    status = runner.processes.run([str(program), "--version"], program.parent, lines.append, 60)
    version = " ".join(lines).strip()
    if status != 0 or UNSOUND.match(version):
        raise ToolError(
            f"tlapm gives its version as {version!r}. pgspec needs a build later than 1.5.0, which is unsound"
        )
    return Tlaps(program, version)


def outcome(said: str, status: int | None) -> Answer:
    if status is None:
        return Answer(0, undecided="timed out")
    totals = re.findall(r"All (\d+) obligations? proved", said)
    if status == 0 and totals and int(totals[-1]) and "[ERROR]" not in said:
        return Answer(int(totals[-1]))
    if places := set(FAILED.findall(said)) - set(
        PROVED.findall(said)
    ):  # One prover may succeed after another.
        return Answer(0, tuple(sorted({int(place.partition(":")[0]) for place in places})))
    return Answer(0, undecided=f"tlapm stopped with status {status}: {' '.join(said.split())[-400:]}")


def check_proofs(
    runner: Runner,
    tlaps: Tlaps,
    modules: dict[str, str],
    root: str,
    log: Callable[[str], object],
    report: Callable[[str], None],
) -> Answer:
    """From scratch: a new folder has no fingerprints of earlier runs."""
    command = [str(tlaps.program), "--strict", "--cleanfp", "--threads", "1", "--stretch", STRETCH]
    command += ["--toolbox", "0", "0", f"{root}.tla"]  # With a message for each obligation, as it goes
    lines: list[str] = []

    def listen(line: str) -> None:
        lines.append(line)
        log(f"{line}\n")
        if place := re.match(r"@!!loc:(\d+)", line):
            report(f"{root}.tla:{place[1]}")

    with runner.jvm_slots, tempfile.TemporaryDirectory(prefix="pgspec-") as scratch:
        for name, text in modules.items():
            (Path(scratch) / f"{name}.tla").write_text(text, encoding="utf-8")
        # It polls its input for commands, and would spin at the end of /dev/null.
        status = runner.processes.run(command, Path(scratch), listen, runner.timeout, subprocess.PIPE)
    return outcome("\n".join(lines), status)
