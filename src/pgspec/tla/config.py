"""TLC's .cfg files."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pgspec.base.errors import InputError, unknown
from pgspec.base.files import line_at, read_text
from pgspec.tla.comments import blank, without_comments
from pgspec.tla.config_entries import Entry, read_entries
from pgspec.tla.values import ModelValue, Value, format_value, parse_value

DEFAULTS = r"\* The defaults of models.toml, which `pgspec translate` keeps up to date"
FILLED = re.compile(rf"^{re.escape(DEFAULTS)}\s*CONSTANTS(?:\s*\w+ = .*)*\n?", re.M)
Settings = Mapping[str, str | Sequence[str]]  # What --set was given, once or several times


@dataclass(frozen=True)
class Config:
    path: Path
    text: str

    @staticmethod
    def load(path: Path) -> "Config":
        return Config(path, read_text(path))

    @cached_property
    def code(self) -> str:
        """What TLC is given: a letter beyond Latin-1 would end its reading, even within a comment."""
        return without_comments(self.text)

    @cached_property
    def entries(self) -> list[Entry]:
        return list(read_entries(self.path, self.code))

    def _under(self, keyword: str) -> list[Entry]:
        return [entry for entry in self.entries if re.fullmatch(keyword, entry.keyword)]

    def names(self, keyword: str) -> list[str]:
        """What is listed under the keywords that match this pattern."""
        return [entry.name for entry in self._under(keyword) if entry.name]

    def _blanked(self, entries: Iterable[Entry]) -> "Config":
        text = self.text
        for span in (entry.span for entry in entries):
            text = text[: span.start] + blank(text[span]) + text[span.stop :]
        return replace(self, text=text)

    def without(self, keyword: str) -> "Config":
        """Less the keywords that match this pattern, and what is listed under them."""
        return self._blanked(self._under(keyword))

    def without_invariant(self, name: str) -> "Config":
        return self._blanked(entry for entry in self._under("INVARIANTS?") if entry.name == name)

    def with_lines(self, *lines: str) -> "Config":
        return replace(self, text="\n".join([self.text.rstrip(), *lines, ""]))

    @property
    def invariants(self) -> list[str]:
        return self.names("INVARIANTS?")

    @property
    def properties(self) -> list[str]:
        return self.names("PROPERTY|PROPERTIES")

    @property
    def checked(self) -> list[str]:
        deadlock = [] if self.names("CHECK_DEADLOCK") == ["FALSE"] else ["Deadlock"]
        return self.invariants + self.properties + deadlock

    @cached_property
    def _value_spans(self) -> dict[str, slice]:
        """As in TLC, the last value counts, and an operator beats any."""
        whole = (entry for entry in self.entries if not entry.is_partial and entry.name not in self.overrides)
        return {entry.name: entry.value for entry in whole if entry.value}

    @cached_property
    def constants(self) -> dict[str, Value]:
        """Those that are given a value, as against an operator with `<-`."""
        constants = {}
        for name, span in self._value_spans.items():
            try:
                constants[name] = parse_value(self.code[span])
            except ValueError as error:
                raise InputError(str(error), self.path, line_at(self.code, span.start)) from None
        return constants

    @property
    def omitted(self) -> frozenset[Value]:
        """The safeguards, by the convention of a mechanism."""
        omit = self.constants.get("Omit")
        return omit if isinstance(omit, frozenset) else frozenset()

    @cached_property
    def overrides(self) -> dict[str, str]:
        """Each `Name <- Other`."""
        return {
            entry.name: entry.operator for entry in self.entries if entry.operator and not entry.is_partial
        }

    def without_constants(self, names: Container[str]) -> "Config":
        return self._blanked(e for e in self._under("CONSTANTS?") if e.name in names and not e.is_partial)

    def with_constants(self, changes: dict[str, Value]) -> "Config":
        """One that has no value gets a line of its own, and loses its `<-`."""
        config = self
        for name, value in changes.items():
            if span := config._value_spans.get(name):
                text = config.text[: span.start] + format_value(value) + config.text[span.stop :]
                config = replace(config, text=text)
            else:
                config = config.without_constants([name]).with_lines(
                    f"CONSTANT {name} = {format_value(value)}"
                )
        return config

    @property
    def own_part(self) -> "Config":
        """Less the defaults that were filled in. What a user has added after them stays."""
        return replace(self, text=FILLED.sub("", self.text))

    def filled(self, defaults: dict[str, Value]) -> "Config":
        """With the defaults that it lacks at its end, in place of any that are there."""
        own = self.own_part
        lacking = {
            name: value for name, value in defaults.items() if name not in own.constants | own.overrides
        }
        lines = "".join(f"  {name} = {format_value(value)}\n" for name, value in lacking.items())
        if not lacking:
            return own if own.text == self.text else replace(own, text=f"{own.text.rstrip()}\n")
        return replace(own, text=f"{own.text.rstrip()}\n\n{DEFAULTS}\nCONSTANTS\n{lines}")

    def with_defaults(self, defaults: dict[str, Value]) -> "Config":
        """Refuses a stale default, with which stock TLC would check one thing and pgspec another."""
        block = FILLED.search(self.text)
        filled = replace(self, text=blank(self.text[: block.start()]) + block[0] if block else "")
        wrong = [name for name, value in filled.constants.items() if defaults.get(name) != value]
        if wrong:
            line = line_at(filled.text, filled._value_spans[wrong[0]].start)
            cure = "To keep it, move it above that comment. Otherwise run: pgspec translate"
            raise InputError(
                f"{wrong[0]} is listed as a default, but models.toml has another. {cure}", self.path, line
            )
        return self.filled(defaults)


def _parse_setting(text: str, like: Value | None) -> Value:
    """The VALUE of NAME=VALUE. Where the constant is `like` a string or a set, quotes are optional."""
    if isinstance(like, frozenset) and not text.lstrip().startswith("{"):
        return frozenset(_parse_setting(word.strip(), "") for word in text.split(",") if word.strip())
    if type(like) is str and not re.match(r'"|-?\d+$', text):
        return text
    if isinstance(like, bool):
        text = text.upper()
    value = parse_value(text)
    if not isinstance(value, int | str | frozenset):
        raise ValueError("a config can only hold numbers, strings, names and sets")
    if like is not None and not isinstance(like, ModelValue) and type(value) is not type(like):
        raise ValueError(f"expected something like {format_value(like)}")
    return value


def parse_settings(settings: Settings, like: Mapping[str, Value | None]) -> dict[str, Value]:
    """The values of --set NAME=VALUE, for constants that are `like` these. Sets that are repeated merge."""
    values: dict[str, Value] = {}
    for name, given in settings.items():
        if name not in like:
            raise InputError(f"--set: {unknown('constant', name, like)}")
        for text in [given] if isinstance(given, str) else given:
            try:
                value, earlier = _parse_setting(text, like[name]), values.get(name)
            except ValueError as error:
                raise InputError(f"--set {name}={text}: {error}") from None
            if isinstance(earlier, frozenset) and isinstance(value, frozenset):
                value |= earlier
            elif earlier is not None:
                raise InputError(f"--set: {name} is given twice, and only sets can be merged")
            values[name] = value
    return values
