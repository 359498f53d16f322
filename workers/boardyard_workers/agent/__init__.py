# SPDX-License-Identifier: Apache-2.0
"""The lab agent: reports a host's boards, carries its streams and fences its leases."""
