"""The changed lines of a unified diff, each with the C function that it is in.

That is told from PostgreSQL's layout: a function's name and its closing brace begin their lines.
"""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchSet

from pgspec.base.errors import InputError
from pgspec.base.files import line_at

FUNCTION = re.compile(r"(?!StaticAssert)([A-Za-z_]\w*)\((?!.*;\s*$)")
GOTO_LABEL = re.compile(r"\w+:")
COMMENT = re.compile(r"^\s*\*(/|(\s.*?)?(\*/|$))|/\*.*?(\*/|$)|//.*")
CONTEXT_HUNK = re.compile(r"^\*{15}.*\n\*\*\* \d", re.M)
OUTSIDE, UNKNOWN = "", "?"  # In place of a function's name


@dataclass(frozen=True)
class ChangedLine:
    file: str
    number: int  # In the new file, or in the old if it is removed
    sign: str  # "+" or "-"
    code: str  # Without its comments
    function: str


@dataclass(frozen=True)
class Diff:
    files: tuple[str, ...]
    lines: tuple[ChangedLine, ...]  # Those that have C code


def _is_top_level(text: str) -> bool:
    return bool(re.match(r"[A-Za-z_]", text)) and not GOTO_LABEL.match(text)


def _function_at_start(hunk: Hunk, texts: Sequence[str]) -> str:
    """The header has the last line above that begins with a letter, whether or not its function has ended."""
    header, start = hunk.section_header, takewhile(lambda text: not _is_top_level(text), texts)
    if hunk.source_start <= 1 or not any(text.startswith(("\t", "  ", "{", "}")) for text in start):
        return OUTSIDE
    if not header or GOTO_LABEL.match(header):
        return UNKNOWN
    return named[1] if (named := FUNCTION.match(header)) else OUTSIDE


def _changes_on_one_side(file: str, hunk: Hunk, sign: str) -> Iterator[ChangedLine]:
    lines = [line for line in hunk if line.line_type in (" ", sign)]
    function = _function_at_start(hunk, [line.value for line in lines])
    for line in lines:
        if _is_top_level(line.value):
            function = named[1] if (named := FUNCTION.match(line.value)) else OUTSIDE
        if line.line_type == sign and (code := " ".join(COMMENT.sub("", line.value.rstrip()).split())):
            yield ChangedLine(file, line.target_line_no or line.source_line_no or 0, sign, code, function)
        if line.value.startswith("}"):
            function = OUTSIDE


def parse_diff(text: str, origin: str) -> Diff:
    """Text around the diff is passed over."""
    if found := CONTEXT_HUNK.search(text):
        cause = "this is a context diff. Convert it with: filterdiff --format=unified"
        raise InputError(cause, origin, line_at(text, found.start()))
    stream = io.StringIO(text)
    try:
        patch = PatchSet(stream)
    except (UnidiffParseError, ValueError) as error:
        cause = f"the diff is damaged: {str(error).strip()[:200]}"
        raise InputError(cause, origin, line_at(text, stream.tell() - 1)) from None
    lines = (
        line
        for file in patch
        if file.path.rstrip().endswith((".c", ".h"))
        for hunk in file
        for sign in "-+"
        for line in _changes_on_one_side(file.path.rstrip(), hunk, sign)
    )
    return Diff(tuple(file.path.rstrip() for file in patch), tuple(lines))


def functions_in(source: str) -> set[str]:
    return {named[1] for line in source.split("\n") if (named := FUNCTION.match(line))}
