"""Frames hold what the server's CSV does, and labels stay text."""

import csv
import io
import math
from pathlib import Path
from typing import Any

import pandas
import pytest
from conftest import EXAMPLES
from minerbench_client import Automaton, Caveat, Client, Unfinished
from minerbench_client.parameters import split

LOG = [["a", "b"], ["a", "a", "b"], ["b"], ["a", "a", "a", "b"]]


def assert_same(frame: pandas.DataFrame, file: bytes) -> None:
    rows = list(csv.DictReader(io.StringIO(file.decode())))
    assert len(rows) == len(frame) > 0
    for row, record in zip(rows, frame.to_dict("records")):
        for name, text in row.items():
            value = record[name]
            if text == "":
                assert pandas.isna(value), name
            elif isinstance(value, bool | str):
                assert text == (value if isinstance(value, str) else str(value).lower())
            else:
                assert float(text) == value, name


def by_label(frame: pandas.DataFrame, label: str, *columns: str) -> dict[str, Any]:
    rows = frame.drop_duplicates(label).astype(object).to_dict("records")
    return {
        row[label]: tuple(None if pandas.isna(row[it]) else row[it] for it in columns)
        for row in rows
    }


SPECS = [
    {
        "classes": ["B", "G"],
        "miners": ["ktail", "alergia"],
        "measures": ["length", "sampled", "perplexity"],
    },
    {"classes": ["random-mealy:states=4"], "learners": ["ttt", "lsharp"]},
]


@pytest.mark.parametrize("spec", SPECS)
def test_frames_have_every_cell_of_the_csv(
    client: Client, spec: dict[str, Any]
) -> None:
    experiment = client.run(spec, programs=3)
    for frame, file in [
        (experiment.results(), "results"),
        (experiment.summary(), "summary"),
    ]:
        assert_same(frame, client.download(f"{experiment.path}/{file}.csv"))
    assert "<svg" in experiment.chart().svg


def test_failed_trials_are_rows_without_scores(client: Client) -> None:
    experiment = client.run(classes="G", programs=4, miners="ktail")
    instances = experiment.instances()
    with pytest.warns(Caveat, match="missing or unreadable for 3 of 4"):
        upload = experiment.upload(
            {instances[0].name: client.mine(instances[0].traces)}, "one"
        )
    with pytest.warns(Caveat, match="3 of 4 rows are of failed trials") as caught:
        rows = upload.results()
    assert caught[0].filename == __file__
    assert_same(rows, client.download(f"{upload.path}/results.csv"))
    assert list(rows["outcome"]) == ["scored", "missing", "missing", "missing"]
    assert list(rows[["f1", "states"]].dtypes) == ["float64", "Int64"]
    assert upload.summary()["f1"][0] == pytest.approx(rows["f1"][0] / 4)
    assert upload.summary(failures="omit")["f1"][0] == rows["f1"][0] > 0
    assert upload.results(failed=True)["f1"].dtype == "float64"
    assert list(upload.compare().failed_trials()["trials"]) == [3]
    nothing = experiment.results(failed=True)
    assert nothing.empty and {"f1", "miner", "detail"} <= set(nothing)


def test_parameters_have_columns_with_the_defaults_that_ran(client: Client) -> None:
    experiment = client.run(
        classes=[
            "A",
            "G:max_depth=4",
            "flat:like=E,max_depth=3",
            "own:call=0.7,loop=0.3",
            "stamina:states=6",
        ],
        strategies=["uniform", "state-vector: noise = 0.1"],
        miners=["ktail:k=1..2", "ktail", "blocks:call=1,return=nan", "alergia:alpha=1"],
        programs=1,
        traces=5,
    )
    frame = experiment.summary()
    assert by_label(
        frame,
        "miner",
        "miner_name",
        "miner.k",
        "miner.call",
        "miner.return",
        "miner.alpha",
    ) == {
        "ktail:k=1": ("ktail", 1, None, None, None),
        "ktail:k=2": ("ktail", 2, None, None, None),
        "ktail": ("ktail", 3, None, None, None),
        "blocks:call=1,return=nan": ("blocks", None, "1", "nan", None),
        "alergia:alpha=1": ("alergia", None, None, None, 1.0),
    }
    assert list(
        by_label(
            frame,
            "class",
            "class_name",
            "class.max_depth",
            "class.loop",
            "class.states",
        ).values()
    ) == [
        ("A", 10, 0.0, None),
        ("G", 4, 0.1, None),
        ("flat", 3, 0.2, None),
        ("own", 10, 0.3, None),
        ("stamina", None, None, 6),
    ]
    assert list(by_label(frame, "strategy", "strategy.noise").values()) == [
        (0,),
        (0.1,),
    ]
    assert list(frame[["miner.k", "miner.alpha"]].dtypes) == ["Int64", "float64"]


@pytest.mark.parametrize(
    ("label", "parts"),
    [
        ("ktail:k=3 (version 2)", ("ktail", {"k": "3"})),
        ("ktail (tuned)", ("ktail (tuned)", {})),
        ("mine(k=2,x=0.5)@3f2a9c01b7de", ("mine", {"k": "2", "x": "0.5"})),
        ("blocks:call==,return=:", ("blocks", {"call": "=", "return": ":"})),
    ],
)
def test_labels_are_taken_apart(label: str, parts: tuple[str, dict[str, str]]) -> None:
    assert split(label) == parts


def test_the_names_of_systems_stay_text(client: Client) -> None:
    names = ["NA", "null", "007", "1e3", "=1+1", "G:k=2", "True"]
    items = [
        client.library.add(
            {"initial": 0, "accepting": [1], "transitions": [(0, name, 1)]}, name
        )
        for name in names
    ]
    experiment = client.run(systems=items, miners="pta", programs=1)
    for frame in (experiment.results(), experiment.summary()):
        assert list(frame["class"]) == names
        assert "class.k" not in frame
    assert experiment.trial(0).traces()[0] == ["NA"]


def test_an_uploaded_miner_has_the_defaults_of_the_version_that_ran(
    client: Client, tmp_path: Path
) -> None:
    miner = client.miners.add(EXAMPLES / "miners/python")
    assert miner.test(k=2).outcome == "scored"
    experiment = client.run(
        classes="B", programs=1, miners=["py-ktail", miner.using(k=1), "ktail"]
    )
    manifest = (EXAMPLES / "miners/python/miner.toml").read_text()
    (tmp_path / "miner.toml").write_text(manifest.replace("default = 3", "default = 5"))
    newer = client.miners.add(
        EXAMPLES / "miners/python/ktail.py", tmp_path / "miner.toml"
    )
    assert newer.manifest["parameters"]["k"]["default"] == 5
    rows = experiment.results()
    assert list(rows["miner.k"]) == [3, 1, 3]
    assert list(rows["miner_name"]) == ["py-ktail", "py-ktail", "ktail"]
    assert rows["f1"][0] == rows["f1"][2]
    assert_same(rows, client.download(f"{experiment.path}/results.csv"))
    assert client.mine(LOG, miner).states == client.mine(LOG, "ktail").states


def test_a_comparison_has_the_numbers_of_its_tables(client: Client) -> None:
    experiment = client.run(classes="G", programs=12, miners=["ktail:k=1|4", "pta"])
    comparison = experiment.compare().using(metric="recall")

    def served(table: str, column: str) -> list[float]:
        query = f"experiments={experiment.id}&metric=recall&format=csv"
        text = client.download(f"/comparison/tables/{table}?{query}").decode()
        return [float(row[column]) for row in csv.DictReader(io.StringIO(text))]

    ranking, pairs = comparison.ranking(), comparison.pairs()
    assert list(ranking["mean"]) == served("ranking", "Mean")
    assert list(ranking["mean_low"]) == served("ranking", "Low")
    assert list(pairs["p_holm"]) == served("pairs", "Holm p")
    assert list(pairs["difference_high"]) == served("pairs", "High")
    assert ranking["miner.k"][0] == 1
    assert comparison.advice(weight=0).best == ranking["miner"][0]
    assert "tabular" in comparison.latex() and "tabular" in experiment.latex()


def test_an_infinite_mean_is_infinite(client: Client) -> None:
    experiment = client.run(
        classes="G", programs=2, miners="alergia", measures="perplexity"
    )
    first = experiment.instances()[0]
    with pytest.warns(Caveat, match="missing"):
        upload = experiment.upload({first.name: client.mine(first.traces)}, "half")
    best, worst = upload.compare().ranking()["mean"]
    assert math.isfinite(best) and worst == math.inf


def test_an_undefined_score_is_pointed_out(client: Client) -> None:
    experiment = client.run(classes="A", programs=2, miners="pta")
    first, second = experiment.instances()
    models = {first.name: client.mine(first.traces), second.name: Automaton(0, [], [])}
    with pytest.warns(Caveat, match="rejected by 1 of 2"):
        upload = experiment.upload(models, "half-empty")
    with pytest.warns(Caveat, match="`precision` is undefined or infinite in 1 rows"):
        assert list(upload.results()["precision"].isna()) == [False, True]


def test_one_name_may_be_another_class_in_each_experiment(client: Client) -> None:
    specs = [
        {"classes": [f"own:like=A,max_depth={depth}"], "programs": 1, "miners": ["pta"]}
        for depth in (3, 4)
    ]
    batch = client.submit(
        experiments=[*specs, {**specs[0], "classes": "A:max_depth=5|6"}]
    )
    assert list(client.follow(batch))[-1]["status"] == "done"
    assert list(client.batch_results(batch)["class.max_depth"]) == [3, 4, 5, 6]


def test_part_of_an_experiment_is_not_taken_for_the_whole(client: Client) -> None:
    experiment = client.experiments.start(classes="G", programs=1_000_000, miners="pta")
    with pytest.raises(Unfinished, match="was cancelled"):
        experiment.cancel().wait()
    with pytest.warns(Caveat, match="`cancelled`.* only a part"):
        experiment.summary()
    experiment.delete()
    assert experiment.id not in list(client.experiments.frame()["id"])
