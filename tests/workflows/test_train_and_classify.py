import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from enose_gui import api, catalogue
from enose_gui.analysis.recipe import Features, Recipe
from helpers import SHORT, fill_study, make_session, smell, write_table

RNG = np.random.default_rng(5)


def answer_for(model, study, signal, **options):
    return api.classify(model, study.add(make_session(signal, **options))).predictions[0]


def test_a_new_sample_is_named_and_a_trained_one_is_marked(study):
    paths = fill_study(study, "ABC")
    model = api.train(study)
    new = answer_for(model, study, smell(ord("B"), RNG))
    assert (new.answer, new.set, new.in_training) == ("single", ["B"], False)
    assert new.confidence == 1 - sorted(new.p_values.values())[-2] and new.credibility == new.p_values["B"]
    assert api.classify(model, paths[0]).predictions[0].in_training


def test_other_lengths_rates_and_channel_orders_are_named_too(study):
    fill_study(study, "ABC")
    model = api.train(study)
    assert answer_for(model, study, smell(ord("C"), RNG, rows=240), rate_hz=4.0).label == "C"
    backwards = answer_for(model, study, smell(ord("C"), RNG)[:, ::-1], names=["s4", "s3", "s2", "s1"])
    assert (backwards.answer, backwards.label) == ("single", "C")


def test_clean_air_is_unknown(simulated):
    model = api.train(simulated)
    (air,) = api.measure(simulated, sample="Clean air", speed=0)
    assert api.classify(model, air).predictions[0].answer == "unknown"


@pytest.mark.parametrize(("reading", "reason"), [(np.nan, "S2 has no readings"), (7.0, "S2 stayed flat")])
def test_a_sensor_that_died_since_training_makes_the_measurement_invalid(study, reading, reason):
    fill_study(study)
    model, signal = api.train(study), smell(ord("A"), RNG)
    signal[:, 1] = reading
    prediction = answer_for(model, study, signal)
    assert (prediction.answer, prediction.confidence) == ("invalid", 0) and reason in prediction.reason
    assert prediction.label in prediction.set


@pytest.mark.parametrize("volts", [np.nan, 0.0, 5.0, 2.0])
def test_a_sensor_that_is_always_dead_or_flat_does_no_harm(study, volts):
    for name in "AB" * 8:
        signal = smell(ord(name), RNG) / 10
        signal[:, 0] = volts
        study.add(make_session(signal, name, unit="V", load_ohm=1000))
    result = api.evaluate(study)
    assert result.accuracy == 1 and "invalid" not in {p.answer for p in result.predictions}


@pytest.mark.parametrize("recipe", ["lda", "svm", "acp-svm"])
@pytest.mark.parametrize(("each", "ceiling"), [(1, 0), (2, 0.8), (3, 6 / 7)])
def test_very_few_sessions_train_and_the_model_states_its_ceiling(study, recipe, each, ceiling):
    fill_study(study, each=each)
    model = api.train(study, recipe)
    assert model.card.highest_confidence <= ceiling + 1e-9
    assert ("can reach at most" if ceiling else "no class can ever be ruled out") in model.card.notes[0]
    prediction = answer_for(model, study, smell(ord("B"), RNG))
    assert prediction.label == "B" and len(prediction.set) == 2
    assert prediction.confidence <= model.card.highest_confidence


def test_one_class_or_one_sample_a_class_is_explained(study):
    fill_study(study, "A", 1)
    with pytest.raises(api.EnoseError, match="at least two classes"):
        api.train(study)
    fill_study(study, "B", 1)
    with pytest.raises(api.EnoseError, match="only one sample or one group"):
        api.evaluate(study)


def test_nothing_slips_into_training_and_each_reason_is_given(study):
    shutil.copy(fill_study(study)[0], study.folder / "zz copy.h5")
    signal = smell(1, RNG)
    for session in (
        make_session(signal),
        make_session(signal, "X", origin="replayed"),
        make_session(signal, "X", simulated=True),
        make_session(signal, "X", status="interrupted"),
        make_session(signal[:, :3], "X"),
        make_session(signal, details=api.Details("X", role="blank")),
        make_session(signal, details=api.Details("X", excluded=True)),
    ):
        study.add(session)
    result = api.evaluate(study)
    assert result.classes == ["A", "B"] and len(result.predictions) == 16
    reasons = " | ".join(result.data.left_out.values())
    for reason in (
        "no label",
        "replay",
        "simulated data",
        "cut short",
        "lacks the channels S4",
        "blank",
        "excluded",
        "copy",
    ):
        assert reason in reasons


def test_a_cycle_stopped_in_the_clean_serves_a_recipe_that_reads_only_the_exposure(simulated):
    whole = api.read_session(simulated.listing().entries[0].path)
    spans = (*whole.info.phases[:2], replace(whole.info.phases[2], stop=2400, whole=False))
    info = replace(whole.info, id="stopped", status="interrupted", samples=2400, phases=spans)
    path = simulated.add(type(whole)(info, whole.time[:2400], whole.signal[:2400]))
    stopped = api.classify(api.train(simulated), path).predictions[0]
    assert stopped.answer == "invalid" and "clean phase was cut short" in stopped.reason
    model = api.train(simulated, replace(catalogue.load(Recipe, "lda"), features=Features(phases=("exposure",))))
    assert "stopped" in model.card.session_ids and api.classify(model, path).predictions[0].answer != "invalid"


def test_a_model_refuses_what_does_not_fit_and_names_the_difference(simulated, study, tmp_path):
    model = api.train(simulated)
    (longer,) = api.measure(simulated, phases=SHORT | {"exposure": 25}, speed=0)
    with pytest.raises(api.EnoseError, match="exposure lasts 25 s, and the model has 20 s"):
        api.classify(model, longer)
    fill_study(study)
    with pytest.raises(api.EnoseError, match="real data, and the model has simulated"):
        api.classify(model, study)
    with pytest.raises(api.EnoseError, match="S1 is in 'V', and the model has it in 'kohm'"):
        answer_for(api.train(study), study, smell(1, RNG), unit="V")


def test_a_table_model_finds_its_features_by_name(tmp_path):
    rows = [("ab"[n % 2], n % 2 + RNG.normal(0, 0.1), RNG.normal()) for n in range(40)]
    model = api.train(write_table(tmp_path / "t.csv", ["label", "signal", "noise"], rows))
    new = write_table(tmp_path / "new.csv", ["Noise", "extra", "Signal"], [(0.1, 5, 1.0), (0.2, 5, 0.0)])
    assert [(p.source, p.label) for p in api.classify(model, new).predictions] == [(0, "b"), (1, "a")]
    with pytest.raises(api.EnoseError, match="lacks features that the model needs: signal"):
        api.classify(model, write_table(new, ["noise", "other"], [(1.5, 2.5)]))
