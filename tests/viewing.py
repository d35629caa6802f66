"""What the tests of the page, the figure and ITF share."""

import json
from functools import cache

from conftest import CATALOGUE, ROOT

from pgspec.tla.itf import load_trace
from pgspec.views.backdrop import Backdrop

STORED = {
    f"{path.parent.name}/{path.name.removesuffix('.itf.json')}": path
    for path in sorted(ROOT.glob("traces/*/*.itf.json"))
}
MECHANISMS = sorted({name.partition("/")[0] for name in STORED})
MARKUP = '</script><img src=x onerror="alert(1)"><!-- $x$ $\\frac$ {{ 7 * 7 }} &amp;'


@cache
def stored(name):
    return load_trace(STORED[name])


@cache
def backdrop_of(name):
    """Of a mechanism, or of a model, which may be of a variant."""
    return Backdrop.of_mechanism(
        CATALOGUE.model(name).mechanism if "/" in name else CATALOGUE.mechanism(name)
    )


def labels_of(mechanism):
    return {label for each in (mechanism, *mechanism.variants.values()) for label in each.sources.labels}


def stored_of(mechanism):
    return {name: stored(name) for name in STORED if name.startswith(f"{mechanism}/")}


def write_itf(folder, states, about=None, **more):
    """A trace as another tool might write it."""
    names = [name for name in states[0] if name != "#meta"]
    path = folder / "other.itf.json"
    path.write_text(json.dumps({"#meta": {"pgspec": about}, "vars": names, "states": states, **more}))
    return path


def markup_everywhere(folder):
    meta = {"action": MARKUP, "actor": MARKUP, "process": 1, "file": MARKUP, "line": 1}
    about = dict.fromkeys(("model", "question", "violated", "meaning", "explanation"), MARKUP)
    about["constants"] = {MARKUP: MARKUP, "Omit": {"#set": [MARKUP]}}
    states = [
        {MARKUP: "", "odd": "\x00\x1b\ud800 日本"},
        {"#meta": meta, MARKUP: {MARKUP: MARKUP}, "odd": "\x00\ud800"},
    ]
    return write_itf(folder, states, about | {"meaning": f"{MARKUP}\ud800\x07"})
