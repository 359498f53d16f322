# SPDX-License-Identifier: Apache-2.0
"""From an exhibit and its runs to the answer. It needs no lab, so a bundle carries a copy."""

from boardyard_backend.analysis.answering import answer

__all__ = ["answer"]
