"""Challenges and competitions."""

import pytest
from minerbench_client import Caveat, Client, Refused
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
