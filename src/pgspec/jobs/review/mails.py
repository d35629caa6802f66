"""The diffs in a file: a bare one, the output of `git format-patch`, a mail or a mailbox."""

import email
import email.policy
import re
import tempfile
from collections.abc import Iterator
from email.message import Message
from pathlib import Path

from pgspec.base.errors import InputError
from pgspec.base.files import read_text
from pgspec.jobs.review.diffs import Diff, parse_diff

NEXT_MAIL = re.compile(r"^(?=From \S+ +\w{3} \w{3} +\d)", re.M)
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.\w+|bz2|xz|zst|7z)$", re.I)


def _decoded(part: Message) -> str:
    """Through a file, since an attachment may be gzipped, or have any line ends."""
    content = part.get_payload(decode=True)
    with tempfile.NamedTemporaryFile() as file:
        file.write(content if isinstance(content, bytes) else b"")
        file.flush()
        return read_text(Path(file.name), errors="replace")


def _texts(text: str, origin: str) -> Iterator[tuple[str, str]]:
    """Each with where it is from."""
    lines_above = 0
    for raw in NEXT_MAIL.split(text) if NEXT_MAIL.match(text.lstrip()) else [text]:
        mail = email.message_from_bytes(raw.lstrip("\n").encode(), policy=email.policy.default)
        if mail.is_multipart() or mail.get("Content-Transfer-Encoding", "").lower() in (
            "base64",
            "quoted-printable",
        ):
            for part in mail.walk():
                name = part.get_filename() or "the body"
                if ARCHIVE.search(name):
                    raise InputError(f"{name} is an archive. Unpack it, and name its patches", origin)
                if not part.is_multipart() and part.get_content_type() != "text/html":
                    yield _decoded(part), f"{origin}, {name}"
        else:
            yield "\n" * lines_above + raw, origin
        lines_above += raw.count("\n")


def read_patch(path: Path, origin: str) -> list[Diff]:
    diffs = [parse_diff(*each) for each in _texts(read_text(path, errors="replace"), origin)]
    if not any(diff.files for diff in diffs):
        raise InputError("there is no unified diff in it", origin)
    return diffs
