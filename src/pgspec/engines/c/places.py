"""Lines of the C, from what an explore build says of them."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

OFFSET = re.compile(r"\bcode([+-]\d+)")  # As FormatSite writes it, from its own address
PLACE = re.compile(r"(?<![\w/.-])(?:\./)?([\w-]+/[\w.-]+\.[ch]:\d+)")


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


@cache
def _line_at(program: Path, offset: int) -> str | None:
    """macOS has no addr2line. There the step that the message names has to do."""
    if not (shutil.which("nm") and shutil.which("addr2line")):
        return None
    anchor = re.search(r"^([0-9a-f]+) \w FormatSite$", _output("nm", program), re.M)
    said = _output("addr2line", "-e", program, hex(int(anchor[1], 16) + offset)) if anchor else ""
    place = re.search(r"[\w-]+/[\w.-]+:\d+", said)
    return place[0] if place else None


def with_places(program: Path, text: str) -> str:
    """Each place as file:line, relative to the project."""
    text = OFFSET.sub(lambda found: _line_at(program, int(found[1])) or "an unknown line", text)
    return PLACE.sub(r"c_reference/\1", text)
