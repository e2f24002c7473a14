"""Runs a user's function on the traces of each instance, and uploads its models."""

from __future__ import annotations

import functools
import inspect
import io
import json
import re
import traceback
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Generic, TypeVar

from .connection import Connection, Error, Refused, Uncertain, Unreachable
from .encoding import File, form_request
from .files import ModelLike, file_or_folder, model_file, zipped
from .notices import Counter, warn

Traces = list[list[str]]
# It takes the traces, and perhaps `negatives`, and gives a model.
Function = Callable[..., ModelLike]
T = TypeVar("T")

MAX_NAME_LENGTH = 60


class NoModels(Error):
    """A function failed on every instance, or in a competition on any. Nothing went up."""


@dataclass(frozen=True)
class Instance:
    """One set of traces to mine. Its model is uploaded under its `name`."""

    name: str
    traces: Traces = field(repr=False)
    negatives: Traces = field(repr=False)


class Instances:
    """The instances in a download. Each is unpacked when it is asked for."""

    def __init__(self, download: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(download))
        self._paths = set(self._archive.namelist())
        found = (re.fullmatch(r"json/(.+)\.json", path) for path in self._paths)
        self.names = sorted(path[1] for path in found if path)
        if not self.names:
            raise ValueError("there are no traces to mine here")

    def __getitem__(self, name: str) -> Instance:
        return Instance(name, self._read("json", name), self._read("negatives", name))

    def _read(self, folder: str, name: str) -> Traces:
        path = f"{folder}/{name}.json"
        return json.loads(self._archive.read(path)) if path in self._paths else []

    def all(self) -> list[Instance]:
        return [self[name] for name in self.names]


def name_of(function: Function, taken: Iterable[str] = ()) -> str:
    """A name that the server takes. A partial's keywords are its parameters."""
    if not callable(function):
        raise TypeError(f"a function to benchmark must be callable, not {function!r}")
    keywords: Mapping[str, object] = {}
    if isinstance(function, functools.partial):
        keywords = function.keywords
        function = function.func
    own = getattr(function, "__name__", type(function).__name__)
    name = "function" if own == "<lambda>" else re.sub(r"\W", "", own).lstrip("_")
    spelled = (f"{key}={value}" for key, value in keywords.items())
    settings = [it for it in spelled if re.fullmatch(r"\w+=[\w.+-]+", it)]
    name = f"my-{name}" if name in taken else name or "function"
    return f"{name}({','.join(settings)})" if settings else name


def check_name(name: str, taken: Iterable[str]) -> None:
    """The server would refuse a bad name only after all the mining."""
    is_sound = re.fullmatch(r"[^\W_][\w .,+=()-]*(?<! )", name)
    if not is_sound or len(name) > MAX_NAME_LENGTH:
        raise ValueError(
            f"the name {name!r} must start with a letter or digit, and have up to "
            f"{MAX_NAME_LENGTH} letters, digits, spaces or `-_.,+=()`"
        )
    if name in taken:
        raise ValueError(f"another miner is called {name!r}; choose another name")


def _takes_negatives(function: Function) -> bool:
    try:
        return "negatives" in inspect.signature(function).parameters
    except ValueError:
        return False


def _is_the_servers_fault(error: Exception) -> bool:
    """A function may call the client, and must not score 0 for a server's bad moment."""
    if isinstance(error, Refused):
        return error.status in (401, 429) or error.status >= 500
    return isinstance(error, Unreachable | Uncertain)


def _under_name(instance: str, file: File) -> File:
    return File(instance + "".join(PurePosixPath(file.name).suffixes), file.content)


def models_file(models: object) -> File:
    """One upload of a dict of models by instance, or of a folder or zip."""
    if not isinstance(models, Mapping):
        return file_or_folder(models)
    files = []
    for instance, model in models.items():
        try:
            files.append(_under_name(instance, model_file(model)))
        except (TypeError, ValueError, OSError) as error:
            raise ValueError(f"{instance}: {error}") from error
    return zipped(files)


class Mining(Generic[T]):
    """A function's way through the instances. What it has mined outlasts an error."""

    def __init__(
        self,
        connection: Connection,
        function: Function,
        name: str,
        instances: Instances,
        upload: Callable[[File], T],
    ) -> None:
        self._connection = connection
        self._function = function
        self._instances = instances
        self._upload = upload
        self.name = name
        self.models: dict[str, File] = {}
        # The traceback for each instance that has no model.
        self.failures: dict[str, str] = {}
        self._first_error: Exception | None = None
        self._uploaded: list[T] = []

    def __repr__(self) -> str:
        done = len(self.models) + len(self.failures)
        return f"<Mining of {self.name!r}: {done} of {len(self._instances.names)}>"

    def finish(self, only_if_whole: bool = False) -> T:
        """Mines the instances that remain, and uploads all models, but only once.

        `only_if_whole` holds them back if the function has failed on some instance.
        """
        if self._uploaded:
            return self._uploaded[0]
        self._connection.last_mining = self
        with self._saying_on_error("Nothing was uploaded", "mines the rest"):
            self._mine_the_rest()
        if not self.models:
            message = f"{self.name} gave no model for any instance, first with"
            raise NoModels(f"{message} {self._first_cause}") from self._first_error
        if self.failures and only_if_whole:
            raise NoModels(
                f"{self.name} gave no model for {len(self.failures)} of "
                f"{len(self._instances.names)} instances, first with {self._first_cause}. "
                "No entry was used; `client.last_mining.finish()` enters the other models"
            ) from self._first_error
        with self._saying_on_error("The upload was not confirmed", "sends them again"):
            self._uploaded.append(self._upload(zipped(self.models.values())))
        if self.failures:
            warn(
                f"{self.name} failed on {len(self.failures)} of "
                f"{len(self._instances.names)} instances, which count as the worst "
                f"result. The first is {next(iter(self.failures))}, with {self._first_cause}"
            )
        return self._uploaded[0]

    @property
    def _first_cause(self) -> str:
        return f"{type(self._first_error).__name__}: {self._first_error}"

    @contextmanager
    def _saying_on_error(self, state: str, remedy: str) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._connection.say(
                f"{state}. The {len(self.models)} models of {self.name} are kept, "
                f"and `client.last_mining.finish()` {remedy}."
            )
            raise

    def _mine_the_rest(self) -> None:
        names = self._instances.names
        with closing(Counter(self._connection, f"Mining with {self.name}")) as counter:
            for done, name in enumerate(names, start=1):
                if name not in self.models and name not in self.failures:
                    self._mine(self._instances[name])
                counter.count(done, len(names))

    def _mine(self, instance: Instance) -> None:
        wants_negatives = _takes_negatives(self._function)
        further = {"negatives": instance.negatives} if wants_negatives else {}
        try:
            model = self._function(instance.traces, **further)
            file = _under_name(instance.name, model_file(model))
        # Whatever a miner raises is a failed trial, as a crash on the server is.
        except Exception as error:
            if _is_the_servers_fault(error):
                raise
            self._fail(instance, error)
            return
        if not self.models and (error_of_file := self._unreadable(file)):
            self._fail(instance, error_of_file)
        else:
            self.models[instance.name] = file

    def _unreadable(self, file: File) -> Exception | None:
        """Text that is no model must not be scored as 0, or cost an entry, unnoticed."""
        request = form_request("/inspect", [("files", file)], stores=False)
        try:
            kind = self._connection.ask(request)["kind"]
        except Refused as refusal:
            if refusal.status != 422:
                raise
            return refusal
        return ValueError("it gave traces, not a model") if kind == "traces" else None

    def _fail(self, instance: Instance, error: Exception) -> None:
        self._first_error = self._first_error or error
        self.failures[instance.name] = "".join(traceback.format_exception(error))
