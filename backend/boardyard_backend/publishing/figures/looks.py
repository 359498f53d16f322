# SPDX-License-Identifier: Apache-2.0
"""How series differ: by lightness, hatch, marker and dashes as well as by hue."""

from typing import Any, NamedTuple

from matplotlib.colors import to_hex, to_rgb

# Dark and light by turns, so that neighbours differ in grey too.
_COLOURS = ("#16407a", "#e69500", "#00795c", "#62b6e8", "#8f2412", "#cc79a7", "#222222", "#9aab1c")
_HATCHES = ("", "/////", "......", "\\\\\\\\\\", "xxxxx", "-----", "ooo", "+++++", "|||||")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "h")
_DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (2.2, 2.2), (8, 2), (4, 1, 1, 1, 1, 1))


class Look(NamedTuple):
    colour: str
    hatch: str
    marker: str
    dashes: tuple[float, ...]

    def line(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": (0, self.dashes) if self.dashes else "-"}

    def mark(self, *, hollow: bool) -> dict[str, Any]:
        face = "white" if hollow else self.colour
        return {"marker": self.marker, "markerfacecolor": face, "markeredgecolor": self.colour}

    def fill(self, *, hollow: bool) -> dict[str, Any]:
        if hollow:
            return {"facecolor": "white", "edgecolor": self.colour, "hatch": self.hatch}
        # Pale enough for a black error bar to show on it.
        tint = [0.62 * part + 0.38 for part in to_rgb(self.colour)]
        face = to_hex((tint[0], tint[1], tint[2]))
        return {"facecolor": face, "edgecolor": "#333333", "hatch": self.hatch}


def look(index: int) -> Look:
    """The lists' lengths share no factor, so a whole look does not come round again."""
    return Look(
        _COLOURS[index % len(_COLOURS)],
        _HATCHES[index % len(_HATCHES)],
        _MARKERS[index % len(_MARKERS)],
        _DASHES[index % len(_DASHES)],
    )
