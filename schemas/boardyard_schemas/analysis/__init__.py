# SPDX-License-Identifier: Apache-2.0
"""The models of results: what is asked, the runs it is asked of, the answer, and reports."""
