"""Results as tables of text, the same in the window, the terminal and the report."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from enose_gui.analysis.comparison import margin_p_values
from enose_gui.analysis.model import Insights
from enose_gui.analysis.validation import Validation
from enose_gui.analysis.verdict import FALSE_ALARMS, Audit, Check, alarm_limit
from enose_gui.messages import counted, listed

_LUCK = " The best of several scores is partly luck, so expect a little less of it."


@dataclass(frozen=True)
class TextTable:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def span(interval: tuple[float, float]) -> str:
    return "{:.0%} to {:.0%}".format(*interval)


def score_in_words(v: Validation) -> str:
    return (
        f"Accuracy of {v.recipe.name}, with a 95% interval of {span(v.interval)}; guessing gives {v.chance:.0%}. "
        f"From {counted(len(v.predictions), 'sample')}, by {v.method}."
    )


def masking_cost(masked: Validation, whole: Validation) -> str:
    change = 100 * (masked.accuracy - whole.accuracy)
    effect = "costs" if change < 0 else "gains"
    return f"With every sensor it is {whole.accuracy:.1%}, so masking {effect} {abs(change):.1f} points."


def sets_in_words(v: Validation) -> str:
    return (
        f"Sets at {1 - v.significance:.0%} held the truth {v.coverage:.1%} of the time, "
        f"with {v.set_size:.2f} labels on average."
    )


def comparison(validations: Sequence[Validation]) -> TextTable:
    def margin(p: float | None) -> str:
        if p is None:
            return "leads"
        return "behind (p < 0.001)" if p < 0.001 else f"{'behind' if p < 0.05 else 'within chance'} (p = {p:.2g})"

    rows = [
        (v.recipe.name, percent(v.accuracy), span(v.interval), percent(v.balanced_accuracy), percent(v.coverage),
         f"{v.set_size:.2f}", f"{v.seconds:.1f}", margin(p))
        for v, p in zip(validations, margin_p_values(validations), strict=True)
    ]  # fmt: skip
    return TextTable(
        ("Recipe", "Accuracy", "95% interval", "Balanced", "Coverage", "Set size", "Seconds", "Against the leader"),
        rows,
        f"By {validations[0].method}." + (_LUCK if len(validations) > 1 else ""),
    )


def per_class(validations: Sequence[Validation]) -> TextTable:
    header = [f"{v.recipe.name}: {rate}" for v in validations for rate in ("found", "right when named")]
    rates = [v.per_class for v in validations]
    rows = [
        (name, tested, *(percent(rate) for own in rates for rate in own.get(name, (0, None, None))[1:]))
        for name, (tested, _, _) in rates[0].items()
    ]
    return TextTable(("Class", "Tested", *header), rows, "Recall and precision of each class.")


def per_gas(validations: Sequence[Validation]) -> TextTable:
    rows = [(v.recipe.name, gas, *map(percent, scores)) for v in validations for gas, scores in v.per_gas.items()]
    return TextTable(("Recipe", "Gas", "Presence right", "Level right"), rows, "Mixtures, scored gas by gas.")


def reliability(validations: Sequence[Validation]) -> TextTable:
    rows = [(v.recipe.name, *(f"{mean:.3f} ± {sd:.3f}" for mean, sd in v.reliability.values())) for v in validations]
    return TextTable(
        ("Recipe", "Confidence", "Credibility"), rows, "Mean and standard deviation over held-out samples."
    )


def importance(insights: Insights) -> TextTable:
    ranked = sorted(insights.importance.items(), key=lambda item: -item[1])
    return TextTable(
        ("Sensor", "Accuracy lost"),
        [(name, f"{100 * lost:.1f} points") for name, lost in ranked],
        "On held-out samples, when a sensor's features are swapped for another sample's. "
        "It shows what this model leans on; a model trained without the sensor may do as well.",
    )


def choices(insights: Insights) -> TextTable:
    names = dict.fromkeys([*sorted(insights.chosen, key=lambda name: -insights.chosen[name]), *insights.tried])
    return TextTable(
        ("Choice", "Weight", "Accuracy on inner folds"),
        [(name, f"{insights.chosen.get(name, 0):.0%}", percent(insights.tried.get(name))) for name in names],
        "Chosen inside the training folds. These accuracies guided the choice, so they flatter.",
    )


def screened_out(insights: Insights) -> TextTable:
    return TextTable(
        ("Session", "Dropped in"),
        [(PurePath(source).name, f"{share:.0%} of its fits") for source, share in insights.screened_out.items()],
        "Screening drops untypical sessions from training only. Every session is still tested.",
    )


def choice_in_words(insights: Insights, most: int = 3) -> str:
    """Weights are summed by what was read, which says more than which classifier read it."""
    views = defaultdict[str, float](float)
    for name, weight in insights.chosen.items():
        views[name.split(" on ", 1)[-1].removeprefix("ranks of ")] += weight
    ranked = [f"{name} ({views[name]:.0%})" for name in sorted(views, key=lambda name: -views[name])[:most]]
    if not any(" on " in name for name in insights.chosen):
        return f"It chose {listed(ranked)}." if ranked else ""
    return f"It blends {counted(len(insights.chosen), 'classifier')}, and leans most on {listed(ranked)}."


def audit(found: Audit | None) -> TextTable:
    def remark(check: Check) -> str:
        if check.p_value is None:
            return ("CONFOUND: " if check.flagged else "") + check.note
        if found and (limit := alarm_limit(found.checks)) < check.p_value < FALSE_ALARMS:
            return f"Doubtful (p = {check.p_value:.2g}); among these checks a confound needs {limit:.2g}"
        return f"{'CONFOUND' if check.flagged else 'Within chance'} (p = {check.p_value:.2g})"

    rows = (
        [(c.name.capitalize(), percent(c.accuracy), percent(c.chance), remark(c)) for c in found.checks]
        if found
        else []
    )
    return TextTable(("Check", "Accuracy", "Chance", "Finding"), rows, found.verdict if found else "")
