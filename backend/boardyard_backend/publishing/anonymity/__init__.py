# SPDX-License-Identifier: Apache-2.0
"""A report for blind review: the same numbers, with nothing that says whose they are."""

from boardyard_backend.publishing.anonymity.reports import anonymized

__all__ = ["anonymized"]
