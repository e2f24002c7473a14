"""What the server answers at once about a model or a log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .answers import Answer, paragraphs, without_maths
from .connection import Json
from .frames import table
from .models import Model
from .pictures import Diagram

if TYPE_CHECKING:
    from pandas import DataFrame


class Inspection(Answer):
    """What a file holds. A model has no `traces`, and a log no `states`."""

    _shown = "kind format states transitions traces events labels warnings"

    kind: str
    format: str
    states: int | None
    transitions: int | None
    traces: int | None
    events: int | None
    labels: int | None
    warnings: list[str]


class Mined(Answer):
    """A mined model with its miner's account. It stands for the model in any call."""

    _shown = "miner states transitions traces accepted notes"

    miner: str
    kind: str
    states: int
    transitions: int
    traces: int
    accepted: int
    dot: str
    pseudocode: str | None
    notes: list[str]

    @property
    def model(self) -> Model:
        return Model(self.dot)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        shown = self.model._repr_mimebundle_()
        picture = shown.get("text/html") or paragraphs([shown["text/plain"]])
        account = f"{self.miner} accepts {self.accepted:,} of {self.traces:,} traces."
        caption = without_maths(paragraphs([account, *self.notes]))
        return shown | {"text/html": picture + caption, "text/plain": repr(self)}


def wrong_traces(found: Json | None) -> DataFrame:
    """A row for each trace that a model wrongly accepts or rejects."""
    records = (
        {"wrongly": side, "trace": it["labels"], "rejected_at": it["rejected_at"]}
        for side in ("accepted", "rejected")
        for it in (found or {}).get(side, ())
    )
    return table(records, "wrongly trace rejected_at")


class Score(Answer):
    """A model's scores against a reference. A score that is undefined is None."""

    _shown = "measure precision recall f1 metrics exact states transitions"

    measure: str
    precision: float | None
    recall: float | None
    f1: float | None
    metrics: dict[str, float] | None
    exact: bool
    max_length: int
    states: int
    transitions: int
    unshared_labels: dict[str, list[str]]
    suggested_map: str

    def by_length(self) -> DataFrame:
        """The scores at each length of trace."""
        return table(self.json["by_length"], "length precision recall")

    def wrong_traces(self) -> DataFrame:
        """The shortest traces that it wrongly accepts or rejects."""
        return wrong_traces(self.json["wrong_traces"])


def _trace_group(group: Json) -> Json:
    excerpt = group["trace"]
    rest = {key: value for key, value in group.items() if key != "trace"}
    shown = {"length": excerpt["length"], "skipped": excerpt["skipped"]}
    return {"trace": excerpt["labels"], **rest, **shown}


class Check(Answer):
    """Which traces a model rejects."""

    _shown = "traces accepted fitness escaping_precision bcr perplexity only_in_traces"

    traces: int
    accepted: int
    fitness: float | None
    escaping_precision: float | None
    sensitivity: float | None
    specificity: float | None
    bcr: float | None
    perplexity: float | None
    only_in_traces: list[str]
    only_in_model: list[str]
    suggested_map: str

    def rejected(self) -> DataFrame:
        """Each distinct rejected trace. A long one has the labels around its fault."""
        groups = map(_trace_group, self.json["rejected"])
        return table(groups, "trace count rejected_at found expected")

    def wrongly_accepted(self) -> DataFrame:
        """Each distinct negative trace that the model accepts."""
        return table(map(_trace_group, self.json["wrongly_accepted"]), "trace count")

    def faults(self) -> DataFrame:
        """The commonest pairs of the last label that fits and the first that does not."""
        return table(self.json["faults"], "after found traces")


class LogDifference(Answer):
    """What each of two logs does that the other does not."""

    first: Json
    second: Json

    def _facts(self) -> dict[str, object]:
        return {
            "traces_only_in_first": self.first["own_trace_count"],
            "traces_only_in_second": self.second["own_trace_count"],
        }

    def variants(self) -> DataFrame:
        """The distinct traces that only one log has."""
        records = (
            {"only_in": side, **_trace_group(group)}
            for side in ("first", "second")
            for group in self.json[side]["own_variants"]
        )
        return table(records, "only_in trace count")


class Equivalence(Answer):
    """Whether two models behave alike. It is true if they do."""

    _shown = "equivalent counterexample causes"

    equivalent: bool
    counterexample: list[str] | None
    causes: int
    complete: bool

    def __bool__(self) -> bool:
        return self.equivalent

    def differences(self) -> DataFrame:
        """A row for each cause, with a shortest witness."""
        return table(self.json["differences"], "cause input outputs count witness")

    def diagram(self) -> Diagram:
        return Diagram(self.json["dot"])
