"""A faulty run in the study must not blunt the guards, or stop the rest."""

import uuid

import numpy as np
import pytest
from msgspec.structs import replace

from enose_drivers.odours import CLEAN_AIR
from enose_gui import api
from enose_gui.response.quality import checked
from enose_gui.session import Session
from helpers import enose, fill_study, make_session, short_protocol, smell


def clean_air(study, label, repeats):
    return api.measure(study, details=api.Details(label), sample=CLEAN_AIR, speed=0, repeats=repeats)


def with_dead_sensor(path, study):
    session = api.read_session(path)
    session.signal[:, 8] = session.signal[0, 8]
    return study.add(checked(Session(replace(session.info, id=uuid.uuid4().hex), session.time, session.signal)))


def test_missed_injections_do_not_train_and_clean_air_stays_unknown(simulated):
    missed = clean_air(simulated, "Basil", 3)
    result = api.evaluate(simulated, "lda", audit=False)
    assert set(result.data.left_out) == set(map(str, missed))
    model = api.train(simulated, "lda")
    assert {api.classify(model, path).predictions[0].answer for path in missed} == {"unknown"}
    with pytest.raises(api.EnoseError, match="no sensor responded"):
        api.add_to_model(model, missed[0])


def test_clean_air_trains_as_a_class_of_its_own(simulated):
    clean_air(simulated, "Air", 6)
    assert "Air" in api.train(simulated, "lda").card.classes


def test_the_role_blank_lifts_the_failure_and_undo_brings_it_back(study):
    (path,) = api.measure(study, protocol=short_protocol(), sample=CLEAN_AIR, speed=0)
    change = api.edit_sessions(str(study.folder), [path], role="blank")
    assert api.read_session(path).info.quality_level != "fail"
    api.undo(change)
    assert api.read_session(path).info.quality_level == "fail"


def test_a_sensor_that_was_dead_in_a_few_training_runs_still_makes_a_sample_invalid(simulated, tmp_path):
    paths = [entry.path for entry in simulated.listing().entries]
    for path in paths[:2]:
        with_dead_sensor(path, simulated)
    found = api.classify(api.train(simulated, "lda"), with_dead_sensor(paths[5], api.Study(tmp_path))).predictions[0]
    assert (found.answer, found.reason) == ("invalid", "S9-TGS830 did not respond, unlike in training")


def test_a_sensor_that_gives_only_noise_where_the_class_moved_it_names_no_class(study, tmp_path):
    fill_study(study, "AB", 12)
    model, rng = api.train(study, "lda"), np.random.default_rng(1)
    signal = smell(ord("A"), rng)
    signal[:, 2] = 10 + rng.normal(0, 0.01, len(signal))
    result = api.classify(model, api.Study(tmp_path).add(make_session(signal)))
    assert result.predictions[0].answer == "unknown"
    assert model.card.experience.unmoved(result.data, ["A"]).tolist() == [[False, False, True, False]]


def selective_run(kind, rng):
    """Counts behind dividers. Both kinds move the first three sensors alike; only "spoiled" moves the last."""
    rise = np.clip(np.linspace(-1, 6, 80), 0, 1)[:, None] * rng.normal(1, 0.05)
    counts = np.rint(300 + rise * [100, 90, 80, 120 * (kind == "spoiled")] + rng.normal(0, 0.3, (80, 4)))
    phases = (("baseline", 0, 10), ("exposure", 10, 80))
    return checked(make_session(counts * 5 / 1023, kind, phases=phases, unit="V", load_ohm=1e4))


def test_a_sensor_that_only_one_class_moves_is_not_dead(study, tmp_path):
    rng, others = np.random.default_rng(0), api.Study(tmp_path)
    for where in (study, others):
        for kind in ("fresh", "spoiled") * 12:
            where.add(selective_run(kind, rng))
    found = api.classify(api.train(study), others).predictions
    assert all(p.label == p.truth and p.answer != "invalid" for p in found)


def test_one_sensor_far_above_its_noise_is_a_response():
    signal = 10 + np.random.default_rng(0).normal(0, 0.01, (80, 6))
    signal[20:, 2] += 3
    session = checked(make_session(signal, phases=(("baseline", 0, 20), ("exposure", 20, 80))))
    assert session.info.quality_level == "pass"


def test_a_file_padded_with_its_last_row_has_no_frozen_sensors():
    signal = 10 + np.sin(np.linspace(0, 4, 200))[:, None] * [1, 2, 3, 4]
    signal[120:, 0] = signal[120, 0]
    assert [f.text for f in checked(make_session(signal)).info.quality] == ["stopped changing during the run"]
    signal[120:] = signal[120]
    assert checked(make_session(signal)).info.quality_level == "pass"


def test_a_damaged_session_is_left_out_of_an_export(simulated, tmp_path):
    damaged = simulated.listing().entries[3].path
    content = bytearray(damaged.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 12] = b"not a number"
    damaged.write_bytes(content)
    assert damaged.name in enose("export", simulated.folder, "-o", tmp_path / "out").stderr
    assert len(api.find_recordings([tmp_path / "out"])) == 35
