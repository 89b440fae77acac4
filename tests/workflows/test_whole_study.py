import csv
from collections import Counter

import pytest

from enose_drivers.rig import Rig
from enose_gui import api
from enose_gui.plan import Plan, make_plan
from enose_gui.workflows.planning import samples_from_counts, samples_from_sheet
from enose_gui.workflows.staleness import why_out_of_date
from helpers import enose, enose_json, fill_study, phase_options


def test_a_plan_is_seeded_random_and_balanced_within_each_day():
    samples = samples_from_counts({f"class {n}": 50 for n in range(10)})
    plan = make_plan(samples, 17, blanks=2, reference="Ethanol", seed=4)
    assert plan == make_plan(samples, 17, 2, "Ethanol", 4) != make_plan(samples, 17, 2, "Ethanol", 5)
    assert Counter(v.label for v in plan.vials if v.role == "sample") == Counter(label for label, _ in samples)
    for day in range(1, 31):
        vials = [vial for vial in plan.vials if vial.day == day]
        counts = Counter(vial.label for vial in vials if vial.role == "sample")
        assert len(counts) == 10 and max(counts.values()) <= 2 and counts.total() <= 17
        assert vials[0].role == "reference" and [vial.role for vial in vials].count("blank") == 2


def test_a_sample_sheet_gives_groups_and_counts(tmp_path):
    (tmp_path / "s.csv").write_text("Label;Group;Count\nMint;lot 1;2\nSage;;1\n")
    assert samples_from_sheet(tmp_path / "s.csv") == [("Mint", "lot 1"), ("Mint", "lot 1"), ("Sage", "")]


def test_the_command_line_follows_a_plan_and_a_failed_run_goes_back_into_it(study):
    made = enose_json(
        "plan",
        study.folder,
        "--class",
        "Mint=1",
        "--class",
        "Sage=1",
        "--blanks",
        0,
        "--reference",
        "",
        "-o",
        study.folder / "list.html",
    )
    assert "0.4 hours" in (study.folder / "list.html").read_text("utf-8")
    assert "--replace" in enose("plan", study.folder, "--class", "Mint=5", ok=False).stderr
    measure = ("measure", study.folder, "--next", "--speed", 0, *phase_options())
    assert enose_json(*measure, "--sample", "Clean air")["quality"] == "fail"
    assert enose_json(*measure)["quality"] == "pass"
    assert enose_json("plan", study.folder) == made[:1]
    assert [entry.info.details.label for entry in study.listing().entries] == [vial["label"] for vial in made]
    assert study.remembered(Plan).seed == 0 and study.remembered(Rig)


def test_a_masked_sensor_is_not_read_and_its_replacement_dates_older_models(study, tmp_path):
    paths = fill_study(study)
    before = paths[0].read_bytes()
    assert (
        "With every sensor it is"
        in enose_json("evaluate", study.folder, "--recipe", "lda", "--mask", "s2", "--no-audit")["notes"][-1]
    )
    enose("train", study.folder, "-o", tmp_path / "masked.enose", "--mask", "S2")
    masked, whole = api.load_model(tmp_path / "masked.enose"), api.train(study)
    session = api.read_session(paths[0])
    session.signal[:, 1] = 0
    dead = api.Study(tmp_path).add(session)
    assert api.classify(whole, dead).predictions[0].answer == "invalid"
    assert api.classify(masked, dead).predictions[0].p_values == api.classify(masked, paths[0]).predictions[0].p_values
    assert paths[0].read_bytes() == before
    enose("replace-sensor", study.folder, "s2")
    assert "S2 was replaced" in why_out_of_date(whole.card, study.listing(), study)
    assert why_out_of_date(masked.card, study.listing(), study) == ""


def test_the_report_is_self_contained_keeps_text_as_text_and_its_recipe_rebuilds_the_score(simulated, tmp_path):
    odd = "=<script>$x_$"
    entries = simulated.listing().entries
    api.edit_sessions(simulated, [e.path for e in entries if e.info.details.label == "Clove"], label=odd)
    api.edit_sessions(simulated, [entries[0].path], excluded=True)
    page = api.report(simulated, tmp_path / "report", compare=["lda"]).read_text("utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page and page.count('src="') == page.count('src="data:') == 6
    for expected in ("Simulated data", "it is excluded", "No confound was found", "seed 0", "scikit-learn"):
        assert expected in page
    figures = {path.name for path in (tmp_path / "report" / "figures").iterdir()}
    assert figures == {
        f"{n}.{kind}"
        for n in ("curves", "radar", "map", "confusion", "comparison", "conformal")
        for kind in ("pdf", "svg")
    }
    classes = list(csv.reader((tmp_path / "report" / "tables" / "classes.csv").read_text("utf-8-sig").splitlines()))
    assert classes[1][0] == f"'{odd}"
    assert f"{api.evaluate(simulated, tmp_path / 'report' / 'recipe.toml', audit=False).accuracy:.1%} accuracy" in page


@pytest.mark.parametrize("samples", [[], [("a", "")] * 20_001])
def test_an_empty_or_huge_plan_is_refused(samples):
    with pytest.raises(api.EnoseError, match="from 1 to 20000"):
        make_plan(samples, 10)
