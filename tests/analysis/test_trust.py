"""The audit, the novelty check, drift and early answers."""

import datetime as dt

import numpy as np
import pytest

from enose_drivers.simulator import Simulator
from enose_gui import api
from enose_gui.acquisition.messages import Readings
from enose_gui.acquisition.runner import CycleRunner
from enose_gui.analysis import confounds
from enose_gui.analysis.early import with_looks
from enose_gui.session import now
from enose_gui.workflows.early_answers import EarlyAnswers
from enose_gui.workflows.training import for_shorter_exposure
from helpers import DATA, fill_study, make_session, needs_data, short_protocol, simulator_rig, smell, write_table

PHASES = (("baseline", 0, 8), ("exposure", 8, 60))


def flagged(audit):
    return {check.name for check in audit.checks if check.flagged}


def test_a_blocked_study_is_flagged_with_its_score_without_levels_and_a_randomised_one_is_not(simulated, study):
    api.simulate(study, 3, 12, "blocked", protocol=short_protocol())
    blocked = api.evaluate(study).audit
    assert blocked.confounded and "day or run order" in flagged(blocked)
    assert f"{blocked.without_levels:.1%}" in blocked.verdict and "random order" in blocked.verdict
    assert api.audit(simulated).verdict == "No confound was found."


def test_with_one_class_a_day_the_checks_that_need_mixed_days_say_so(study):
    rng = np.random.default_rng(0)
    for place, name in enumerate("A" * 8 + "B" * 8 + "C" * 8 + "D" * 5 + "E" * 5):
        started = now().replace(hour=9) + dt.timedelta(days=ord(name), minutes=place)
        study.add(make_session(smell(ord(name), rng), name, started=started, day=started.date()))
    checks = {check.name: check for check in api.audit(study, "lda").checks}
    assert checks["day or run order"].flagged
    for name, reason in (("the previous sample", "one class"), ("train early, test late", "not measured early")):
        assert checks[name].accuracy is None and reason in checks[name].note


def test_the_probe_holds_units_out_exactly_and_its_false_alarms_are_as_stated():
    rng = np.random.default_rng(0)
    kernel, units, labels = confounds.measured_kernel(rng.normal(size=(30, 3))), np.arange(30) // 3, np.arange(30) % 3
    guesses = []
    for unit in range(10):
        out, targets = units == unit, np.eye(3)[labels] - 1 / 3
        guesses += list(
            (kernel[out][:, ~out] @ np.linalg.solve(kernel[~out][:, ~out] + 0.1 * np.eye(27), targets[~out])).argmax(
                axis=1
            )
        )
    assert confounds.probe(kernel, labels, units, labels[None]).accuracy == np.mean(guesses == labels)
    trials = [rng.permutation(labels) for _ in range(100)]
    p = [confounds.probe(kernel, own, units, confounds.shuffled_labels(own, units)[:99]).p_value for own in trials]
    assert np.mean(np.array(p) <= 0.05) <= 0.1


@pytest.mark.parametrize("leak", ["temperature and humidity", "run length", "missing values", "duplicates"])
def test_each_leak_is_named_and_unsupported_checks_say_so(study, leak):
    rng = np.random.default_rng(0)
    for number in range(30):
        second = number % 2
        signal = smell(
            1,
            np.random.default_rng(number // 4) if leak == "duplicates" else rng,
            60 + 20 * second * (leak == "run length"),
        )
        signal[5, 0] = np.nan if second and leak == "missing values" else signal[5, 0]
        details = api.Details("AB"[second], temperature_c=20 + rng.normal() + 9 * second * leak.startswith("temp"))
        study.add(make_session(signal, details=details, started=None, origin="imported"))
    audit = api.audit(study, "lda")
    assert flagged(audit) == {leak}
    assert (audit.checks[0].accuracy, audit.checks[0].note) == (None, "No baseline was recorded.")


@needs_data
@pytest.mark.parametrize(
    ("name", "leak"),
    [("oils", "the baseline alone"), ("wine", "missing values"), ("smellnet", "temperature and humidity")],
)
def test_the_confounded_public_studies_are_flagged(study, name, leak):
    api.import_recordings(study, api.find_recordings([DATA / name]))
    assert leak in flagged(api.audit(study, "lda"))


def test_an_untrained_smell_is_unknown_and_trained_ones_seldom_are(study, tmp_path):
    fill_study(study, "ABC", 15)
    model, rng, others = api.train(study), np.random.default_rng(9), api.Study(tmp_path)
    for name in "ABC" * 20 + "XYZ":
        others.add(make_session(smell(ord(name), rng), name))
    unknown = [p.truth for p in api.classify(model, others).predictions if p.answer == "unknown"]
    assert set("XYZ") <= set(unknown) and len(unknown) <= 3 + 7


def test_an_answer_depends_on_neither_its_company_nor_its_place(simulated):
    entries = simulated.listing().entries
    model = api.train(entries[:27])
    together = api.classify(model, entries[27:][::-1]).predictions[::-1]
    assert together == [api.classify(model, entry.path).predictions[0] for entry in entries[27:]]


def test_auto_finds_a_signal_in_a_direction_of_small_variance_and_says_what_it_chose(tmp_path):
    rng = np.random.default_rng(0)
    rows = [("ab"[n % 2], size := rng.normal(0, 10), size + 0.3 * (n % 2) + rng.normal(0, 0.05)) for n in range(80)]
    table = write_table(tmp_path / "t.csv", ["label", "f1", "f2"], rows)
    assert api.evaluate(table, audit=False).accuracy > 0.95
    chosen = api.train(table).card.insights.chosen
    assert sum(chosen.values()) == pytest.approx(1) and max(chosen, key=chosen.get).endswith("on the features")


def test_drift_is_noticed_and_the_reference_sample_corrects_it(study, tmp_path):
    rng, later = np.random.default_rng(0), api.Study(tmp_path)
    gain, level = np.array([0.5, 1.6, 0.7, 1.3]), np.array([1.5, 0.7, 1.4, 0.8])

    def add(where, name, drifted, role="sample"):
        signal = smell(ord(name), rng)
        started = now() + dt.timedelta(days=60 * drifted)
        signal = level * (10 + gain * (signal - 10)) if drifted else signal
        where.add(
            make_session(
                signal, phases=PHASES, details=api.Details(name, role=role), started=started, day=started.date()
            )
        )

    for name in "ABCD" * 6:
        add(study, name, False)
        add(later, name, True)
    model = api.train(study)
    before = api.classify(model, later)
    assert "drifted" in before.warning and "not promised" in before.warning and api.classify(model, study).warning == ""
    with pytest.raises(api.EnoseError, match="nothing to recalibrate with"):
        api.recalibrate(model, study)
    for drifted in (False, False, True, True):
        add(study, "R", drifted, "reference")
    after = api.classify(api.recalibrate(model, study)[0], later)

    def named(result):
        return np.mean([p.answer == "single" and p.label == p.truth for p in result.predictions])

    assert named(before) == 0 and named(after) > 0.5 and all(p.label == p.truth for p in after.predictions)


def test_early_answers_narrow_down_and_see_what_a_saved_session_would_show(simulated):
    model = with_looks(api.train(simulated), api.Job())
    results = {}
    for sample in ("Ginger", "Clean air"):
        device = Simulator(simulator_rig(), 0, -1)
        device.FLAT_OUT_BLOCK_S = 1
        device.set_speed(0)
        device.begin_cycle(sample)
        runner, answers = CycleRunner(device, short_protocol(), lambda entry: None), EarlyAnswers(model, device.rig)
        runner.start()
        while not runner.finished:
            block = runner.step()
            answers.hear(Readings(1, block.time_s, block.values))
            if glimpse := answers.look(runner.progress()):
                results.setdefault(sample, []).append((runner.progress().elapsed_s, set(glimpse.possible)))
    times, sets = zip(*results["Ginger"], strict=True)
    assert times == (35, 40, 45) and sets[0] >= sets[1] >= sets[2] >= {"Ginger"}
    assert [possible for _, possible in results["Clean air"]] == [set()] * 3


def test_a_shorter_protocol_trains_together_with_the_old_sessions(simulated):
    recipe, protocol = for_shorter_exposure(api.train(simulated), 0.5)
    assert protocol.phases[1].duration_s == 10
    (short,) = api.measure(simulated, protocol=protocol, details=api.Details("Basil"), speed=0)
    model = api.train(simulated, recipe)
    assert len(model.card.samples) == 37 and api.classify(model, short).predictions[0].label == "Basil"
