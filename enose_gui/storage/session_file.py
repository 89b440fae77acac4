"""The HDF5 session file. docs/files.md describes the layout."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import msgspec
import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_drivers.rig import Channel
from enose_gui.session import Session, SessionInfo, Stream
from enose_gui.storage.atomic import replacing

SUFFIX = ".h5"
FORMAT = "enose-session"
FORMAT_VERSION = 1
_CHUNK_ROWS = 4096


def write_session(session: Session, path: Path) -> None:
    """The file gets its name only after it has been read back and found equal."""
    # Built in memory: HDF5 itself copes badly with a disk that fills up under it.
    image = io.BytesIO()
    with h5py.File(image, "w") as file:
        file.attrs.update(format=FORMAT, format_version=FORMAT_VERSION)
        timed = session.info.rate_hz is not None
        _write_readings(file, session.info.rig.channels, session.time, session.signal, timed)
        for name, stream in session.streams.items():
            group = file.create_group(f"streams/{name}")
            _write_readings(group, stream.channels, stream.time, stream.signal, timed)
            group.attrs["channels"] = msgspec.json.encode(stream.channels).decode()
        _write_info(file, session.info)
    _store(image, path)


def rewrite_info(path: Path, info: SessionInfo) -> None:
    """Replace the description in a copy, which leaves all else in the file as it is."""
    image = io.BytesIO(path.read_bytes())
    with h5py.File(image, "r+") as file:
        del file["info"]
        _write_info(file, info)
    _store(image, path)


def read_info(path: Path) -> SessionInfo:
    with _opened(path) as file:
        return _read_info(file)


def read_session(path: Path) -> Session:
    with _opened(path) as file:
        info = _read_info(file)
        time, signal = file["time"][()], file["signal"][()]
        if signal.shape != (info.samples, len(info.rig.channels)) or time.shape != (info.samples,):
            raise ValueError("its readings do not match their description")
        streams = {
            name: Stream(
                msgspec.json.decode(group.attrs["channels"], type=tuple[Channel, ...]),
                group["time"][()],
                group["signal"][()],
            )
            for name, group in file.get("streams", {}).items()
        }
        return Session(info, time, signal, streams)


def _store(image: io.BytesIO, path: Path) -> None:
    content = image.getvalue()
    with replacing(path) as temporary:
        temporary.write_bytes(content)
        if temporary.read_bytes() != content:
            raise OSError("it read back differently")
        read_info(temporary)


@contextmanager
def _opened(path: Path) -> Iterator[h5py.File]:
    try:
        # No lock: files never change in place, and locks fail on some network drives.
        with h5py.File(path, "r", locking=False, rdcc_nbytes=0) as file:
            if file.attrs.get("format") != FORMAT:
                raise EnoseError(f"{path.name} is an HDF5 file, but not an E-nose session.")
            if file.attrs["format_version"] > FORMAT_VERSION:
                raise EnoseError(f"{path.name} was saved by a newer release of E-nose. Update to open it.")
            yield file
    except FileNotFoundError as error:
        raise EnoseError(f"There is no file {path}.") from error
    except PermissionError as error:
        raise EnoseError(f"Cannot read {path}: permission denied.") from error
    except (OSError, KeyError, ValueError, TypeError, RuntimeError, msgspec.DecodeError) as error:
        raise EnoseError(f"{path.name} is damaged or is not a session file: {error}.") from error


def _read_info(file: h5py.File) -> SessionInfo:
    return msgspec.json.decode(file["info"][()], type=SessionInfo)


def _write_info(file: h5py.File, info: SessionInfo) -> None:
    file["info"] = msgspec.json.encode(info).decode()
    file.attrs.update(label=info.details.label.replace("\0", ""), origin=info.origin, simulated=info.simulated)


def _write_readings(
    group: h5py.Group, channels: tuple[Channel, ...], time: Floats, signal: Floats, timed: bool
) -> None:
    group.attrs.update(NX_class="NXdata", signal="signal", axes=["time", "."], time_indices=0)
    for name, values in (("time", time.astype(np.float64, copy=False)), ("signal", signal)):
        chunks = (min(len(values), _CHUNK_ROWS), *values.shape[1:]) if len(values) else None
        group.create_dataset(name, data=values, chunks=chunks, fletcher32=bool(chunks))
    group["time"].attrs["units"] = "s" if timed else "samples"
    group["signal"].attrs["channels"] = [channel.name for channel in channels]
    group["signal"].attrs["channel_units"] = [channel.unit for channel in channels]
