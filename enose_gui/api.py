"""The Python API: the same jobs that the window and the command line run."""

from enose_drivers.errors import EnoseError
from enose_gui.analysis.model_file import load_model, save_model
from enose_gui.formats.layout import Layout
from enose_gui.jobs import Job
from enose_gui.session import Details
from enose_gui.storage.session_file import read_session
from enose_gui.storage.study import Study
from enose_gui.workflows.classifying import add_to_model, classify
from enose_gui.workflows.editing import edit_sessions, undo
from enose_gui.workflows.exporting import export_features, export_predictions, export_sessions, features
from enose_gui.workflows.importing import find_recordings, import_recordings
from enose_gui.workflows.measuring import measure
from enose_gui.workflows.recalibrating import recalibrate
from enose_gui.workflows.reporting import report
from enose_gui.workflows.simulating import simulate
from enose_gui.workflows.studies import list_sessions
from enose_gui.workflows.training import audit, evaluate, train

__all__ = [
    "Details",
    "EnoseError",
    "Job",
    "Layout",
    "Study",
    "add_to_model",
    "audit",
    "classify",
    "edit_sessions",
    "evaluate",
    "export_features",
    "export_predictions",
    "export_sessions",
    "features",
    "find_recordings",
    "import_recordings",
    "list_sessions",
    "load_model",
    "measure",
    "read_session",
    "recalibrate",
    "report",
    "save_model",
    "simulate",
    "train",
    "undo",
]
