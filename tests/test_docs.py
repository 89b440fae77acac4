"""The manual's examples run as they stand."""

import re
import tomllib

import pytest

from enose_drivers.rig import Rig
from enose_gui import catalogue
from enose_gui.analysis.recipe import Recipe
from enose_gui.protocol import Protocol
from helpers import ROOT


def examples(language):
    pages = sorted((ROOT / "docs").glob("*.md"))
    return [code for page in pages for code in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


@pytest.mark.parametrize("code", examples("python"), ids=lambda code: code.split("\n")[2][:20])
def test_python_examples(code, simulated, monkeypatch, capsys):
    monkeypatch.chdir(simulated.folder.rename(simulated.folder.with_name("study")).parent)
    exec(code, names := {})
    assert capsys.readouterr().out or len(names["signals"]) == len(names["columns"]["label"]) == 36


def test_toml_examples(tmp_path):
    for kind, text in zip((Rig, Protocol, Recipe), examples("toml"), strict=True):
        (tmp_path / "example.toml").write_text(text, encoding="utf-8")
        assert catalogue.load(kind, tmp_path / "example.toml").name == tomllib.loads(text)["name"]
