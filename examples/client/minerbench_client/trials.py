"""One model on one instance, with all that went into its score."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .answers import Answer
from .connection import Connection, Json
from .encoding import segment
from .files import words
from .frames import table
from .models import Model
from .pictures import Chart
from .reports import wrong_traces
from .results import flat

if TYPE_CHECKING:
    from pandas import DataFrame


class Trial(Answer):
    """A trial of an experiment, or an instance of a submission."""

    notes: list[str]
    pseudocode: str | None
    unavailable: str | None
    unshared_labels: dict[str, list[str]] | None

    def __init__(self, connection: Connection, path: str) -> None:
        super().__init__(connection.get(path))
        self._connection = connection
        self._path = path

    def _facts(self) -> dict[str, object]:
        first: Json = next(iter(self.json["results"]), {})
        names = [
            "class",
            "program",
            "strategy",
            "miner",
            "measure",
            "outcome",
            "detail",
            "f1",
        ]
        facts = {name: first.get(name) for name in names}
        facts |= {"notes": self.notes or None, "unavailable": self.unavailable}
        return {name: value for name, value in facts.items() if value is not None}

    def results(self) -> DataFrame:
        """Its row for each measure."""
        return table(map(flat, self.json["results"]))

    def by_length(self) -> DataFrame:
        """The scores at each length of trace."""
        return table(self.json.get("by_length") or (), "length precision recall")

    def wrong_traces(self) -> DataFrame:
        """The shortest traces that the model wrongly accepts or rejects."""
        return wrong_traces(self.json.get("wrong_traces"))

    def chart(self, size: str | None = None) -> Chart:
        """The scores by length."""
        return Chart(self._connection, f"{self._path}/chart", {"size": size})

    def text(self, file: str) -> str:
        """One of its files, such as `program.txt` or `model.json`."""
        return self._connection.download(f"{self._path}/{segment(file)}").decode()

    def model(self) -> Model:
        return Model(self.text("model.dot"))

    def reference(self) -> Model:
        return Model(self.text("reference.dot"))

    def traces(self, negative: bool = False) -> list[list[str]]:
        """The positive traces that its miner got, or the negative ones."""
        return words(self._connection.get(f"{self._path}/traces.json"), negative)
