"""Makes a file to upload of each form that a model or a log may have in Python."""

import io
import json
import numbers
import os
import reprlib
import sys
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from . import from_aalpy
from .encoding import File
from .models import Automaton, Model
from .reports import Mined

# The forms are too many for a union, and AALpy's have no type that we could name.
ModelLike = object
TracesLike = object

PARTS = ("initial", "accepting", "transitions")
MODEL_FORMS = (
    "a dict with `initial`, `accepting` and `transitions`, an Automaton, "
    "the text or Path of a file such as DOT, or an automaton of AALpy"
)


@runtime_checkable
class Stored(Protocol):
    """An item of the library, which can stand for its file."""

    def to_file(self) -> File: ...


def model_file(model: ModelLike, name: str = "model") -> File:
    if isinstance(model, Mapping):
        return File(f"{name}.json", _dict_as_json(model).encode())
    if isinstance(model, Automaton):
        return File(f"{name}.json", model.to_json().encode())
    if isinstance(model, Model | Mined):
        return File(f"{name}.dot", model.dot.encode())
    if from_aalpy.kinds_of(model):
        return File(f"{name}.json", from_aalpy.to_json(model).encode())
    if source := _dot_of_graphviz(model):
        return File(f"{name}.dot", source.encode())
    if file := _as_file(model, name):
        return file
    raise TypeError(f"a model is {MODEL_FORMS}, not {reprlib.repr(model)}")


def _dot_of_graphviz(graph: object) -> str | None:
    """The DOT of a graph of the package `graphviz`."""
    source = getattr(graph, "source", None)
    return source if isinstance(source, str) else None


def _dict_as_json(model: Mapping[Any, Any]) -> str:
    if "minerbench" in model:
        return json.dumps(dict(model))
    # Another key might change the meaning, as `final` or `epsilon` would.
    if set(model) - {"states", "alphabet"} != set(PARTS):
        raise TypeError(
            "a model's dict has the keys `initial`, `accepting` and `transitions`, "
            f"but this has {reprlib.repr(list(model))}"
        )
    return Automaton(*(model[part] for part in PARTS)).to_json()


def _as_file(given: object, name: str) -> File | None:
    if isinstance(given, File):
        return given
    if isinstance(given, Stored):
        return given.to_file()
    if isinstance(given, bytes):
        return File(name, given)
    if isinstance(given, str) and not os.path.isfile(given):
        if "\n" in given or "{" in given or given.startswith(("[", "<")):
            return File(name, given.encode())
        raise FileNotFoundError(
            f"there is no file {reprlib.repr(given)}; to give the text of one, "
            "end it with a line break"
        )
    if isinstance(given, str | os.PathLike):
        return File(Path(given).name, Path(given).read_bytes())
    return None


def is_frame(given: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(given, pandas.DataFrame)


def traces_file(traces: TracesLike, name: str = "traces") -> File:
    if is_frame(traces):
        events: Any = traces
        has_named_index = any(level is not None for level in events.index.names)
        return File(f"{name}.csv", events.to_csv(index=has_named_index).encode())
    if file := _as_file(traces, name):
        return file
    if isinstance(traces, Mapping):
        if "minerbench" in traces:
            return File(f"{name}.json", json.dumps(dict(traces)).encode())
        if not set(traces) <= {"positive", "negative"}:
            raise TypeError(
                "a dict of traces has the keys `positive` and `negative`, "
                f"but this has {reprlib.repr(list(traces))}"
            )
        parts = {part: _listed(them) for part, them in traces.items()}
        if any(map(_has_pairs, parts.values())):
            raise TypeError(
                "runs of inputs and outputs have no negative traces; "
                "give them as a plain list"
            )
        content: object = parts
    else:
        content = _listed(traces)
    return File(f"{name}.json", json.dumps(content).encode())


def _has_pairs(traces: list[list[object]]) -> bool:
    return any(isinstance(event, list) for trace in traces for event in trace)


def _listed(traces: object) -> list[list[object]]:
    if not isinstance(traces, Iterable):
        raise TypeError(
            "traces are lists of labels, a frame of events, or the text or path of a "
            f"file, not {reprlib.repr(traces)}"
        )
    listed = []
    for place, trace in enumerate(traces):
        if isinstance(trace, str | bytes | set | Mapping) or not isinstance(
            trace, Iterable
        ):
            found = reprlib.repr(trace)
            raise TypeError(f"traces[{place}] must be a list of labels, not {found}")
        listed.append([_event(event, place) for event in trace])
    return listed


def _event(event: object, place: int) -> object:
    if isinstance(event, tuple | list) and len(event) == 2:
        return [_event(side, place) for side in event]
    if isinstance(event, str | numbers.Integral):
        return str(event)
    raise TypeError(
        f"traces[{place}] has {reprlib.repr(event)}, but a label is text, "
        "a whole number, or a pair of an input and its output"
    )


def words(log: Mapping[str, Any], negative: bool) -> list[list[str]]:
    """The traces of a log in minerbench's own format, which numbers their labels."""
    numbered = log.get("negative" if negative else "positive", ())
    return [[log["labels"][symbol] for symbol in word] for word in numbered]


def any_file(given: object) -> File:
    """A model or traces, whichever it is."""
    if file := _as_file(given, "file"):
        return file
    if isinstance(given, Mapping):
        is_log = "positive" in given or "negative" in given
    else:
        is_log = isinstance(given, Iterable) and _dot_of_graphviz(given) is None
    return traces_file(given) if is_log else model_file(given)


def zipped(files: Iterable[File]) -> File:
    """The same files always give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.name)
            archive.writestr(entry, file.content, zipfile.ZIP_DEFLATED)
    return File("files.zip", packed.getvalue())


def file_or_folder(given: object) -> File:
    """A folder is zipped without its hidden files, which may be secrets or be huge."""
    if not (isinstance(given, str | os.PathLike) and os.path.isdir(given)):
        return any_file(given)
    paths = (path.relative_to(given) for path in sorted(Path(given).rglob("*")))
    return zipped(
        File(path.as_posix(), (given / path).read_bytes())
        for path in paths
        if (given / path).is_file()
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    )
