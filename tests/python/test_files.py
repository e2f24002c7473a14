"""The library, and mining, scoring and checking in each form of model and log."""

import json
from pathlib import Path

import pandas
import pytest
from aalpy.utils import load_automaton_from_file
from conftest import EXAMPLES
from minerbench_client import Automaton, Caveat, Client, Refused

FILES = EXAMPLES / "files"
ODD_LABELS = ["NA", "007", "", " a b ", 'q"\\n', "a/b", "ε", "&amp;", "<b>\n\t", "日本"]


def test_any_label_comes_back_as_it_went(client: Client) -> None:
    traces = [ODD_LABELS, [], ["NA"]]
    item = client.library.add({"positive": traces, "negative": [["007"]]}, "odd")
    assert (item.traces(), item.traces(negative=True)) == (traces, [["007"]])
    steps = [(at, label, at + 1) for at, label in enumerate(ODD_LABELS)]
    made_here = Automaton(0, [0, 1, len(ODD_LABELS)], steps)
    for form in (
        client.mine(item, "pta"),
        client.mine(traces, "pta").model,
        made_here.dot,
    ):
        assert client.equivalence(form, made_here)
    assert client.check(made_here, traces).accepted == 3


def test_a_frame_of_events_is_a_log(client: Client) -> None:
    events = pandas.DataFrame(
        {"source": "shop", "order": [2, 1, 2, 1], "step": ["NA", "a, b", "pay", "007"]}
    )
    for log in (events, events.set_index("order")):
        item = client.library.add(log, case="order", activity="step", time="none")
        assert sorted(item.traces()) == [["NA", "pay"], ["a, b", "007"]]


@pytest.mark.filterwarnings("ignore:the .* has 1 label")
def test_scoring_takes_paths_text_items_and_a_map(client: Client) -> None:
    reference, guess = FILES / "download.dot", FILES / "download-guess.dot"
    item = client.library.add(reference)
    for form in (reference, str(reference), reference.read_text(), item, item.model()):
        score = client.score(guess, reference=form)
        assert score.f1 == pytest.approx(0.3852155312916826)
    assert set(score.wrong_traces()["wrongly"]) == {"accepted", "rejected"}
    assert score.by_length()["length"][0] == 3
    odd, plain = (Automaton(0, [1], [(0, label, 1)]) for label in ('a => "é"', "b"))
    assert client.score(odd, reference=plain, map={'a => "é"': "b"}).f1 == 1
    assert (
        client.score(plain.dot, reference=plain, model_accepting="all").precision == 0.5
    )


def test_checking_gives_the_figures_of_the_manual(client: Client) -> None:
    check = client.check(FILES / "download.dot", FILES / "download-new.txt")
    assert (check.accepted, check.traces, round(check.fitness or 0, 3)) == (3, 7, 0.931)
    assert list(check.rejected()["count"]) == [2, 1, 1]
    assert list(check.faults()["after"]) == ["read", "connect", "close"]
    assert check.wrongly_accepted().empty and check.bcr is None
    logs = client.compare_logs([["a"], ["b"]], [["a"], ["c"]]).variants()
    assert logs[["only_in", "trace"]].to_numpy().tolist() == [
        ["first", ["b"]],
        ["second", ["c"]],
    ]


def test_machines_of_aalpy_and_of_logs(client: Client, tmp_path: Path) -> None:
    mined = client.mine([[("coin", "beep"), ("tea", "served"), ("coin", "beep")]])
    assert mined.kind == "mealy"
    moore = {
        "minerbench": 1,
        "kind": "moore",
        "inputs": ["press"],
        "outputs": ["off", "on"],
        "initial": 0,
        "states": [{"output": 0, "edges": [[0, 1]]}, {"output": 1, "edges": [[0, 0]]}],
    }
    for kind, machine in [
        ("mealy", mined.model),
        ("moore", client.library.add(moore).model()),
    ]:
        machine.save(tmp_path / "machine.dot")
        loaded = load_automaton_from_file(tmp_path / "machine.dot", kind)
        assert client.equivalence(loaded, machine)
    old, new = (EXAMPLES / f"machines/power-control-{it}.dot" for it in ("old", "new"))
    different = client.equivalence(old, new)
    assert not different and different.counterexample
    assert len(different.differences()) == different.causes
    assert "<svg" in different.diagram().svg()


def test_a_data_set_is_scored_on_its_reference(client: Client) -> None:
    log, reference = FILES / "download.txt", FILES / "download.dot"
    item = client.library.add_data_set(log, reference, name="Download")
    assert item.traces() == [line.split() for line in log.read_text().splitlines()]
    rows = client.run(systems=item, miners="ktail:k=1").results()
    assert (
        rows["f1"][0]
        == client.score(client.mine(log, "ktail:k=1"), reference=reference).f1
    )


def test_a_folder_gives_an_item_for_each_readable_file(
    client: Client, tmp_path: Path
) -> None:
    (tmp_path / "log.json").write_text(json.dumps([["a"]]))
    (tmp_path / ".secret.json").write_text(json.dumps([["b"]]))
    (tmp_path / "broken.dot").write_text("digraph { a -> ")
    with pytest.warns(Caveat, match="broken.dot"):
        (item,) = client.library.add_all(tmp_path)
    assert client.library[item.id].traces() == [["a"]]
    with pytest.raises(Refused, match="broken.dot"):
        client.library.add(tmp_path / "broken.dot")
    item.delete()
    with pytest.raises(Refused) as gone:
        client.library[item.id]
    assert gone.value.status == 404


def test_slips_in_traces_are_named(client: Client) -> None:
    for traces, message in [
        (["open", "close"], r"traces\[0\] must be a list"),
        ([["a"], [float("nan")]], r"traces\[1\] has nan"),
        ({"case 1": ["a"]}, "`positive` and `negative`"),
        ({"positive": [[("a", "x")]]}, "as a plain list"),
    ]:
        with pytest.raises(TypeError, match=message):
            client.mine(traces)
    with pytest.raises(Refused):
        client.mine([])
    with pytest.raises(FileNotFoundError):
        client.mine("no-such-log.txt")
    with pytest.raises(Refused, match="colour"):
        client.inspect([["a"]], colour="red")


def test_a_bundle_replays(client: Client, tmp_path: Path) -> None:
    (tmp_path / "spec.toml").write_text(
        'classes = ["B"]\nminers = ["pta"]\nprograms = 9'
    )
    experiment = client.run(tmp_path / "spec.toml", key="once", programs=2)
    assert experiment.total == experiment.run_again().wait().retry().total == 2
    assert (
        client.run(tmp_path / "spec.toml", key="once", programs=2).id == experiment.id
    )
    experiment.save_bundle(tmp_path / "bundle.zip")
    verdict = client.experiments.replay(tmp_path / "bundle.zip").wait().verdict()
    assert verdict and verdict["same"]
