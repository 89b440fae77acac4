"""Built-in rigs, protocols, recipes and icons."""

from pathlib import Path

ROOT = Path(__file__).parent
