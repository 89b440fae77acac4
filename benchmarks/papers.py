"""Each paper's comparison table, rebuilt on the closest public study. That is other data than the paper's."""

from msgspec.structs import replace

from benchmarks.common import print_table, public_study
from enose_gui import api, catalogue
from enose_gui.analysis.recipe import Conformal, Features, Method, Recipe, Screening
from enose_gui.analysis.validation import Validation


def scored(study: str, recipe: Recipe) -> Validation:
    return api.evaluate(public_study(study), recipe, audit=False, split_by="fold")


def named(name: str) -> Recipe:
    return catalogue.load(Recipe, name)


def conformal_paper() -> None:
    rows = []
    for name in ("svm", "random-forest"):
        for method in ("simple", "inductive", "aggregated", "cross"):
            v = scored("dendrobium", replace(named(name), conformal=Conformal(method)))
            reliability = (f"{mean:.3f} ± {sd:.3f}" for mean, sd in v.reliability.values())
            rows.append((name, method, f"{v.accuracy:.1%}", f"{v.coverage:.1%}", f"{v.set_size:.2f}", *reliability))
    print_table(
        ("dendrobium", "Framework", "Accuracy", "Coverage at 90%", "Set size", "Confidence", "Credibility"), rows
    )


def kernel_paper() -> None:
    names = (
        "pca",
        "lda-mahalanobis",
        "pca-lda",
        "svm",
        "svm-sigmoid",
        "neural-network",
        "kda",
        "kda-difference",
        "kda-sweep",
    )
    features = ("steady-state", "mean", "standard-deviation", "variance", "differential")
    rows = [
        (name, *(f"{scored('fruit', replace(named(name), features=Features((f,)))).accuracy:.1%}" for f in features))
        for name in names
    ]
    print_table(("fruit", *features), rows)


def dtw_paper() -> None:
    # As in the paper, the label comes from one fit on all training sessions.
    paper = replace(named("dtw-extra-trees"), conformal=Conformal("simple", members=2))
    steps = paper.preprocessing
    variants = {
        "The paper's method: half of each class kept": paper,
        "No screening": replace(paper, preprocessing=replace(steps, screening=None)),
        "No screening, and only the exposure": replace(
            paper, preprocessing=replace(steps, screening=None), features=replace(paper.features, phases=("exposure",))
        ),
        "num = 3": replace(paper, preprocessing=replace(steps, screening=Screening(num=3))),
        "No pair features": replace(paper, preprocessing=replace(steps, pairs=False)),
        "No PCA": replace(paper, reduction=None),
        "300 trees": replace(paper, classifier=Method("extra-trees", {"n_estimators": 300})),
        "Random forest": replace(paper, classifier=Method("random-forest", {"n_estimators": 120})),
        "Gradient boosting": replace(paper, classifier=Method("gradient-boosting")),
        "XGBoost": replace(paper, classifier=Method("xgboost")),
    }
    results = {name: scored("mixtures", recipe) for name, recipe in variants.items()}
    print_table(
        ("mixtures", "Accuracy", "Seconds"), [(n, f"{v.accuracy:.1%}", f"{v.seconds:.0f}") for n, v in results.items()]
    )


if __name__ == "__main__":
    conformal_paper()
    kernel_paper()
    dtw_paper()
