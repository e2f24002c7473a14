"""The automata, logs and data sets that a server keeps for experiments."""

from __future__ import annotations

from .answers import Shelf, Work
from .connection import Json, Refused
from .encoding import File, fields, form_request, segment
from .files import ModelLike, TracesLike, file_or_folder, model_file, traces_file, words
from .models import Model
from .notices import warn


class LibraryItem(Work):
    """It stands for itself in a spec's `systems`, and for its file in any call."""

    _route = "library"
    _shown = "id name kind url"

    system: str
    inspection: Json

    @property
    def kind(self) -> str:
        """`fsa`, `mealy`, `moore` or `traces`."""
        return str(self.inspection["kind"])

    def text(self, format: str = "json") -> str:
        """It as a file, in a format such as `dot`, `aut`, `lines`, `csv` or `xes`."""
        return self._connection.download(f"{self.path}/as/{segment(format)}").decode()

    def to_file(self) -> File:
        return File(self.name, self.text().encode())

    def model(self) -> Model:
        return Model(self.text("dot"))

    def traces(self, negative: bool = False) -> list[list[str]]:
        """Its positive traces, or its negative ones."""
        if self.kind != "traces":
            raise ValueError(f"{self.name!r} is a model, and has no traces")
        content = self._connection.get(f"{self.path}/as/json")
        # A data set has the traces to mine as one of its parts.
        return words(content.get("traces", content), negative)


class Library(Shelf[LibraryItem]):
    """The items that you may see. Loop over it, or give it a number."""

    _kind = LibraryItem
    _columns = "id name kind system owner published created_at"

    def add(self, content: object, name: str = "", **options: object) -> LibraryItem:
        """Stores one model or log. `options` settle how an ambiguous file is read."""
        file = file_or_folder(content)
        if file.content.startswith(b"PK\x03\x04") and file.name.endswith(".zip"):
            raise ValueError("a zip or a folder gives several items; use `add_all`")
        (item,) = self._import([file], name=name or None, **options)
        return item

    def add_all(self, *paths: object, **options: object) -> list[LibraryItem]:
        """Stores files, zips and folders, with a warning for each unreadable file."""
        return self._import(list(map(file_or_folder, paths)), **options)

    def _import(self, files: list[File], **options: object) -> list[LibraryItem]:
        parts = [*(("files", file) for file in files), *fields(options)]
        report = self._connection.ask(form_request("/library", parts))
        errors = [
            f"{it['path']}: {it['error']}" for it in report["files"] if it["error"]
        ]
        items = [self._added(it["item"]) for it in report["files"] if it["item"]]
        if not items:
            raise Refused("; ".join(errors) or "there is no file to store", 422)
        warn(*errors, *report.get("warnings", ()))
        return items

    def _added(self, item: Json) -> LibraryItem:
        warn(*(f"{item['name']}: {it}" for it in item["inspection"]["warnings"]))
        return LibraryItem(self._connection, item)

    def add_data_set(
        self,
        traces: TracesLike,
        reference: ModelLike = None,
        test: TracesLike = None,
        **options: object,
    ) -> LibraryItem:
        """Stores traces to mine, with a reference or test traces to score models on.

        `options` are `name`, `map`, `labels`, `solution` and those for reading.
        """
        parts = [
            ("traces", traces_file(traces)),
            ("reference", None if reference is None else model_file(reference)),
            ("test", None if test is None else traces_file(test, "test")),
            *fields(options),
        ]
        request = form_request("/library/data-sets", parts)
        return self._added(self._connection.ask(request))
