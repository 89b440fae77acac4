import subprocess
import sys

import pytest

from enose_gui.formats.feature_table import read_feature_table


@pytest.mark.parametrize(("name", "command"), [("m.enose", ["plan", "--class", "Mint=2"]), ("raw.csv", ["export"])])
def test_an_output_never_replaces_other_data(tmp_path, name, command):
    (kept := tmp_path / name).write_text("precious")
    (study := tmp_path / "study").mkdir()
    arguments = [sys.executable, "-m", "enose_gui", *command, study, "-o", kept]
    assert "already exists" in subprocess.run(arguments, capture_output=True, text=True, check=False).stderr
    assert kept.read_text() == "precious"


def test_a_sample_number_is_no_feature(tmp_path):
    (path := tmp_path / "t.csv").write_text("Sample No,label,f\n1,a,0.5\n2,b,0.7\n")
    assert read_feature_table(path).values.shape == (2, 1)


def test_a_row_with_only_a_label_keeps_its_place(tmp_path):
    (path := tmp_path / "t.csv").write_text("label,f,g\na,1,2\na,,\nb,3,4\n")
    assert len(read_feature_table(path).values) == 3
