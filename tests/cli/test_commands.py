import os
import subprocess
import sys

import pytest

from enose_drivers.toml_files import to_toml
from helpers import SAMPLES, enose, enose_json, phase_options, simulator_rig


def test_the_main_job_from_the_command_line(tmp_path):
    study, model = tmp_path / "my study", tmp_path / "model.enose"
    enose("simulate", study, "--classes", 2, "--per-class", 6, "--seed", 3)
    path = enose_json("measure", study, "--label", " clove", "--speed", 0)["path"]
    newest = enose_json("list", study)[-1]
    assert (newest["path"], newest["source"], newest["label"]) == (path, path, "Clove")
    assert (newest["status"], newest["samples"], len(newest["channels"])) == ("complete", 34_000, 16)
    result = enose_json("evaluate", study, "--split-by", "day")
    assert result["simulated"] and len(result["predictions"]) == 13
    assert result["accuracy"] == sum(p["label"] == p["truth"] for p in result["predictions"]) / 13
    assert "SIMULATED" in enose("train", study, "-o", model).stdout
    (answer,) = enose_json("classify", model, path, "--significance", 0.2)
    assert (answer["source"], answer["label"], answer["in_training"]) == (path, "Clove", True)
    assert "already exists, and was not replaced" in enose("train", study, "-o", path, ok=False).stderr


def test_import_lists_the_original_as_the_source(tmp_path):
    enose("import", tmp_path, SAMPLES / "pen3.nos", "--label", "apple")
    (row,) = enose_json("list", tmp_path)
    assert (row["source"], row["label"], row["channels"]) == (str(SAMPLES / "pen3.nos"), "apple", ["W1C", "W5S"])


def test_enter_confirms_a_manual_injection(tmp_path):
    (rig := tmp_path / "rig.toml").write_bytes(to_toml(simulator_rig(injection="manual")))
    options = ("measure", tmp_path / "study", "--rig", rig, "--speed", 0, *phase_options())
    assert "press Enter" in enose(*options, input="\n").stderr
    assert "no keyboard" in enose(*options, input="", ok=False).stderr


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("list nowhere", "no study folder"),
        ("measure s --rig nothing", "neither a rig file nor a built-in rig"),
        ("measure s --phase soak=5", "no phase 'soak'"),
        ("measure s --phase wash=-5", "duration_s"),
        ("measure s --speed -1", "0 (flat out) or more"),
        ("evaluate . --recipe magic", "lda"),
        ("classify none.enose .", "no model file"),
        ("mesure", "Did you mean 'measure'"),
    ],
)
def test_an_error_is_one_plain_message(arguments, named, tmp_path):
    result = enose(*arguments.split(), ok=False, cwd=tmp_path)
    assert named in result.stderr and result.stderr.count("\n") == 1 and result.stdout == ""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_it_names_the_command_line():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    stderr = enose(ok=False, env={k: v for k, v in os.environ.items() if k not in hidden}).stderr
    assert "no display" in stderr and "--help" in stderr


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("enose_gui.cli", "numpy"), ("enose_gui.api", "sklearn"), ("enose_gui.ui.train.page", "sklearn")],
)
def test_heavy_libraries_load_only_when_needed(module, heavy):
    subprocess.run([sys.executable, "-c", f"import sys, {module}; sys.exit('{heavy}' in sys.modules)"], check=True)
