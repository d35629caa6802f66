"""Reading a recording. It may come from another machine, so nothing in it is trusted."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from pgspec.base.errors import InputError
from pgspec.base.ndjson import json_object, text_lines
from pgspec.jobs.validate.explored import Explored
from pgspec.jobs.validate.rounds import (
    MAX_INTEGER,
    MAX_PROCESS,
    Event,
    EventNumbers,
    LoggedEvent,
    LoggedRound,
)
from pgspec.jobs.validate.store import DistinctRounds, Rounds
from pgspec.tla.values import Value

FORMAT_VERSION = 1
MAX_ROUND = 10_000_000  # Its events times its processes, which is what ordering them costs
IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
WORD = re.compile(r"[A-Za-z0-9_-]{1,64}")
EVENT_KEYS = {
    "process": f"a number from 1 to {MAX_PROCESS}",
    "step": "a plain name",
    "values": "a list of 32-bit integers",
    "after": "a list of [clock, tick]",
    "before": "a list of [clock, tick]",
    "time": "two integers",
}


@dataclass(frozen=True)
class Recording:
    path: Path
    mechanism: str
    constants: dict[str, Value]
    omit: tuple[str, ...]
    architecture: str
    compiler: str
    rounds: int
    events: int
    distinct: Rounds  # The first of each kind
    numbered_events: list[Event]  # What their sequences refer to
    miscount: InputError | None  # If the last line's totals are not those of the file


def _integers(values: Any, what: str) -> tuple[int, ...]:
    if type(values) is not list or not all(type(v) is int and abs(v) <= MAX_INTEGER for v in values):
        raise ValueError(f"{what} must be a list of 32-bit integers")
    return tuple(values)


def _word(value: Any, pattern: re.Pattern[str], what: str) -> str:
    if type(value) is not str or not pattern.fullmatch(value):
        raise ValueError(f"{what} must be a plain name, not {json.dumps(value)[:60]}")
    return value


def _object(data: dict[str, Any], key: str) -> dict[str, Any]:
    if type(value := data.get(key)) is not dict:
        raise ValueError(f'"{key}" must be an object')
    return value


def _header(data: dict[str, Any]) -> dict[str, Any]:
    if "pgspec_recording" not in data:
        raise ValueError('not a recording: the first line has no "pgspec_recording"')
    if (version := data["pgspec_recording"]) != FORMAT_VERSION or type(version) is not int:
        raise ValueError(
            f"format version {json.dumps(version)[:20]} is unknown; this pgspec reads {FORMAT_VERSION}"
        )
    for name, value in _object(data, "constants").items():
        _word(name, IDENTIFIER, "a constant")
        if type(value) is not bool and not (type(value) is int and 0 <= value <= MAX_INTEGER):
            _word(value, WORD, f"{name}, if it is no natural number or Boolean,")
    if type(omit := data.get("omit", [])) is not list:
        raise ValueError('"omit" must be a list')
    return {
        "mechanism": _word(data.get("mechanism"), WORD, '"mechanism"'),
        "constants": data["constants"],
        "omit": tuple(_word(name, WORD, "a safeguard") for name in omit),
        "architecture": str(data.get("architecture", "")),
        "compiler": str(data.get("compiler", "")),
    }


def _event(data: dict[str, Any]) -> LoggedEvent:
    try:
        return msgspec.convert(data, LoggedEvent)
    except msgspec.ValidationError as error:
        key = re.search(r"`\$\.(\w+)", str(error))
        name = key[1] if key else "process"
        raise ValueError(f'"{name}" must be {EVENT_KEYS[name]}') from None


def _explored(data: dict[str, Any]) -> Explored | None:
    try:
        return msgspec.convert(data["explored"], Explored) if "explored" in data else None
    except msgspec.ValidationError as error:
        raise ValueError(f'"explored" is not as `pgspec explore` writes it: {error}') from None


class _Reader:
    def __init__(self) -> None:
        self.numbers = EventNumbers()
        self.labels: set[str] = set()
        self.log: list[LoggedEvent] = []  # Of the open round
        self.lines: list[int] = []
        self.processes: set[int] = set()
        self.distinct = DistinctRounds()
        self.rounds = self.events = 0

    def take_event(self, line: int, event: LoggedEvent) -> None:
        if event.step not in self.labels:
            self.labels.add(_word(event.step, IDENTIFIER, '"step"'))
        self.log.append(event)
        self.lines.append(line)
        self.processes.add(event.process)
        if len(self.log) * len(self.processes) > MAX_ROUND:
            raise ValueError(f"this round's events times its processes pass the limit of {MAX_ROUND:,}")

    def end_round(self, line: int, data: dict[str, Any]) -> None:
        self.rounds += 1
        self.events += len(self.log)
        shared = frozenset(
            (_word(name, IDENTIFIER, "a field"), _integers(values, name))
            for name, values in _object(data, "shared").items()
            if values != []
        )
        damage = None if data.get("damage") is None else str(data["damage"])
        ending = (self.rounds, line, shared, damage)
        round_ = LoggedRound(self.log, self.lines, self.numbers, ending, _explored(data))
        self.distinct.add(round_)
        self.log, self.lines, self.processes = [], [], set()


def read_recording(path: Path) -> Recording:
    reader, line = _Reader(), 0
    header: dict[str, Any] | None = None
    totals: dict[str, Any] | None = None
    decode_event = msgspec.json.Decoder(LoggedEvent).decode
    try:
        for line, text in text_lines(path):
            if header and totals is None:
                try:  # Nearly every line is an event, and this is the fast way to read one.
                    reader.take_event(line, decode_event(text))
                    continue
                except (msgspec.DecodeError, RecursionError):
                    pass
            data = json_object(path, line, text)
            if header is None:
                header = _header(data)
            elif totals is not None:
                raise ValueError("there is more after the closing line")
            elif "step" in data:
                reader.take_event(line, _event(data))
            elif "round" in data:
                reader.end_round(line, data)
            elif "end" in data and not reader.log:
                totals = data
            else:
                raise ValueError("expected an event, or the line that ends its round")
    except ValueError as error:
        raise InputError(str(error), path, line) from None

    if header is None:
        raise InputError("the file is empty", path)
    if totals is None:
        raise InputError("the file is cut short: it has no closing line", path, line)
    if reader.events == 0:
        raise InputError("the recording has no events", path, line)
    miscount = None
    if (totals.get("rounds"), totals.get("events")) != (reader.rounds, reader.events):
        claimed = f"{totals.get('rounds')} rounds and {totals.get('events')} events"
        miscount = InputError(
            f"the closing line counts {claimed}, but there are {reader.rounds} and {reader.events}",
            path,
            line,
        )
    return Recording(
        path,
        **header,
        rounds=reader.rounds,
        events=reader.events,
        distinct=reader.distinct.rounds,
        numbered_events=[Event(*event) for event in reader.numbers],
        miscount=miscount,
    )
