import pytest

from enose_drivers.errors import EnoseError
from enose_drivers.rig import Rig
from enose_drivers.toml_files import read_toml, to_toml
from enose_gui import catalogue
from enose_gui.analysis.recipe import Recipe
from enose_gui.protocol import Protocol

BUILT_IN = [(kind, name) for kind in (Rig, Protocol, Recipe) for name in catalogue.built_in(kind)]


@pytest.mark.parametrize(("kind", "name"), BUILT_IN)
def test_built_in_files_survive_saving_as_notepad_would(kind, name, tmp_path):
    original = catalogue.load(kind, name)
    (tmp_path / "copy.toml").write_bytes(b"\xef\xbb\xbf" + to_toml(original).replace(b"\n", b"\r\n"))
    assert read_toml(tmp_path / "copy.toml", kind) == original


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("duration_s = 200", "duration_s = -1", "phases.1..duration_s"),
        ("duration_s = 200", "duration_s = nan", "duration_s"),
        ("duration_s = 200", "duration_s = 2,5", "line"),
        ("baseline_s", "basline_s", "basline_s"),
        ('"clean"', '"Wash"', "used 2 times"),
        ("format_version = 1", "format_version = 2", "newer release"),
    ],
)
def test_a_mistake_in_a_file_is_named(old, new, named, tmp_path):
    (tmp_path / "p.toml").write_text(catalogue.built_in(Protocol)["default"].read_text().replace(old, new))
    with pytest.raises(EnoseError, match=named):
        catalogue.load(Protocol, tmp_path / "p.toml")
