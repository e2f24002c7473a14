"""Benchmarks a function against KTail, at the server MINERBENCH_URL."""

from minerbench_client import Automaton, Client, Traces


def last_label(traces: Traces) -> Automaton:
    steps = {(a, b, b) for trace in traces for a, b in zip(["", *trace], trace)}
    return Automaton("", {trace[-1] if trace else "" for trace in traces}, steps)


print(Client().benchmark(last_label, classes=["B", "G"], programs=20))
