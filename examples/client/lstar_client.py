"""Takes part in a challenge for learners, with an L* that runs on this computer.

    python3 lstar_client.py localhost:8080 2 "My L*"

After an interruption, add --resume with the number of the entry.
On a server with accounts, put an API token in MINERBENCH_TOKEN.
"""

import argparse
import json
from collections.abc import Iterable
from itertools import product

from minerbench_client.connection import Connection, Error, Json

Word = tuple[str, ...]
# Each state has, for each input, the output and the target. The initial state is 0.
Machine = list[dict[str, tuple[str, int]]]

# The server takes at most this many inputs in one request.
BATCH_INPUTS = 100_000


class RunEnded(Exception):
    """The oracle has accepted a hypothesis, or the run has passed a limit."""


class Entry:
    """One entry in a challenge. It is about one instance at a time."""

    def __init__(self, client: Connection, state: Json) -> None:
        self.client = client
        self.state = state

    def send(self, route: str, **body: object) -> Json:
        path = f"/submissions/{self.state['id']}/client/{route}"
        # The server knows a repeated request by its turn, and gives the same answer.
        move = {"turn": self.state["turn"], **body}
        self.state = self.client.post(path, move, repeatable=True)
        if self.state["ended"]:
            raise RunEnded
        return self.state

    def ask(self, words: Iterable[Word]) -> dict[Word, Word]:
        """The outputs of each word. Long ones go first, so their prefixes are free."""
        waiting = sorted(set(words), key=lambda word: (-len(word), word))
        answers: dict[Word, Word] = {}
        while waiting:
            count = max(1, BATCH_INPUTS // len(waiting[0]))
            batch, waiting = waiting[:count], waiting[count:]
            outputs = self.send("queries", queries=batch)["outputs"]
            answers.update(zip(batch, map(tuple, outputs)))
        return answers

    def offer(self, machine: Machine) -> Word:
        """A word that the machine answers wrongly."""
        state = self.send("hypotheses", model=as_json(machine))
        return tuple(state["instance"]["counterexample"])


def as_json(machine: Machine) -> str:
    """minerbench's own format holds any label. DOT would do as well."""
    inputs = list(machine[0])
    outputs = sorted({output for row in machine for output, _ in row.values()})
    states = [
        {
            "edges": [
                [number, outputs.index(output), target]
                for number, (output, target) in enumerate(row.values())
            ]
        }
        for row in machine
    ]
    head = {"minerbench": 1, "kind": "mealy", "inputs": inputs, "outputs": outputs}
    return json.dumps({**head, "initial": 0, "states": states})


class Table:
    """Two prefixes lead to one state until a suffix is answered differently."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.inputs: list[str] = entry.state["instance"]["inputs"]
        self.prefixes: list[Word] = [()]
        self.suffixes: list[Word] = [(symbol,) for symbol in self.inputs]
        self.answers: dict[Word, Word] = {}
        # A resumed entry must not offer the hypothesis that was refuted last.
        refuting = tuple(entry.state["instance"]["counterexample"] or ())
        self.suffixes += [refuting[start:] for start in range(len(refuting) - 1)]

    def fill(self, prefixes: list[Word]) -> None:
        """Asks for all cells that these rows lack, in as few requests as it can."""
        words = (start + end for start, end in product(prefixes, self.suffixes))
        self.answers |= self.entry.ask(w for w in words if w not in self.answers)

    def row(self, prefix: Word) -> tuple[Word, ...]:
        return tuple(self.answers[prefix + end][len(prefix) :] for end in self.suffixes)

    def hypothesis(self) -> Machine:
        """Adds prefixes until each one that is an input longer has a known row."""
        while True:
            known = len(self.prefixes)
            longer = [
                (*start, end) for start, end in product(self.prefixes, self.inputs)
            ]
            self.fill(self.prefixes + longer)
            states = {self.row(word): state for state, word in enumerate(self.prefixes)}
            machine: Machine = [{} for _ in range(known)]
            for place, word in enumerate(longer):
                target = states.setdefault(self.row(word), len(self.prefixes))
                if target == len(self.prefixes):
                    self.prefixes.append(word)
                output = self.answers[(*word, self.inputs[0])][-2]
                machine[place // len(self.inputs)][word[-1]] = output, target
            if len(self.prefixes) == known:
                return machine

    def refine(self, counterexample: Word) -> None:
        """Adds its suffixes, shortest first, until one shows a new state."""
        for start in reversed(range(len(counterexample))):
            if counterexample[start:] not in self.suffixes:
                known = len(self.prefixes)
                self.suffixes.append(counterexample[start:])
                if len(self.hypothesis()) > known:
                    return


def learn(entry: Entry) -> None:
    """Learns the instance that the entry is at."""
    table = Table(entry)
    try:
        while True:
            table.refine(entry.offer(table.hypothesis()))
    except RunEnded:
        ended = entry.state["ended"]
        print(f"{ended['instance']}: {ended['cause'] or 'accepted'}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Enter a challenge with L*.")
    parser.add_argument("server", help="such as localhost:8080")
    parser.add_argument("challenge", type=int, help="its number")
    parser.add_argument("name", nargs="?", default="L* in Python")
    parser.add_argument("--publish", action="store_true", help="let others see it")
    parser.add_argument("--resume", type=int, metavar="ENTRY", help="go on with it")
    arguments = parser.parse_args()
    client = Connection(arguments.server)
    if arguments.resume:
        state = client.get(f"/submissions/{arguments.resume}/client")
    else:
        new = {"name": arguments.name, "publish": arguments.publish}
        state = client.post(f"/challenges/{arguments.challenge}/clients", new)
    print(f"This is entry {state['id']}. To go on later, add --resume {state['id']}.")
    if not state["ranked"]:
        print("It will not be ranked, since you have queried these machines before.")
    entry = Entry(client, state)
    while entry.state["instance"]:
        learn(entry)
    report = client.get(f"/submissions/{entry.state['id']}")
    runs = report["overall"]["runs"]
    print(
        f"{runs['correct']} of {runs['count']} correct, {runs['symbols']:.0f} symbols"
    )
    if report["outdated"]:
        print(f"It is not ranked: {report['outdated']}.")


if __name__ == "__main__":
    try:
        main()
    except Error as error:
        raise SystemExit(str(error)) from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
