"""Benchmarking a function: its scores, the forms of its models, and its faults."""

import os
import subprocess
import sys
from functools import partial
from typing import Any

import pytest
from aalpy.automata import MarkovChain, McState
from aalpy.learning_algs import run_RPNI
from minerbench_client import (
    Automaton,
    Caveat,
    Client,
    Experiment,
    NoModels,
    Refused,
    Traces,
    Unreachable,
)


def ktail(traces: Traces, k: int = 3) -> dict[str, Any]:
    steps = {
        (tuple(trace[at : at + k]), label, tuple(trace[at + 1 : at + 1 + k]))
        for trace in traces
        for at, label in enumerate(trace)
    }
    initial = {tuple(trace[:k]) for trace in traces}
    return {"initial": initial, "accepting": [()], "transitions": steps}


def nested(traces: Traces) -> dict[str, Any]:
    model = ktail(traces)
    steps: dict[object, dict[str, set[object]]] = {}
    for source, label, target in model["transitions"]:
        steps.setdefault(source, {}).setdefault(label, set()).add(target)
    return {**model, "transitions": steps}


def paired(traces: Traces) -> dict[str, Any]:
    steps = nested(traces)["transitions"]
    pairs = {
        (state, it): list(steps[state][it]) for state in steps for it in steps[state]
    }
    return {**ktail(traces), "transitions": pairs}


def dot(traces: Traces) -> str:
    return Automaton(**ktail(traces)).dot


@pytest.fixture
def small(client: Client) -> Experiment:
    return client.run(classes="G", programs=4, traces=20, miners="ktail")


def scores(rows: Any, miner: str) -> list[list[float]]:
    columns = ["program", "precision", "recall", "f1"]
    return list(rows[rows["miner"] == miner][columns].to_numpy().tolist())


def test_a_function_scores_as_the_built_in_miner_that_does_the_same(
    client: Client,
) -> None:
    comparison = client.benchmark(
        [partial(ktail, k=1), partial(ktail, k=3), nested, paired, dot],
        classes=["D", "G"],
        strategies=["uniform", "biased"],
        traces=[5, 30],
        programs=3,
        miners="ktail:k=1|3",
    )
    rows = comparison.results()
    assert len(scores(rows, "ktail:k=1")) == 24
    assert scores(rows, "my-ktail(k=1)") == scores(rows, "ktail:k=1")
    for name in ("my-ktail(k=3)", "nested", "paired", "dot"):
        assert (
            scores(rows, name) == scores(rows, "ktail:k=3") != scores(rows, "ktail:k=1")
        )
    assert set(rows[rows["miner_name"] == "my-ktail"]["miner.k"]) == {1, 3}


def test_a_function_gets_negative_traces_and_may_give_aalpys_automaton(
    client: Client,
) -> None:
    def with_aalpy(traces: Traces, negatives: Traces) -> Any:
        assert negatives
        data = [(tuple(it), True) for it in traces]
        data += [(tuple(it), False) for it in negatives]
        dfa = run_RPNI(data, "dfa", print_info=False)
        checked = client.check(dfa, {"positive": traces, "negative": negatives})
        assert (checked.sensitivity, checked.specificity) == (1, 1)
        return dfa

    spec = {"classes": "stamina:states=5", "strategies": "uniform:negatives=1"}
    comparison = client.benchmark(
        with_aalpy, spec, programs=2, traces=20, miners="rpni"
    )
    assert list(comparison.results()["outcome"]) == ["scored"] * 4


def test_an_exception_is_a_failed_trial(client: Client, small: Experiment) -> None:
    calls = iter(range(4))

    def flaky(traces: Traces) -> object:
        if next(calls) == 1:
            raise KeyError("oops")
        return ktail(traces)

    with pytest.warns(Caveat) as caught:
        comparison = small.benchmark(flaky)
    assert "1 of 4 instances" in str(caught[-1].message)
    assert "instance-2, with KeyError: 'oops'" in str(caught[-1].message)
    assert (
        client.last_mining and "in flaky" in client.last_mining.failures["instance-2"]
    )
    f1 = small.results()["f1"]
    assert list(comparison.ranking()["mean"]) == pytest.approx(
        [f1.mean(), (f1.sum() - f1[1]) / 4]
    )
    assert "(1 failed)" in repr(comparison)


def model(**changes: object) -> dict[str, object]:
    return {"initial": 0, "accepting": [1], "transitions": [(0, "a", 1)], **changes}


NONSENSE = [
    (None, "a model is a dict"),
    ([["a"]], "a model is a dict"),
    ("hello", "there is no file"),
    ("digraph { a -> ", "Refused"),
    ("a b c\na b\n", "traces, not a model"),
    ({"start": 0}, "has the keys"),
    (model(final=[0]), "has the keys"),
    (model(accepting="1"), "set or list of states"),
    (model(accepting={0: False, 1: True}), "set or list of states"),
    (model(accepting=["1"]), "no transition has the accepting state"),
    (model(initial=(0, 1)), "no transition has the initial state"),
    (model(transitions=[(0, 1, "a")]), "its label is text"),
    (model(transitions=["0a1"]), "a transition is"),
    (model(transitions={0: [("a", 1)]}), "a dict of transitions"),
    (model(transitions={0: {"a": frozenset([0, 1])}, 1: {"a": 1}}), "several targets"),
    (MarkovChain(McState("q", "a"), []), "MarkovChain is not taken"),
]


def test_nonsense_is_named_and_not_uploaded(client: Client, small: Experiment) -> None:
    for nonsense, message in NONSENSE:
        with pytest.raises(NoModels, match=message) as error:
            small.benchmark(lambda traces, it=nonsense: it)
        assert error.value.__cause__
    assert client.get(f"{small.path}/uploads")["items"] == []


@pytest.mark.parametrize("stop", [KeyboardInterrupt, SystemExit, Unreachable])
def test_an_interrupted_function_goes_on(
    client: Client, small: Experiment, stop: type[BaseException]
) -> None:
    calls = []

    def slow(traces: Traces) -> object:
        calls.append(traces)
        if len(calls) == 3:
            raise stop
        return ktail(traces)

    with pytest.raises(stop):
        small.benchmark(slow)
    assert client.get(f"{small.path}/uploads")["items"] == []
    assert client.last_mining
    upload = client.last_mining.finish()
    assert isinstance(upload, Experiment) and client.last_mining.finish() is upload
    assert len(calls) == 5
    assert list(upload.compare().pairs()["ties"]) == [4]


def test_a_function_cannot_spoil_the_traces_of_the_next(small: Experiment) -> None:
    def spoiler(traces: Traces) -> object:
        mined = ktail(traces)
        traces.clear()
        return mined

    pairs = small.benchmark({"first": spoiler, "second": spoiler}).pairs()
    assert list(pairs["ties"]) == [4, 4, 4]


def test_mistakes_are_found_before_any_mining(client: Client) -> None:
    def never(traces: Traces) -> object:
        raise SystemExit

    before = len(list(client.experiments))
    functions: list[Any] = [{"a:b": never}, {"pta": never}, [never, never], []]
    for them in functions:
        with pytest.raises(ValueError):
            client.benchmark(them, classes="A")
    with pytest.raises(Refused, match="no miner") as error:
        client.benchmark(never, classes="A", miners="ktails")
    assert error.value.field == "miners[0]"
    assert len(list(client.experiments)) == before


def test_a_model_is_the_same_file_in_every_run_of_python() -> None:
    code = (
        "from minerbench_client import Automaton; import itertools as it;"
        "states = {(a, frozenset({a, b})) for a, b in it.product('abcd', 'wxyz')};"
        "print(Automaton(states, states, {(s, t[0], t) for s in states for t in states}).to_json())"
    )
    files = {
        subprocess.check_output(
            [sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(files) == 1


def test_a_key_belongs_to_the_baselines_of_one_spec(client: Client) -> None:
    client.benchmark(ktail, key="again", classes=["A"], programs=2)
    with pytest.raises(Refused, match="which has another spec"):
        client.benchmark(ktail, key="again", classes=["A"], programs=3)
