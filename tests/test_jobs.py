import os
import threading
import time

import psutil
import pytest

from enose_gui.jobs import Cancelled, Job


def test_an_isolated_job_keeps_order_and_runs_in_low_priority_processes():
    fractions = []
    job = Job(lambda stage, fraction: fractions.append(fraction), isolated=True)
    assert job.map(abs, range(-100, 0), "") == list(range(100, 0, -1))
    assert fractions == sorted(fractions) and fractions[-1] == 1
    (worker,) = job.map(lambda _: os.getpid(), [0], "")
    assert worker != os.getpid()
    assert psutil.Process(worker).nice() != psutil.Process().nice()


def test_cancel_does_not_wait_for_a_long_fit_and_frees_the_workers():
    job = Job(isolated=True)
    threading.Timer(0.3, job.cancel).start()
    with pytest.raises(Cancelled):
        job.map(time.sleep, [600] * 20, "")
    assert Job(isolated=True).map(abs, [-1], "") == [1]
