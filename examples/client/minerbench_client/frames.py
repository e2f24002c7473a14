"""Makes pandas frames of the API's records.

Frames are made from JSON and not from CSV, so no label is taken for a number or for a
missing value. pandas is imported late, so that all else works without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .connection import Json

if TYPE_CHECKING:
    from pandas import DataFrame

Columns = dict[str, list[Any]]

# A column with no value at all is of numbers, unless it is named here.
EMPTY_COLUMNS = {
    "string": "after better class confinement detail error file found instance lead "
    "measure miner miner_version name oracle_version outcome owner progress rival "
    "status strategy",
    "boolean": "correct counts exact reliable",
}
TYPE_IF_EMPTY = {
    name: dtype for dtype, names in EMPTY_COLUMNS.items() for name in names.split()
}


def columns_of(records: Iterable[Json], first: str = "") -> Columns:
    """A column for each key. Those that `first` names come first, even with no rows."""
    columns: Columns = {name: [] for name in first.split()}
    for count, record in enumerate(records):
        for name in record:
            if name not in columns:
                columns[name] = [None] * count
        for name, values in columns.items():
            values.append(record.get(name))
    return columns


def _dtype(name: str, values: Sequence[object]) -> str:
    kinds = set(map(type, values))
    has_gaps = type(None) in kinds
    kinds.discard(type(None))
    if not kinds:
        return TYPE_IF_EMPTY.get(name, "float64")
    if kinds == {str}:
        return "string"
    if kinds == {bool}:
        return "boolean" if has_gaps else "bool"
    if any(isinstance(value, int) and abs(value) >= 1 << 63 for value in values):
        return "object"
    if kinds == {int}:
        return "Int64" if has_gaps else "int64"
    return "float64" if kinds <= {int, float} else "object"


def frame(columns: Mapping[str, list[Any]]) -> DataFrame:
    try:
        import pandas
    except ModuleNotFoundError as error:
        message = "frames need pandas; install it with `pip install pandas`"
        raise ModuleNotFoundError(message, name=error.name) from error
    return pandas.DataFrame(
        {
            name: pandas.Series(values, dtype=_dtype(name, values))
            for name, values in columns.items()
        }
    )


def table(records: Iterable[Json], first: str = "") -> DataFrame:
    """A row for each record."""
    return frame(columns_of(records, first))


def ends(name: str, interval: Json | None) -> Json:
    """The two columns of an interval."""
    return {f"{name}_{end}": (interval or {}).get(end) for end in ("low", "high")}
