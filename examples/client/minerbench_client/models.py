"""Models: those that the server gives, and automata that are made in Python."""

import json
import re
import reprlib
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from .pictures import Diagram, Undrawable

State = Hashable
Transition = tuple[State, str, State]

MOST_STATES_DRAWN = 300
MOST_TRANSITIONS_DRAWN = 1500


class Model(Diagram):
    """An automaton or a machine. It shows in a notebook, and `dot` is its file."""

    @property
    def state_count(self) -> int:
        return len(re.findall(r"(?m)^  s\d+ \[", self.dot))

    @property
    def transition_count(self) -> int:
        return len(re.findall(r"(?m)^  s\d+ -> ", self.dot))

    def _drawn(self, format: str) -> bytes:
        has_room = self.state_count <= MOST_STATES_DRAWN
        if not has_room or self.transition_count > MOST_TRANSITIONS_DRAWN:
            raise Undrawable(
                f"a diagram has room for {MOST_STATES_DRAWN} states and "
                f"{MOST_TRANSITIONS_DRAWN:,} transitions; save it as DOT instead"
            )
        return super()._drawn(format)

    def __repr__(self) -> str:
        sizes = f"states: {self.state_count}, transitions: {self.transition_count}"
        return f"<{type(self).__name__}; {sizes}>"


class Automaton(Model):
    """An automaton whose states are any hashable values, and whose labels are text.

    `initial` is one state, and a list or a set stands for several. `accepting` is a
    collection of states. `transitions` has triples `(source, label, target)`, or is
    `{source: {label: target}}` or `{(source, label): target}`, where again a list or a
    set stands for several targets.
    """

    def __init__(
        self,
        initial: State | list[Any] | set[Any],
        accepting: Iterable[State],
        transitions: Iterable[Transition] | Mapping[Any, Any],
    ) -> None:
        if isinstance(accepting, str | Mapping) or not isinstance(accepting, Iterable):
            found = reprlib.repr(accepting)
            raise TypeError(f"`accepting` must be a set or list of states, not {found}")
        self.initial = list(dict.fromkeys(_one_or_several(initial)))
        self.accepting = list(dict.fromkeys(accepting))
        self.transitions = list(dict.fromkeys(map(_checked, _triples(transitions))))
        self._check_states()

    def _check_states(self) -> None:
        """Refuses slips that would give a sound automaton, but not the one meant."""
        sources = {source for source, _, _ in self.transitions}
        targets = {target for _, _, target in self.transitions}
        initial, accepting = set(self.initial), set(self.accepting)
        if sources and initial and initial.isdisjoint(sources | targets | accepting):
            raise ValueError(
                f"no transition has the initial state {self.initial[0]!r}; "
                "give one state, or a list or set of several"
            )
        if sources and accepting and accepting.isdisjoint(sources | targets | initial):
            raise ValueError(
                f"no transition has the accepting state {self.accepting[0]!r}, or "
                "any other; give a list or set of states, even of one"
            )
        known = sources | accepting
        for target in targets - known:
            members = target if isinstance(target, tuple | frozenset) else ()
            if members and known.issuperset(members):
                raise ValueError(
                    f"the target {target!r} leads nowhere, but its members are states; "
                    "give several targets as a list or set"
                )

    def _numbers(self) -> dict[State, int]:
        """The order of a set differs between runs of Python, and that of a file must not."""
        ends = (it for source, _, target in self.transitions for it in (source, target))
        states = dict.fromkeys([*self.initial, *ends, *self.accepting])
        starts = set(self.initial)
        ordered = sorted(states, key=lambda it: (it not in starts, _sort_key(it)))
        return {state: number for number, state in enumerate(ordered)}

    def _edges(self, numbers: Mapping[State, int]) -> list[tuple[int, str, int]]:
        return sorted(
            (numbers[a], label, numbers[b]) for a, label, b in self.transitions
        )

    def to_json(self) -> str:
        """In minerbench's own format, which holds any label exactly."""
        numbers = self._numbers()
        labels = sorted({label for _, label, _ in self.transitions})
        symbols = {label: number for number, label in enumerate(labels)}
        accepting = set(self.accepting)
        edges: list[list[tuple[int, int]]] = [[] for _ in numbers]
        for source, label, target in self._edges(numbers):
            edges[source].append((symbols[label], target))
        states = [
            {"accepting": state in accepting, "edges": edges[number]}
            for state, number in numbers.items()
        ]
        initial = sorted(numbers[state] for state in self.initial)
        head = {"minerbench": 1, "kind": "fsa", "labels": labels, "initial": initial}
        return json.dumps({**head, "states": states}, separators=(",", ":"))

    @property
    def dot(self) -> str:  # type: ignore[override]
        numbers = self._numbers()
        accepting = set(self.accepting)
        lines = ['automaton="fsa"']
        for state, number in numbers.items():
            shape = "doublecircle" if state in accepting else "circle"
            lines.append(f's{number} [label="s{number}", shape={shape}]')
        for source, label, target in self._edges(numbers):
            lines.append(f's{source} -> s{target} [label="{_escaped(label)}"]')
        for marker, start in enumerate(sorted(numbers[it] for it in self.initial)):
            lines.append(f'__start{marker} [label="", shape=none]')
            lines.append(f'__start{marker} -> s{start} [label=""]')
        return "digraph g {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _sort_key(state: object) -> tuple[str, Any]:
    if isinstance(state, tuple):
        return "tuple", [_sort_key(member) for member in state]
    if isinstance(state, frozenset):
        return "frozenset", sorted(map(_sort_key, state))
    if isinstance(state, int):
        return "int", state
    # Other objects keep the order in which they came.
    return ("str", state) if isinstance(state, str) else ("other", 0)


def _escaped(label: str) -> str:
    text = label.replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
    lines = text.replace("\n", "\\n")
    return re.sub(r"[\x00-\x1f]", lambda found: f"&#{ord(found[0])};", lines)


def _one_or_several(states: object) -> Iterable[State]:
    return states if isinstance(states, list | set) else [states]


def _triples(transitions: object) -> Iterator[object]:
    if not isinstance(transitions, Mapping):
        if not isinstance(transitions, Iterable):
            found = reprlib.repr(transitions)
            raise TypeError(f"`transitions` must be triples or a dict, not {found}")
        yield from transitions
        return
    for key, value in transitions.items():
        if isinstance(value, Mapping):
            for label, targets in value.items():
                yield from ((key, label, it) for it in _one_or_several(targets))
        elif isinstance(key, tuple) and len(key) == 2:
            yield from ((*key, target) for target in _one_or_several(value))
        else:
            raise TypeError(
                "a dict of transitions is {source: {label: target}} or "
                f"{{(source, label): target}}, but this has {reprlib.repr({key: value})}"
            )


def _checked(transition: object) -> Transition:
    if not isinstance(transition, tuple | list) or len(transition) != 3:
        found = reprlib.repr(transition)
        raise TypeError(f"a transition is (source, label, target), not {found}")
    source, label, target = transition
    if not isinstance(label, str):
        raise TypeError(
            "a transition is (source, label, target), and its label is text as in the "
            f"traces, but there is {reprlib.repr(transition)}"
        )
    return source, label, target
