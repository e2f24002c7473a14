"""An implementation of the machine M0 behind an adapter, for `minerbench test`.

With --faulty it replies to a telecommand as often as it is asked to.
"""

import re
import sys

# Each event moves a telecommand from one stage to the next.
MOVES = {
    "ReceiveTC": ("new", "received"),
    "TC_Validation_Ok": ("received", "valid"),
    "TC_Validation_Fail": ("received", "invalid"),
    "TCValid_GenerateData": ("valid", "generated"),
    "TCValid_ReplyDataTM": (
        "generated",
        "generated" if "--faulty" in sys.argv else "replied",
    ),
}


class Spacecraft:
    def __init__(self) -> None:
        self.kinds: dict[str, str] = {}
        self.stages: dict[str, str] = {}

    def step(self, label: str) -> bool:
        """Takes a label such as `ReceiveTC(tc = TC1)`. Without a parameter, any will do."""
        event, _, values = label.removesuffix(")").partition("(")
        if event == "INITIALISATION":
            self.kinds = dict(re.findall(r"(\w+) ↦ (\w+)", values))
            self.stages = dict.fromkeys(self.kinds, "new")
            return True
        before, after = MOVES[event]
        for command in [values.removeprefix("tc = ")] if values else self.stages:
            has_data = self.kinds[command].endswith("_on")
            if self.stages[command] == before and (before != "valid" or has_data):
                self.stages[command] = after
                return True
        return False


def main() -> None:
    spacecraft = Spacecraft()
    for line in sys.stdin.buffer:
        request, _, label = line.decode().strip().partition(" ")
        if request == "hello":
            inputs = [f"input {event}" for event in ["INITIALISATION", *MOVES]]
            answer = "\n".join(["system telecommands", *inputs, "parameters", "ready"])
        elif request == "reset":
            spacecraft, answer = Spacecraft(), "ok"
        else:
            answer = "output ok" if spacecraft.step(label) else "none"
        print(answer, flush=True)


if __name__ == "__main__":
    main()
