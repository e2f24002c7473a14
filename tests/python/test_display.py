"""What a notebook shows. Users' text stays text."""

import html
from pathlib import Path
from xml.etree import ElementTree

import minerbench_client
import pytest
from minerbench_client import Automaton, Caveat, Client, Undrawable, pictures
from minerbench_client.answers import Answer

MARKUP = '<img src=x onerror="f()"> &lt; \\N'


def texts_of(svg: str) -> list[str]:
    elements = list(ElementTree.fromstring(svg).iter())
    assert not [it for it in elements if it.tag.endswith(("img", "script"))]
    return [(it.text or "").strip() for it in elements if it.tag.endswith("text")]


def test_a_label_stays_text_in_a_diagram(client: Client) -> None:
    for model in (Automaton(0, [1], [(0, MARKUP, 1)]), client.mine([[MARKUP]])):
        assert MARKUP in texts_of(model._repr_mimebundle_()["image/svg+xml"])


def test_a_control_character_does_not_break_a_diagram(client: Client) -> None:
    for model in (
        Automaton(0, [1], [(0, "a\x01\x1b", 1)]),
        client.mine([["a\x01\x1b"]]).model,
    ):
        assert "a␁␛" in texts_of(model.svg())


def test_a_name_stays_text_in_tables_and_charts(client: Client) -> None:
    item = client.library.add(Automaton(0, [1], [(0, "a", 1)]), MARKUP)
    experiment = client.run(
        name=MARKUP, systems=item, miners=["pta", "ktail"], programs=2
    )
    with pytest.warns(Caveat, match="the model lacks"):
        check = client.check(item, [[MARKUP]])
    comparison = experiment.compare(class_=MARKUP)
    for shown in (
        item,
        client.library,
        experiment,
        experiment.trial(0),
        comparison,
        check,
    ):
        assert "<img" not in shown._repr_html_()
        assert "<img src=x" in html.unescape(shown._repr_html_())
    chart = experiment.chart()._repr_mimebundle_()
    assert any("<img" in text for text in texts_of(chart["image/svg+xml"]))
    assert chart["text/html"].count("<") == 1


def test_pictures_are_saved_as_their_names_ask(client: Client, tmp_path: Path) -> None:
    experiment = client.run(classes="A", programs=2, miners="ktail:k=1..2")
    for picture in (
        experiment.curves("states", "miner.k"),
        experiment.trial(0).model(),
    ):
        for suffix, mark in [("svg", b"<svg"), ("pdf", b"%PDF"), ("png", b"PNG")]:
            picture.save(tmp_path / f"picture.{suffix}")
            assert mark in (tmp_path / f"picture.{suffix}").read_bytes()[:400]
        with pytest.raises(ValueError, match="must end in"):
            picture.save(tmp_path / "picture.jpg")


def test_what_cannot_be_drawn_says_why(monkeypatch: pytest.MonkeyPatch) -> None:
    chain = Automaton(0, [400], [(at, "a", at + 1) for at in range(400)])
    assert "room for 300 states" in chain._repr_mimebundle_()["text/plain"]
    monkeypatch.setattr(pictures, "LAYOUT_SECONDS", 0)
    with pytest.raises(Undrawable, match="takes over"):
        Automaton(0, [0], []).svg()


def test_each_typed_attribute_is_one_that_the_api_has(client: Client) -> None:
    schemas = client.get("/openapi.json")["components"]["schemas"]

    def keys(schema: minerbench_client.Json) -> set[str]:
        if "$ref" in schema:
            return keys(schemas[schema["$ref"].rpartition("/")[2]])
        parts = [*schema.get("allOf", ()), *schema.get("oneOf", ())]
        return set(schema.get("properties", ())).union(*map(keys, parts))

    renamed = {"Score": "Scored", "Check": "Checked", "Submission": "SubmissionReport"}
    for name in minerbench_client.__all__:
        kind = getattr(minerbench_client, name)
        if isinstance(kind, type) and issubclass(kind, Answer):
            assert kind._declared() - keys(schemas[renamed.get(name, name)]) == set(), (
                name
            )
