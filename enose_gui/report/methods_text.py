"""The methods paragraph: what was done, with the settings, versions and seed that rebuild it."""

import importlib.metadata
import platform

from enose_gui import __version__
from enose_gui.analysis.model import Model
from enose_gui.analysis.recipe import AUTO, Method
from enose_gui.analysis.validation import Validation
from enose_gui.messages import counted, listed
from enose_gui.report.tables import choice_in_words
from enose_gui.session import SessionInfo

_CONFORMAL = {
    "cross": "cross-conformal prediction over {} folds",
    "simple": "cross-conformal prediction over {} folds",
    "aggregated": "aggregated conformal prediction over {} bootstraps",
    "inductive": "inductive conformal prediction",
}


def methods_paragraph(model: Model, validation: Validation, example: SessionInfo | None) -> str:
    card, recipe = model.card, model.card.recipe
    days = {sample.day for sample in card.samples} - {""}
    when = f" on {counted(len(days), 'day')}" if days else ""
    sentences = [f"The study has {counted(len(card.samples), 'sample')} of {len(card.classes)} classes{when}."]
    if example:
        rate = f" at {example.rate_hz:.4g} Hz" if example.rate_hz else ""
        sentences.append(f"They were recorded from {len(example.rig.gas_columns)} sensors ({example.rig.name}){rate}.")
        if example.protocol:
            phases = (f"{'up to ' * p.until_steady}{p.duration_s:g} s of {p.name}" for p in example.protocol.phases)
            sentences.append(f"A cycle was {listed(phases, 10)}.")
        sentences.append(f"The response was (R - R0) / R0. The features were: {listed(recipe.features.names, 20)}.")
    if recipe.classifier.name == AUTO:
        sentences.append(f"Classifiers on several views were blended on inner folds. {choice_in_words(card.insights)}")
    else:
        steps = filter(None, (recipe.reduction, recipe.classifier))
        sentences.append(f"Scaling: {recipe.preprocessing.scaling}. Then: {', '.join(map(_named, steps))}.")
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in ("numpy", "scikit-learn"))
    sentences += [
        f"Prediction sets came from {_CONFORMAL[recipe.conformal.method].format(recipe.conformal.members)}.",
        f"Accuracy was measured by {validation.method}, with everything fitted and chosen inside the training folds.",
        "Its interval is Wilson's, widened for grouped samples.",
        f"The analysis used E-nose {__version__} (Python {platform.python_version()}, {versions})",
        f"with seed {recipe.seed}.",
    ]
    return " ".join(sentences)


def _named(method: Method) -> str:
    options = ", ".join(f"{name} = {value}" for name, value in {**method.options, **method.sweep}.items())
    return f"{method.name} ({options})" if options else method.name
