# SPDX-License-Identifier: Apache-2.0
"""How a request asks for part of a long list."""

from typing import Annotated

from fastapi import Query

Offset = Annotated[int, Query(ge=0, lt=2**31)]
Limit = Annotated[int, Query(ge=1, le=1000)]
