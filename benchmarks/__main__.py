import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
NAMES = sorted(path.stem for path in HERE.glob("*.py") if 'if __name__ == "__main__"' in path.read_text("utf-8"))
NAMES.remove("__main__")

chosen = sys.argv[1:] or NAMES
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(NAMES)}.")
print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
with tempfile.TemporaryDirectory() as scratch:
    environment = {"ENOSE_BENCHMARK_FOLDER": scratch, **os.environ}
    failed = False
    for name in chosen:
        print(f"\n## {name}\n", flush=True)
        failed |= bool(subprocess.call([sys.executable, "-m", f"benchmarks.{name}"], env=environment, cwd=HERE.parent))
sys.exit(failed)
