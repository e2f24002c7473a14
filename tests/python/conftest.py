"""Real servers for the tests of the Python client. MINERBENCH_BINARY names the program."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from minerbench_client import Client

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
BINARY = os.environ.get("MINERBENCH_BINARY", ROOT / "target/debug/minerbench")


@contextmanager
def serving(data: Path, *flags: str) -> Iterator[str]:
    command = [BINARY, "serve", "--listen", "127.0.0.1:0", "--data", data, *flags]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, "the server did not start"
            yield address[0]
        finally:
            server.kill()


@pytest.fixture(autouse=True)
def no_settings_of_the_user(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("MINERBENCH_TOKEN", raising=False)
    monkeypatch.delenv("MINERBENCH_URL", raising=False)


@pytest.fixture(scope="session")
def address(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with serving(tmp_path_factory.mktemp("data")) as url:
        yield url


@pytest.fixture
def client(address: str) -> Client:
    return Client(address, patience=10)


@pytest.fixture(scope="session")
def users(tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[Client, Client]]:
    """Two users of a server with accounts."""
    data = tmp_path_factory.mktemp("accounts")

    def token_of_new(name: str) -> str:
        for action in ("add", "token"):
            command = [BINARY, "user", action, name, "--data", data]
            printed = subprocess.check_output(
                command, input="long password\n", text=True
            )
        return printed

    tokens = [token_of_new("teacher"), token_of_new("student")]
    with serving(data, "--accounts") as url:
        yield Client(url, tokens[0]), Client(url, tokens[1])
