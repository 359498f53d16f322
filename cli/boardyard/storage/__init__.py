# SPDX-License-Identifier: Apache-2.0
"""What the commands for backups and clean-up need."""
