"""Learns each KIND=FILE with AALpy, and writes its model to theirs-N.dot."""

import random
import sys

from aalpy import (
    AutomatonSUL,
    RandomWordEqOracle,
    WMethodEqOracle,
    load_automaton_from_file,
    run_Lstar,
    run_non_det_Lstar,
)

random.seed(1)
for number, argument in enumerate(sys.argv[1:]):
    kind, path = argument.split("=", 1)
    machine = load_automaton_from_file(path, kind)
    inputs = machine.get_input_alphabet()
    system = AutomatonSUL(machine)
    if kind == "onfsm":
        oracle = RandomWordEqOracle(inputs, system, num_walks=500)
        model = run_non_det_Lstar(inputs, system, oracle, n_sampling=30, print_level=0)
    else:
        oracle = WMethodEqOracle(inputs, system, len(machine.states) + 1)
        model = run_Lstar(inputs, system, oracle, kind, print_level=0)
    model.save(f"theirs-{number}")
