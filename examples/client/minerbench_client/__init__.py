"""A client for minerbench, which benchmarks behaviour miners. Start with `Client`."""

from .answers import Unfinished
from .challenges import Challenge, Submission
from .client import Client
from .comparisons import Advice, Comparison
from .connection import Error, Json, Refused, Uncertain, Unreachable
from .experiments import Experiment
from .functions import Instance, Mining, NoModels, Traces
from .library import LibraryItem
from .miners import Miner, MinerTest
from .models import Automaton, Model
from .notices import Caveat
from .pictures import Chart, Diagram, Undrawable
from .reports import Check, Equivalence, Inspection, LogDifference, Mined, Score
from .specs import Spec
from .trials import Trial

__all__ = [
    "Advice",
    "Automaton",
    "Caveat",
    "Challenge",
    "Chart",
    "Check",
    "Client",
    "Comparison",
    "Diagram",
    "Equivalence",
    "Error",
    "Experiment",
    "Inspection",
    "Instance",
    "Json",
    "LibraryItem",
    "LogDifference",
    "Mined",
    "Miner",
    "MinerTest",
    "Mining",
    "Model",
    "NoModels",
    "Refused",
    "Score",
    "Spec",
    "Submission",
    "Traces",
    "Trial",
    "Uncertain",
    "Undrawable",
    "Unfinished",
    "Unreachable",
]
