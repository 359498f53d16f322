# SPDX-License-Identifier: Apache-2.0
"""Matplotlib's settings for print, in force whatever the user's own are."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from boardyard_backend.publishing.figures.margins import Margins

TEXT_PT, SMALL_PT = 8, 7
LEADING = 1.2
INK, FAINT_INK = "#000000", "#555555"
FONTS = ("STIXGeneral", "DejaVu Sans")  # both come with Matplotlib

_SETTINGS: dict[Any, Any] = {
    "font.family": list(FONTS),
    "font.size": TEXT_PT,
    "text.parse_math": False,
    "text.hinting": "none",  # so that text is as wide in a PNG as in a PDF
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "path",
    "svg.hashsalt": "boardyard",
    "savefig.dpi": 300,
    "axes.linewidth": 0.6,
    "axes.labelpad": 3,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#dddddd",
    "grid.linewidth": 0.4,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.7,
    "hatch.linewidth": 0.4,
    "patch.linewidth": 0.5,
    "legend.frameon": False,
    "legend.fontsize": SMALL_PT,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0.2,
    "legend.labelspacing": 0.3,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.handlelength": 2.6,
    "legend.handleheight": 0.9,
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in {
            "labelsize": SMALL_PT,
            "major.size": 2.5,
            "major.width": 0.6,
            "major.pad": 2,
            "minor.size": 1.5,
            "minor.width": 0.4,
            "minor.pad": 3,
        }.items()
    },
}
_UNDATED: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None, "Creator": None},
    "png": {"Software": None},
}
# The settings are global, so threads take turns.
_TURN = threading.RLock()


@contextmanager
def paper_style() -> Iterator[None]:
    with _TURN, matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        yield


class PaperFigure(Figure):
    """Matplotlib reads its settings again when it draws and saves, so this keeps to ours then."""

    margins: Margins | None = None

    def draw(self, renderer: RendererBase) -> None:
        with paper_style():
            super().draw(renderer)

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with paper_style():
            if self.margins:
                self.margins.refit(self)
            super().savefig(*args, **kwargs)

    def to_bytes(self, file_format: str) -> bytes:
        """The same bytes every time."""
        file = io.BytesIO()
        self.savefig(file, format=file_format, metadata=_UNDATED[file_format])
        return file.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.to_bytes("png"), {"width": round(self.get_figwidth() * 150)}
