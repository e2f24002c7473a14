"""L*: two words lead to one state until a suffix is answered differently after them.

You can play its teacher at the keyboard: python3 lstar.py seed=1 suffixes=one
"""

import sys
from functools import cache

Word = tuple[str, ...]
# For each state and input, the output and the target. The initial state is 0.
Machine = dict[tuple[int, str], tuple[str, int]]


def say(*words: object) -> None:
    print(*words, flush=True)


def hear(*expected: str) -> Word:
    head, *words = input().split()
    if head not in expected:
        sys.exit(f"expected {' or '.join(expected)}, not {head}")
    return tuple(words)


@cache
def ask(word: Word) -> Word:
    say("query", *word)
    return hear("outputs")


def propose(states: int, machine: Machine) -> Word:
    """A counterexample, or the empty word if there is no more to do."""
    say("hypothesis", states)
    for (source, symbol), (output, target) in machine.items():
        say(source, symbol, output, target)
    say("end")
    return hear("counterexample", "stop")


def close(inputs: Word, access: list[Word], suffixes: list[Word]) -> Machine:
    """Adds to `access` a word for each state that the suffixes tell apart."""

    def row(prefix: Word) -> tuple[Word, ...]:
        return tuple(ask(prefix + suffix)[len(prefix) :] for suffix in suffixes)

    states = {row(prefix): state for state, prefix in enumerate(access)}
    machine: Machine = {}
    for state, prefix in enumerate(access):
        for symbol in inputs:
            word = (*prefix, symbol)
            target = states.setdefault(row(word), len(access))
            if target == len(access):
                access.append(word)
            machine[state, symbol] = ask(word)[-1], target
    return machine


def telling_suffix(machine: Machine, access: list[Word], wrong: Word) -> Word:
    """What follows the last transition on the way whose target answers it otherwise."""
    states = [0]
    for symbol in wrong:
        states.append(machine[states[-1], symbol][1])
    for at in reversed(range(len(wrong) - 1)):
        rest = wrong[at + 1 :]
        before, after = access[states[at]] + (wrong[at],), access[states[at + 1]]
        if ask(before + rest)[len(before) :] != ask(after + rest)[len(after) :]:
            return rest
    raise ValueError("that is no counterexample")


def main() -> None:
    parameters = dict(setting.split("=", 1) for setting in sys.argv[1:])
    if hear("minerbench") != ("1",):
        sys.exit("this learner speaks version 1 of the protocol")
    inputs = hear("inputs")
    access: list[Word] = [()]
    suffixes: list[Word] = [(symbol,) for symbol in inputs]
    while True:
        machine = close(inputs, access, suffixes)
        print(f"{len(suffixes)} suffixes gave {len(access)} states", file=sys.stderr)
        wrong = propose(len(access), machine)
        if not wrong:
            return
        if parameters.get("suffixes") == "all":
            tails = [wrong[at:] for at in range(len(wrong))]
            suffixes += [tail for tail in tails if tail not in suffixes]
        else:
            suffixes.append(telling_suffix(machine, access, wrong))


if __name__ == "__main__":
    main()
