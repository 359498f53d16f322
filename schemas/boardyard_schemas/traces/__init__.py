# SPDX-License-Identifier: Apache-2.0
"""Power traces: an append-only file of samples and markers. See docs/formats/trace-format.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from boardyard_schemas.traces.errors import EmptyTraceError, TraceError
from boardyard_schemas.traces.figures import Figures, Idle, Measurement, RailFigures, TraceSummary
from boardyard_schemas.traces.models import (
    MAX_PIXELS,
    MAX_TIME_NS,
    Alignment,
    Channel,
    ChannelView,
    DigitalView,
    Envelope,
    Gap,
    Marker,
    MarkerKind,
    Measurand,
    Phase,
    PowerStats,
    RailStats,
    Rollup,
    SampleKind,
    TraceHeader,
    TraceInfo,
    TraceNotes,
    TraceView,
    WindowStats,
)

__all__ = [
    "MAX_PIXELS",
    "MAX_TIME_NS",
    "Alignment",
    "Channel",
    "ChannelView",
    "DigitalView",
    "EmptyTraceError",
    "Envelope",
    "Figures",
    "Gap",
    "Gauge",
    "Idle",
    "Marker",
    "MarkerKind",
    "Measurand",
    "Measurement",
    "Phase",
    "PowerStats",
    "RailFigures",
    "RailStats",
    "Rollup",
    "SampleKind",
    "Samples",
    "Trace",
    "TraceError",
    "TraceHeader",
    "TraceInfo",
    "TraceNotes",
    "TraceSummary",
    "TraceView",
    "TraceWriter",
    "ViewArrays",
    "WindowStats",
    "summarize",
]

if TYPE_CHECKING:
    from boardyard_schemas.traces.gauge import Gauge
    from boardyard_schemas.traces.reader import Samples, Trace
    from boardyard_schemas.traces.summary import summarize
    from boardyard_schemas.traces.view import ViewArrays
    from boardyard_schemas.traces.writer import TraceWriter
else:
    # These need NumPy, which a program that wants only the models should not wait for.
    _MODULES = {
        "Gauge": "gauge",
        "Samples": "reader",
        "Trace": "reader",
        "TraceWriter": "writer",
        "ViewArrays": "view",
        "summarize": "summary",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
