"""Requests to minerbench's API, which wait for a busy server and never act twice.

This file stands alone, and needs only Python's own library, since the download of a
challenge for learners has it without the rest of the package `minerbench_client`.
"""

import gzip
import http.client
import json
import os
import random
import re
import ssl
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

DEFAULT_ADDRESS = "http://127.0.0.1:8080"
# A server may take minutes over one answer, however impatient its client is.
ANSWER_SECONDS = 600
PAUSE_SECONDS = 2
# A server that has never answered is more likely a wrong address than a busy one.
FIRST_CONTACT_SECONDS = 10
# A proxy may never say that it wants a body, so the body goes after this long.
GO_AHEAD_SECONDS = 3


class Error(Exception):
    """The base of this package's own errors."""


class Refused(Error):
    """The server found fault with a request. The message names the field."""

    def __init__(self, detail: str, status: int = 0, problem: Json | None = None):
        super().__init__(detail)
        self.status = status
        self.field: str | None = (problem or {}).get("field")
        self.line: int | None = (problem or {}).get("line")
        self.column: int | None = (problem or {}).get("column")


class Unreachable(Error, ConnectionError):
    """The server gave no answer, and it is safe to make the request again."""


class Uncertain(Error, ConnectionError):
    """The answer was lost, so the server may or may not have done what was asked."""


@dataclass(frozen=True, repr=False)
class Request:
    """A request is `repeatable` if making it twice does no more than making it once."""

    method: str
    path: str
    body: bytes | None = None
    headers: dict[str, str] = field(default_factory=dict)
    repeatable: bool = False


class _Declined(Exception):
    """An answer that is no success."""

    def __init__(self, status: int, headers: Message, body: bytes) -> None:
        self.status = status
        self.headers = headers
        self.body = body

    @property
    def is_passing(self) -> bool:
        return self.status in (429, 502, 503, 504)

    @property
    def left_it_undone(self) -> bool:
        """A proxy's 502, 503 or 504 does not say what became of the request."""
        is_busy = self.status == 503 and "Retry-After" in self.headers
        return is_busy or self.status == 429

    @property
    def pause(self) -> float:
        asked = self.headers.get("Retry-After", "").strip()
        return max(int(asked), 0.1) if asked.isdecimal() else PAUSE_SECONDS

    def refusal(self) -> Refused:
        if 300 <= self.status < 400:
            target = self.headers.get("Location", "another address")
            advice = "if you trust that server, give the client its address"
            return Refused(f"the server redirects to {target}; {advice}", self.status)
        try:
            problem = json.loads(self.body)
            return Refused(str(problem["detail"]), self.status, problem)
        except (ValueError, KeyError, TypeError):
            phrase = http.client.responses.get(self.status, "")
            return Refused(f"the server answered {self.status} {phrase}", self.status)


class _Http(http.client.HTTPConnection):
    """Hears an answer that comes before the body has gone, as a busy server's does.

    urllib makes a `URLError` of what `request` raises. So that error always means
    that the server did not get the whole request.
    """

    def request(
        self, method: str, url: str, body: Any = None, headers: Any = None, **_: Any
    ) -> None:
        super().request(method, url, None, headers)
        if not body:
            return
        if "Expect" in headers:
            self._hear_early_answer()
        try:
            self.send(body)
        except OSError:
            # A late go-ahead may stand before the answer.
            self._hear_early_answer()
            self._hear_early_answer()
            raise

    def _hear_early_answer(self) -> None:
        """Raises a final answer. It returns after a go-ahead, or after silence."""
        self.sock.settimeout(GO_AHEAD_SECONDS)
        try:
            with self.sock.makefile("rb", buffering=0) as incoming:
                opening = re.match(rb"HTTP/\S+ (\d{3})", incoming.readline(1000))
                if not opening:
                    raise ConnectionResetError("the server closed the connection")
                headers = http.client.parse_headers(incoming)
                if opening[1] != b"100":
                    length = int(headers.get("Content-Length", 0))
                    body = b"".join(incoming.read(1) for _ in range(length))
                    raise _Declined(int(opening[1]), headers, body)
        except TimeoutError:
            pass
        self.sock.settimeout(self.timeout)


class _Https(_Http, http.client.HTTPSConnection):
    pass


class _Handler(urllib.request.AbstractHTTPHandler):
    def http_open(self, request: urllib.request.Request) -> http.client.HTTPResponse:
        return self.do_open(_Http, request)

    def https_open(self, request: urllib.request.Request) -> http.client.HTTPResponse:
        return self.do_open(_Https, request)

    http_request = https_request = urllib.request.AbstractHTTPHandler.do_request_


def _opener(url: str) -> urllib.request.OpenerDirector:
    """It follows no redirect, so a token goes only to the server that it is for."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(_Handler())
    host = urllib.parse.urlsplit(url).hostname or ""
    if not re.fullmatch(r"localhost|127(\.\d+){3}|::1", host):
        opener.add_handler(urllib.request.ProxyHandler())
    return opener


def _checked_address(url: str) -> str:
    address = url.strip() if "://" in url else f"http://{url.strip()}"
    parts = urllib.parse.urlsplit(address)
    # No message quotes the address, which may hold a secret.
    if "@" in parts.netloc:
        raise ValueError("an address takes no name or password; give a `token`")
    is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    if not is_web or parts.query or parts.fragment or re.search(r"\s", address):
        raise ValueError(f"an address must be of the form {DEFAULT_ADDRESS}")
    return address.rstrip("/").removesuffix("/api/v1")


def _whole_body(reply: http.client.HTTPResponse) -> bytes:
    with reply:
        body = reply.read()
    is_packed = reply.headers.get("Content-Encoding") == "gzip"
    return gzip.decompress(body) if is_packed else body


class Connection:
    """Waits up to `patience` seconds for a server that is busy, or has gone away.

    The defaults of `url` and `token` are MINERBENCH_URL and MINERBENCH_TOKEN.
    Unless it is `quiet`, it says on standard error what it waits for.
    """

    def __init__(
        self, url: str = "", token: str = "", patience: float = 600, quiet: bool = False
    ) -> None:
        named = url or os.environ.get("MINERBENCH_URL") or DEFAULT_ADDRESS
        self.address = _checked_address(named)
        self.url = self.address + "/api/v1"
        self.token = (token or os.environ.get("MINERBENCH_TOKEN", "")).strip()
        if not re.fullmatch(r"[!-~]*", self.token):
            raise ValueError("the token has a space or a character that no token has")
        self.patience = patience
        self.quiet = quiet
        self.has_answered = False
        # The `Mining` of the function that ran last, which keeps its models.
        self.last_mining: Any = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.address!r})"

    def get(self, path: str) -> Json:
        """Asks any route below /api/v1 that answers with JSON."""
        return self.ask(Request("GET", path, repeatable=True))

    def post(
        self, path: str, body: Json | None = None, repeatable: bool = False
    ) -> Json:
        """Posts JSON. After a lost answer it is sent again only if it is `repeatable`."""
        content = b"" if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        return self.ask(Request("POST", path, content, headers, repeatable))

    def download(self, path: str) -> bytes:
        """The whole answer of any route below /api/v1."""
        request = Request("GET", path, None, {"Accept-Encoding": "gzip"}, True)
        return self._exchange(request, _whole_body)

    def stream(self, path: str) -> http.client.HTTPResponse:
        """An answer to read as it comes. Close it afterwards."""
        request = Request("GET", path, repeatable=True)
        return self._exchange(request, lambda reply: reply)

    def ask(self, request: Request) -> Json:
        """Makes any request whose answer is JSON, or is empty."""
        body = self._exchange(request, _whole_body)
        try:
            return dict(json.loads(body or b"{}"))
        except (ValueError, TypeError):
            question = f"is {self.address} a minerbench server?"
            raise Error(f"{request.path} gave no JSON; {question}") from None

    def say(self, message: str) -> None:
        """Prints on standard error, unless it is quiet."""
        if not self.quiet:
            print(message, file=sys.stderr)

    def _exchange(
        self, request: Request, read: Callable[[http.client.HTTPResponse], T]
    ) -> T:
        end: float | None = None
        while True:
            try:
                return read(self._open(request))
            except _Declined as answer:
                self.has_answered = True
                error = self._after_answer(request, answer)
                pause, patience = answer.pause, self.patience
            except http.client.InvalidURL as fault:
                raise ValueError(f"{request.path!r} is no path: {fault}") from None
            except (OSError, http.client.HTTPException) as fault:
                error, patience = self._after_fault(request, fault)
                pause = PAUSE_SECONDS
            is_first = end is None
            end = end or time.monotonic() + patience
            if time.monotonic() + pause > end:
                raise error
            if is_first:
                self.say(f"Waiting up to {patience:.0f} s, since {error}")
            # Clients that were turned away together must not come back together.
            time.sleep(pause * random.SystemRandom().uniform(1, 1.25))

    def _after_answer(self, request: Request, answer: _Declined) -> Error:
        """Raises the error if the request is not to be made again, and else gives it."""
        if not answer.is_passing:
            raise answer.refusal() from None
        if not (request.repeatable or answer.left_it_undone):
            raise self._uncertain(request, answer.refusal()) from None
        return answer.refusal()

    def _after_fault(self, request: Request, fault: Exception) -> tuple[Error, float]:
        """As `_after_answer`, with the seconds for which it is worth trying again."""
        unsent = fault.reason if isinstance(fault, urllib.error.URLError) else None
        if not (request.repeatable or unsent):
            raise self._uncertain(request, fault) from None
        cause = unsent or fault
        error = Unreachable(f"{self.address} does not answer: {cause}")
        if isinstance(cause, ssl.SSLCertVerificationError):
            return error, 0
        if self.has_answered:
            return error, self.patience
        was_cut_off = isinstance(cause, ConnectionResetError | BrokenPipeError)
        return error, min(self.patience, FIRST_CONTACT_SECONDS) if was_cut_off else 0

    def _uncertain(self, request: Request, cause: Exception) -> Uncertain:
        return Uncertain(
            f"the answer to {request.method} {request.path} was lost ({cause}). It may "
            f"have been carried out, so look at {self.address} before you repeat it"
        )

    def _open(self, request: Request) -> http.client.HTTPResponse:
        outgoing = urllib.request.Request(
            self.url + request.path,
            request.body,
            request.headers,
            method=request.method,
        )
        if self.token:
            outgoing.add_unredirected_header("Authorization", f"Bearer {self.token}")
        # Asking first costs a round trip. It saves a large body from being sent in
        # vain, and a refusal from being lost with the connection.
        if len(request.body or b"") > (1 << 20 if request.repeatable else 1 << 10):
            outgoing.add_header("Expect", "100-continue")
        seconds = min(max(self.patience, ANSWER_SECONDS), 86_400)
        reply: http.client.HTTPResponse = _opener(self.url).open(
            outgoing, None, seconds
        )
        self.has_answered = True
        if reply.status >= 300:
            raise _Declined(reply.status, reply.headers, _whole_body(reply))
        return reply
