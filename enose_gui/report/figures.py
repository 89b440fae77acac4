"""The report's figures, at a journal's column widths, with text that stays text."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from enose_drivers.device import Floats
from enose_gui.analysis.model import Model
from enose_gui.analysis.validation import SIGNIFICANCES, Validation
from enose_gui.palette import RADAR_LOG_ABOVE, series_colour

_COLUMN_IN, _PAGE_IN = 3.5, 7.2
_MARKERS = "os^DvpP"
_MOST_IN_A_KEY = 20
STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.0,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "enose",
    "text.parse_math": False,  # a label may hold $
}


def styled() -> Any:
    """Figures must be made and saved inside this."""
    return matplotlib.rc_context(STYLE)


def as_bytes(figure: Figure, kind: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, metadata={"Date" if kind == "svg" else "CreationDate": None})
    return content.getvalue()


def _figure(width_in: float, height_in: float, simulated: bool) -> Figure:
    figure = Figure((width_in, height_in), layout="constrained")
    if simulated:
        figure.suptitle("Simulated data", fontsize=7, color="#9a5b00", x=0.01, ha="left")
    return figure


def _key(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    if len(names) <= _MOST_IN_A_KEY:
        across = max(1, int(figure.get_figwidth() * 13 / (5 + min(30, max(map(len, names))))))
        figure.legend(
            handles,
            [name[:30] for name in names],
            loc="outside lower center",
            ncols=min(across, len(names)),
            columnspacing=1,
            handletextpad=0.4,
        )


def curves(
    time: Floats, timed: bool, channels: Sequence[str], by_class: Mapping[str, Floats], simulated: bool
) -> Figure:
    """`by_class` holds sessions x channels x points."""
    across = min(4, len(channels)) if len(channels) <= 16 else 6
    down = math.ceil(len(channels) / across)
    figure = _figure(_PAGE_IN, min(9.0, 1.15 * down + 0.9), simulated)
    panels, lines = figure.subplots(down, across, sharex=True, squeeze=False).ravel(), []
    for place, (panel, name) in enumerate(zip(panels, channels, strict=False)):
        lines = [
            panel.plot(time, np.nan_to_num(own[:, place]).mean(axis=0), color=series_colour(c))[0]
            for c, own in enumerate(by_class.values())
        ]
        panel.set_title(name, pad=2)
    for panel in panels[len(channels) :]:
        panel.set_axis_off()
    for panel in panels[len(channels) - across : len(channels)]:
        panel.set_xlabel("Time (s)" if timed else "Time (samples)")
        panel.tick_params(labelbottom=True)
    figure.supylabel("Response", fontsize=8)
    _key(figure, lines, list(by_class))
    return figure


def radar(model: Model, sample: Floats | None = None) -> Figure:
    assert model.card.signature
    names, figure = model.card.signature.channel_names, _figure(_COLUMN_IN, 3.6, model.simulated)
    axes: Any = figure.add_subplot(projection="polar", theta_offset=np.pi / 2, theta_direction=-1)
    angles = np.linspace(0, 2 * np.pi, len(names) + 1)
    shapes = {
        name: np.nan_to_num(model.peaks[model.training.labels == c]).mean(axis=0)
        for c, name in enumerate(model.card.classes)
    }
    lines = [
        axes.plot(angles, np.append(own, own[0]), color=series_colour(c))[0] for c, own in enumerate(shapes.values())
    ]
    if sample is not None:
        lines += axes.plot(angles, np.append(sample, sample[0]), color="black", linewidth=2)
    if axes.get_rmax() > RADAR_LOG_ABOVE:
        axes.set_rscale("function", functions=(np.log1p, np.expm1))
        axes.set_rticks([tick for tick in (1, 3, 10, 30, 100, 1000) if tick < axes.get_rmax()])
        axes.set_rmin(0)
    axes.set_xticks(angles[:-1], [name.partition("-")[0][:10] for name in names], fontsize=6)
    axes.tick_params(axis="y", labelsize=6)
    axes.tick_params(axis="x", pad=-2)
    _key(figure, lines, [*shapes, "This sample"][: len(lines)])
    return figure


def sample_map(model: Model, sample: Floats | None = None) -> Figure:
    figure = _figure(_COLUMN_IN, 3.6, model.simulated)
    axes, found = figure.add_subplot(), model.map
    dots = [
        axes.scatter(
            found.points[model.training.labels == c, 0],
            found.points[model.training.labels == c, 1],
            s=12,
            color=series_colour(c),
            marker=_MARKERS[c % len(_MARKERS)],
            linewidths=0,
        )
        for c in range(len(model.card.classes))
    ]
    if sample is not None:
        dots.append(axes.scatter(sample[0], sample[1], s=120, color="black", marker="*"))
    axes.set_xlabel(f"{found.axis_name} 1 ({found.shares[0]:.0%})")
    axes.set_ylabel(f"{found.axis_name} 2 ({found.shares[1]:.0%})")
    _key(figure, dots, [*model.card.classes, "This sample"][: len(dots)])
    return figure


def confusion(validation: Validation) -> Figure:
    counts, names = validation.confusion, [name[:24] for name in validation.classes]
    side_in = _COLUMN_IN if len(names) <= 12 else _PAGE_IN
    figure = _figure(side_in, side_in, validation.data.simulated)
    axes, shares = figure.add_subplot(), counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.pcolormesh(np.arange(len(names)), np.arange(len(names)), shares, cmap="Blues", vmin=0, vmax=1)
    for truth, guess in np.argwhere(counts):
        colour = "white" if shares[truth, guess] > 0.6 else "black"
        axes.text(
            guess,
            truth,
            str(counts[truth, guess]),
            ha="center",
            va="center",
            color=colour,
            fontsize=7 if len(names) < 25 else 5,
        )
    axes.set_xticks(
        range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor", fontsize=7 if len(names) < 25 else 5
    )
    axes.set_yticks(range(len(names)), names, fontsize=7 if len(names) < 25 else 5)
    axes.set(xlabel="Answer", ylabel="True class", aspect="equal", ylim=(len(names) - 0.5, -0.5))
    return figure


def comparison(validations: Sequence[Validation]) -> Figure:
    figure = _figure(_COLUMN_IN, 1.1 + 0.25 * len(validations), validations[0].data.simulated)
    axes = figure.add_subplot()
    for place, v in enumerate(validations):
        axes.plot(100 * np.array(v.interval), [place, place], color=series_colour(place))
        axes.plot(100 * v.accuracy, place, "o", color=series_colour(place), markersize=4, clip_on=False)
    axes.axvline(100 * validations[0].chance, color="grey", linestyle=":")
    axes.set_yticks(range(len(validations)), [v.recipe.name for v in validations])
    axes.set(xlabel="Accuracy (%)", xlim=(0, 100), ylim=(len(validations) - 0.5, -0.5))
    return figure


def conformal(validations: Sequence[Validation]) -> Figure:
    figure = _figure(_PAGE_IN, 2.9, validations[0].data.simulated)
    errors, sizes = figure.subplots(1, 2)
    errors.plot([0, 1], [0, 1], color="grey", linestyle=":")
    lines = []
    for place, validation in enumerate(validations):
        lines += errors.plot(SIGNIFICANCES, validation.calibration[0], color=series_colour(place))
        sizes.plot(SIGNIFICANCES, validation.calibration[1], color=series_colour(place))
    errors.set(xlabel="Significance", ylabel="Error rate")
    sizes.set(xlabel="Significance", ylabel="Labels a set")
    _key(figure, lines, [v.recipe.name for v in validations])
    return figure
