"""What a binding's label means for one step: the query that it begins, and where it ends."""

import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from pgspec.engines.postgres.extension import as_query
from pgspec.project.server_binding import Label

if TYPE_CHECKING:
    from jinja2 import Template

STOP = re.compile(
    r"(enter|leave) (\w+)|(access) (\w+)(?:\[(self|others|\d+)\])?|(stores)(?: (\w+))?|(return)"
)
FORMS = "enter FUNCTION, leave FUNCTION, access FIELD, stores or return"


class Stop(NamedTuple):
    verb: str
    name: str = ""  # Of a function or a field
    which: str = ""  # Of the field's words

    def means(self, index: int, process: int) -> bool:
        if self.which in ("self", "others"):
            return (index == process) == (self.which == "self")
        return self.which in ("", str(index))

    def __str__(self) -> str:
        place = f"{self.name}[{self.which}]" if self.which else self.name
        return {"return": "return", "stores": "make its stores"}.get(self.verb, f"{self.verb} {place}")


class Directions(NamedTuple):
    query: str
    stops: tuple[Stop, ...]
    returns: str
    unsettled: tuple[str, ...]


@cache
def _template(text: str) -> "Template":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    return SandboxedEnvironment(undefined=StrictUndefined).from_string(text)


def filled(text: str, context: Mapping[str, object]) -> str:
    return _template(text).render(context).strip()


def directions(name: str, label: Label, context: Mapping[str, object]) -> Directions:
    from jinja2 import TemplateError

    try:
        texts = (label.call, label.sql, label.ends, label.returns, label.unsettled)
        call, sql, ends, returns, unsettled = (filled(text, context) for text in texts)
    except TemplateError as error:
        raise label.table.error(name, f"{name}: {error}") from None
    stops = []
    for text in filter(None, map(str.strip, ends.split(","))):
        if not (stop := STOP.fullmatch(text)):
            raise label.table.error(name, f"{text!r} is not one of: {FORMS}")
        stops.append(Stop(*filter(None, stop.groups())))
    return Directions(as_query(call) if call else sql, tuple(stops), returns, tuple(unsettled.split()))
