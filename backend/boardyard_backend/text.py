# SPDX-License-Identifier: Apache-2.0
"""Other people's text, made fit for a log entry or an alert."""


def one_line(text: str, longest: int) -> str:
    return "".join(c if c.isprintable() else " " for c in text[:longest])
