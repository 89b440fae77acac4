"""Through the real nidaqmx package, against the stand-in for NI's C library."""

import os
from pathlib import Path

import numpy as np
import pytest

from enose_drivers.rig import Channel, Output
from enose_gui import api
from helpers import brief_protocol, enose, enose_json, fill_study, ni_rig


def measured(study, rig=None):
    return api.read_session(api.measure(study, rig or ni_rig(), brief_protocol())[0])


def test_a_cycle_reads_each_sensor_by_itself_loses_no_sample_and_ends_safe(fake_ni, study):
    session = measured(study)
    assert session.signal.shape[1] == 16 and session.info.origin == "measured" and session.info.gaps == ()
    np.testing.assert_allclose(session.signal[0], 1 + 0.1 * np.arange(16), atol=1e-4)
    np.testing.assert_allclose(np.diff(session.signal[:, 0] % 0.5), 1e-8, rtol=1e-3)  # it counts its samples
    assert [levels[:2] for _, levels in fake_ni.switches][:5] == ["00", "10", "01", "10", "00"]
    assert (fake_ni.folder / "settings").read_text().split() == ["2000", "6000"]
    assert session.info.rig.options == {"device": "Dev1", "terminal": "RSE", "convert_rate_hz": 2000}


def test_the_stand_in_shows_the_trap_of_differential_inputs(fake_ni, study):
    assert measured(study, ni_rig(options={"terminal": "DIFF"})).signal[0, 0] == -0.8


def test_an_active_low_output_is_high_in_the_safe_state(fake_ni, study):
    measured(study, ni_rig(outputs=(Output("pump", line="port1/line0", active_low=True), Output("valve"))))
    assert [levels[0] for _, levels in fake_ni.switches][:5] == ["1", "0", "1", "0", "1"]


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"outputs": (Output("pump", line="port0/line0"), Output("valve"))}, "cannot drive port0/line0.*port1/line0"),
        ({"channels": (Channel("S", "V", input="ai16"),)}, "no input ai16"),
        ({"rate_hz": 20_000.0}, "at most 15625"),
        ({"options": {"device": "Dev7"}}, "Dev7 was not found. Plugged in: Dev1"),
        ({"options": {"convert_rate_hz": 100}}, "-200081"),
    ],
)
def test_a_rig_that_the_device_cannot_serve_is_refused_before_any_output_moves(fake_ni, study, changes, named):
    with pytest.raises(api.EnoseError, match=named):
        measured(study, ni_rig(**changes))
    assert fake_ni.switches == []


def test_a_device_that_another_program_holds_is_left_alone_and_works_once_free(fake_ni, study):
    import fcntl

    with (fake_ni.folder / "reserved").open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with pytest.raises(api.EnoseError, match="in use by another program"):
            measured(study)
    assert fake_ni.switches == [] and measured(study).info.status == "complete"


def test_a_device_simulated_by_ni_max_is_marked_and_kept_out_of_real_studies(fake_ni, study, tmp_path):
    fake_ni.set("fault", "simulated")
    assert measured(api.Study(tmp_path / "new")).info.simulated
    fill_study(study, each=1)
    with pytest.raises(api.EnoseError, match="cannot share a study"):
        measured(study)


def test_the_doctor_reports_the_device_and_tests_outputs_only_when_asked(fake_ni):
    result = enose_json("doctor", "--rig", "usb-6211")
    report = Path(result["report"]).read_text()
    assert result["ok"] and "Dev1: NI USB-6211, 16 inputs" in report and "PASS S16-TGS2611: 2.5 V" in report
    assert {levels for _, levels in fake_ni.switches} == {"0000"}
    enose("doctor", "--rig", "usb-6211", "--test-outputs")
    assert {levels for _, levels in fake_ni.switches} == {"0000", "1000", "0100"} and fake_ni.levels == "00"


@pytest.mark.skipif("ENOSE_TEST_RIG" in os.environ, reason="this PC may have the NI driver")
def test_without_the_ni_driver_it_says_what_to_install(study):
    assert "NI-DAQmx driver is not installed" in enose("measure", study.folder, "--rig", "usb-6211", ok=False).stderr
    assert "NI-DAQmx driver is not installed" in enose("doctor").stdout
