"""Builds the queries and bodies of requests from Python's values."""

import json
import os
import urllib.parse
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from .connection import Connection, Json, Request

PAGE_SIZE = 1000


@dataclass(frozen=True)
class File:
    """A file to upload."""

    name: str
    content: bytes


def spelled(value: object) -> str:
    """A value as the API writes it. The members of a list get commas between them."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return ",".join(map(spelled, value))
    return str(value)


def with_query(path: str, choices: Mapping[str, object]) -> str:
    """It leaves out what is None, and takes `class_` for Python's keyword `class`."""
    query = {
        name.removesuffix("_"): spelled(value)
        for name, value in choices.items()
        if value is not None
    }
    return f"{path}?{urllib.parse.urlencode(query)}" if query else path


def segment(name: str) -> str:
    """A name as one part of a path."""
    return urllib.parse.quote(name, safe="")


def all_pages(connection: Connection, path: str) -> Iterator[Json]:
    """Every item of a list."""
    cursor = None
    while True:
        page = connection.get(with_query(path, {"limit": PAGE_SIZE, "cursor": cursor}))
        yield from page["items"]
        cursor = page["next"]
        if cursor is None:
            return


def new_key() -> str:
    """An `Idempotency-Key`, with which the server recognises a repeated request."""
    return str(uuid.uuid4())


def _plain(value: object) -> object:
    """What JSON holds of a numpy number, a path, a range or another collection."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"a request cannot hold a {type(value).__name__}")


def json_request(path: str, body: object, key: str = "") -> Request:
    """A POST. Give a `key` only to a route that takes one."""
    content = json.dumps(body, default=_plain, allow_nan=False).encode()
    return _post(path, content, "application/json", key)


def form_request(
    path: str,
    parts: Iterable[tuple[str, object]],
    key: str = "",
    stores: bool = True,
) -> Request:
    """A POST of files and fields. One that `stores` nothing is safe to repeat."""
    boundary = uuid.uuid4().hex
    pieces = []
    for name, value in parts:
        if value is None:
            continue
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{_quoted(name)}"'
        if isinstance(value, File):
            head += f'; filename="{_quoted(value.name)}"'
        content = value.content if isinstance(value, File) else spelled(value).encode()
        pieces += [head.encode(errors="replace"), b"\r\n\r\n", content, b"\r\n"]
    pieces.append(f"--{boundary}--\r\n".encode())
    kind = f"multipart/form-data; boundary={boundary}"
    return _post(path, b"".join(pieces), kind, key, stores)


def _quoted(name: str) -> str:
    """A name as browsers put it in a header."""
    return name.translate({ord(it): f"%{ord(it):02X}" for it in '"\r\n\\'})


def _post(path: str, body: bytes, kind: str, key: str, stores: bool = True) -> Request:
    headers = {"Content-Type": kind}
    if key:
        headers["Idempotency-Key"] = key
    return Request("POST", path, body, headers, repeatable=bool(key) or not stores)


def fields(options: Mapping[str, object], *files: str) -> list[tuple[str, object]]:
    """Options as fields. Where `files` has `model`, `model_kind` is `model-kind`."""
    found: list[tuple[str, object]] = []
    for name, value in options.items():
        file, _, option = name.partition("_")
        is_for_a_file = file in files and option not in ("", "system")
        field = f"{file}-{option}" if is_for_a_file else name
        if name == "map" and isinstance(value, Mapping):
            found.append((field, _label_map(value)))
        elif isinstance(value, os.PathLike):
            with open(value, "rb") as opened:
                found.append((field, File(os.path.basename(value), opened.read())))
        elif field.split("-")[-1] == "pattern" and isinstance(value, list | tuple):
            found += [(field, pattern) for pattern in value]
        else:
            found.append((field, value))
    return found


def _label_map(renamed: Mapping[object, object]) -> str:
    def quoted(label: object) -> str:
        # A bare arrow inside a label could be taken for the one between the labels.
        return json.dumps(str(label)).replace("=>", "=\\u003e")

    return "".join(f"{quoted(old)} => {quoted(new)}\n" for old, new in renamed.items())
