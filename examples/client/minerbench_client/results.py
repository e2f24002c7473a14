"""The rows and the means of experiments as frames, with the columns of their CSV."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import TYPE_CHECKING

from .connection import Connection, Json
from .encoding import with_query
from .frames import Columns, columns_of, ends, frame
from .notices import warn
from .parameters import Labels

if TYPE_CHECKING:
    from pandas import DataFrame

ROW_COLUMNS = (
    "experiment trial class program strategy traces miner measure outcome "
    "precision recall f1 states transitions reference_states cpu_seconds detail"
)
MEAN_COLUMNS = (
    "experiment class strategy traces miner measure scored failed precision recall f1"
)


def flat(record: Json) -> Json:
    """A learner's costs and the further metrics become keys like any other."""
    row = dict(record)
    for nested in ("run", "runs"):
        row |= row.pop(nested, None) or {}
    for name, metric in row.pop("metrics", {}).items():
        row |= {name: metric["value"], **ends(name, metric)}
    return row


def _present_states(connection: Connection, numbers: Iterable[int]) -> list[Json]:
    experiments = [connection.get(f"/experiments/{number}") for number in numbers]
    for it in experiments:
        if it["status"] != "done":
            warn(
                f"experiment {it['id']} has the status `{it['status']}`, with "
                f"{it['completed']:,} of {it['total']:,} trials, so this is only a part"
            )
    return experiments


def _warn_of_gaps(columns: Columns) -> None:
    """pandas leaves a gap out of a mean, which flatters the miner that left it."""
    count = len(columns["outcome"])
    scored = [outcome == "scored" for outcome in columns["outcome"]]
    gaps = []
    if not all(scored):
        gaps.append(f"{count - sum(scored):,} of {count:,} rows are of failed trials")
    settings = list(zip(columns["class"], columns["strategy"], columns["measure"]))
    for metric in (name for name in columns if f"{name}_low" in columns):
        rows = list(compress(zip(settings, columns[metric]), scored))
        having = {setting for setting, value in rows if value is not None}
        if lacking := sum(it is None and setting in having for setting, it in rows):
            gaps.append(f"`{metric}` is undefined or infinite in {lacking:,} rows")
    if gaps:
        advice = "pandas leaves these out of a mean, while `summary()` counts them"
        warn(f"{', and '.join(gaps)}; {advice}")


def rows(
    connection: Connection, numbers: Iterable[int], filters: Mapping[str, object]
) -> DataFrame:
    experiments = _present_states(connection, numbers)
    paths = (f"/experiments/{it['id']}/results.jsonl" for it in experiments)
    files = (io.BytesIO(connection.download(with_query(it, filters))) for it in paths)
    records = (flat(json.loads(line)) for file in files for line in file)
    columns = columns_of(records, ROW_COLUMNS)
    if not (filters.get("failed") or filters.get("outcome")):
        _warn_of_gaps(columns)
    return frame(Labels(connection, experiments).widen(columns))


def means(connection: Connection, numbers: Iterable[int], failures: str) -> DataFrame:
    experiments = _present_states(connection, numbers)
    records = []
    for experiment in experiments:
        path = f"/experiments/{experiment['id']}/summary"
        cells = connection.get(with_query(path, {"failures": failures}))["cells"]
        records += [{"experiment": experiment["id"], **flat(cell)} for cell in cells]
    columns = columns_of(records, MEAN_COLUMNS)
    return frame(Labels(connection, experiments).widen(columns))
