"""Prints what AALpy and pm4py make of numbered files, through their usual calls."""

import json
import sys
from contextlib import redirect_stdout

import pandas
import pm4py
from aalpy.utils import load_automaton_from_file


def machine(path, kind):
    loaded = load_automaton_from_file(path, kind)
    number = {state: index for index, state in enumerate(loaded.states)}
    states = [
        {
            "accepting": bool(getattr(state, "is_accepting", False)),
            "edges": [
                [
                    str(label),
                    str(state.output_fun[label]) if kind == "mealy" else "",
                    number[target],
                ]
                for label, target in state.transitions.items()
            ],
        }
        for state in loaded.states
    ]
    return {"initial": number[loaded.initial_state], "states": states}


def log(path):
    if path.endswith(".xes"):
        table = pm4py.read_xes(path)
    else:
        table = pm4py.format_dataframe(pandas.read_csv(path))
    # This call fails without times.
    pm4py.discover_petri_net_inductive(table)
    return sorted(pm4py.project_on_event_attribute(table))


with redirect_stdout(sys.stderr):
    found = [
        log(path) if kind == "log" else machine(path, kind)
        for path, kind in json.loads(sys.argv[1])
    ]
print(json.dumps(found))
