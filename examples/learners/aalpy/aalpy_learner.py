"""AALpy's active learners as a learner. Its runtime needs `pip install aalpy`."""

import random
import sys
from collections.abc import Sequence
from typing import Any

from aalpy.base import SUL, Oracle
from aalpy.learning_algs import run_KV, run_Lsharp, run_Lstar

# Whatever AALpy prints goes to the log.
TEACHER, sys.stdout = sys.stdout, sys.stderr


def say(*lines: str) -> None:
    TEACHER.write("\n".join(lines) + "\n")
    TEACHER.flush()


def hear(*expected: str) -> list[str]:
    head, *words = sys.stdin.readline().split() or ["nothing"]
    if head not in expected:
        sys.exit(f"expected {' or '.join(expected)}, not {head}")
    return words


class System(SUL):  # type: ignore[misc]
    """Whole words take one line. The steps of an adaptive query take a line each."""

    request = "query"

    def query(self, word: Sequence[str]) -> list[str]:
        say(" ".join(["query", *word]))
        return hear("outputs")

    def pre(self) -> None:
        self.request = "query"

    def step(self, letter: str) -> str:
        say(f"{self.request} {letter}")
        self.request = "step"
        return hear("outputs")[0]

    def post(self) -> None:
        pass


class Teacher(Oracle):  # type: ignore[misc]
    def find_cex(self, hypothesis: Any) -> tuple[str, ...] | None:
        initial = hypothesis.initial_state
        others = [state for state in hypothesis.states if state is not initial]
        numbers = {state: n for n, state in enumerate([initial, *others])}
        transitions = [
            f"{number} {letter} {state.output_fun[letter]} {numbers[target]}"
            for state, number in numbers.items()
            for letter, target in state.transitions.items()
        ]
        say(f"hypothesis {len(numbers)}", *transitions, "end")
        return tuple(hear("counterexample", "stop")) or None


def main() -> None:
    parameters = dict(setting.split("=", 1) for setting in sys.argv[1:])
    random.seed(int(parameters["seed"]))
    if hear("minerbench") != ["1"]:
        sys.exit("this adapter speaks version 1 of the protocol")
    inputs, system = hear("inputs"), System()
    task = inputs, system, Teacher(inputs, system), "mealy"
    if parameters["algorithm"] == "lsharp":
        extension = parameters["extension"]
        run_Lsharp(
            *task,
            extension_rule=None if extension == "none" else extension,
            separation_rule=parameters["separation"],
            print_level=0,
        )
    else:
        run = run_KV if parameters["algorithm"] == "kv" else run_Lstar
        run(*task, cex_processing=parameters["counterexamples"], print_level=0)


if __name__ == "__main__":
    main()
