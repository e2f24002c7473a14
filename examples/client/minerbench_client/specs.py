"""What an experiment or a challenge is to run."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypedDict

from .connection import Json
from .library import LibraryItem
from .miners import Miner

Names = str | Iterable[str]
Entrants = str | Miner | Iterable[str | Miner]
System = str | LibraryItem | Mapping[str, object]
SpecLike = Mapping[str, object] | str | os.PathLike[str] | None

LISTS = [
    "classes",
    "systems",
    "strategies",
    "traces",
    "miners",
    "learners",
    "oracles",
    "measures",
]


class Spec(TypedDict, total=False):
    """The keys of a spec. One entry may stand in the place of a list."""

    name: str
    seed: int
    classes: Names
    systems: System | Iterable[System]
    programs: int
    strategies: Names
    traces: int | Iterable[int]
    miners: Entrants
    learners: Entrants
    oracles: Entrants
    measures: Names
    max_length: int
    folds: int
    limits: Mapping[str, float]


def merged(spec: SpecLike, keys: Mapping[str, object]) -> Json:
    """A dict or a file of TOML or JSON, with `keys` in the place of its own."""
    whole = {**_read(spec), **keys}
    for key in whole.keys() & LISTS:
        value = whole[key]
        is_list = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
        whole[key] = [_entry(entry) for entry in (value if is_list else [value])]
    return whole


def _read(spec: SpecLike) -> Json:
    if spec is None or isinstance(spec, Mapping):
        return dict(spec or {})
    # It is imported late, so that a script that reads no file runs on Python 3.10.
    import tomllib

    is_text = isinstance(spec, str) and ("\n" in spec or spec.startswith("{"))
    text = str(spec) if is_text else Path(spec).read_text(encoding="utf-8-sig")
    is_json = text.lstrip().startswith("{")
    return dict(json.loads(text)) if is_json else tomllib.loads(text)


def _entry(entry: object) -> object:
    if isinstance(entry, LibraryItem):
        return entry.system
    if isinstance(entry, Miner):
        return entry.miner
    if isinstance(entry, Mapping):
        return {key: _entry(value) for key, value in entry.items()}
    if callable(entry):
        raise TypeError(
            "a function runs here, so give it to `benchmark`, not in a spec"
        )
    return entry
