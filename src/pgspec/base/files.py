"""Reading files as people save them, and writing them whole or not at all."""

import codecs
import gzip
import io
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pgspec.base.errors import InputError

MAX_TEXT_BYTES = 256 * 2**20
UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
UNDECODED = re.compile("[\udc80-\udcff]")  # What "surrogateescape" makes of a byte that is not text


@contextmanager
def open_text(path: Path, errors: str = "surrogateescape") -> Iterator[io.TextIOWrapper]:
    """The one place where a file becomes text: UTF-8, or UTF-16 with its byte-order mark, perhaps gzipped."""
    try:
        with path.open("rb") as raw:
            binary: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            with io.TextIOWrapper(
                binary, "utf-16" if binary.peek(2)[:2] in UTF_16 else "utf-8-sig", errors
            ) as text:
                yield text
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("the gzip data is cut short or damaged", shown(path)) from None
    except UnicodeError:
        raise InputError("this UTF-16 text is cut short or damaged", shown(path)) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), shown(path)) from None


def read_text(path: Path, errors: str = "surrogateescape") -> str:
    """The file without a byte-order mark, and with plain newlines."""
    with open_text(path, errors) as stream:
        pieces, size = [], os.fstat(stream.fileno()).st_size
        while size <= MAX_TEXT_BYTES and (piece := stream.read(2**20)):
            pieces.append(piece)
            size = max(size, (len(pieces) - 1) * 2**20 + len(piece))  # A pipe has no size.
    if size > MAX_TEXT_BYTES:
        raise InputError(f"larger than the limit of {MAX_TEXT_BYTES // 2**20} MiB", shown(path))
    text = "".join(pieces)
    if not (stray := UNDECODED.search(text)):
        return text
    # Older specs have such letters in comments and strings, where TLC only needs to tell them apart.
    if path.suffix in (".tla", ".cfg") and UNDECODED.sub("", text).isascii():
        return text.encode("ascii", "surrogateescape").decode("latin-1")
    raise InputError("not UTF-8 text", shown(path), line_at(text, stray.start()))


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place and the mode of `path` only if the block ends well."""
    if path.exists() and not path.is_file():  # Such as a device, which the draft would take the place of
        raise InputError("this is not a regular file, so it cannot be written", path)
    path = Path(os.path.realpath(path))  # A link stays a link.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):  # A failed write names no file, and nobody knows the draft.
            error.filename = shown(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def start_of(path: Path) -> str:
    """Enough of a file to tell its kind, or nothing if it cannot be read."""
    try:
        with open_text(path, errors="replace") as stream:
            return stream.read(2**16)
    except InputError:
        return ""


def require_replaceable(path: Path, kind: str, is_of_kind: Callable[[str], object]) -> None:
    """A slip after -o must not cost the user a file."""
    if path.is_file() and path.stat().st_size and not is_of_kind(start_of(path)):
        raise InputError(f"this exists and is not {kind}, so it is not replaced", shown(path))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def rewrite_text(path: Path, text: str) -> None:
    """Keep the file's encoding, byte-order mark, line ends and permissions."""
    with open_text(path) as stream:
        plain = "latin-1" if UNDECODED.search(stream.read()) else "utf-8"
        newline = "\r\n" if "\r\n" in (stream.newlines or ()) else "\n"
    start = path.read_bytes()[:3]
    mark = "\ufeff" if start.startswith((*UTF_16, codecs.BOM_UTF8)) else ""
    with replacing(path) as draft:
        draft.write_text(mark + text, UTF_16.get(start[:2], plain), newline=newline)


def shown(path: Path) -> str:
    """A path as the user would type it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def name_within(root: Path, path: Path) -> str:
    """For what gets passed around, so it tells nothing of the folders above."""
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name
