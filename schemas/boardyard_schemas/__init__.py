# SPDX-License-Identifier: Apache-2.0
"""What every part of Boardyard agrees on: models, file formats and the HTTP client."""
