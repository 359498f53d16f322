# SPDX-License-Identifier: Apache-2.0
"""What runs on a lab host: the Celery worker, the lab agent and the experiments."""
