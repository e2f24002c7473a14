"""Programs that are uploaded to run on the server: miners, learners and oracles."""

import os
from pathlib import Path

from .answers import Answer, Shelf, Work, reported
from .connection import Json
from .encoding import form_request, spelled, with_query
from .files import file_or_folder
from .models import Model


def _settings(parameters: dict[str, object]) -> str:
    return ",".join(f"{key}={spelled(value)}" for key, value in parameters.items())


class MinerTest(Answer):
    """How a program did on a small example."""

    _shown = "outcome detail cpu_seconds log"

    outcome: str
    detail: str | None
    log: str
    cpu_seconds: float
    memory_bytes: int
    scores: Json | None

    @property
    def model(self) -> Model | None:
        return Model(self.json["dot"]) if self.json.get("dot") else None


class Miner(Work):
    """One version of a program. It stands for itself in a spec, and in `Client.mine`."""

    _route = "miners"
    _shown = "id miner url"

    miner: str
    hash: str
    manifest: Json

    def __str__(self) -> str:
        return self.miner

    def using(self, **parameters: object) -> str:
        """Its entry in a spec with these parameters. A value may sweep, as `"1..5"`."""
        return f"{self.miner}:{_settings(parameters)}" if parameters else self.miner

    def test(self, **parameters: object) -> MinerTest:
        choices = {"parameters": _settings(parameters) or None}
        path = with_query(f"{self.path}/test", choices)
        return MinerTest(self._connection.post(path, repeatable=True))


class Miners(Shelf[Miner]):
    """The uploaded programs that you may see. Loop over it, or give it a number."""

    _kind = Miner
    _columns = "id name miner owner published created_at"

    def add(self, *paths: str | os.PathLike[str], name: str = "") -> Miner:
        """Uploads a program's files, or its folder or zip, with its `miner.toml`."""
        files = [("files", file_or_folder(Path(path))) for path in paths]
        request = form_request("/miners", [*files, ("name", name or None)])
        return Miner(self._connection, reported(self._connection.ask(request)))
