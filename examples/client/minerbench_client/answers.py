"""The bases of what the client gives back, and how that shows in a notebook."""

from __future__ import annotations

import html
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from .connection import Connection, Error, Json, Request
from .encoding import all_pages, with_query
from .frames import table
from .notices import Counter, warn

if TYPE_CHECKING:
    from typing import Self

    from pandas import DataFrame

LONGEST_PAUSE_SECONDS = 2


class Unfinished(Error):
    """Work that was waited for has failed or was cancelled. `work` has what it left."""

    def __init__(self, message: str, work: Job | None = None) -> None:
        super().__init__(message)
        self.work = work


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{html.escape(text)}</p>" for text in texts)


def without_maths(markup: str) -> str:
    """A notebook would set what stands between two dollar signs as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


class Answer:
    """An answer of the server. `json` has all of it, and each key is an attribute."""

    # The attributes that stand for it when it is printed or shown.
    _shown: ClassVar[str] = ""

    def __init__(self, json: Json) -> None:
        self.json = json

    # A type checker is to know only the attributes that a class declares.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in self.__dict__.get("json", ()):
                return self.json[name]
            if name in self._declared():
                return None
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    @classmethod
    def _declared(cls) -> set[str]:
        declared = (getattr(base, "__annotations__", ()) for base in cls.__mro__)
        return {name for names in declared for name in names if name[0] != "_"}

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.json, *self._declared()})

    def _facts(self) -> dict[str, object]:
        facts = {name: getattr(self, name) for name in self._shown.split()}
        return {name: value for name, value in facts.items() if value not in (None, [])}

    def __repr__(self) -> str:
        facts = (f"{name}={value!r}" for name, value in self._facts().items())
        return f"{type(self).__name__}({', '.join(facts)})"

    def _repr_html_(self) -> str:
        rows = (
            f'<tr><th>{name}</th><td style="text-align: left">{_cell(value)}</td></tr>'
            for name, value in self._facts().items()
        )
        return without_maths(f"<table>{''.join(rows)}</table>")


def _cell(value: object) -> str:
    return html.escape(f"{value:.6g}" if isinstance(value, float) else str(value))


def reported(answer: Json) -> Json:
    """Passes on the warnings that an answer has."""
    warn(*answer.get("warnings", ()))
    return answer


class Work(Answer):
    """Something that the server stores."""

    # Its list in the API.
    _route: ClassVar[str]

    id: int
    name: str
    owner: str | None
    published: bool
    created_at: str

    def __init__(self, connection: Connection, json: Json) -> None:
        super().__init__(json)
        self._connection = connection

    @property
    def path(self) -> str:
        """Its path below /api/v1, for `Client.get` and `Client.download`."""
        return f"/{self._route}/{self.id}"

    @property
    def url(self) -> str:
        """The address of its page."""
        return self._connection.address + self.path

    def refresh(self) -> Self:
        """Asks the server for its present state."""
        self.json = self._connection.get(self.path)
        return self

    def publish(self, *inputs: str) -> Self:
        """Lets everyone see it, with the inputs that are named, such as `library:7`."""
        path = with_query(f"{self.path}/publish", {"with": inputs or None})
        self._connection.post(path, repeatable=True)
        return self.refresh()

    def unpublish(self) -> Self:
        self._connection.post(f"{self.path}/unpublish", repeatable=True)
        return self.refresh()

    def delete(self) -> None:
        self._connection.ask(Request("DELETE", self.path))


class Job(Work):
    """Work that runs in the server's queue."""

    status: str
    completed: int
    error: str | None

    @property
    def is_active(self) -> bool:
        """Whether it was queued or running when the server was last asked."""
        return self.status in ("queued", "running")

    def wait(self) -> Self:
        """Waits until it is done, and raises `Unfinished` if it ends otherwise."""
        title = f"{type(self).__name__} {self.id}"
        pause = 0.05
        try:
            with closing(Counter(self._connection, title)) as counter:
                while self.refresh().is_active:
                    counter.count(self.completed, self.json.get("total"))
                    time.sleep(pause)
                    pause = min(pause * 1.5, LONGEST_PAUSE_SECONDS)
                counter.count(self.completed, self.json.get("total"))
        except KeyboardInterrupt:
            again = f"client.{self._route}[{self.id}]"
            self._connection.say(f"{title} goes on at the server; it is `{again}`.")
            raise
        if self.status != "done":
            cause = f": {self.error}" if self.error else ""
            ending = "was cancelled" if self.status == "cancelled" else "has failed"
            raise Unfinished(f"{title} {ending}{cause}", self)
        return self

    def cancel(self) -> Self:
        """Stops it, and keeps its results so far."""
        self._connection.post(f"{self.path}/cancel", repeatable=True)
        return self.refresh()


W = TypeVar("W", bound=Work)


class Shelf(Generic[W]):
    """All work of one kind that you may see. Loop over it, or give it a number."""

    _kind: type[W]
    # The keys that its frame has.
    _columns: ClassVar[str]

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __getitem__(self, number: int) -> W:
        json = self._connection.get(f"/{self._kind._route}/{int(number)}")
        return self._kind(self._connection, json)

    def __iter__(self) -> Iterator[W]:
        listed = all_pages(self._connection, f"/{self._kind._route}")
        return (self._kind(self._connection, json) for json in listed)

    def frame(self) -> DataFrame:
        """A row for each."""
        names = self._columns.split()
        records = ({name: getattr(work, name) for name in names} for work in self)
        return table(records, self._columns)

    def __repr__(self) -> str:
        return f"<{self._kind._route} at {self._connection.address}>"

    def _repr_html_(self) -> str:
        return without_maths(self.frame().to_html(index=False, max_rows=60))
