"""Charts, which the server draws, and diagrams, which Graphviz lays out here."""

import base64
import html
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from .connection import Connection, Error
from .encoding import with_query

PICTURE_FORMATS = ("svg", "pdf", "png")
LAYOUT_SECONDS = 20
# Labels lie along the edges, so a diagram that runs to the right soon gets too wide.
MOST_LINES_ACROSS = 24

CONTROL = re.compile(r"&#([12]?[0-9]|3[01]);|[\x00-\x09\x0b-\x1f]")

DRAW_WITH_PYGRAPHVIZ = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog="dot"))
"""


class Undrawable(Error):
    """A diagram is too large, or there is no Graphviz to lay it out."""


def format_of(path: str | os.PathLike[str], allowed: tuple[str, ...]) -> str:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in allowed:
        endings = ", ".join(f".{name}" for name in allowed)
        raise ValueError(f"the name {os.fspath(path)!r} must end in one of {endings}")
    return suffix


def _shown(svg: str, description: str) -> dict[str, str]:
    """A notebook cuts off a wide SVG, but shrinks an image, in which nothing can run."""
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    style = "max-width: 100%; height: auto"
    image = f'<img alt="{html.escape(description)}" style="{style}" src="{source}">'
    return {"text/html": image, "image/svg+xml": svg, "text/plain": description}


class Chart:
    """It shows in a notebook. `svg` is its text."""

    def __init__(
        self, connection: Connection, path: str, choices: Mapping[str, object]
    ) -> None:
        self._connection = connection
        self._path = path
        self._choices = dict(choices)
        self.svg = self._download("svg").decode()

    def _download(self, format: str) -> bytes:
        choices = {**self._choices, "format": format}
        return self._connection.download(with_query(self._path, choices))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes SVG, PDF or PNG, as the name ends."""
        format = format_of(path, PICTURE_FORMATS)
        content = self.svg.encode() if format == "svg" else self._download(format)
        Path(path).write_bytes(content)

    def __repr__(self) -> str:
        return f"Chart({with_query(self._path, self._choices)!r})"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        title = re.search(r'aria-label="([^"]*)"', self.svg)
        return _shown(self.svg, html.unescape(title[1]) if title else repr(self))


def _graphviz(format: str) -> list[str]:
    """The command. In a process of its own, a layout can be ended when it is slow."""
    if importlib.util.find_spec("pygraphviz"):
        # -P keeps a user's file from being imported in the place of a library.
        return [sys.executable, "-P", "-c", DRAW_WITH_PYGRAPHVIZ, format]
    if dot := shutil.which("dot"):
        return [dot, f"-T{format}"]
    raise Undrawable("diagrams need Graphviz; run `pip install pygraphviz`")


def _symbol_for(control: re.Match[str]) -> str:
    """SVG cannot hold a control character, but Unicode has a picture of each."""
    return chr(0x2400 + (int(control[1]) if control[1] else ord(control[0])))


def draw(dot: str, format: str = "svg") -> bytes:
    """Lays out DOT that the server or this package wrote."""
    direction = "LR" if dot.count("\n") <= MOST_LINES_ACROSS else "TB"
    font = 'fontname="Helvetica", fontsize=11'
    look = (
        f"rankdir={direction}; ranksep=0.25; edge [{font}, arrowsize=0.7];"
        f"node [{font}, margin=0.03, width=0.35, height=0.35];"
    )
    styled = CONTROL.sub(_symbol_for, dot).replace("{", "{" + look, 1)
    try:
        layout = subprocess.run(
            _graphviz(format),
            input=styled.encode(errors="replace"),
            capture_output=True,
            timeout=LAYOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Undrawable(f"its layout takes over {LAYOUT_SECONDS} seconds") from None
    if layout.returncode != 0:
        complaint = layout.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Undrawable(f"Graphviz failed: {complaint}")
    return layout.stdout


class Diagram:
    """It shows in a notebook. `dot` is its text for Graphviz."""

    def __init__(self, dot: str) -> None:
        self.dot = dot

    def svg(self) -> str:
        return self._drawn("svg").decode()

    def _drawn(self, format: str) -> bytes:
        return draw(self.dot, format)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes DOT, SVG, PDF or PNG, as the name ends."""
        format = format_of(path, ("dot", *PICTURE_FORMATS))
        content = self.dot.encode() if format == "dot" else self._drawn(format)
        Path(path).write_bytes(content)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        try:
            return _shown(self.svg(), repr(self))
        except Undrawable as error:
            return {"text/plain": f"{self!r} is not drawn: {error}"}
