# SPDX-License-Identifier: Apache-2.0
"""Reads any recording that Boardyard knows."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from boardyard_schemas.base import Origin
from boardyard_schemas.files.errors import naming, refusal
from boardyard_schemas.files.packing import Content, Unpacker
from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.draft import Draft, write_whole
from boardyard_schemas.recordings.importing import ftrace, mali_log, mmiotrace
from boardyard_schemas.recordings.importing.inference import infer
from boardyard_schemas.recordings.importing.lines import cut_short
from boardyard_schemas.recordings.importing.log import Log
from boardyard_schemas.recordings.importing.mali_memory import read_memory
from boardyard_schemas.recordings.importing.opening import MALI_LOG, find_recording
from boardyard_schemas.recordings.importing.placing import parse_placement, place
from boardyard_schemas.recordings.layout import Records
from boardyard_schemas.recordings.models import RecordingImportOptions
from boardyard_schemas.recordings.reader import Recording
from boardyard_schemas.units import counted

MAX_BYTES = 8 << 30
_READERS = (
    (mmiotrace.SIGN, mmiotrace.read_mmiotrace),
    (ftrace.SIGN, ftrace.read_ftrace),
    (mali_log.SIGN, mali_log.read_mali_log),
)
_FORMATS = (
    "Give a .rec file, a Mali recorder's folder, an ftrace log with v3d, MMC or rwmmio events,"
    " or an mmiotrace log."
)
_MAX_WARNINGS = 100
_DEFAULTS = RecordingImportOptions()


def import_recording(
    source: Path,
    target: Path,
    catalog: Catalog,
    options: RecordingImportOptions = _DEFAULTS,
    *,
    name: str | None = None,
    max_unpacked_bytes: int = MAX_BYTES,
) -> None:
    """Writes a .rec file. `name` stands for the source in errors, and names the recording."""
    with _read(source, name or str(source), catalog, options, max_unpacked_bytes) as found:
        write_whole(
            target, found.pieces() if isinstance(found, Draft) else [memoryview(found.data)]
        )


@contextmanager
def opened(
    source: Path, catalog: Catalog, options: RecordingImportOptions = _DEFAULTS
) -> Iterator[Recording]:
    """The recording stays usable afterwards, as it is in memory or mapped."""
    with _read(source, str(source), catalog, options, MAX_BYTES) as found:
        if isinstance(found, Draft):
            found = Recording(b"".join(found.pieces()), str(source))
    yield found


@contextmanager
def _read(
    source: Path, name: str, catalog: Catalog, options: RecordingImportOptions, max_bytes: int
) -> Iterator[Draft | Recording]:
    with naming(name), ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="boardyard-import-")))
        unpacker = Unpacker(stack, max_bytes)
        try:
            found = find_recording(source, name, unpacker, scratch)
        except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
            raise refusal(f"It cannot be read ({error.strerror}).", "Check its path.") from error
        if isinstance(found, Content) and _is_ours(found.start()):
            yield Recording.open(found.as_file(scratch), name)
            return
        log = Log(catalog)
        if isinstance(found, Content):
            _read_log(found, log)
        else:
            before, after = read_memory(found, name, log)
            log.add(before, np.zeros(len(before), np.uint8))
            with naming(f"{name}/{MALI_LOG}"):
                _read_log(unpacker.file(found / MALI_LOG, MALI_LOG), log)
            log.add(after, np.zeros(len(after), np.uint8))
        yield _finish(log, Path(name).name, options)


def _is_ours(start: bytes) -> bool:
    """The rest of the magic is there to show a transfer that changed line ends."""
    return bool(start) and layout.MAGIC.startswith(start[:5])


def _read_log(content: Content, log: Log) -> None:
    if not content.start():
        raise refusal("It is empty.", "Choose another file.")
    # Without its zeros, ASCII reads the same in UTF-16.
    start = content.start().replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "\n")
    start = "\n".join(filter(None, (line.strip()[:300] for line in start.split("\n"))))
    read = next((read for sign, read in _READERS if sign.search(start)), None)
    if read is None:
        raise refusal("This is no recording that Boardyard reads.", _FORMATS, line=1)
    read(content, log)
    if not log.accesses:
        raise refusal("This log has no register access.", _FORMATS)


def _finish(log: Log, name: str, options: RecordingImportOptions) -> Draft:
    placements = [parse_placement(text, log.catalog) for text in options.devices]
    events, cues, handlers = log.take()
    _count_time_from_zero(events, log)
    place(events, log, placements)
    infer(log, events, cues, handlers)
    if log.open_line and log.draft.spans["flags"].any():
        raise cut_short(log.open_line)
    uses = np.bincount(events["bank"], minlength=len(log.windows) + 1)[1:]
    devices = [log.windows[ref].device for ref in np.argsort(-uses, kind="stable")]
    about = {"name": name, "system": "log", "device": next(filter(None, devices), None)}
    for key, value in {**about, "origin": Origin.IMPORTED.value, "format": log.format}.items():
        log.draft.describe(key, value)
    for warning in log.warnings[:_MAX_WARNINGS]:
        log.draft.describe("warning", warning)
    return log.draft


def _count_time_from_zero(events: Records, log: Log) -> None:
    """An event with a time of 0 has none of its own. CPUs' clocks may disagree a little."""
    given = events["time_ns"].copy()
    times = np.maximum.accumulate(given)
    if len(late := np.flatnonzero((given < times) & (given != 0))):
        where = f"{counted(len(late), 'event')}, from line {events['line'][late[0]]}"
        log.warn(f"Time runs backwards at {where}. Each keeps its place and takes the later time.")
    if log.format != "mali":
        times -= np.minimum(times, times[(times != 0).argmax()])
    if times[-1] > layout.MAX_TIME_NS:
        line = int(events["line"][(times > layout.MAX_TIME_NS).argmax()])
        raise refusal("This comes over 104 days after the first event.", "Mend its time.", line)
    events["time_ns"] = times
