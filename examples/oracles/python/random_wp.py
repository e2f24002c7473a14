"""Random Wp: go to a random state, give random inputs, and check which state that has led to.

You can play its teacher at the keyboard: python3 random_wp.py tests=3 length=2
"""

import sys
from collections.abc import Iterator
from itertools import islice, permutations
from random import Random

Word = tuple[str, ...]
# For each state and input, the output and the target. The initial state is 0.
Machine = list[dict[str, tuple[str, int]]]


def hear(*expected: str) -> list[str]:
    words = input().split()
    if words[0] not in expected:
        sys.exit(f"expected {' or '.join(expected)}, not {words[0]}")
    return words


def read_machine(states: int) -> Machine:
    machine: Machine = [{} for _ in range(states)]
    for line in iter(input, "end"):
        source, symbol, output, target = line.split()
        machine[int(source)][symbol] = output, int(target)
    return machine


def access_words(machine: Machine) -> list[Word]:
    """A shortest word to each state. The states come numbered breadth first."""
    words: dict[int, Word] = {0: ()}
    for state, row in enumerate(machine):
        for symbol, (_, target) in row.items():
            words.setdefault(target, (*words[state], symbol))
    return [words[state] for state in range(len(machine))]


def identifiers(machine: Machine) -> list[list[Word]]:
    """For each state, shortest words that tell it from all others. The machine comes minimal."""
    known: dict[tuple[int, int], Word] = {}

    def separator(one: int, other: int) -> Word:
        for symbol, (output, target) in machine[one].items():
            other_output, other_target = machine[other][symbol]
            if output != other_output:
                return (symbol,)
            if (target, other_target) in known:
                return (symbol, *known[target, other_target])
        return ()

    pairs = list(permutations(range(len(machine)), 2))
    while pairs:
        known.update({pair: word for pair in pairs if (word := separator(*pair))})
        pairs = [pair for pair in pairs if pair not in known]
    words: list[set[Word]] = [set() for _ in machine]
    for (state, _), word in known.items():
        words[state].add(word)
    return [sorted(own) or [()] for own in words]


def tests(
    machine: Machine, inputs: list[str], length: int, random: Random
) -> Iterator[Word]:
    access, by_state = access_words(machine), identifiers(machine)
    of_all_states = sorted({word for own in by_state for word in own})
    while True:
        state = random.randrange(len(machine))
        word = access[state]
        goes_on = True
        while goes_on:
            symbol = random.choice(inputs)
            word += (symbol,)
            state = machine[state][symbol][1]
            goes_on = random.random() >= 1 / length
        yield word + random.choice(
            by_state[state] if random.random() < 0.5 else of_all_states
        )


def passes(word: Word) -> bool:
    # One string is one write, which is much quicker than one for each input.
    print(" ".join(["test", *word]), flush=True)
    return hear("passed", "failed")[0] == "passed"


def main() -> None:
    parameters = dict(setting.split("=", 1) for setting in sys.argv[1:])
    count, length = (
        int(parameters.get("tests", 10000)),
        int(parameters.get("length", 4)),
    )
    if hear("minerbench")[1:] != ["1"]:
        sys.exit("this oracle speaks version 1 of the protocol")
    inputs = hear("inputs")[1:]
    while (message := hear("hypothesis", "stop")) != ["stop"]:
        _, states, seed = message
        suite = tests(read_machine(int(states)), inputs, length, Random(int(seed)))
        verdict = "passed" if all(map(passes, islice(suite, count))) else "failed"
        print(f"the hypothesis of size {states} {verdict}", file=sys.stderr)
        print("done", flush=True)


if __name__ == "__main__":
    main()
