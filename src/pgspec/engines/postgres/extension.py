"""Building a mechanism's extension against an installation's headers."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from pgspec.base.errors import InputError, ToolError
from pgspec.base.files import read_text, shown
from pgspec.base.runner import Runner
from pgspec.engines.postgres.installation import Installation
from pgspec.tla.values import Value

PROBE = Path(__file__).with_name("probe")
LIBRARY = "probe.so"
FLAGS = (
    "-shared",
    "-fPIC",
    "-O1",
    "-Wl,-Bsymbolic",
    "-D_GNU_SOURCE",
    "-idirafter.",
    "-Werror=implicit-function-declaration",
)


def as_query(call: str) -> str:
    quoted = call.replace("'", "''")
    return f"SET pgspec.call = '{quoted}'; SHOW pgspec.answer"


def extension_source(own: Path, constants: Mapping[str, Value]) -> str:
    """One file, with the constants, the shared part and the mechanism's own."""
    macros = [
        f"#define MODEL_{name} {json.dumps(value if isinstance(value, str) else int(value))}\n"
        for name, value in constants.items()
        if isinstance(value, int | str)
    ]
    parts = [read_text(path) for path in (PROBE / "probe.h", PROBE / "probe.c")]
    return "".join([*macros, *parts, f'#line 1 "{own.name}"\n', read_text(own)]).replace(
        '#include "probe.h"', ""
    )


def build_extension(
    runner: Runner, compiler: Sequence[str], installation: Installation, own: Path, source: str
) -> bytes:
    headers = installation.headers
    if not (headers and (headers / "postgres.h").is_file()):
        raise ToolError(
            f"PostgreSQL {installation.version} has no pg_config or server headers here. "
            f"Install them, as with Debian's postgresql-server-dev-{installation.major}"
        )
    with tempfile.TemporaryDirectory(prefix="pgspec-") as scratch:
        Path(scratch, "probe.c").write_text(source, encoding="utf-8", errors="surrogateescape")
        Path(scratch, "xlocale.h").touch()  # A build made on an old glibc, as conda's is, includes it.
        command = [*compiler, *FLAGS, f"-I{headers}", "-o", LIBRARY, "probe.c"]
        said: list[str] = []
        status = runner.processes.run(command, Path(scratch), said.append, runner.timeout)
        if status is None:
            raise ToolError("the time ran out while the extension was compiled")
        if status:
            errors = "\n".join([line for line in said if "error" in line][:3] or said[-3:])
            raise InputError(
                f"this does not compile for PostgreSQL {installation.version}:\n{errors}", shown(own)
            )
        return Path(scratch, LIBRARY).read_bytes()
