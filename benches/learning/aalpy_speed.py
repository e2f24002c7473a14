"""Prints the CPU seconds that an AALpy learner takes with a perfect oracle, at its defaults.

Usage: aalpy_speed.py LEARNER SYSTEM.dot
"""

import sys
import time

from aalpy import AutomatonSUL, PerfectKnowledgeEqOracle, load_automaton_from_file
from aalpy.learning_algs import run_KV, run_Lsharp, run_Lstar

LEARNERS = {"lsharp": run_Lsharp, "lstar": run_Lstar, "kv": run_KV}
# The machine is noisy, so a quick run gets several tries.
TRIES = 5
ENOUGH_SECONDS = 3


def main() -> None:
    learner, path = sys.argv[1:]
    machine = load_automaton_from_file(path, "mealy")
    inputs = machine.get_input_alphabet()
    times: list[float] = []
    while len(times) < TRIES and sum(times) < ENOUGH_SECONDS:
        system = AutomatonSUL(machine)
        start = time.process_time()
        oracle = PerfectKnowledgeEqOracle(inputs, system, machine)
        model = LEARNERS[learner](inputs, system, oracle, "mealy", print_level=0)
        times.append(time.process_time() - start)
        if len(model.states) != len(machine.states):
            sys.exit("AALpy learned a wrong model")
    print(min(times))


if __name__ == "__main__":
    main()
