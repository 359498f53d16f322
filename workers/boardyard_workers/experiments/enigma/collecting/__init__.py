# SPDX-License-Identifier: Apache-2.0
"""Collects a trace from real programs: strace's log, the accesses in it, then playable segments."""

from boardyard_workers.experiments.enigma.collecting.collector import Collected, collect
from boardyard_workers.experiments.enigma.collecting.commands import Command, read_commands
from boardyard_workers.experiments.enigma.collecting.diversity import Diversity, diversity_of

__all__ = ["Collected", "Command", "Diversity", "collect", "diversity_of", "read_commands"]
