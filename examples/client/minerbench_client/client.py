"""The way in to everything else."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .answers import reported
from .batches import BatchClient
from .challenges import Challenges, Submissions
from .comparisons import Comparison
from .connection import Json
from .encoding import File, fields, form_request
from .experiments import Experiment, Experiments, Functions, named
from .files import ModelLike, TracesLike, any_file, model_file, traces_file
from .frames import table
from .functions import Mining
from .library import Library
from .miners import Miner, Miners
from .parameters import defaults_of
from .reports import Check, Equivalence, Inspection, LogDifference, Mined, Score
from .specs import Spec, SpecLike, merged

if TYPE_CHECKING:
    from typing import Unpack

    from pandas import DataFrame

BASELINE = "ktail:k=3"


class Client(BatchClient):
    """A minerbench server, as one user sees it.

    The defaults of `url` and `token` are MINERBENCH_URL and MINERBENCH_TOKEN. It waits
    up to `patience` seconds for a server that is busy, or has gone away. Unless it is
    `quiet`, it shows progress on standard error.
    """

    last_mining: Mining[object] | None

    @property
    def library(self) -> Library:
        return Library(self)

    @property
    def miners(self) -> Miners:
        return Miners(self)

    @property
    def experiments(self) -> Experiments:
        return Experiments(self)

    @property
    def challenges(self) -> Challenges:
        return Challenges(self)

    @property
    def submissions(self) -> Submissions:
        return Submissions(self)

    def catalogue(self, part: str = "miners") -> DataFrame:
        """What is built in: also `classes`, `strategies`, `measures`, `learners`, …"""
        catalogue = self.get("/catalogue")
        parts = [name for name, it in catalogue.items() if isinstance(it, list)]
        parts.remove("runtimes")
        if part not in parts:
            raise ValueError(
                f"there is no part {part!r}; choose from {', '.join(parts)}"
            )
        return table(map(_with_defaults, catalogue[part]))

    def run(
        self, spec: SpecLike = None, /, key: str = "", **keys: Unpack[Spec]
    ) -> Experiment:
        """Runs an experiment, and waits until it is done.

        `spec` is a dict or a file, and `keys` take the place of its keys. The same
        `key` gives the same experiment, so a cell that is run again waits for no other.
        """
        return self.experiments.start(spec, key, **keys).wait()

    def benchmark(
        self,
        functions: Functions,
        spec: SpecLike = None,
        /,
        key: str = "",
        **keys: Unpack[Spec],
    ) -> Comparison:
        """Runs an experiment, calls each function on its traces, and compares them all.

        A function takes a list of traces, each a list of labels, and gives a model.
        Unless the spec has `miners`, the functions are compared with KTail.
        The same `key` gives the same experiment, as in `run`.
        """
        whole = merged(spec, keys)
        if whole.get("learners"):
            raise ValueError("a function mines traces, so it cannot meet `learners`")
        whole["miners"] = whole.get("miners") or [BASELINE]
        entrants = named(self, functions, whole["miners"])
        whole.setdefault("name", f"Baselines for {next(iter(entrants))}")
        return self.experiments.start(whole, key).benchmark(entrants)

    def compare(
        self, first: Experiment | int, /, *others: Experiment | int, **choices: object
    ) -> Comparison:
        """Compares the entrants of experiments that have the same instances."""
        experiment = first if isinstance(first, Experiment) else self.experiments[first]
        return experiment.compare(*others, **choices)

    def _at_once(
        self, path: str, files: dict[str, File], options: dict[str, object]
    ) -> Json:
        parts = [*files.items(), *fields(options, *files)]
        return reported(self.ask(form_request(path, parts, stores=False)))

    def inspect(self, content: object, **options: object) -> Inspection:
        """Says what a file holds. `options` settle how an ambiguous one is read."""
        files = {"files": any_file(content)}
        return Inspection(self._at_once("/inspect", files, options))

    def mine(
        self, traces: TracesLike, miner: str | Miner | None = None, **options: object
    ) -> Mined:
        """Mines a model from lists of labels, a frame of events, a file or an item."""
        files = {"files": traces_file(traces)}
        return Mined(self._at_once("/mine", files, {"miner": miner, **options}))

    def score(
        self, model: ModelLike, *, reference: ModelLike, **options: object
    ) -> Score:
        """`options` are `measure`, `max_length`, `map`, and such as `model_kind`."""
        files = {
            "model": model_file(model),
            "reference": model_file(reference, "reference"),
        }
        return Score(self._at_once("/score", files, options))

    def check(self, model: ModelLike, traces: TracesLike, **options: object) -> Check:
        """Says which traces a model rejects, and where."""
        files = {"model": model_file(model), "traces": traces_file(traces)}
        answer = self._at_once("/check", files, options)
        if answer["against"] != "model":
            raise ValueError("the model's file holds traces; use `compare_logs`")
        return Check(answer)

    def compare_logs(
        self, first: TracesLike, second: TracesLike, **options: object
    ) -> LogDifference:
        """Says what only one log does. `model_…` options read the first log."""
        files = {"model": traces_file(first), "traces": traces_file(second)}
        answer = self._at_once("/check", files, options)
        if answer["against"] != "log":
            raise ValueError("the first file holds a model; use `check`")
        return LogDifference(answer)

    def equivalence(self, a: ModelLike, b: ModelLike, **options: object) -> Equivalence:
        """Says whether two models behave alike, and where they differ."""
        files = {"a": model_file(a, "a"), "b": model_file(b, "b")}
        return Equivalence(self._at_once("/equivalence", files, options))


def _with_defaults(entry: Json) -> Json:
    if "parameters" not in entry:
        return entry
    return {**entry, "parameters": defaults_of(entry["parameters"])}
