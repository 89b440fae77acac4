"""A flat picture of the samples."""

from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.packing import storable
from enose_gui.analysis.scaling import fit_scale
from enose_gui.analysis.stages import Chain, Linear, Stage


@storable
@dataclass(frozen=True)
class Map:
    """`shares` are each axis's share of the variance."""

    project: Stage
    shares: Floats
    axis_name: str


def principal_map(data: TrainingSet, scaling: str) -> Map:
    """It knows no labels, so it cannot make classes look further apart than they are."""
    scale = fit_scale(data, scaling)
    values = scale(data.values)
    centre = values.mean(axis=0)
    axes, shares = np.zeros((values.shape[1], 2)), np.zeros(2)
    if values.shape[1]:
        _, sizes, directions = np.linalg.svd(values - centre, full_matrices=False)
        found = min(2, len(sizes))
        axes[:, :found], shares[:found] = directions[:found].T, (sizes**2 / (sizes**2).sum())[:found]
    return Map(Chain((scale, Linear(axes, -centre @ axes))), shares, "PC")
