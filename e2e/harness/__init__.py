# SPDX-License-Identifier: Apache-2.0
"""What tests and benchmarks of whole labs share. It uses a lab only as a person could."""
