"""The miner of docs/tutorial-researcher.md: a state is the open calls and the last label.

Try it as minerbench runs it: python3 stack.py traces.txt model.dot
"""

import sys
from pathlib import Path

State = tuple[tuple[str, ...], str]


def after(state: State, label: str) -> State:
    """A label with `>` opens a call, and one with `<` returns from it."""
    calls, _ = state
    if ">" in label:
        return (*calls, label), label
    return (calls[:-1] if "<" in label else calls), label


def quote(label: str) -> str:
    escaped = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'


def mine(traces: list[list[str]]) -> str:
    """The model in DOT."""
    start: State = ((), "")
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
