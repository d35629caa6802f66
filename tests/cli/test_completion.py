import subprocess

import pytest
from conftest import edit


@pytest.fixture
def complete(tmp_path, on_path):
    """What bash offers at the end of a line."""
    script = """
        eval "$(pgspec completion bash)"
        compopt() { echo "<files>"; }
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _pgspec_completion pgspec
        echo "${COMPREPLY[@]}"
    """

    def run(line, cwd=tmp_path):
        done = subprocess.run(
            ["bash", "-c", script, "bash", *line.split(" ")],
            cwd=cwd,
            env=on_path,
            capture_output=True,
            text=True,
        )
        assert done.stderr == ""
        return done.stdout.split()

    return run


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("pgspec tra", ["translate"]),
        ("pgspec verify s", ["slru", "snapshot"]),
        ("pgspec check c", ["checkpoint", "clocksweep", "clog"]),
        ("pgspec show clog/skip", ["clog/skip-wait"]),
        ("pgspec check My", ["<files>"]),
        ("pgspec record clog --omit mem", ["member-page", "member-flag"]),
    ],
)
def test_bash_completes(complete, line, offered):
    assert complete(line) == offered


def test_the_names_are_those_of_the_project_at_hand(complete, own_project):
    assert complete("pgspec verify ", own_project) == ["clog"]
    edit(own_project / "models/clog/models.toml", "[models.group]", "[models.group")
    assert complete("pgspec needs clog/", own_project) == []


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_other_shells_have_a_script(pgspec, shell):
    assert f"_PGSPEC_COMPLETE={shell}_complete" in pgspec("completion", shell).out
