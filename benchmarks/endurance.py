"""500 default cycles in a row on the simulator, through the instrument's process."""

import psutil

from benchmarks.common import FOLDER, print_table
from enose_drivers.rig import Rig
from enose_gui import api, catalogue
from enose_gui.acquisition import messages as m
from enose_gui.acquisition.link import InstrumentLink
from enose_gui.protocol import Protocol

CYCLES, SHOWN = 500, (10, 100, 250, 499)

if __name__ == "__main__":
    study = api.Study(FOLDER / "endurance")
    study.prepare_for_writing()
    link = InstrumentLink(m.Source(catalogue.load(Rig, "simulator")))
    process = psutil.Process(link.process.pid)
    link.send(m.SetSpeed(0))
    link.send(m.Start(study.folder, catalogue.load(Protocol, "default"), api.Details(), CYCLES, "Mint"))
    done, lost, rows = 0, 0, []
    while done < CYCLES:
        for report in link.receive(wait_s=1):
            assert not isinstance(report, m.Fault | m.Gone), report
            if isinstance(report, m.Finished) and report.path:
                done += 1
                if done in SHOWN:
                    handles = process.num_handles() if psutil.WINDOWS else process.num_fds()
                    rows.append([done, f"{process.memory_info().rss / 2**20:.0f}", handles, process.num_threads()])
                lost += 34_000 - len(api.read_session(report.path).signal)
                report.path.unlink()
    link.leave(wait_s=5)
    print_table(("After cycle", "Memory, MB", "Handles", "Threads"), rows)
    print(f"Samples lost in {CYCLES} cycles: {lost}")
