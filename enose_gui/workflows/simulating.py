"""Fills a study with simulated sessions, through the same runner as a real cycle."""

import datetime as dt
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec.structs import replace

from enose_drivers.errors import EnoseError
from enose_drivers.odours import MIXTURES, sample_names
from enose_drivers.rig import SIMULATOR, Rig
from enose_drivers.simulator import Simulator
from enose_gui import catalogue
from enose_gui.acquisition.outline import outline_of
from enose_gui.acquisition.runner import CycleRunner
from enose_gui.jobs import Job
from enose_gui.protocol import Protocol
from enose_gui.response.quality import checked
from enose_gui.session import Details, now
from enose_gui.storage.recording import Opening, Recording
from enose_gui.storage.study import Study
from enose_gui.workflows.sources import DEFAULT_PROTOCOL
from enose_gui.workflows.studies import as_study

SESSIONS_A_DAY = 17  # the reference study's pace
FEWEST_DAYS = 4
MAX_SESSIONS = 100_000


def simulate(
    study: Study | Path | str,
    classes: int | Sequence[str],
    per_class: int,
    order: Literal["random", "blocked"] = "random",
    seed: int = 0,
    *,
    protocol: Protocol | str | Path = DEFAULT_PROTOCOL,
    rig: Rig | str | Path = SIMULATOR,
    job: Job | None = None,
) -> list[Path]:
    """The days end yesterday. `blocked` measures one class after another, so that drift looks like smell."""
    count = classes if isinstance(classes, int) else len(classes)
    if min(count, per_class) < 1 or count * per_class > MAX_SESSIONS or seed < 0:
        raise EnoseError(f"Simulate from 1 to {MAX_SESSIONS} sessions, with a seed of 0 or more.")
    if order not in ("random", "blocked"):
        raise EnoseError(f"The order is random or blocked, not '{order}'.")
    study, job = as_study(study), job or Job()
    rig, cycle = catalogue.load(Rig, rig), catalogue.load(Protocol, protocol)
    if rig.driver != SIMULATOR:
        raise EnoseError(f"The rig '{rig.name}' is not a simulator.")
    cycle.check_runs_on(rig)
    study.prepare_for_writing()
    earlier = study.listing(job)
    earlier.check_admits(simulated=True)
    study.remember(rig)
    study.remember(cycle)
    names, rng = sample_names(classes) if isinstance(classes, int) else list(classes), np.random.default_rng(seed)
    if order == "blocked":
        labels = [name for name in names for _ in range(per_class)]
    else:
        labels = rng.permutation(names * per_class).tolist()
    days = min(len(labels), max(FEWEST_DAYS, math.ceil(len(labels) / SESSIONS_A_DAY)))
    tasks = [(day - days, chunk.tolist()) for day, chunk in enumerate(np.array_split(labels, days))]
    # Simulating into one study twice must not give twins, which would leak across folds.
    run = partial(_simulate_day, study, rig, cycle, seed + 1_000_003 * len(earlier.entries))
    return [path for paths in job.map(run, tasks, "Simulating") for path in paths]


def simulate_mixtures(
    study: Study | Path | str, per_class: int = 6, seed: int = 0, job: Job | None = None
) -> list[Path]:
    """The design of the DTW paper: 30 mixtures, 8 sensors at 50 Hz, 60, 180 and 60 s."""
    return simulate(study, MIXTURES, per_class, seed=seed, protocol="mixtures", rig="simulator-8", job=job)


def create_demo(study: Study, job: Job | None = None) -> None:
    simulate(study, classes=4, per_class=10, job=job)


def _simulate_day(study: Study, rig: Rig, protocol: Protocol, seed: int, task: tuple[int, list[str]]) -> list[Path]:
    day, labels = task
    device = Simulator(rig, seed, day)
    device.set_speed(0)
    morning = now().replace(hour=9, minute=0, second=0) + dt.timedelta(days=day)
    paths, baseline = [], None
    for label in labels:
        started = morning + dt.timedelta(seconds=round(device.now_s()))
        device.begin_cycle(label)
        outline = replace(outline_of(device, protocol, Details(label=label)), started=started, day=morning.date())
        recording = Recording(Opening(str(study.folder), outline))
        runner = CycleRunner(device, protocol, recording.add, earlier_baseline=baseline)
        runner.start()
        while not runner.finished:
            runner.step()
        baseline = runner.baseline
        if session := recording.session():
            paths.append(study.add(checked(session)))
    return paths
