"""Experiments: starting them, reading their results, and adding models to them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from . import results
from .answers import Job, Shelf, reported
from .comparisons import Comparison
from .connection import Connection, Json
from .encoding import (
    File,
    fields,
    form_request,
    json_request,
    new_key,
    segment,
    with_query,
)
from .functions import (
    Function,
    Instance,
    Instances,
    Mining,
    check_name,
    models_file,
    name_of,
)
from .notices import warn
from .parameters import split
from .pictures import Chart
from .specs import Spec, SpecLike, merged
from .trials import Trial

if TYPE_CHECKING:
    from typing import Self, Unpack

    from pandas import DataFrame

Functions = Function | Iterable[Function] | Mapping[str, Function]


def named(
    connection: Connection, functions: Functions, miners: Iterable[str]
) -> dict[str, Function]:
    """Each function by a name that neither a built-in miner nor one of `miners` has."""
    taken = {it["name"] for it in connection.get("/catalogue")["miners"]}
    taken.update(split(miner)[0].partition("@")[0] for miner in miners)
    pairs: list[tuple[str, Function]]
    if isinstance(functions, Mapping):
        pairs = list(functions.items())
    elif isinstance(functions, Iterable) and not isinstance(functions, str):
        pairs = [(name_of(function, taken), function) for function in functions]
    else:
        pairs = [(name_of(functions, taken), functions)]
    if not pairs:
        raise ValueError("there is no function to benchmark")
    for name, function in pairs:
        if not callable(function):
            raise TypeError(f"{name!r} must be a function, not {function!r}")
        check_name(name, taken)
        taken.add(name)
    return dict(pairs)


class Experiment(Job):
    """Its attributes are as the server last gave them; `refresh` asks again."""

    _route = "experiments"
    _shown = "id name status completed total failed error url"

    total: int
    failed: int
    seconds_left: float | None
    finished_at: str | None
    spec: Json
    versions: dict[str, int]
    made_for: int | None

    def results(self, **filters: object) -> DataFrame:
        """A row for each trial and measure. A failed trial has no scores.

        `filters` are `class_`, `strategy`, `traces`, `miner`, `measure`, `outcome`
        and `failed`.
        """
        return results.rows(self._connection, [self.id], filters)

    def summary(self, failures: str = "zero") -> DataFrame:
        """The means of each setting. A failed trial counts as the worst, unless `omit`."""
        return results.means(self._connection, [self.id], failures)

    def trial(self, number: int) -> Trial:
        """`number` is in the column `trial` of its results."""
        return Trial(self._connection, f"{self.path}/trials/{int(number)}")

    def chart(self, name: str | None = None, **choices: object) -> Chart:
        """`f1`, `precision-recall`, `distribution`, `size`, `costs` or `states-found`."""
        name = name or ("costs" if self.spec.get("learners") else "f1")
        return Chart(self._connection, f"{self.path}/charts/{segment(name)}", choices)

    def curves(
        self, plot: str | None = None, against: str | None = None, **choices: object
    ) -> Chart:
        """A metric against a swept value, such as `states` against `miner.k`."""
        choices = {"plot": plot, "against": against, **choices}
        return Chart(self._connection, f"{self.path}/curves", choices)

    def latex(self, **choices: object) -> str:
        """Its table of scores, for a paper."""
        path = with_query(f"{self.path}/table", {**choices, "format": "tex"})
        return self._connection.download(path).decode()

    def save_bundle(self, path: str | os.PathLike[str]) -> None:
        """Writes the zip from which anyone can replay it."""
        Path(path).write_bytes(self._connection.download(f"{self.path}/bundle.zip"))

    def compare(self, *others: Experiment | int, **choices: object) -> Comparison:
        """Compares its entrants, and those of others on the same instances.

        Uploaded models alone are compared with the experiment that they were made for.
        """
        numbers = [it.id if isinstance(it, Experiment) else int(it) for it in others]
        first = [self.made_for] if self.made_for and not others else []
        return Comparison(self._connection, choices, (*first, self.id, *numbers))

    def retry(self) -> Self:
        """Runs its failed and missing trials again."""
        self.json = self._connection.post(f"{self.path}/retry")
        return self

    def run_again(self) -> Experiment:
        """Starts a new experiment with the same spec, systems and miners."""
        request = json_request(f"{self.path}/run-again", {}, new_key())
        return Experiment(self._connection, self._connection.ask(request))

    def verdict(self) -> Json | None:
        """For a replay that has ended, `same` says whether its numbers are the same."""
        verdict: Json | None = self._connection.get(f"{self.path}/replay")["verdict"]
        return verdict

    def instances(self) -> list[Instance]:
        """The sets of traces that its miners get, to mine them here."""
        return self._instances().all()

    def _instances(self) -> Instances:
        return Instances(self._connection.download(f"{self.path}/traces.zip"))

    def upload(self, models: object, name: str, **options: object) -> Experiment:
        """Scores models that were mined from its instances, as a new experiment.

        `models` is a dict by the instance's name, or the path of a folder or zip.
        """
        return self._upload(models_file(models), name, new_key(), options)

    def _upload(
        self, models: File, name: str, key: str, options: Mapping[str, object]
    ) -> Experiment:
        parts = [("name", name), ("files", models), *fields(options)]
        request = form_request(f"{self.path}/uploads", parts, key)
        queued = reported(self._connection.ask(request))
        for upload in queued["uploads"]:
            warn(*(f"{name}: {note}" for note in upload["notes"]))
        return Experiment(self._connection, queued).wait()

    def benchmark(self, functions: Functions, **choices: object) -> Comparison:
        """Calls each function on every instance, and compares it with the miners here.

        A function takes a list of traces, each a list of labels, and gives a model.
        """
        entrants = named(self._connection, functions, self.spec["miners"])
        instances = self._instances()
        uploads = [self._mine(it, name, instances) for name, it in entrants.items()]
        return self.wait().compare(*uploads, **choices)

    def _mine(self, function: Function, name: str, instances: Instances) -> Experiment:
        # With one key, an upload that is sent again makes no second experiment.
        key = new_key()

        def upload(models: File) -> Experiment:
            return self._upload(models, name, key, {})

        return Mining(self._connection, function, name, instances, upload).finish()


class Experiments(Shelf[Experiment]):
    """The experiments that you may see. Loop over it, or give it a number."""

    _kind = Experiment
    _columns = "id name status completed failed total owner published created_at"

    def start(
        self, spec: SpecLike = None, /, key: str = "", **keys: Unpack[Spec]
    ) -> Experiment:
        """Queues an experiment, and does not wait. The same `key` gives the same one."""
        request = json_request("/experiments", merged(spec, keys), key or new_key())
        return Experiment(self._connection, reported(self._connection.ask(request)))

    def replay(
        self, bundle: str | os.PathLike[str], run_programs: bool = False
    ) -> Experiment:
        """Queues a bundle's experiment. Once it is done, `verdict` says if it agrees."""
        file = File(Path(bundle).name, Path(bundle).read_bytes())
        parts = [("files", file), ("run_programs", run_programs or None)]
        request = form_request("/replays", parts, new_key())
        return Experiment(self._connection, reported(self._connection.ask(request)))
