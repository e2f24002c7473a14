"""An adapter that lets minerbench learn a system; docs/live-systems.md has the protocol.

    minerbench learn 'stdio:python3 adapter.py sqlite'

    python3 adapter.py ../machines/code-lock.dot --port 7000
    minerbench learn tcp://127.0.0.1:7000 --instances 2

For a system of your own, write a class like `Database`.
"""

import argparse
import contextlib
import hashlib
import re
import socketserver
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import ClassVar


class System:
    """One instance. No two may share any state."""

    name: str
    """It must change whenever the behaviour may have, since a cache is matched by it."""
    inputs: list[str]
    checkpoints = 0
    initial: str | None = None
    """Only a Moore machine has an output before any input."""

    def reset(self) -> None:
        raise NotImplementedError

    def step(self, label: str) -> str | None:
        """The output, or None if the input is not possible and changes nothing."""
        raise NotImplementedError

    def save(self, slot: int) -> None:
        raise NotImplementedError

    def restore(self, slot: int) -> None:
        raise NotImplementedError


class Database(System):
    """SQLite's transactions, on a table that has room for one row."""

    STATEMENTS: ClassVar[dict[str, str]] = {
        "insert": "INSERT INTO t VALUES (1)",
        "delete": "DELETE FROM t",
        "count": "SELECT count(*) FROM t",
        "begin": "BEGIN",
        "commit": "COMMIT",
        "rollback": "ROLLBACK",
    }

    def __init__(self) -> None:
        self.name = f"SQLite {sqlite3.sqlite_version}"
        self.inputs = list(self.STATEMENTS)
        self.connection = sqlite3.connect(":memory:")

    def reset(self) -> None:
        self.connection.close()
        self.connection = sqlite3.connect(":memory:", isolation_level=None)
        self.connection.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)")

    def step(self, label: str) -> str:
        try:
            row = self.connection.execute(self.STATEMENTS[label]).fetchone()
        except sqlite3.Error as error:
            return type(error).__name__
        return "done" if row is None else str(row[0])


class Model(System):
    """A Mealy machine in DOT, as LearnLib and `minerbench convert --to dot` write it."""

    EDGE = re.compile(
        r'^\s*(\w+)\s*->\s*(\w+)(?:.*?label="((?:[^"\\]|\\.)*)")?', re.MULTILINE
    )
    QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
    checkpoints = 100

    def __init__(self, path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        self.name = f"model {hashlib.sha256(text.encode()).hexdigest()[:16]}"
        self.edges: dict[tuple[str, str], tuple[str, str]] = {}
        self.saved: dict[int, str] = {}
        starts = []
        edges = self.EDGE.findall(text)
        if len(edges) != self.QUOTED.sub("", text).count("->"):
            raise ValueError("expected one edge a line, between states without quotes")
        for source, target, label in edges:
            if label:
                given, output = self.split(label)
                edge = (target, output)
                if self.edges.setdefault((source, given), edge) != edge:
                    raise ValueError(f"{source} has two transitions for `{given}`")
            else:
                starts.append(target)
        if len(starts) != 1 or not self.edges:
            raise ValueError(
                "expected transitions, and one start arrow without a label"
            )
        self.start = self.state = starts[0]
        self.inputs = list(dict.fromkeys(given for _, given in self.edges))

    @staticmethod
    def split(label: str) -> list[str]:
        parts = re.split(" / " if " / " in label else r"(?<!\\)/", label, maxsplit=1)
        if len(parts) != 2:
            raise ValueError(f"expected `input / output`, not `{label}`")
        parts = [re.sub(r'\\(["/\\])', r"\1", part.strip()) for part in parts]
        return [
            re.sub(r"&#(\d+);|&amp;", lambda it: chr(int(it[1] or ord("&"))), part)
            for part in parts
        ]

    def reset(self) -> None:
        self.state = self.start

    def step(self, label: str) -> str | None:
        self.state, output = self.edges.get((self.state, label), (self.state, None))
        return output

    def save(self, slot: int) -> None:
        self.saved[slot] = self.state

    def restore(self, slot: int) -> None:
        self.state = self.saved[slot]


def answer(system: System, request: str) -> list[str]:
    """The lines that answer one request."""
    match request.split(" ", 1):
        case ["hello", "1"]:
            inputs = [f"input {label}" for label in system.inputs]
            checkpoints = f"checkpoints {system.checkpoints}"
            initial = [] if system.initial is None else [f"initial {system.initial}"]
            return [f"system {system.name}", *inputs, checkpoints, *initial, "ready"]
        case ["step", label]:
            output = system.step(label)
            return ["none" if output is None else f"output {output}"]
        case ["reset"]:
            system.reset()
        case ["save", slot]:
            system.save(int(slot))
        case ["restore", slot]:
            system.restore(int(slot))
        case _:
            return [f"error unknown request: {request}"]
    return ["ok"]


def converse(
    system: System,
    requests: Iterable[bytes],
    send: Callable[[bytes], object],
    delay: float,
) -> None:
    for request in requests:
        lines = answer(system, request.decode().removesuffix("\n"))
        if delay:
            time.sleep(delay)
        send("".join(line.replace("\n", " ") + "\n" for line in lines).encode())


def listen(make: Callable[[], System], port: int, delay: float) -> None:
    class Handler(socketserver.StreamRequestHandler):
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with contextlib.suppress(ConnectionError):
                converse(make(), self.rfile, self.wfile.write, delay)

    class Server(socketserver.ThreadingTCPServer):
        allow_reuse_address = True
        daemon_threads = True
        request_queue_size = 256

    with Server(("127.0.0.1", port), Handler) as server:
        print(f"tcp://127.0.0.1:{server.server_address[1]}", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


def print_now(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description="Lets minerbench learn a system.")
    parser.add_argument("system", help="`sqlite`, or a Mealy machine in DOT")
    parser.add_argument("--port", type=int, help="listen there; 0 takes a free port")
    parser.add_argument(
        "--delay", type=float, default=0, help="seconds to wait before each answer"
    )
    options = parser.parse_args()

    def make() -> System:
        return Database() if options.system == "sqlite" else Model(Path(options.system))

    try:
        system = make()
    except (OSError, ValueError) as error:
        parser.error(f"{options.system}: {error}")
    if options.port is None:
        converse(system, sys.stdin.buffer, print_now, options.delay)
    else:
        listen(make, options.port, options.delay)


if __name__ == "__main__":
    main()
