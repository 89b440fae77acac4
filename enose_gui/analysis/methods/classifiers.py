"""The classifiers that a recipe can name. A new one is an estimator and a way to freeze it, listed here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from enose_gui.analysis.methods import freezing
from enose_gui.analysis.methods.discriminant import ShrunkLDA
from enose_gui.analysis.stages import Stage


@dataclass(frozen=True)
class Entry:
    estimator: Callable[..., Any]
    freeze: Callable[[Any], Stage]


CLASSIFIERS: Mapping[str, Entry] = {
    "lda": Entry(ShrunkLDA, freezing.linear_classifier),
    "svm": Entry(SVC, freezing.support_vector_machine),
    "random-forest": Entry(RandomForestClassifier, freezing.forest),
}
