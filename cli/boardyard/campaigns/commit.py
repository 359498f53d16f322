# SPDX-License-Identifier: Apache-2.0
"""The git commit that a campaign file belongs to."""

from boardyard_lab.commits import commit_of

__all__ = ["commit_of"]
