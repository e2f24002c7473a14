"""Prints the symbols that AALpy's adaptive L# needs with a perfect oracle.

Usage: aalpy_adaptive.py PREVIOUS.dot SYSTEM.dot

Both files must give an input the same name. Queries are counted by our rule, and the figure is the
lowest among AALpy's rules for extension and separation.
"""

import itertools
import sys

from aalpy import SUL, MealyMachine, PerfectKnowledgeEqOracle, load_automaton_from_file
from aalpy.learning_algs import run_adaptive_Lsharp

EXTENSION_RULES = (None, "SepSeq", "ADS")
SEPARATION_RULES = ("SepSeq", "ADS")


class CountingSystem(SUL):  # type: ignore[misc]
    """A query costs all its inputs, unless it is a prefix of an earlier one."""

    def __init__(self, machine: MealyMachine) -> None:
        super().__init__()
        self.machine = machine
        self.known: set[tuple[str, ...]] = set()
        self.word: tuple[str, ...] = ()
        self.paid = 0
        self.symbols = 0

    def pre(self) -> None:
        self.machine.reset_to_initial()
        self.word = ()
        self.paid = 0

    def post(self) -> None:
        pass

    def step(self, letter: str) -> str:
        self.word += (letter,)
        if self.word not in self.known:
            self.known.add(self.word)
            self.symbols += len(self.word) - self.paid
            self.paid = len(self.word)
        return str(self.machine.step(letter))


def symbols(
    previous_path: str, system_path: str, extension: str | None, separation: str
) -> int:
    # Each gets a machine of its own, since a machine keeps its current state.
    previous, truth, simulated = (
        load_automaton_from_file(path, "mealy")
        for path in (previous_path, system_path, system_path)
    )
    inputs = truth.get_input_alphabet()
    system = CountingSystem(simulated)
    model = run_adaptive_Lsharp(
        inputs,
        system,
        [previous],
        PerfectKnowledgeEqOracle(inputs, system, truth),
        "mealy",
        extension_rule=extension,
        separation_rule=separation,
        cache_and_non_det_check=False,
        print_level=0,
    )
    if model != truth:
        sys.exit("AALpy learned a wrong model")
    return system.symbols


def main() -> None:
    previous_path, system_path = sys.argv[1:]
    settings = itertools.product(EXTENSION_RULES, SEPARATION_RULES)
    print(min(symbols(previous_path, system_path, *rules) for rules in settings))


if __name__ == "__main__":
    main()
