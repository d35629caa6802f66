"""A scratch server, which only its maker can reach and which never outlives it."""

import os
import pwd
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pgspec.base.errors import ToolError
from pgspec.engines.postgres.installation import Installation, plain_environment

USER, DATABASE, PORT = "pgspec", "postgres", "5432"  # The port only names the socket.
MAX_PARENT_BYTES = 60  # A socket's whole path may have about 100.

# The server lasts until this script's input closes, as it does even if pgspec is killed.
LIFETIME = f"""
trap '' PIPE
bindir=$1 folder=$2 original=$3; shift 3
if [ "$original" ]; then cp -Rp "$original" data
else "$bindir/initdb" --no-sync --no-locale --encoding=UTF8 --auth=trust --username={USER} "$@" data
fi >log 2>&1 &&
    {{ [ ! -e keep ] || cp -Rp data original; }} &&
    cat settings >>data/postgresql.conf &&
    "$bindir/pg_ctl" start --wait --pgdata=data --log=log >/dev/null 2>>log </dev/null &&
    echo ready && read -r line || tail -n 5 log
"$bindir/pg_ctl" stop --wait --pgdata=data --mode=immediate >/dev/null 2>&1
rm -rf "$folder"
"""


@dataclass(frozen=True)
class Server:
    installation: Installation
    folder: Path  # Has the socket

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def original(self) -> Path:
        """The data folder as initdb left it, if it was kept."""
        return self.folder / "original"

    @property
    def address(self) -> dict[str, str]:
        """For libpq, which would take whatever is not given here from the environment."""
        return {
            "host": str(self.folder),
            "hostaddr": "",
            "port": PORT,
            "user": USER,
            "dbname": DATABASE,
            "options": "",
            "sslmode": "disable",
            "gssencmode": "disable",
        }

    def run(self, program: str, *arguments: str, stdin: str = "") -> str:
        """The output of a client, such as psql or pgbench."""
        here = {"PGHOST": str(self.folder), "PGPORT": PORT, "PGUSER": USER, "PGDATABASE": DATABASE}
        done = subprocess.run(
            [self.installation.bindir / program, *arguments],
            input=stdin,
            env=plain_environment() | here,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise ToolError(f"{program} failed: {done.stderr.strip()}")
        return done.stdout


def _owner() -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    try:
        nobody = pwd.getpwnam("nobody")
    except KeyError:
        raise ToolError("PostgreSQL cannot run as root, and there is no user nobody") from None
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _parent(other_user: bool) -> Path:
    """The usual place for temporary folders, if a socket there can be named and reached."""
    usual = Path(tempfile.gettempdir()).resolve()
    hidden = other_user and not all(part.stat().st_mode & stat.S_IXOTH for part in (usual, *usual.parents))
    unnameable = len(bytes(usual)) > MAX_PARENT_BYTES or set(str(usual)) & set(',"\\\n')
    return Path("/tmp") if hidden or unnameable else usual


def _configuration(folder: Path, settings: Mapping[str, object]) -> str:
    private = {
        "listen_addresses": "",
        "port": PORT,
        "unix_socket_directories": f'"{folder}"',
        "unix_socket_permissions": "0700",
    }
    quoted = {
        name: str(value).replace("'", "''") for name, value in {"fsync": "off", **settings, **private}.items()
    }
    return "".join(f"{name} = '{value}'\n" for name, value in quoted.items())


@contextmanager
def scratch_server(
    installation: Installation,
    settings: Mapping[str, object],
    initdb_options: Sequence[str] = (),
    *,
    keep_original: bool = False,
    original: Path | None = None,
    files: Mapping[str, bytes] | None = None,
) -> Iterator[Server]:
    """To start from a copy of another server's original is much cheaper than initdb.

    `files` are put beside the data folder.
    """
    owner = _owner()
    folder = Path(tempfile.mkdtemp(prefix="pgspec-pg-", dir=_parent(bool(owner))))
    try:
        (folder / "settings").write_text(_configuration(folder, settings), encoding="utf-8")
        if keep_original:
            (folder / "keep").touch()
        for name, content in (files or {}).items():
            (folder / name).write_bytes(content)
        for path in (*folder.iterdir(), folder) if owner else ():
            os.chown(path, owner["user"], owner["group"])
        with subprocess.Popen(
            ["/bin/sh", "-c", LIFETIME, "sh", installation.bindir, folder, original or "", *initdb_options],
            cwd=folder,
            env=plain_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
            **owner,
        ) as keeper:
            assert keeper.stdout
            try:
                if (first := keeper.stdout.readline()) != "ready\n":
                    said = " ".join((first + keeper.stdout.read()).split())
                    raise ToolError(
                        f"the scratch server did not start{' as nobody' if owner else ''}: {said}"
                    )
                yield Server(installation, folder)
            finally:
                keeper.communicate()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def run_script(installation: Installation, script: str) -> str:
    """The output of a shell script that is given the programs' folder, and removes the servers that it makes.

    It is never killed, so that it can.
    """
    owner = _owner()
    with subprocess.Popen(
        ["/bin/sh", "-c", script, "sh", installation.bindir],
        cwd="/",
        env=plain_environment() | {"TMPDIR": str(_parent(bool(owner)))},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
        **owner,
    ) as shell:
        try:
            return str(shell.communicate()[0])
        finally:
            shell.terminate()
            shell.wait()
