import json
import signal
import subprocess
import threading
from itertools import takewhile

from conftest import PGSPEC, write_spec

GATE = """
EXTENDS Naturals
(* --algorithm Gate {
variables x = 0;
{ Raise: x := x + 1 }
} *)
\\* BEGIN TRANSLATION
\\* END TRANSLATION
Low == x < 2
"""


def test_each_save_is_translated_and_checked_and_an_error_does_not_end_it(tmp_path):
    spec = write_spec(tmp_path, GATE, "SPECIFICATION Spec INVARIANT Low")
    command = [*PGSPEC, "check", "Spec.tla", "--watch", "--json"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as child:

        def answer(old="", new=""):
            if old:
                (tmp_path / "draft").write_text(spec.read_text().replace(old, new))
                (tmp_path / "draft").replace(spec)
            return "".join(takewhile(lambda line: "Watching" not in line, child.stdout))

        def verdict(said):
            return json.loads(said[said.index("{") :])["results"][0]["verdict"]

        stuck = threading.Timer(300, child.kill)
        stuck.start()
        try:
            assert verdict(answer()) == "holds"
            said = answer("x := x + 1", "x := x + 1; x := 0")
            assert "Spec.tla:5: PlusCal" in said and "a new place for other processes to come between" in said
            said = answer("x := x + 1; x := 0", "x := x + 2")
            assert "Translated Spec.tla" in said and verdict(said) == "violated"
            assert "x' = x + 2" in spec.read_text()
        finally:
            stuck.cancel()
            child.send_signal(signal.SIGINT)
            child.communicate()
    assert child.returncode == 130
