# SPDX-License-Identifier: Apache-2.0
"""Reads other tools' power files into traces. See docs/reference/importing.md.

`models` is light; `importer`, which does the work, loads NumPy and PyArrow.
"""
