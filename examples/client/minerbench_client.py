"""A client for minerbench's API. It needs only Python's own library."""

import http.client
import json
import os
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


class Refused(Exception):
    """The server found fault with a request. The message names the field."""


def _detail(problem: str) -> str:
    try:
        return str(json.loads(problem)["detail"])
    except (ValueError, KeyError):
        return problem


class Client:
    """Waits up to `patience` seconds for a server that is busy, or has gone away."""

    def __init__(self, url: str, token: str = "", patience: float = 600) -> None:
        scheme = "" if "://" in url else "http://"
        self.url = scheme + url.rstrip("/") + "/api/v1"
        self.has_answered = False
        self.token = token or os.environ.get("MINERBENCH_TOKEN", "")
        self.patience = patience

    def submit(self, key: str = "", **members: list[Json]) -> int:
        """Takes `experiments` and `submissions`. The same key gives the same batch."""
        headers = {"Idempotency-Key": key or str(uuid.uuid4())}
        with self._open("/batches", json.dumps(members).encode(), headers) as reply:
            return int(json.load(reply)["id"])

    def batch(self, batch: int) -> Json:
        return self._json(f"/batches/{batch}")

    def cancel(self, batch: int) -> Json:
        return self._json(f"/batches/{batch}/cancel", b"")

    def retry(self, batch: int) -> Json:
        """Runs the failed and missing trials again."""
        return self._json(f"/batches/{batch}/retry", b"")

    def follow(self, batch: int) -> Iterator[Json]:
        """Gives the progress after each change, until the batch has ended."""
        while True:
            with self._open(f"/batches/{batch}/events") as events:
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

    def rows(self, batch: int, **filters: str) -> Iterator[Json]:
        """Streams the results so far. It raises an error if the stream breaks."""
        query, rest = urllib.parse.urlencode(filters), b""
        with self._open(f"/batches/{batch}/results.jsonl?{query}") as reply:
            # Reading by line would take a broken stream for its end.
            while piece := reply.read(1 << 16):
                *lines, rest = (rest + piece).split(b"\n")
                yield from map(json.loads, lines)

    def get(self, path: str) -> Json:
        return self._json(path)

    def post(self, path: str, body: Json) -> Json:
        """It is sent again until the server answers."""
        return self._json(path, json.dumps(body).encode())

    def _json(self, path: str, body: bytes | None = None) -> Json:
        with self._open(path, body) as reply:
            return dict(json.load(reply))

    def _open(
        self, path: str, body: bytes | None = None, headers: Json | None = None
    ) -> Any:
        request = urllib.request.Request(self.url + path, body, headers or {})
        if self.token:
            request.add_header("Authorization", f"Bearer {self.token}")
        end = time.monotonic() + self.patience
        while True:
            try:
                reply = urllib.request.urlopen(request, timeout=self.patience)
                self.has_answered = True
                return reply
            except urllib.error.HTTPError as error:
                self.has_answered = True
                if error.code not in (429, 502, 503, 504) or time.monotonic() > end:
                    raise Refused(_detail(error.read().decode())) from None
                time.sleep(int(error.headers.get("Retry-After", 2)))
            except (OSError, http.client.HTTPException):
                # One that has never answered is more likely a wrong address.
                if not self.has_answered or time.monotonic() > end:
                    raise
                time.sleep(2)
