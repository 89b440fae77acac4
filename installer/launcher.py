"""The installed program's entry. It is also what the workers and the instrument's process start from."""

import multiprocessing
import sys

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if sys.argv[1:] == ["--instrument-process"]:
        from enose_gui.acquisition.process import main
    else:
        from enose_gui.cli import main
    main()
