// SPDX-License-Identifier: Apache-2.0
/** The secret in what was pasted: a whole sign-in link, or a bare token. */
export function secretIn(pasted: string): string {
  return pasted.slice(pasted.indexOf("#") + 1).trim();
}
