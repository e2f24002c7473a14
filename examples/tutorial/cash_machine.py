"""The two systems of docs/tutorial-engineer.md, and an adapter for them.

minerbench learn 'stdio:python3 cash_machine.py legacy'
"""

import sys

INPUTS = ["insert", "right_pin", "wrong_pin", "withdraw", "cancel"]


class Legacy:
    """A cash machine that keeps the card after three wrong PINs in a row."""

    def __init__(self) -> None:
        self.mode = 0
        self.errors = 0

    def handle(self, event: str) -> str:
        if self.errors == 3:
            return "ignored"
        if event == "insert" and self.mode == 0:
            self.mode = 1
            return "ask_pin"
        if event == "right_pin" and self.mode == 1:
            self.mode, self.errors = 2, 0
            return "menu"
        if event == "wrong_pin" and self.mode == 1:
            self.errors += 1
            return "keep_card" if self.errors == 3 else "ask_pin"
        if event == "withdraw" and self.mode == 2:
            self.mode = 0
            return "cash"
        if event == "cancel" and self.mode != 0:
            self.mode = 0
            return "eject"
        return "ignored"


class Rewrite:
    """It is meant to behave as `Legacy` does, and has one mistake."""

    def __init__(self) -> None:
        self.screen = "welcome"
        self.tries_left = 3

    def handle(self, event: str) -> str:
        match self.screen, event:
            case "welcome", "insert":
                self.screen, self.tries_left = "pin", 3
                return "ask_pin"
            case "pin", "right_pin":
                self.screen, self.tries_left = "menu", 3
                return "menu"
            case "pin", "wrong_pin" if self.tries_left > 1:
                self.tries_left -= 1
                return "ask_pin"
            case "pin", "wrong_pin":
                self.screen = "blocked"
                return "keep_card"
            case "menu", "withdraw":
                self.screen = "welcome"
                return "cash"
            case "pin" | "menu", "cancel":
                self.screen = "welcome"
                return "eject"
        return "ignored"


def adapt(name: str, make: type[Legacy | Rewrite]) -> None:
    """Answers minerbench's requests, as docs/live-systems.md defines them."""
    system = make()
    for request in sys.stdin:
        match request.split():
            case ["hello", "1"]:
                inputs = [f"input {event}" for event in INPUTS]
                print(f"system {name}", *inputs, "ready", sep="\n", flush=True)
            case ["reset"]:
                system = make()
                print("ok", flush=True)
            case ["step", event]:
                print("output", system.handle(event), flush=True)
            case _:
                print("error unknown request", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["legacy"]:
            adapt("legacy", Legacy)
        case ["rewrite"]:
            adapt("rewrite", Rewrite)
        case _:
            sys.exit("usage: cash_machine.py legacy|rewrite")
