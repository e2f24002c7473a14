"""Many experiments and submissions that are started, followed and read as one."""

from __future__ import annotations

import http.client
import json
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import results
from .connection import Connection, Json
from .encoding import json_request, new_key, with_query
from .specs import merged

if TYPE_CHECKING:
    from pandas import DataFrame


class BatchClient(Connection):
    """The methods of `Client` that take or give the number of a batch."""

    def submit(self, key: str = "", **members: list[Json]) -> int:
        """Takes `experiments` and `submissions`. The same key gives the same batch."""
        if "experiments" in members:
            members["experiments"] = [merged(it, {}) for it in members["experiments"]]
        return int(self.ask(json_request("/batches", members, key or new_key()))["id"])

    def batch(self, batch: int) -> Json:
        """Its progress and its members."""
        return self.get(f"/batches/{batch}")

    def cancel(self, batch: int) -> Json:
        """Stops the members that have not ended."""
        return self.post(f"/batches/{batch}/cancel", repeatable=True)

    def retry(self, batch: int) -> Json:
        """Runs the failed and missing trials again."""
        return self.post(f"/batches/{batch}/retry")

    def follow(self, batch: int) -> Iterator[Json]:
        """Gives the progress after each change, until the batch has ended."""
        while True:
            with self.stream(f"/batches/{batch}/events") as events:
                try:
                    for line in events:
                        if line.startswith(b"data:") and line.endswith(b"\n"):
                            progress = json.loads(line[5:])
                            yield progress
                            if progress["status"] not in ("queued", "running"):
                                return
                except (OSError, http.client.HTTPException):
                    pass
            time.sleep(1)

    def rows(self, batch: int, **filters: object) -> Iterator[Json]:
        """Streams the results so far. It raises an error if the stream breaks."""
        path = with_query(f"/batches/{batch}/results.jsonl", filters)
        rest = b""
        with self.stream(path) as reply:
            # Reading by line would take a broken stream for its end.
            while piece := reply.read(1 << 16):
                *lines, rest = (rest + piece).split(b"\n")
                yield from map(json.loads, lines)

    def batch_results(self, batch: int, **filters: object) -> DataFrame:
        """The rows of all its experiments in one frame. See `Experiment.results`."""
        numbers = [experiment["id"] for experiment in self.batch(batch)["experiments"]]
        return results.rows(self, numbers, filters)
