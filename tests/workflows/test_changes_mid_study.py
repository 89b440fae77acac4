"""Another rig, protocol or sensor, and updated models."""

import os
import subprocess

import numpy as np
import pytest
from msgspec.structs import replace

from enose_drivers.rig import Rig
from enose_gui import api
from enose_gui.workflows.measuring import Watcher
from enose_gui.workflows.staleness import record_replacement, why_out_of_date
from enose_gui.workflows.summaries import describe_model
from enose_gui.workflows.training import with_score
from helpers import enose, enose_command, posix_only, short_protocol, simulator_rig, write_table


def test_another_rig_is_announced_and_adopted_only_once_it_has_measured_and_the_earlier_one_is_kept(simulated):
    own, told = (simulated.folder / "rig.toml").read_bytes(), []
    with pytest.raises(api.EnoseError):
        api.measure(simulated, replace(simulator_rig(), rate_hz=None), speed=0)
    assert (simulated.folder / "rig.toml").read_bytes() == own
    api.measure(simulated, "simulator-8", speed=0, watcher=Watcher(on_message=told.append))
    assert "lacks the channels" in told[0] and len(simulated.remembered(Rig).channels) == 8
    assert [path.read_bytes() for path in simulated.trash_folder.glob("rig_*.toml")] == [own]


def test_cycles_within_one_second_are_listed_in_their_order(study):
    paths = api.measure(study, protocol=short_protocol(), speed=0, repeats=8)
    assert [entry.path for entry in study.listing().entries] == paths


def test_a_session_with_the_pump_switched_otherwise_does_not_fit(simulated):
    wash, exposure, clean = short_protocol().phases
    pumped = replace(short_protocol(), phases=(wash, replace(exposure, outputs={"pump": True, "valve": True}), clean))
    (path,) = api.measure(simulated, protocol=pumped, details=api.Details("Basil"), speed=0)
    model = api.train(simulated, "lda")
    assert len(model.card.samples) == 36
    with pytest.raises(api.EnoseError, match="pump is switched the other way during the exposure"):
        api.classify(model, path)


def test_an_updated_model_keeps_its_warnings(study, tmp_path):
    api.simulate(study, 3, 12, "blocked", protocol=short_protocol())
    model = with_score(api.train(study, "lda"), api.evaluate(study, "lda"))
    record_replacement(study, "S9-TGS830")
    (path,) = api.measure(study, details=api.Details("Basil"), speed=0)
    updated = api.add_to_model(model, path)
    assert "not measured since. Confounded" in describe_model(updated.card)
    later = replace(updated.card, created=updated.card.created.replace(year=2100))
    assert "S9-TGS830 was replaced" in why_out_of_date(later, study.listing(), study)
    api.save_model(updated, tmp_path / "m.enose")
    assert "Out of date" in enose("classify", tmp_path / "m.enose", path).stderr


def test_a_tables_rows_are_not_learned_twice_and_it_has_no_sensors_to_mask(tmp_path):
    rng = np.random.default_rng(0)
    rows = [("ab"[n % 2], *rng.normal(n % 2, 1, 3)) for n in range(44)]
    first, longer = (write_table(tmp_path / f"{n}.csv", ["label", "x", "y", "z"], rows[:n]) for n in (40, 44))
    model = api.train(first, "lda")
    assert [p.in_training for p in api.classify(model, longer).predictions] == [True] * 40 + [False] * 4
    updated, what = api.recalibrate(model, longer)
    assert (len(updated.card.samples), what) == (44, "Added 4 samples.")
    assert "sensors to mask" in enose("evaluate", first, "--mask", "x", ok=False).stderr


@pytest.mark.parametrize(("classes", "each"), [(3, 4), (2, 5)])
def test_a_small_blocked_study_is_not_called_free_of_confounds(study, classes, each):
    api.simulate(study, classes, each, "blocked", protocol=short_protocol())
    assert api.audit(study, "lda").verdict.startswith(("Doubtful", "Too few", "Confounded"))


@posix_only
def test_an_enter_during_the_wash_does_not_start_the_exposure(study):
    study.remember(simulator_rig(injection="manual"))
    study.remember(short_protocol())
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\n")
    command = enose_command("measure", study.folder, "--speed", 50)
    with subprocess.Popen(command, stdin=terminal, stderr=subprocess.PIPE, text=True) as process:
        assert any("Inject the sample" in line for line in process.stderr)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(3)
        assert not study.listing().entries
        os.write(keyboard, b"\n")
        assert process.wait() == 0
    assert [entry.info.status for entry in study.listing().entries] == ["complete"]
