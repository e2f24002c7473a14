"""Tells the user of caveats and of progress."""

import sys
import time
import warnings
from types import FrameType

from .connection import Connection

SECONDS_BETWEEN_COUNTS = 1


class Caveat(UserWarning):
    """Something that a reader of the numbers must know, such as that trials failed."""


def warn(*messages: str) -> None:
    """Each warning points at the user's line that led to it."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    for message in messages:
        warnings.warn(message, Caveat, stacklevel=level)


class Counter:
    """A line that counts up, in a terminal or a notebook. Quick work shows none."""

    def __init__(self, connection: Connection, task: str) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
        self._is_wanted = is_watched and not connection.quiet
        self._task = task
        self._shown_at = time.monotonic()
        self._line = ""
        self._is_shown = False

    def count(self, done: int, total: int | None) -> None:
        self._line = f"\r{self._task}: {done:,}" + (f" of {total:,}" if total else "")
        now = time.monotonic()
        if self._is_wanted and now - self._shown_at >= SECONDS_BETWEEN_COUNTS:
            print(self._line, end="", file=sys.stderr, flush=True)
            self._shown_at = now
            self._is_shown = True

    def close(self) -> None:
        if self._is_shown:
            print(self._line, file=sys.stderr, flush=True)
