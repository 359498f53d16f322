# SPDX-License-Identifier: Apache-2.0
"""What goes wrong with traces."""


class TraceError(Exception):
    """A file that cannot be read as a trace, or samples or a query that a trace cannot take."""


class EmptyTraceError(TraceError):
    """The file ends before its header does. If it is still arriving, open it again later."""


class DamageError(Exception):
    """Bytes that break the format. The reader adds the file's name and raises a TraceError."""
