"""AALpy's equivalence oracles as an oracle. Its runtime needs `pip install aalpy`."""

import math
import random
import sys
from contextlib import suppress
from typing import Any

from aalpy import oracles
from aalpy.automata import MealyMachine, MealyState
from aalpy.base import SUL

# Whatever AALpy prints goes to the log.
TEACHER, sys.stdout = sys.stdout, sys.stderr


class Refuted(Exception):
    """A test has failed. Some oracles would go on, as they do not compare every output."""


def say(line: str) -> None:
    TEACHER.write(line + "\n")
    TEACHER.flush()


class System(SUL):  # type: ignore[misc]
    """AALpy's oracles give one input at a time, so each takes a line."""

    request = "test"

    def pre(self) -> None:
        self.request = "test"

    def step(self, letter: str) -> str:
        say(f"{self.request} {letter}")
        self.request = "step"
        verdict, output = input().split()
        if verdict == "failed":
            raise Refuted
        return output

    def post(self) -> None:
        pass


def read_hypothesis(size: int) -> Any:
    states = [MealyState(f"s{number}") for number in range(size)]
    for line in iter(input, "end"):
        source, letter, output, target = line.split()
        states[int(source)].output_fun[letter] = output
        states[int(source)].transitions[letter] = states[int(target)]
    hypothesis = MealyMachine(states[0], states)
    hypothesis.compute_prefixes()
    return hypothesis


def make_oracle(parameters: dict[str, str], inputs: list[str], size: int) -> Any:
    tests, length = int(parameters["tests"]), int(parameters["length"])
    task = inputs, System()
    match parameters["method"]:
        case "random-wp":
            return oracles.RandomWpMethodEqOracle(
                *task, expected_length=length, num_tests=tests
            )
        case "random-word":
            return oracles.RandomWordEqOracle(*task, tests, length, length)
        case "state-prefix":
            return oracles.StatePrefixEqOracle(*task, math.ceil(tests / size), length)
        case "transition-focus":
            return oracles.TransitionFocusOracle(*task, tests, length)
        case _:
            return oracles.WpMethodEqOracle(
                *task, size + int(parameters["extra_states"])
            )


def main() -> None:
    parameters = dict(setting.split("=", 1) for setting in sys.argv[1:])
    if input() != "minerbench 1":
        sys.exit("this adapter speaks version 1 of the protocol")
    inputs = input().split()[1:]
    for line in iter(input, "stop"):
        size, seed = map(int, line.split()[1:])
        hypothesis = read_hypothesis(size)
        random.seed(seed)
        # Each hypothesis gets a new oracle, so its tests do not depend on the earlier ones.
        oracle = make_oracle(parameters, inputs, size)
        with suppress(Refuted):
            oracle.find_cex(hypothesis)
        print(f"{oracle.num_queries} tests on the hypothesis of size {size}")
        say("done")


if __name__ == "__main__":
    main()
