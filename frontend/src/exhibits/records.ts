// SPDX-License-Identifier: Apache-2.0
import type { Quantity, RunRecord } from "../api/generated";

export function quantityOf({ metrics }: RunRecord, metric: string): Quantity | undefined {
  const reading = Object.hasOwn(metrics, metric) ? metrics[metric] : undefined;
  return reading && { value: reading[0], unit: reading[1], origin: reading[2] };
}
