from conftest import write_spec

from pgspec.tla.trace import Step, Trace
from pgspec.tla.values import Function, Record
from pgspec.views.story import tell_trace


def test_a_step_shows_who_moved_and_only_what_changed():
    first = {"pc": ("A", "A"), "mine": (0, 0), "table": Function({0: Record(x=1, y=2)}), "same": 1}
    second = first | {"pc": ("A", "B"), "mine": (0, 7), "table": Function({0: Record(x=1, y=3)})}
    trace = Trace((Step(first), Step(second, "A", 2, "Backend 2")), process_locals=("mine",))
    assert tell_trace(trace).splitlines()[-1] == "1 Backend 2 A  table[0].y = 3, mine = 7"


def test_a_loop_is_marked():
    story = tell_trace(Trace(tuple(Step({"x": x}, "Up") for x in range(3)), loop=1)).splitlines()
    assert [line.strip("- ") for line in story[-5:]] == [
        "1 Up  x = 1",
        "the loop starts here",
        "2 Up  x = 2",
        "3     x = 1",
        "the loop is closed: back to step 2, for ever",
    ]


def test_long_and_hostile_text_fits_a_mail():
    text = "\x1b[2J" + "w" * 200
    steps = (Step({"x": ()}), Step({"x": (text, *range(90))}, text, 1, text))
    story = tell_trace(Trace(steps, violated=text, involved=("x",), constants={"C": text}))
    assert max(map(len, story.splitlines())) <= 72
    assert "\x1b" not in story


def test_show_writes_each_form(pgspec, tmp_path):
    story = pgspec("show", "clog/subxid-mismatch").out
    assert "This breaks the promise" in story
    assert "Linearizable is violated" in pgspec("show", "clog/subxid-mismatch", "--full").out
    assert pgspec("show", "clog/subxid-mismatch", "-o", "t.itf.json").status == 0
    assert pgspec("show", "t.itf.json", "-o", "t.txt").status == 0
    assert (tmp_path / "t.txt").read_text() == story
    assert pgspec("show", "t.itf.json", "-o", "t.doc").status == 2
    assert "it holds" in pgspec("show", "clog/subxids").err


def test_list(pgspec):
    models = {result["model"]: result for result in pgspec("list", "clog", "--json").results}
    assert models["clog/skip-wait"]["expected"] == "violated"
    assert models["clog/group"]["question"] in pgspec("list").out


def test_a_letter_that_the_locale_lacks(pgspec, tmp_path):
    (tmp_path / "t.itf.json").write_text('{"vars": ["x"], "states": [{"x": "\\u00e9"}]}')
    assert r'x = "\xe9"' in pgspec("show", "t.itf.json", PYTHONIOENCODING="ascii").out


def test_a_deadlock_says_who_waits_for_what_from_the_spec_alone(pgspec, tmp_path):
    algorithm = """
    (* --algorithm Locks {
    variables a = 0, b = 0;
    macro Take(lock) { await lock = 0; lock := self }
    macro Rest() { skip }
    process (First \\in {1}) { One: Take(a); Two: Rest(); Take(b); Drop: await a = 1; a := 0; b := 0 }
    process (Second \\in {2}) { Three: Take(b); Four: await a = 0; b := 0 }
    process (Third \\in {3}) { Five: skip }
    } *)
    """
    pgspec("translate", write_spec(tmp_path, algorithm, "SPECIFICATION Spec"))
    story = " ".join(pgspec("show", "Spec.tla").out.split())
    assert "Left waiting: First 1, at Two, for Take(b); Second 2, at Four, for a = 0" in story
    assert "at Done" not in story
