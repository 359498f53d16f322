# SPDX-License-Identifier: Apache-2.0
"""LaTeX that is plain ASCII, and needs only booktabs and graphicx."""
