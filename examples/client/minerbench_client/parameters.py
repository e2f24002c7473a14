"""Takes labels such as `ktail:k=3` apart, into a column for each parameter."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import repeat
from typing import NamedTuple

from .connection import Connection, Json
from .encoding import all_pages
from .frames import Columns

Value = bool | int | float | str
Settings = dict[str, Value]

NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(?P<part>(\.[0-9]+)?(e[-+]?[0-9]+)?)")
# A name takes no colon if it is a function's, so its parameters stand in brackets.
CALL = re.compile(r"(?P<name>[^:(]+)\((?P<settings>[^()=]+=[^()]*)\)(@[0-9a-f]+)?")
SWEEP = re.compile(r"\.\.|\|")
# A comparison marks a miner that it has in several versions.
VERSION_MARK = re.compile(r" \(version \d+\)$")


def split(label: str) -> tuple[str, dict[str, str]]:
    """The name, and the text of each parameter that is written."""
    label = VERSION_MARK.sub("", label)
    if call := CALL.fullmatch(label):
        name, settings = call["name"], call["settings"]
    else:
        name, _, settings = label.partition(":")
    pairs = (setting.partition("=") for setting in settings.split(","))
    written = {key.strip(): text.strip() for key, equals, text in pairs if equals}
    return name.strip(), written


def _value(text: str, default: Value | None) -> Value:
    """A parameter has the type of its default. Without one, its spelling decides."""
    if isinstance(default, str):
        return text
    if text in ("true", "false", "True", "False"):
        return text.lower() == "true"
    if default is None:
        number = NUMBER.fullmatch(text)
        return (float(text) if number["part"] else int(text)) if number else text
    try:
        if isinstance(default, float):
            return float(text)
        return int(text) if text.isdecimal() else int(float(text))
    except ValueError:
        return text


def defaults_of(parameters: Iterable[Json]) -> Settings:
    return {
        it["name"]: it.get(
            "default_text", (int if it["whole"] else float)(it["default"])
        )
        for it in parameters
    }


class Parts(NamedTuple):
    """A label's name, the parameters that were written, and the defaults of all."""

    name: str
    written: dict[str, str]
    defaults: Settings

    @property
    def settings(self) -> Settings:
        written = self.written.items()
        values = {key: _value(text, self.defaults.get(key)) for key, text in written}
        return self.defaults | values


class Labels:
    """Knows what the labels of some experiments stand for."""

    def __init__(
        self, connection: Connection, experiments: Iterable[Json] = ()
    ) -> None:
        self._connection = connection
        self._specs = {it["id"]: it["spec"] for it in experiments}
        self._catalogue = connection.get("/catalogue")
        self._programs_used = cache(self._read_programs_used)

    def _described(self, name: str, *lists: str) -> Settings | None:
        entries = (entry for key in lists for entry in self._catalogue[key])
        found = next((entry for entry in entries if entry["name"] == name), None)
        return found and defaults_of(found["parameters"])

    def _read_programs_used(self, experiment: int) -> list[str]:
        """Only the completed spec has the uploaded programs as `name@version`."""
        spec = self._connection.download(f"/experiments/{experiment}/spec.toml")
        lists = r"(?m)^(?:miners|learners|oracles) = \[(?:.*\]$|(?:\n .*)*)"
        entries = "".join(re.findall(lists, spec.decode()))
        return re.findall(r"""["']([^"':@]+@[0-9a-f]{12})""", entries)

    @cached_property
    def _programs_visible(self) -> list[Json]:
        return list(all_pages(self._connection, "/miners"))

    def _of_program(self, name: str, experiment: int | None) -> Settings | None:
        """It is None unless the name is an uploaded program's, which hides a built-in."""
        numbers = self._specs if experiment is None else [experiment]
        used = (it for number in numbers for it in self._programs_used(number))
        versions = (
            {name} if "@" in name else {it for it in used if it.startswith(f"{name}@")}
        )
        if len(versions) != 1:
            return {} if versions else None
        (version,) = versions
        for program in self._programs_visible:
            if f"{program['name']}@{program['hash']}".startswith(version):
                parameters = program["manifest"].get("parameters") or {}
                return {key: it["default"] for key, it in parameters.items()}
        return {}

    def _of_entrant(
        self, name: str, experiment: int | None, *lists: str
    ) -> Settings | None:
        own = self._of_program(name, experiment)
        return self._described(name, *lists) if own is None else own

    def of_miner(self, label: str, experiment: int | None) -> Parts:
        name, written = split(label)
        defaults = self._of_entrant(name, experiment, "miners", "learners")
        return Parts(name.partition("@")[0], written, defaults or {})

    def of_strategy(self, label: str, experiment: int | None) -> Parts:
        name, written = split(label)
        if (own := self._described(name, "strategies")) is not None:
            defaults = own | defaults_of(self._catalogue["strategy_parameters"])
        elif (own := self._of_entrant(name, experiment, "oracles")) is not None:
            defaults = own | defaults_of(self._catalogue["oracle_parameters"])
        else:
            defaults = {}
        return Parts(name.partition("@")[0], written, defaults)

    def of_measure(self, label: str, _: int | None) -> Parts:
        name, written = split(label)
        return Parts(name, written, self._described(name, "measures") or {})

    def of_class(self, label: str, experiment: int | None) -> Parts:
        entries = self._specs[experiment]["classes"] if experiment else ()
        name, written = split(label)
        presets = {it["name"]: it["probabilities"] for it in self._catalogue["classes"]}
        other = self._described(name, "other_classes", "machines")
        namesakes = [entry for entry in entries if split(entry)[0] == name]
        if name in presets or other is not None:
            is_generated = any(it == label or SWEEP.search(it) for it in namesakes)
        else:
            # A class with a name of its own is labelled by that name alone.
            is_generated = bool(namesakes) and not written
            written = split(namesakes[0])[1] if namesakes else {}
        if not is_generated:
            # The name of a user's system is free text.
            return Parts(label, {}, {})
        if other is not None:
            return Parts(name, written, other)
        defaults = defaults_of(self._catalogue["class_parameters"])
        # The chances are the first parameters of a class.
        defaults.update(zip(list(defaults), presets.get(written.get("like", name), ())))
        return Parts(name, written, defaults)

    def widen(self, columns: Columns) -> Columns:
        """Puts the name and the parameters of each label behind its column."""
        readers = {
            "class": self.of_class,
            "strategy": self.of_strategy,
            "miner": self.of_miner,
            "measure": self.of_measure,
        }
        wider: Columns = {}
        for name, values in columns.items():
            wider[name] = values
            if name in readers:
                # One label may stand for other settings in another experiment.
                rows = list(zip(values, columns.get("experiment") or repeat(None)))
                wider |= _columns_of_parts(name, rows, readers[name])
        return wider


def _columns_of_parts(
    column: str,
    rows: list[tuple[str | None, int | None]],
    read: Callable[[str, int | None], Parts],
) -> Columns:
    parts: dict[object, Parts] = {
        (it, number): read(it, number) for it, number in dict.fromkeys(rows) if it
    }
    settings = {row: it.settings for row, it in parts.items()}
    # A class alone has 16 parameters, so only a miner's unwritten ones are shown.
    shown = (it.settings if column == "miner" else it.written for it in parts.values())
    keys = dict.fromkeys(key for names in shown for key in names)
    columns: Columns = {}
    if keys or column == "miner":
        columns[f"{column}_name"] = [
            parts[it].name if it in parts else None for it in rows
        ]
    for key in keys:
        columns[f"{column}.{key}"] = [settings.get(it, {}).get(key) for it in rows]
    return columns
