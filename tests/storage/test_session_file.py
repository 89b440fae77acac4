import h5py
import numpy as np
import pytest

from enose_drivers.errors import EnoseError
from enose_drivers.rig import Channel
from enose_gui import api
from enose_gui.session import Session, Stream
from enose_gui.storage.session_file import read_session, write_session
from helpers import fill_study, make_session


def test_a_session_reads_back_exactly_and_plain_h5py_can_plot_it(tmp_path):
    plain = make_session(np.random.default_rng(0).normal(size=(5000, 3)), "薄荷 <b>", rate_hz=100.0)
    room = Stream((Channel("Room", "C", "temperature"),), np.array([0.5, 9.0]), np.array([[21.0], [21.5]]))
    write_session(Session(plain.info, plain.time, plain.signal, {"ambient": room}), path := tmp_path / "é中.h5")
    back = read_session(path)
    assert back.info == plain.info and np.array_equal(back.signal, plain.signal)
    assert back.streams["ambient"].channels == room.channels
    assert np.array_equal(back.streams["ambient"].signal, room.signal)
    with h5py.File(path) as file:
        assert (file.attrs["NX_class"], file.attrs["format_version"]) == ("NXdata", 1)
        assert file[file.attrs["signal"]].shape == (5000, 3) and file[file.attrs["axes"][0]][100] == 1.0


def test_a_flipped_bit_in_the_readings_is_noticed(tmp_path):
    write_session(make_session(np.ones((4096, 8))), path := tmp_path / "s.h5")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(EnoseError, match="damaged"):
        read_session(path)


def test_damaged_foreign_and_newer_files_never_block_a_study(study):
    paths = fill_study(study)
    paths[0].write_bytes(paths[0].read_bytes()[:3000])
    with h5py.File(paths[1], "r+") as file:
        file.attrs["format_version"] = 2
    h5py.File(study.folder / "foreign.h5", "w").close()
    listing = study.listing()
    assert len(listing.entries) == 14
    assert "damaged" in listing.damaged[paths[0]] and "newer release" in listing.damaged[paths[1]]
    result = api.evaluate(study)
    assert result.accuracy == 1 and len(result.data.left_out) == 3


def test_a_failed_write_leaves_the_old_file_and_no_litter(study, monkeypatch):
    (path,) = fill_study(study, "A", 1)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in api.edit_sessions(study, [path], label="B").failed[path]
    assert read_session(path).info.details.label == "A" and list(study.folder.iterdir()) == [path]
