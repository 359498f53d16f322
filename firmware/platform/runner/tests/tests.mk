# SPDX-License-Identifier: Apache-2.0
UNDER_TEST += frame.c report.c
