// SPDX-License-Identifier: Apache-2.0
import type { LogLine } from "../api/generated";

export type LogSource = LogLine["source"];

export const LOG_SOURCES = ["lab", "console", "stdout", "stderr"] as const satisfies LogSource[];
