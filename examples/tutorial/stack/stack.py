"""The miner of docs/tutorial-researcher.md, whose states follow the call stack.

Try it as minerbench runs it: python3 stack.py traces.txt model.dot
"""

import sys
from pathlib import Path

MEMORY = 2

State = tuple[tuple[str, ...], ...]
"""For the program and for each open call, the last few calls that it has made."""


def after(state: State, label: str) -> State:
    """A label with `<` returns from a call, and one with `>` opens a call."""
    if "<" in label and len(state) > 1:
        return state[:-1]
    state = (*state[:-1], (*state[-1], label)[-MEMORY:])
    return (*state, ()) if ">" in label else state


def quote(label: str) -> str:
    escaped = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'


def mine(traces: list[list[str]]) -> str:
    """The model in DOT."""
    start: State = ((),)
    numbers = {start: 0}
    lines = {"__start0 -> 0"}
    for trace in traces:
        state = start
        for label in trace:
            source, state = numbers[state], after(state, label)
            target = numbers.setdefault(state, len(numbers))
            lines.add(f"{source} -> {target} [label={quote(label)}]")
        lines.add(f"{numbers[state]} [shape=doublecircle]")
    return "\n".join(["digraph {", *sorted(lines), "}"])


if __name__ == "__main__":
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    model = mine([line.split() for line in text.splitlines()])
    Path(sys.argv[2]).write_text(model, encoding="utf-8")
