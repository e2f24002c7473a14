"""Paired tests, charts and advice on the entrants of experiments or of a challenge."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from . import results
from .answers import Answer, paragraphs, reported, without_maths
from .connection import Connection, Json
from .encoding import segment, with_query
from .frames import columns_of, ends, frame, table
from .parameters import Labels
from .pictures import Chart

if TYPE_CHECKING:
    from pandas import DataFrame

# Advice has its own metric, and compares all entrants.
NOT_FOR_ADVICE = ("metric", "miner", "plot", "against")


def _standing(standing: Json) -> Json:
    rest = dict(standing)
    mean = rest.pop("mean")
    interval = rest.pop("interval", None)
    # JSON has no infinity, and a gap in its place would drop out of a user's sums.
    if mean is None:
        mean = math.inf
    return {"miner": rest["miner"], "mean": mean, **ends("mean", interval), **rest}


def _pair(pair: Json) -> Json:
    row: Json = {}
    for key, value in pair.items():
        if key.endswith("interval"):
            row |= ends(key.removesuffix("interval").strip("_") or "difference", value)
        else:
            row[key] = value
    return row


class Advice(Answer):
    """The best entrant for a budget of traces and a weight of precision."""

    _shown = "best significant contenders"

    best: str | None
    significant: bool
    contenders: list[str]
    findings: list[str]

    def _repr_html_(self) -> str:
        return without_maths(paragraphs(self.findings))


class Comparison(Answer):
    """Entrants on the same instances. Printed or shown, it says what was found."""

    metric: str
    measure: str
    strategy: str | None
    traces: int | None
    programs: int
    unit: str
    findings: list[str]
    warnings: list[str]
    friedman: Json | None
    critical_difference: float | None

    def __init__(
        self,
        connection: Connection,
        choices: Mapping[str, object],
        experiments: tuple[int, ...] = (),
    ) -> None:
        self._connection = connection
        self._choices = {**choices, "experiments": experiments or None}
        self.experiments = experiments
        super().__init__(connection.get(with_query("/comparison", self._choices)))

    def using(self, **choices: object) -> Comparison:
        """The same entrants under other choices, such as `class_` or `metric`."""
        return Comparison(self._connection, self._choices | choices, self.experiments)

    def _standings(self) -> list[Json]:
        return [_standing(it) for it in self.json["miners"]]

    def ranking(self) -> DataFrame:
        """A row for each entrant, the best first, with its mean of `metric`."""
        columns = columns_of(self._standings(), "miner mean")
        if not self.experiments:
            # The name of a submission is free text, and has no parameters.
            return frame(columns)
        ran = [self._connection.get(f"/experiments/{it}") for it in self.experiments]
        return frame(Labels(self._connection, ran).widen(columns))

    def pairs(self) -> DataFrame:
        """A row for each pair. `better` names the significantly better one, if any."""
        return table(map(_pair, self.json["pairs"]), "miner rival wins ties losses")

    def failed_trials(self) -> DataFrame:
        """A row for each setting and way of failing."""
        return table(self.json["failed_trials"], "miner class strategy outcome trials")

    def _numbers(self) -> tuple[int, ...]:
        if not self.experiments:
            raise ValueError("submissions have no such rows; use `Submission.entries`")
        return self.experiments

    def results(self, **filters: object) -> DataFrame:
        """All rows of its experiments, whatever is compared. See `Experiment.results`."""
        return results.rows(self._connection, self._numbers(), filters)

    def summary(self) -> DataFrame:
        """The means of every setting of its experiments. See `Experiment.summary`."""
        return results.means(self._connection, self._numbers(), self.json["failures"])

    def chart(self, name: str = "critical-difference", **choices: object) -> Chart:
        """Also `heat-map`, `learning-curves`, `head-to-head` or `time-quality`."""
        path = f"/comparison/charts/{segment(name)}"
        return Chart(self._connection, path, self._choices | choices)

    def curves(
        self, plot: str | None = None, against: str | None = None, **choices: object
    ) -> Chart:
        """A metric against a swept value, such as `states` against `miner.k`."""
        choices = self._choices | {"plot": plot, "against": against} | choices
        return Chart(self._connection, "/comparison/curves", choices)

    def latex(self, name: str = "ranking") -> str:
        """A table for a paper; also `classes`, `pairs`, `failures` or `tuning`."""
        path = f"/comparison/tables/{segment(name)}"
        choices = self._choices | {"format": "tex"}
        return self._connection.download(with_query(path, choices)).decode()

    def advice(self, **choices: object) -> Advice:
        """It takes a budget of `traces`, and the `weight` of precision."""
        kept = {k: v for k, v in self._choices.items() if k not in NOT_FOR_ADVICE}
        path = with_query("/advice", kept | choices)
        return Advice(reported(self._connection.get(path)))

    def _scope(self) -> str:
        names = ["metric", "class", "strategy", "traces"]
        names.append("learner" if self.json["rank"] else "measure")
        chosen = [f"{it} {self.json[it]}" for it in names if self.json[it] is not None]
        units = self.unit if self.programs == 1 else f"{self.unit}s"
        return f"Compared on {self.programs:,} {units}: {', '.join(chosen)}."

    def _brief(self) -> DataFrame:
        shown = [
            "miner",
            "mean",
            "mean_low",
            "mean_high",
            "mean_rank",
            "share_correct",
            "failed",
        ]
        standings = table(self._standings(), "miner mean")
        return standings[[name for name in shown if name in standings]]

    def __repr__(self) -> str:
        standings = self._standings()
        width = max((len(it["miner"]) for it in standings), default=0)
        lines = [
            f"  {it['miner']:{width}}  {it['mean']:.4g}"
            + (f"  ({it['failed']} failed)" if it["failed"] else "")
            for it in standings
        ]
        return "\n".join([self._scope(), *lines, *self.findings, *self.warnings])

    def _repr_html_(self) -> str:
        ranking = self._brief().to_html(index=False, float_format="{:.4g}".format)
        notes = paragraphs([*self.findings, *self.warnings])
        return without_maths(paragraphs([self._scope()]) + ranking + notes)
