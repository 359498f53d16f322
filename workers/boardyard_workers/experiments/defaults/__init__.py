# SPDX-License-Identifier: Apache-2.0
"""The summary of an experiment that brings none of its own."""
