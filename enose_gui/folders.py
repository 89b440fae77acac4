"""Where the application keeps its own files: on the local disk, away from synced folders."""

import logging
import os
from pathlib import Path

import platformdirs


def data_folder(name: str) -> Path:
    home = os.environ.get("ENOSE_HOME") or platformdirs.user_data_dir("enose", appauthor=False)
    folder = Path(home).absolute() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def log_path(program: str = "enose") -> Path:
    return data_folder("logs") / f"{program}.log"


def start_logging(program: str = "enose") -> None:
    handler = logging.FileHandler(log_path(program), encoding="utf-8", delay=True)
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.captureWarnings(True)
