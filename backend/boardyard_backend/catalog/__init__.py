# SPDX-License-Identifier: Apache-2.0
"""What can be run: experiments, ready-made campaigns and images."""
