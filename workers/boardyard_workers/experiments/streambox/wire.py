# SPDX-License-Identifier: Apache-2.0
"""The numbers of firmware/streambox/include/streambox."""

from enum import IntEnum, IntFlag, auto
from typing import Literal

import numpy as np
from numpy.typing import NDArray

END_OF_TIME = UNSEGMENTED = 2**32 - 1
LEAST_VALUE, MOST_VALUE = -(2**31), 2**31 - 1
MOST_BATCH_EVENTS = 2**17
SUBKEY_BITS = 16
TIME, KEY, VALUE, SUBKEY = range(4)

Events = NDArray[np.int32]
"""A row for each, of three or four fields. The time's bits are unsigned."""

Protection = Literal["insecure", "clear-ingress", "secure"]


class Op(IntEnum):
    INGEST = 0
    WATERMARK = auto()
    EGRESS = auto()
    FLUSH = auto()
    FINISH = auto()
    REFUSED = auto()
    SEGMENT = auto()
    FILTER_BAND = auto()
    KEY_BY = auto()
    SORT = auto()
    MERGE = auto()
    CONCAT = auto()
    COUNT = auto()
    SUM = auto()
    SUM_COUNT = auto()
    TOP_K = auto()
    UNIQUE = auto()
    MEDIAN = auto()
    JOIN = auto()
    AVERAGE = auto()
    COUNTS = auto()
    ABOVE_MEAN = auto()
    DROP_SUBKEY = auto()
    LARGEST = auto()

    def __str__(self) -> str:
        return self.name.lower()


class Refusal(IntEnum):
    BAD_REFERENCE = 3
    BAD_REQUEST = auto()
    MALFORMED_FRAME = auto()
    ALTERED_FRAME = auto()
    REPEATED_FRAME = auto()
    OVERFLOW = auto()


class RowType(IntEnum):
    EVENTS = 0
    WIDE_EVENTS = auto()
    PAIRS = auto()
    TOTALS = auto()
    MATCHES = auto()


class Flag(IntFlag):
    HAS_RESULT = 1
    MORE_ROWS = auto()
    SIGNED = auto()
    LAST = auto()
