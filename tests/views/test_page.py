"""The trace page, in real browsers."""

from dataclasses import replace

import pytest
from conftest import ROOT, write_spec
from viewing import MARKUP, MECHANISMS, backdrop_of, markup_everywhere, stored, stored_of, write_itf

from pgspec.jobs.subjects import find_subject
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project
from pgspec.tla.itf import load_trace
from pgspec.views.forms import save

# Presses the right arrow to the end, and says what each step showed.
WALK = """(steps) => Array.from({ length: steps }, () => {
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    const text = (selector) => document.querySelector(selector)?.textContent ?? "";
    return { action: text(".current .action"), spec: text("#spec .anchor"), c: text("#c .anchor"),
             picture: text("#picture"), alarm: text(".alarm") };
})"""
UNREADABLE = """() => [...document.querySelectorAll("#sentence, .row .text, .ending")].filter((node) => {
    const box = node.getBoundingClientRect();
    const row = node.closest(".row, #lane-body, nav").getBoundingClientRect();
    const edge = node.closest("#lanes, body").getBoundingClientRect().right;
    return node.scrollWidth > node.clientWidth + 1 || box.bottom > row.bottom + 1 || box.right > edge + 1;
}).map((node) => node.textContent)"""
FOLLOW = """(fragment) => new Promise((done) => {
    addEventListener("hashchange", () => done());
    location.hash = fragment;
})"""


def position(page):
    return int(page.inner_text("#position").split()[1])


def variables(page):
    return page.locator(".variable:visible .name").all_inner_texts()


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_every_step_has_its_code_and_picture(visit, mechanism):
    backdrop = backdrop_of(mechanism)
    trace = max(stored_of(mechanism).values(), key=lambda trace: len(trace.steps))
    page = visit(trace)
    header = page.text_content("header")
    assert all(words in header for words in (trace.question, trace.explanation, *trace.omitted))
    shown = page.evaluate(WALK, len(trace.steps) - 1)
    for step, seen in zip(trace.steps[1:], shown, strict=True):
        assert seen["action"] == step.action
        assert seen["spec"].lstrip().startswith(f"{step.action}:")
        assert f"({step.action}" in seen["c"] or step.action not in backdrop.c_places.hooks
        assert "undefined" not in seen["picture"] and "NaN" not in seen["picture"]
    assert any(seen["c"] for seen in shown) == backdrop.mechanism.has_c
    if backdrop.picture:
        assert len({seen["picture"] for seen in shown}) > 5 and not shown[0]["alarm"]


@pytest.mark.parametrize("mechanism", [name for name in MECHANISMS if backdrop_of(name).picture])
def test_a_picture_finds_the_damage_where_tlc_found_it(visit, mechanism):
    for name, trace in stored_of(mechanism).items():
        if trace.loop is None and trace.violated != "Deadlock":
            page = visit(trace, "#step=last", backdrop_of(name))
            assert page.locator(".alarm").count() > 0, name
            assert "undefined" not in page.text_content("#picture"), name


def test_keys_and_clicks_step_and_the_address_follows(visit):
    trace = stored("clog/wake-before-update")
    page, last = visit(trace), len(trace.steps) - 1
    for key, step in [("ArrowLeft", 0), ("ArrowRight", 1), ("j", 2), ("k", 1), ("End", last), ("j", last)]:
        page.keyboard.press(key)
        assert position(page) == step
        page.wait_for_function(f"() => location.hash === '#step={step}'")
    own = [number for number, step in enumerate(trace.steps) if step.process == trace.steps[-1].process]
    for number in reversed(own[:-1]):
        page.keyboard.press("p")
        assert position(page) == number
    page.keyboard.press("n")
    assert position(page) == own[1]
    page.keyboard.press("Home")
    page.locator(".row .number").get_by_text("3", exact=True).click()
    page.click("#forward")
    assert position(page) == 4


def test_a_link_opens_at_its_step(visit):
    trace = stored("clog/wake-before-update")
    page, last = visit(trace, "#step=7"), len(trace.steps) - 1
    assert position(page) == 7
    for fragment, step in [("step=last", last), ("step=-3", 0), ("step=99999", last), ("step=%&x", 0)]:
        page.evaluate(FOLLOW, fragment)
        assert position(page) == step


def test_locks_and_waits_are_drawn(visit):
    page = visit(stored("clog/no-cas"), "#step=last")
    assert "holds bank 1's lock" in page.locator("#lane-body .exclusive").last.get_attribute("title")
    assert "waits for its semaphore" in page.locator("#lane-body .wait").last.get_attribute("title")
    assert ", for its semaphore" in page.inner_text("header")
    assert page.inner_text(".ending") == "It can stay like this for ever."
    (said,) = page.locator(".alarm, .outcome").all_inner_texts()
    assert "still on the list" in said


def test_a_loop_is_marked_and_goes_round(visit, tmp_path):
    page = visit(load_trace(write_itf(tmp_path, [{"x": n} for n in range(5)], loop=1)), "#step=last")
    assert page.inner_text("#sentence") == "x = 1"
    assert page.locator(".loop").is_visible()
    assert "back to step 2" in page.inner_text(".ending")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#position") == "Step 2 of 5, in the loop"


def test_only_the_innermost_change_is_marked_and_variables_can_be_put_aside(visit, tmp_path):
    def state(inner, members, queue):
        return {
            "deep": [{"a": 1, "b": [7, inner]}],
            "set": {"#set": members},
            "queue": queue,
            "same": "needle",
        }

    page = visit(
        load_trace(write_itf(tmp_path, [state(8, [1, 2], [5, 6]), state(9, [2, 3], [5])])), "#step=1"
    )
    assert page.locator("#variables ins").all_inner_texts() == ["9", "3"]
    assert page.locator("#variables del").all_inner_texts() == ["8", "6", "1"]
    page.check("#changed-only")
    assert variables(page) == ["deep", "queue", "set"]
    page.get_by_title("Hide queue").click()
    page.wait_for_function("() => location.hash.includes('hide=queue')")
    page.reload()
    assert variables(page) == ["deep", "set"]
    page.get_by_title("Show queue").click()
    page.uncheck("#changed-only")
    page.keyboard.press("/")
    page.keyboard.type("NEEDLE que")
    assert variables(page) == ["queue", "same"]
    assert position(page) == 1


def test_a_trace_from_apalache_gets_lanes_from_its_pc(visit, tmp_path):
    def state(index, a, b):
        pc = {"#map": [["a", a], ["b", b]]}
        big = {"#bigint": str(2**70 + index)}
        return {"#meta": {"index": index}, "pc": pc, "big": big, "pair": {"#tup": [True, 1]}}

    states = [state(0, "Try", "Try"), state(1, "Try", "Enter"), state(2, "Wait", "Enter")]
    page = visit(load_trace(write_itf(tmp_path, states)), "#step=2")
    assert page.locator("#lane-heads button").all_inner_texts() == ["Process a", "Process b"]
    assert page.inner_text("#sentence") == f"Process a big = {2**70 + 2}"
    assert page.locator("#variables ins").first.inner_text() == str(2**70 + 2)
    assert page.locator("#picture").count() == 0 and page.locator("#code").is_hidden()


def test_one_state(visit, tmp_path):
    page = visit(load_trace(write_itf(tmp_path, [{"x": 0}], {"violated": "Positive"})))
    for key in ("ArrowRight", "End", "n", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.inner_text("#position") == "Step 0 of 0"
    assert page.inner_text(".variable .value") == "0"
    assert "Positive is violated" in page.inner_text(".ending")


def test_ten_thousand_steps_make_no_more_elements_than_a_hundred(visit, tmp_path):
    short = stored("clog/wake-before-update")
    elements = []
    for steps in (100, 10_000):
        trace = replace(short, steps=(short.steps[0], *(short.steps[1:] * steps)[:steps]))
        page = visit(trace, f"#step={steps - 50}")
        assert len(page.evaluate(WALK, 50)) == 50
        assert page.inner_text(".current .number") == str(steps)
        elements.append(page.locator("#lanes *").count())
    assert elements[1] < 1.5 * elements[0]


def test_markup_stays_text(visit, tmp_path):
    page = visit(load_trace(markup_everywhere(tmp_path)), "#step=1")
    for selector in (
        "h1",
        ".facts",
        ".kicker code",
        "#sentence",
        "#lane-heads",
        ".action",
        ".ending",
        "footer",
    ):
        assert MARKUP.partition(" $")[0].replace('"', "") in page.text_content(selector).replace(
            "\\", ""
        ).replace('"', "")
    assert MARKUP in variables(page)
    assert page.locator("#variables .key").all_inner_texts() == [MARKUP]
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


def test_the_colours_follow_the_system(browser, visit):
    if browser.browser_type.name != "chromium":
        pytest.skip("Firefox cannot be asked to pretend")
    page = visit(stored("clog/no-cas"))
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (int(red) < 128) == (scheme == "dark")


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_no_sentence_is_cut_off_or_off_screen(visit, mechanism, width):
    def crowding(trace):
        return len({step.process for step in trace.steps}), len(trace.steps)

    page = visit(max(stored_of(mechanism).values(), key=crowding), "#step=last", backdrop_of(mechanism))
    page.set_viewport_size({"width": width, "height": 800})
    for key in ("Home", "End"):
        page.keyboard.press(key)
        assert page.evaluate(UNREADABLE) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    heights = page.evaluate(
        "[...document.querySelectorAll('button:not([hidden])')].map((b) => b.offsetHeight)"
    )
    assert width > 520 or min(filter(None, heights)) >= 44


def test_a_step_shows_the_function_that_its_own_process_runs(visit):
    page = visit(stored("slru/no-reset"))
    trace, shown = stored("slru/no-reset"), {}
    for step in trace.steps[1:]:
        page.keyboard.press("ArrowRight")
        shown.setdefault((step.state["op"][step.process - 1], step.action), page.inner_text("#c h2"))
        if step.action == "Call":
            assert ("OP_FLUSH" in page.inner_text("#c .anchor")) == (
                step.state["op"][step.process - 1] == "flush"
            )
    assert "SimpleLruFlush" in shown["flush", "Lock"] and "SimpleLruFlush" not in shown["update", "Lock"]


def test_the_keyboard_scrolls_code_and_keeps_its_place(visit):
    page = visit(stored("slru/no-reset"), "#step=1")
    page.focus("#c h2 button")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.textContent").startswith("place 2 of")
    page.set_viewport_size({"width": 390, "height": 800})
    page.focus("#spec pre")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("() => document.activeElement.scrollLeft > 0")
    assert position(page) == 1


def test_a_process_is_followed_by_mouse(visit):
    trace = stored("clog/wake-before-update")
    page = visit(trace)
    page.get_by_title("Follow Backend 2").click()
    for number in [number for number, step in enumerate(trace.steps) if step.process == 2][:4]:
        page.click("#forward")
        assert position(page) == number


def test_a_held_key_writes_the_address_seldom(visit):
    page = visit(stored("clog/wake-before-update"))
    page.evaluate("() => { window.writes = 0; history.replaceState = () => writes++; }")
    assert page.evaluate(f"() => (({WALK})(20), writes)") == 1


def test_a_rejected_recording(visit, tmp_path):
    bench = Workbench(Project(ROOT), out=tmp_path)
    rejection = find_subject(bench, str(ROOT / "traces/clog/rejected.ndjson.gz"))
    page = visit(rejection)
    assert position(page) == rejection.explained
    assert page.locator(".thread li").count() == rejection.events
    assert page.locator(".thread li a").count() == rejection.explained
    thread = rejection.at_fault[0]
    assert "update-before-wake, the rule that" in page.inner_text("header")
    assert thread.next_event.text in page.locator(".refused").first.inner_text()
    assert thread.allowed[0] in page.locator(".expected").first.inner_text()
    assert page.inner_text("#spec .anchor").startswith(thread.spec_label)
    assert thread.next_event.text.partition("(")[0] in page.inner_text("#c .anchor")

    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "first"

    page.fill("#filter", "sem")
    link = page.locator(".thread li a").nth(2)
    link.click()
    assert page.input_value("#filter") == "sem"
    page.locator(".current .action").get_by_text(link.inner_text().partition("(")[0], exact=True).wait_for()
    save(rejection, tmp_path / "figure.svg")
    assert f"explains {rejection.explained} of its" in (tmp_path / "figure.svg").read_text(encoding="utf-8")


def test_a_users_own_spec_is_quoted(visit, pgspec, tmp_path):
    body = "EXTENDS Integers\nVARIABLE x\nInit == x = 0\nNext == x' = x + 1\nSmall == x < 2"
    write_spec(tmp_path, body, "INIT Init\nNEXT Next\nINVARIANT Small\n")
    assert pgspec("show", "Spec.tla", "-o", "own.html").status == 0
    assert visit(tmp_path / "own.html", "#step=2").inner_text("#spec .anchor") == "Next == x' = x + 1"


@pytest.mark.parametrize("model", ["", "clog/wake-before-update", "../clog", "Private.tla"])
def test_a_trace_cannot_have_another_file_quoted(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Private.tla").write_text("not for the page\n")
    trace = stored("clog/wake-before-update")
    for file in ("Private.tla", str(tmp_path / "Private.tla"), f"specs/{'../' * 20}{tmp_path}/Private.tla"):
        steps = tuple(replace(step, action="Other", file=file, line=1) for step in trace.steps)
        save(replace(trace, model=model, steps=steps), tmp_path / "page.html")
        assert "not for the page" not in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_trace_that_does_not_fit_its_guide_is_still_shown(visit):
    page = visit(replace(stored("clog/wake-before-update"), constants={}), "#step=1")
    assert "does not fit guide.toml" in page.inner_text("#misfit")
    assert "procXid[" in page.inner_text("#sentence")
