"""Challenges and competitions: making them, entering them, and their leaderboards."""

from __future__ import annotations

import math
from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from .answers import Job, Shelf, Work, reported
from .comparisons import Comparison
from .connection import Connection, Json, Refused
from .encoding import File, all_pages, fields, form_request, json_request
from .frames import columns_of, ends, frame, table
from .functions import Instance, Instances, Mining, models_file, name_of
from .miners import Miner
from .notices import warn
from .parameters import Labels
from .specs import Spec, SpecLike, merged
from .trials import Trial

if TYPE_CHECKING:
    from typing import Self, Unpack

    from pandas import DataFrame


def _means(figures: Json | None) -> Json:
    """A column for each metric and the ends of its interval, or for a learner's runs."""
    row: Json = {}
    for metric in (figures or {}).get("metrics", ()):
        name, mean = metric["metric"], metric["mean"]
        row[name] = math.inf if mean is None else mean
        row |= ends(name, metric["interval"])
    if runs := dict((figures or {}).get("runs") or {}):
        row |= {"correct": runs.pop("correct"), "runs": runs.pop("count")}
        row |= {"symbols": runs.pop("symbols")}
        row |= ends("symbols", runs.pop("interval", None))
        row |= {"unfinished": sum(runs.pop("unfinished", {}).values()), **runs}
    return row


def _standing(submission: Json) -> Json:
    nested = ("overall", "by_class", "by_strategy", "practice")
    rest = {key: value for key, value in submission.items() if key not in nested}
    first: Json = {key: rest[key] for key in ("place", "id", "name") if key in rest}
    practice = _means((submission.get("practice") or {}).get("overall"))
    earlier = {f"practice_{name}": value for name, value in practice.items()}
    return {**first, **_means(submission.get("overall")), **rest, **earlier}


def _entry(entry: Json) -> Json:
    row = dict(entry)
    for figure in row.pop("further_metrics", ()):
        row[figure["metric"]] = figure["value"]
    return row | (row.pop("run", None) or {})


def _moment(deadline: datetime | str) -> str:
    """A time without a zone is of this computer's, as it is everywhere in Python."""
    return deadline if isinstance(deadline, str) else deadline.astimezone().isoformat()


class Submission(Job):
    """An entry in a challenge."""

    _route = "submissions"

    challenge: int
    miner: str | None
    scored: int | None
    missing: int | None
    unreadable: int | None
    failed: int | None
    outdated: str | None

    @property
    def scores(self) -> dict[str, float | None]:
        """The means that the leaderboard has, with their intervals, once it is done."""
        return _means(self.json.get("overall"))

    def _facts(self) -> dict[str, object]:
        ends_of_intervals = ("_low", "_high")
        means = {
            k: v for k, v in self.scores.items() if not k.endswith(ends_of_intervals)
        }
        lacking = ("missing", "unreadable", "failed", "unscored", "error", "outdated")
        faults = {name: self.json[name] for name in lacking if self.json.get(name)}
        head = {"id": self.id, "name": self.name, "status": self.status}
        return {**head, **means, **faults, "url": self.url}

    def entries(self) -> DataFrame:
        """A row for each instance. With hidden references it has no scores."""
        report = self.refresh().json
        about = self._connection.get(f"/challenges/{self.challenge}")["instances"]
        instances = {it.pop("name"): it for it in about}
        records = (
            {"trial": trial, **instances.get(entry["instance"], {}), **_entry(entry)}
            for trial, entry in zip(report["trials"], report["entries"])
        )
        return table(records, "instance trial class strategy status")

    def by_class(self) -> DataFrame:
        return self._groups("class")

    def by_strategy(self) -> DataFrame:
        return self._groups("strategy")

    def _groups(self, key: str) -> DataFrame:
        groups = self.refresh().json.get(f"by_{key}", ())
        return table(({key: it["group"], **_means(it)} for it in groups), key)

    def trial(self, number: int) -> Trial:
        """`number` is in the column `trial` of its entries."""
        return Trial(self._connection, f"{self.path}/trials/{int(number)}")

    def choose(self) -> Self:
        """Makes this the entry of yours that counts in a competition."""
        self._connection.post(f"{self.path}/choose", repeatable=True)
        return self.refresh()


class Submissions:
    """Give it the number of a submission. A challenge lists its own."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __getitem__(self, number: int) -> Submission:
        json = self._connection.get(f"/submissions/{int(number)}")
        return Submission(self._connection, json)

    # Python would otherwise loop over it by counting up.
    __iter__ = None


class Challenge(Work):
    """A frozen set of instances with a leaderboard. A competition also has a deadline."""

    _route = "challenges"
    _shown = "id name description measure hidden competition entries_left url"

    description: str
    measure: str
    hidden: bool
    learning: Json | None

    @property
    def competition(self) -> Json | None:
        """The `deadline`, `phase` and rules, unless it is an ordinary challenge."""
        return self.json.get("competition")

    @property
    def entries_left(self) -> int | None:
        """How many more entries a competition allows you."""
        return self.json.get("entries_left")

    def instances(self) -> list[Instance]:
        """Its sets of traces, to mine them here."""
        return self._instances().all()

    def _instances(self) -> Instances:
        if self.learning:
            raise ValueError(f"{self.name!r} is for learners, so it has no traces")
        return Instances(self._connection.download(f"{self.path}/traces.zip"))

    def submit(
        self, models: object, name: str = "", publish: bool = False, **options: object
    ) -> Submission:
        """Enters the models of a function, which is called on every instance.

        Or `models` is a dict by the instance's name, or the path of a folder or zip.
        """
        if callable(models):
            name = name or name_of(models)
        elif not name:
            raise ValueError("a submission of models needs a `name`")

        def upload(file: File) -> Submission:
            head = [("name", name), ("publish", publish), ("files", file)]
            request = form_request(f"{self.path}/submissions", head + fields(options))
            report = reported(self._connection.ask(request))
            return Submission(self._connection, report)

        if callable(models):
            self._check_it_is_open()
            instances = self._instances()
            mining = Mining(self._connection, models, name, instances, upload)
            # A slip must not use up one of a competition's few entries.
            submission = mining.finish(only_if_whole=self.competition is not None)
        else:
            submission = upload(models_file(models))
        if submission.missing or submission.unreadable:
            warn(
                f"{name}: {submission.missing} missing and {submission.unreadable} "
                "unreadable models count as the worst result; `entries()` has the causes"
            )
        return submission

    def _check_it_is_open(self) -> None:
        """The server would refuse only after all the mining."""
        competition = self.refresh().competition
        if competition and competition["phase"] != "open":
            raise Refused(f"the deadline was {competition['deadline']}", 409)
        if self.entries_left == 0:
            raise Refused("you have made all the entries that it allows", 409)

    def run(
        self, miner: str | Miner, name: str = "", publish: bool = False
    ) -> Submission:
        """Lets the server run a miner or learner on it, and waits for the scores."""
        body = {"miner": str(miner), "publish": publish}
        body |= {"name": name} if name else {}
        queued = self._connection.ask(json_request(f"{self.path}/runs", body))
        return Submission(self._connection, reported(queued)).wait()

    def _list(self, route: str) -> DataFrame:
        listed = all_pages(self._connection, f"{self.path}/{route}")
        columns = columns_of(map(_standing, listed))
        columns = columns or columns_of((), "id name miner")
        return frame(Labels(self._connection).widen(columns))

    def leaderboard(self) -> DataFrame:
        """The ranked entries, the best first."""
        return self._list("leaderboard")

    def unranked(self) -> DataFrame:
        """The entries whose scores cannot be ranked, such as those of another version."""
        return self._list("unranked")

    def submissions(self) -> DataFrame:
        """Every entry that you may see, the newest first."""
        return self._list("submissions")

    def compare(self, *submissions: Submission | int, **choices: object) -> Comparison:
        """By default it takes your newest entries, the leaders and the baselines."""
        numbers = [
            it.id if isinstance(it, Submission) else int(it) for it in submissions
        ]
        chosen = {"submissions": numbers} if numbers else {"challenge": self.id}
        return Comparison(self._connection, {**chosen, **choices})

    def change(
        self, deadline: datetime | str | None = None, entries: int | None = None
    ) -> Self:
        """Changes a competition of yours. The deadline `"now"` ends it."""
        body = {"deadline": deadline and _moment(deadline), "entries": entries}
        changes = {key: value for key, value in body.items() if value is not None}
        self._connection.ask(json_request(f"{self.path}/competition", changes))
        return self.refresh()


class Challenges(Shelf[Challenge]):
    """The challenges that you may see. Loop over it, or give it a number."""

    _kind = Challenge
    _columns = "id name measure hidden owner published created_at"

    def create(
        self,
        spec: SpecLike = None,
        /,
        *,
        description: str = "",
        hidden: bool = True,
        competition: Mapping[str, object] | None = None,
        symbols: int | None = None,
        clients: bool | None = None,
        **keys: Unpack[Spec],
    ) -> Challenge:
        """Makes one from a spec, whose miners or learners become its baselines.

        `competition` has a `deadline`, and perhaps `entries`, `built_in` and
        `final_programs`. `symbols` and `clients` are for learners.
        """
        rules = competition and {
            key: _moment(value) if isinstance(value, datetime) else value
            for key, value in competition.items()
        }
        optional = {"competition": rules, "symbols": symbols, "clients": clients}
        body = {
            "spec": merged(spec, keys),
            "description": description,
            "hidden": hidden,
        }
        body |= {key: value for key, value in optional.items() if value is not None}
        created = self._connection.ask(json_request("/challenges", body))
        return Challenge(self._connection, reported(created))
