"""The tutorial's commands, run as written, must print what it says they print."""

import re
import subprocess

from conftest import ROOT

BLOCK = re.compile(r"^```(sh|text)\n(.*?)^```", re.M | re.S)
MARK = "==== the next block ===="
# Invented code, in the function that the real patch changes.
PATCH = """\
--- a/src/backend/storage/buffer/freelist.c
+++ b/src/backend/storage/buffer/freelist.c
@@ -10,3 +10,3 @@ ClockSweepTick(void)
 \tint several = 2;
-\tdrawn = pg_atomic_fetch_add_u32(&dial, 1);
+\tdrawn = pg_atomic_fetch_add_u32(&dial, several);
 \treturn drawn;
"""


def as_script(commands):
    """Any other status than the one that a line's comment gives ends the script."""
    checked = re.sub(
        r"^(.*?) +# exits (\d)$", r'status=0; \1 || status=$?; [ "$status" = \2 ]', commands, flags=re.M
    )
    return f"echo {MARK}\n{checked}"


def test_the_tutorial(tmp_path, on_path):
    steps = []  # Commands, and what they print
    for kind, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text()):
        if kind == "sh":
            steps.append([text, ""])
        else:
            steps[-1][1] = text

    (tmp_path / "batch.patch").write_text(PATCH)
    script = "".join(as_script(commands) for commands, _ in steps)
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=on_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for (_, shown), printed in zip(steps, done.stdout.split(MARK)[1:], strict=True):
        pieces = [re.escape(piece.strip()) for piece in shown.split("...")]
        assert shown and re.search(".*".join(pieces), printed, re.S), printed
    assert (tmp_path / "my-review/story.html").is_file()
    assert len(set(re.findall(r"^patch (\S+)", script, re.M))) <= 3
