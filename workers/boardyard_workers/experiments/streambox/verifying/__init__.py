# SPDX-License-Identifier: Apache-2.0
"""The owner's side: opens the engine's messages, and replays their audit log."""
