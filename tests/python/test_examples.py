"""The examples, the notebook and the manual run against a server."""

import io
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import resources
from pathlib import Path

import nbclient
import nbformat
import pytest
from conftest import EXAMPLES, ROOT
from minerbench_client import Client

CLIENT = EXAMPLES / "client"


@pytest.fixture(autouse=True)
def at_home(
    address: str,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    no_settings_of_the_user: None,
) -> None:
    """Away from the package's folder, only the installed package can be imported."""
    monkeypatch.setenv("MINERBENCH_URL", address)
    monkeypatch.chdir(tmp_path)


def python(*arguments: str | Path) -> str:
    return subprocess.check_output([sys.executable, "-B", *arguments], text=True)


def test_the_package_says_that_it_is_typed() -> None:
    assert (resources.files("minerbench_client") / "py.typed").is_file()


def test_five_lines_benchmark_a_function() -> None:
    printed = python(shutil.copy(CLIENT / "five_lines.py", "."))
    assert re.findall(r"(?m)^  (\S+) +0\.\d+$", printed) == ["ktail:k=3", "last_label"]


def test_the_notebook_runs_and_shows_its_pictures() -> None:
    notebook = nbformat.read(CLIENT / "tour.ipynb", as_version=4)  # type: ignore[no-untyped-call]
    assert not any(cell.get("outputs") for cell in notebook.cells)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.get("data", {}) for output in outputs]
    assert sum("image/svg+xml" in data for data in shown) == 5
    assert sum("<table" in data.get("text/html", "") for data in shown) == 6
    assert not any("Caveat" in output.get("text", "") for output in outputs)


def test_the_code_of_the_manual_runs() -> None:
    manual = (ROOT / "docs/python.md").read_text()
    blocks = re.findall(r"(?s)```python\n(.*?)```", manual)
    assert len(blocks) >= 5
    Path("examples").symlink_to(EXAMPLES)
    Path("manual.py").write_text("\n".join(blocks))
    assert "last_label" in python("manual.py")


def test_a_batch_is_followed_and_read(client: Client) -> None:
    spec = {"classes": ["A"], "programs": 2, "miners": ["pta"]}
    batch = client.submit(experiments=[spec, {**spec, "seed": 2}])
    assert list(client.follow(batch))[-1]["completed"] == 4
    rows = list(client.rows(batch, miner="pta"))
    assert list(client.batch_results(batch)["states"]) == [it["states"] for it in rows]
    assert client.cancel(batch)["status"] == client.retry(batch)["status"] == "done"


def test_the_kit_for_learners_needs_only_pythons_own_library(client: Client) -> None:
    challenge = client.challenges.create(
        classes="random-mealy:states=4", programs=2, learners="ttt"
    )
    zipfile.ZipFile(
        io.BytesIO(client.download(f"{challenge.path}/traces.zip"))
    ).extractall()
    # -S leaves out all installed packages. The second script imports the whole client.
    for script in ("lstar_client.py", CLIENT / "lstar_client.py"):
        assert "2 of 2 correct" in python(
            "-S", script, client.address, str(challenge.id)
        )
