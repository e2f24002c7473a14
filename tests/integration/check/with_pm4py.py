"""Prints pm4py's fitness and precision for each model and log that cases.json names."""

import json
from pathlib import Path
from statistics import mean
from typing import Any

import pm4py
from pm4py.algo.conformance.alignments.petri_net import algorithm as alignments
from pm4py.objects.log.obj import Event, EventLog, Trace
from pm4py.objects.petri_net.obj import Marking, PetriNet
from pm4py.objects.petri_net.utils.petri_utils import add_arc_from_to

Step = tuple[Any, str | None, Any]


def reachable(start: str, pairs: list[tuple[Any, Any]]) -> set[Any]:
    found = {start}
    while new := {target for source, target in pairs if source in found} - found:
        found |= new
    return found


def useful_steps(model: Any) -> list[Step]:
    """Silent steps lead from a source to the initial states, and on to a sink."""
    steps: list[Step] = [("source", None, state) for state in model["initial"]]
    for number, state in enumerate(model["states"]):
        steps += [(number, model["labels"][a], to) for a, to in state["edges"]]
        steps += [(number, None, "sink")] * state["accepting"]
    useful = reachable("source", [(a, b) for a, _, b in steps])
    useful &= reachable("sink", [(b, a) for a, _, b in steps])
    return [step for step in steps if step[0] in useful and step[2] in useful]


def as_net(model: Any, labels: set[str]) -> tuple[Any, Any, Any]:
    net, steps = PetriNet(), useful_steps(model)
    # Token replay skips a label that the net lacks, so each gets a step that is never enabled.
    lacking = labels - {label for _, label, _ in steps}
    steps += [("nowhere", label, "sink") for label in lacking]
    names = {end for source, _, target in steps for end in (source, target)}
    places = {name: PetriNet.Place(str(name)) for name in names}
    net.places.update(places.values())
    for number, (source, label, target) in enumerate(steps):
        transition = PetriNet.Transition(f"t{number}", label)
        net.transitions.add(transition)
        add_arc_from_to(places[source], transition, net)
        add_arc_from_to(transition, places[target], net)
    return net, Marking({places["source"]: 1}), Marking({places["sink"]: 1})


def read_log(path: str) -> Any:
    if not path.endswith(".json"):
        return pm4py.read_xes(path, return_legacy_log_object=True)
    traces = json.loads(Path(path).read_text(encoding="utf-8"))
    return EventLog(Trace(Event({"concept:name": a}) for a in t) for t in traces)


def scores(model: str, traces: str, precision: str) -> list[float]:
    log = read_log(traces)
    labels = {event["concept:name"] for trace in log for event in trace}
    net = as_net(json.loads(Path(model).read_text(encoding="utf-8")), labels)
    # The default search finds the same costs, and takes four times as long on these nets.
    search = alignments.Variants.VERSION_DIJKSTRA_NO_HEURISTICS
    fitness = mean(it["fitness"] for it in alignments.apply(log, *net, variant=search))
    return [fitness, getattr(pm4py, precision)(log, *net)]


cases = json.loads(Path("cases.json").read_text(encoding="utf-8"))
print(json.dumps([scores(*case) for case in cases]))
