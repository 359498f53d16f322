# SPDX-License-Identifier: Apache-2.0
"""The pages of the publishers' templates, in TeX's points."""

from typing import NamedTuple

from boardyard_schemas.analysis.reports import Template

POINTS_PER_INCH = 72.27


class Page(NamedTuple):
    column_pt: float
    text_pt: float
    height_pt: float

    def width_pt(self, *, wide: bool) -> float:
        return self.text_pt if wide else self.column_pt


PAGES: dict[Template, Page] = {
    "acm": Page(241.14749, 506.295, 626),  # acmart, sigconf
    "ieee": Page(252, 516, 672),  # IEEEtran, conference
    "usenix": Page(3.335 * POINTS_PER_INCH, 7 * POINTS_PER_INCH, 9 * POINTS_PER_INCH),
}
