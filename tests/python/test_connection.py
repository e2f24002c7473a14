"""Waiting, repeating and not repeating, against a server that follows a script."""

import socket
import struct
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from minerbench_client import Client, Refused, Uncertain, Unreachable, connection

LARGE = {"text": "x" * 20_000_000}


class Handler(BaseHTTPRequestHandler):
    server: "Scripted"

    def do_GET(self) -> None:
        self.server.seen.append(dict(self.headers))
        self.server.script.pop(0)(self)

    do_POST = do_DELETE = do_GET

    def take_body(self) -> None:
        if self.headers["Expect"]:
            self.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        self.server.bodies.append(
            self.rfile.read(int(self.headers["Content-Length"] or 0))
        )

    def answer(self, status: int, headers: str = "", body: str = '{"id": 1}') -> None:
        head = f"HTTP/1.1 {status} X\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
        self.wfile.write((head + body).encode())

    def reset(self) -> None:
        at_once = struct.pack("ii", 1, 0)
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
        self.rfile.close()
        self.connection.close()


Step = Callable[[Handler], None]


class Scripted(HTTPServer):
    def __init__(self, script: tuple[Step, ...]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = list(script)
        self.seen: list[dict[str, str]] = []
        self.bodies: list[bytes] = []
        self.client = Client(f"127.0.0.1:{self.server_port}", "s3cret", patience=60)


@contextmanager
def scripted(*script: Step) -> Iterator[Scripted]:
    with Scripted(script) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def pauses(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    """Time passes only by sleeping, which takes none."""
    slept: list[float] = []
    monkeypatch.setattr(time, "sleep", slept.append)
    monkeypatch.setattr(time, "monotonic", lambda: 1 + sum(slept))
    return slept


def answers(status: int, headers: str = "", body: str = '{"id": 1}') -> Step:
    def step(handler: Handler) -> None:
        handler.take_body()
        handler.answer(status, headers, body)

    return step


done = answers(200)


def busy(handler: Handler) -> None:
    handler.answer(503, "Retry-After: 7\r\n", '{"detail": "the queue is full"}')
    handler.reset()


def busy_after_asking_for_the_body(handler: Handler) -> None:
    handler.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    handler.rfile.read(100)
    busy(handler)


def acts_and_dies(handler: Handler) -> None:
    handler.take_body()
    handler.reset()


def breaks_off(handler: Handler) -> None:
    handler.take_body()
    handler.wfile.write(b"HTTP/1.1 200 X\r\nContent-Length: 99\r\n\r\n{}")


@pytest.mark.parametrize("size", [5_000, 20_000_000])
def test_an_upload_waits_as_long_as_a_busy_server_asks(
    size: int, pauses: list[float]
) -> None:
    with scripted(busy, busy, done) as server:
        assert server.client.post("/library", {"text": "x" * size}) == {"id": 1}
    assert [len(body) for body in server.bodies] == [size + 12]
    assert len(pauses) == 2 and all(7 <= pause <= 9 for pause in pauses)


@pytest.mark.parametrize("step", [Handler.reset, busy_after_asking_for_the_body])
def test_an_upload_that_was_cut_off_is_sent_again(step: Step) -> None:
    with scripted(step, done) as server:
        assert server.client.post("/library", LARGE) == {"id": 1}
    assert len(server.bodies) == 1


def test_a_body_goes_although_nobody_asks_for_it(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    def silent(handler: Handler) -> None:
        del handler.headers["Expect"]
        done(handler)

    monkeypatch.setattr(connection, "GO_AHEAD_SECONDS", 0.05)
    with scripted(silent) as server:
        assert server.client.post("/library", LARGE) == {"id": 1}


def test_an_early_refusal_of_an_upload_is_heard() -> None:
    def too_large(handler: Handler) -> None:
        handler.answer(413, "", '{"detail": "too large", "field": "files"}')
        handler.reset()

    with scripted(too_large) as server, pytest.raises(Refused, match="too large") as it:
        server.client.post("/library", LARGE)
    assert (it.value.status, it.value.field) == (413, "files")


LOST = [acts_and_dies, breaks_off, answers(502), answers(503), answers(504)]


@pytest.mark.parametrize("lost", LOST)
def test_a_post_that_may_have_gone_through_is_not_repeated(lost: Step) -> None:
    with scripted(lost, done) as server, pytest.raises(Uncertain):
        server.client.library.add([["a"]])
    assert len(server.seen) == 1


@pytest.mark.parametrize("lost", LOST)
def test_a_post_with_a_key_is_repeated_with_that_key(lost: Step) -> None:
    with scripted(done, lost, done, done) as server:
        server.client.get("/account")
        server.client.experiments.start(classes="A", miners="pta")
        server.client.experiments.start(classes="A", miners="pta")
    first, repeated, other = (it["Idempotency-Key"] for it in server.seen[1:])
    assert first == repeated != other


def test_patience_ends() -> None:
    with (
        scripted(*[busy] * 20) as server,
        pytest.raises(Refused, match="queue is full"),
    ):
        server.client.get("/account")
    assert 7 <= len(server.seen) <= 9


def test_a_wait_beyond_its_patience_is_not_begun(pauses: list[float]) -> None:
    with (
        scripted(answers(429, "Retry-After: 3000\r\n")) as server,
        pytest.raises(Refused),
    ):
        server.client.post("/library", {})
    assert not pauses


def test_only_a_server_that_has_answered_is_waited_for(pauses: list[float]) -> None:
    with scripted(done) as server:
        server.client.get("/account")
    with socket.socket() as held:
        # A port that is bound but not listened on refuses, and nobody else can take it.
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", server.server_port))
        with pytest.raises(Unreachable):
            Client(server.client.address).get("/account")
        assert not pauses
        with pytest.raises(Unreachable):
            server.client.post("/library", {})
    assert 55 < sum(pauses) < 61


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_is_followed(status: int) -> None:
    with scripted(done) as other:
        moved = answers(status, f"Location: {other.client.url}/account\r\n")
        with scripted(moved) as server, pytest.raises(Refused, match="redirects to"):
            server.client.get("/account")
    assert server.seen[0]["Authorization"] == "Bearer s3cret"
    assert not other.seen


def test_a_local_server_is_not_asked_through_a_proxy(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    with scripted(done) as proxy, scripted(done) as server:
        monkeypatch.setenv("http_proxy", proxy.client.address)
        monkeypatch.setenv("no_proxy", "")
        server.client.get("/account")
    assert not proxy.seen


def test_no_secret_is_shown() -> None:
    client = Client("localhost:1", "s3cret\n")
    assert repr(client) == "Client('http://localhost:1')"
    for url, token in [("a:s3cret@localhost", ""), ("localhost", "s3cret\nX: y")]:
        with pytest.raises(ValueError) as error:
            Client(url, token)
        assert "s3cret" not in str(error.value)


def test_only_web_addresses_are_taken(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="of the form"):
        Client(tmp_path.as_uri())
    assert Client("https://a.example/b/api/v1/").url == "https://a.example/b/api/v1"
