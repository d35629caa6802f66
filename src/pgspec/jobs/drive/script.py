"""A counterexample as a shell script of psql and gdb commands, which needs no pgspec."""

import re
import shlex
from pathlib import Path

from pgspec.base.files import require_replaceable, write_text
from pgspec.engines.postgres import debugger, extension
from pgspec.engines.postgres.installation import Installation
from pgspec.jobs.drive.backend import IDLE
from pgspec.jobs.drive.stage import BGWRITER, SETTINGS, Stage
from pgspec.jobs.wrappers import fill
from pgspec.project.mechanism import Model
from pgspec.project.server_binding import ServerBinding

MARK = "# Written by pgspec replay --postgres"


def _word(argument: int | str) -> str:
    """Nothing in it means anything to the shell, but for $answer2 or $found."""
    parts = re.split(r"(\$(?:answer\d+|found)\b)", str(argument))
    if len(parts) == 1 and "'" not in parts[0]:
        return shlex.quote(parts[0])
    escaped = (part if n % 2 else re.sub(r'[\\"$`]', r"\\\g<0>", part) for n, part in enumerate(parts))
    return f'"{"".join(escaped)}"'


def require_script_place(path: Path) -> None:
    require_replaceable(path, "a script of pgspec's", lambda start: MARK in start)


def write_script(
    path: Path, model: Model, binding: ServerBinding, installation: Installation, source: str, stage: Stage
) -> None:
    text = fill(
        "interleaving.sh",
        mark=MARK,
        model=model,
        words=" ".join(f"{model.question} {model.explanation}".split()),
        version=installation.version,
        binding=binding,
        settings={
            name: str(value).replace("'", "''") for name, value in (SETTINGS | binding.settings).items()
        },
        processes=" ".join(map(str, stage.backends)),
        commands=[" ".join([move.verb, *map(_word, move.arguments)]) for move in stage.moves],
        source=source,
        quoted=_word,
        debugger=debugger,
        extension=extension,
        idle=IDLE,
        bgwriter=BGWRITER,
    )
    write_text(path, text)
