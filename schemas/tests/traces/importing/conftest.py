# SPDX-License-Identifier: Apache-2.0
"""Imports files that the tests write, and integrates in plain Python to judge the results."""

from itertools import count, pairwise
from types import SimpleNamespace

import pytest

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import Trace, summarize
from boardyard_schemas.traces.importing.importer import import_trace
from boardyard_schemas.traces.importing.models import ImportOptions


@pytest.fixture(scope="session")
def trapezoid():
    def trapezoid(times, values):
        return sum(
            (b - a) * (x + y) / 2 for (a, x), (b, y) in pairwise(zip(times, values, strict=True))
        )

    return trapezoid


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("files"), count()

    def save(content, name="file"):
        """The name says nothing of the format, unless a test gives one."""
        path = folder / str(next(numbers)) / name
        path.parent.mkdir()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def imported(save):
    def imported(content, name="file", marks=None, limit=1 << 30, **options):
        source = save(content, name)
        target = source.with_name("imported.trace")
        import_trace(
            source,
            target,
            ImportOptions(**options),
            name=name,
            marks=marks and save(marks),
            max_unpacked_bytes=limit,
        )
        with Trace.open(target) as trace:
            summary, info = summarize(trace), trace.info()
        said = "\n".join(summary.warnings)
        return SimpleNamespace(**dict(summary), info=info, said=said, path=target)

    return imported


@pytest.fixture(scope="session")
def refused(imported):
    def refused(content, **options):
        with pytest.raises(BadInputError) as caught:
            imported(content, **options)
        return str(caught.value)

    return refused
