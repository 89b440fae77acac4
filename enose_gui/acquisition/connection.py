"""An open rig: its device in the safe state, its second source, and the lock that keeps other copies out."""

import hashlib
import math
import threading
from contextlib import ExitStack, closing

from filelock import FileLock, Timeout

from enose_drivers.device import Device
from enose_drivers.errors import DeviceError
from enose_drivers.registry import open_device
from enose_drivers.replay import Replay
from enose_drivers.rig import SIMULATOR, Rig, SecondSource
from enose_gui.acquisition.link import UNSAFE
from enose_gui.acquisition.messages import Source
from enose_gui.acquisition.runner import Watchdog
from enose_gui.folders import data_folder
from enose_gui.messages import explain

_HANDOVER_S = 2.0  # a process that was told to leave may still be closing the device
_AMBIENT_INTERVAL_S = 1.0
_AMBIENT_RETRY_S = 10.0


class Connection:
    def __init__(self, source: Source) -> None:
        rig = source.rig
        with ExitStack() as stack:
            if not source.tape and rig.driver != SIMULATOR:
                stack.callback(_locked(rig).release)
            self.device: Device = Replay(rig, source.tape) if source.tape else open_device(rig)
            stack.callback(self.device.close)
            self.device.set_outputs(rig.safe_state)
            self._second = _AmbientReader(rig.ambient) if rig.ambient and not source.tape else None
            self._open = stack.pop_all()
        self.watchdog = Watchdog(self.device)
        self.ambient: tuple[float | None, ...] = ()

    def take_warnings(self) -> list[str]:
        pending = [self.device.warnings, self._second.warnings if self._second else []]
        return [warnings.pop(0) for warnings in pending for _ in range(len(warnings))]

    def take_ambient(self) -> tuple[float | None, ...]:
        """The second source's reading, if there is a new one."""
        if self._second and self._second.fresh:
            self.ambient = self._second.fresh.pop(0)
            return self.ambient
        return ()

    def close(self) -> str:
        """Sets the safe state. Gives a message if that failed. Never raises."""
        problem = ""
        try:
            self.device.set_outputs(self.device.rig.safe_state)
        except Exception:
            problem = UNSAFE
        if self._second:
            self._second.stop()
        try:
            self._open.close()
        except Exception as error:
            explain(error)
        return problem


def _locked(rig: Rig) -> FileLock:
    address = f"{rig.driver} {rig.options.get('port') or rig.options.get('device')}".casefold()
    lock = FileLock(
        data_folder("locks") / f"rig-{hashlib.sha256(address.encode()).hexdigest()[:16]}.lock", thread_local=False
    )
    try:
        lock.acquire(timeout=_HANDOVER_S)
    except Timeout:
        raise DeviceError(
            f"The rig '{rig.name}' is in use by another copy of E-nose, which may be finishing a cycle on its own."
        ) from None
    return lock


class _AmbientReader:
    """Has a thread of its own: whatever happens to the second source, the cycle goes on."""

    def __init__(self, source: SecondSource) -> None:
        self._rig = Rig("second source", source.driver, source.channels, rate_hz=source.rate_hz, options=source.options)
        self.fresh: list[tuple[float | None, ...]] = []
        self.warnings: list[str] = []
        self._told = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_reading, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(timeout=0.5)

    def _keep_reading(self) -> None:
        while not self._stopping.is_set():
            try:
                with closing(open_device(self._rig)) as device:
                    self._read(device)
            except Exception as error:
                if not self._told:
                    self.warnings.append(f"No temperature or humidity is being recorded. {explain(error)}")
                self._told = True
                self._stopping.wait(_AMBIENT_RETRY_S)

    def _read(self, device: Device) -> None:
        watchdog, last_s = Watchdog(device), -math.inf
        while not self._stopping.is_set():
            block = device.read(math.inf)
            watchdog.check(block)
            if len(block.time_s) and block.end_s - last_s >= _AMBIENT_INTERVAL_S:
                last_s, self._told = block.end_s, False
                self.fresh.append(tuple(value if math.isfinite(value) else None for value in block.values[-1].tolist()))
