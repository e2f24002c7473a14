"""Challenges and competitions."""

import csv
import io
import itertools
import sys
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from minerbench_client import Caveat, Client, NoModels, Refused
from test_functions import ktail


def test_a_function_ties_with_the_built_in_miner_that_does_the_same(
    client: Client,
) -> None:
    challenge = client.challenges.create(
        classes=["B", "G"], programs=3, miners="ktail:k=1", hidden=False
    )
    own, built_in = challenge.submit(ktail, "NA"), challenge.run("ktail")
    assert own.scores == built_in.scores
    board = challenge.leaderboard().set_index("id")
    assert (board["name"][own.id], board["f1"][own.id]) == ("NA", own.scores["f1"])
    assert sorted(board["miner.k"].dropna()) == [1, 3]
    entries = own.entries()
    assert entries["f1"].mean() == pytest.approx(own.scores["f1"])
    by_class = entries.groupby("class")["f1"].mean()
    assert list(own.by_class()["f1"]) == pytest.approx(list(by_class))
    for at, instance in enumerate(challenge.instances()):
        assert entries["instance"][at] == instance.name
        assert own.trial(entries["trial"][at]).traces() == instance.traces
    assert list(challenge.compare(own, built_in).pairs()["ties"]) == [6]
    assert len(challenge.compare().ranking()) == 3
    assert challenge.unranked().empty


def test_models_outlast_a_refused_upload(client: Client) -> None:
    challenge = client.challenges.create(classes="A", programs=2, miners="pta")
    with pytest.raises(Refused, match="name"):
        challenge.submit(ktail, "two\nlines")
    assert client.last_mining
    assert challenge.submit(client.last_mining.models, "one line").scored == 2


def test_further_metrics_and_missing_models(client: Client) -> None:
    challenge = client.challenges.create(
        classes="B", programs=2, miners="pta", hidden=False
    )
    first = challenge.instances()[0]
    with pytest.warns(Caveat, match="1 missing"):
        submission = challenge.submit({first.name: ktail(first.traces)}, "half")
    assert list(submission.entries()["status"]) == ["scored", "missing"]
    log, test = [["a"], ["a", "a"]], {"positive": [["a"] * 3, ["a"]], "negative": [[]]}
    item = client.library.add_data_set(log, test=test)
    challenge = client.challenges.create(
        systems=item, miners="pta", measures="bcr", hidden=False
    )
    entry = challenge.run("ktail:k=2")
    assert (entry.scores["sensitivity"], entry.scores["specificity"]) == (0.5, 1)
    assert entry.entries()["bcr"][0] == entry.scores["bcr"] == pytest.approx(2 / 3)


def test_a_challenge_for_learners(client: Client) -> None:
    challenge = client.challenges.create(
        classes="random-mealy:states=4", programs=2, learners="ttt", hidden=False
    )
    entry = challenge.run("kv")
    board = challenge.leaderboard().set_index("id")
    assert board["correct"][entry.id] == board["runs"][entry.id] == 2
    assert list(entry.entries()["correct"]) == [True, True]
    with pytest.raises(ValueError, match="for learners"):
        challenge.submit(ktail)


def test_a_competition_from_its_start_to_its_ranking(
    users: tuple[Client, Client],
) -> None:
    teacher, student = users
    tomorrow = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1)
    # A time without a zone is of this computer's.
    local = tomorrow.astimezone().replace(tzinfo=None)
    rules = {"deadline": local, "entries": 2, "built_in": False}
    own = teacher.challenges.create(
        classes="B", programs=5, traces=5, miners="pta", competition=rules
    )
    competition = student.challenges[own.publish().id]
    assert competition.competition and competition.entries_left == 2
    assert datetime.fromisoformat(competition.competition["deadline"]) == tomorrow
    with pytest.raises(Refused):
        competition.run("ktail")

    with pytest.raises(NoModels, match="9 of 10 instances.*No entry was used"):
        calls = itertools.count()
        competition.submit(lambda traces: None if next(calls) else ktail(traces))
    assert competition.refresh().entries_left == 2

    first, second = (competition.submit(partial(ktail, k=k)) for k in (200, 0))
    stages = first.entries().groupby("stage")["status"].unique()
    assert (list(stages["practice"]), list(stages["final"])) == (["scored"], ["sealed"])
    with pytest.raises(Refused, match="all the entries"):
        competition.submit(sys.exit)
    first.choose()
    counting = own.submissions().set_index("id")["counts"]
    assert (counting[first.id], counting[second.id]) == (True, False)

    own.change(entries=3).change(deadline="now")
    with pytest.raises(Refused, match="deadline"):
        competition.submit(sys.exit)
    board = own.leaderboard()
    exported = teacher.download(f"{own.path}/leaderboard.csv").decode()
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert list(board["f1"]) == [float(row["f1"]) for row in rows]
    winner = board.set_index("id").loc[first.id]
    assert (winner["place"], winner["practice_f1"]) == (1, 1)
    assert second.id not in list(board["id"])


def test_work_is_private_until_it_is_published(users: tuple[Client, Client]) -> None:
    teacher, student = users
    item = teacher.library.add(ktail([["a", "b"]]))
    experiment = teacher.run(systems=item, miners="pta", programs=1)
    with pytest.raises(Refused):
        student.experiments[experiment.id]
    assert experiment.publish(item.system).published
    assert student.experiments[experiment.id].trial(0).traces()[0] == ["a", "b"]
    assert not experiment.unpublish().published
    with pytest.raises(Refused) as anonymous:
        Client(teacher.address).library.add([["a"] * 2_000_000])
    assert anonymous.value.status == 401
