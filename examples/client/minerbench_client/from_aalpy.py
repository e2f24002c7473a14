"""Writes AALpy's automata in minerbench's own format, without importing AALpy."""

import json
from collections.abc import Iterable
from typing import Any

from .models import Automaton


def kinds_of(model: object) -> set[str]:
    """The names of its classes that are AALpy's. Other objects have none."""
    classes = type(model).__mro__
    return {it.__name__ for it in classes if it.__module__.split(".")[0] == "aalpy"}


def to_json(model: Any) -> str:
    kinds = kinds_of(model)
    if kinds.isdisjoint({"Dfa", "MealyMachine", "MooreMachine"}):
        raise TypeError(
            f"AALpy's {type(model).__name__} is not taken, since it does not say which "
            "traces it accepts; give its Dfa, MealyMachine or MooreMachine, or a dict"
        )
    states = _reachable(model.initial_state)
    numbers = {id(state): number for number, state in enumerate(states)}
    steps = [
        (number, letter, numbers[id(target)])
        for number, state in enumerate(states)
        for letter, target in state.transitions.items()
    ]
    if "Dfa" in kinds:
        accepting = [at for at, state in enumerate(states) if state.is_accepting]
        named = [(source, str(letter), target) for source, letter, target in steps]
        return Automaton(0, accepting, named).to_json()
    is_mealy = "MealyMachine" in kinds
    inputs = _numbered(letter for _, letter, _ in steps)
    rows: list[dict[str, Any]] = [{"edges": []} for _ in states]
    if is_mealy:
        outputs = _numbered(states[at].output_fun[letter] for at, letter, _ in steps)
    else:
        outputs = _numbered(state.output for state in states)
        for row, state in zip(rows, states):
            row["output"] = outputs[str(state.output)]
    for at, letter, target in steps:
        output = [outputs[str(states[at].output_fun[letter])]] if is_mealy else []
        rows[at]["edges"].append([inputs[str(letter)], *output, target])
    head = {"minerbench": 1, "kind": "mealy" if is_mealy else "moore", "initial": 0}
    labels = {"inputs": list(inputs), "outputs": list(outputs)}
    return json.dumps({**head, **labels, "states": rows})


def _reachable(initial: Any) -> list[Any]:
    states = [initial]
    seen = {id(initial)}
    for state in states:
        for target in state.transitions.values():
            if id(target) not in seen:
                seen.add(id(target))
                states.append(target)
    return states


def _numbered(labels: Iterable[object]) -> dict[str, int]:
    return {label: at for at, label in enumerate(sorted(set(map(str, labels))))}
