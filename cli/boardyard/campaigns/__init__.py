# SPDX-License-Identifier: Apache-2.0
"""Running a campaign file, and showing and saving what came of it."""
