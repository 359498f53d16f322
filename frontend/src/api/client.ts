// SPDX-License-Identifier: Apache-2.0
import createClient from "openapi-fetch";
import { LabError } from "./errors";
import type { paths } from "./generated";

export const api = createClient<paths>();

type Answer<T> = { data?: T; error?: unknown; response: Response };

/** The body of a successful answer. Anything else throws a LabError. */
export async function unwrap<T>(request: Promise<Answer<T>>): Promise<T> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    // This is how fetch says that the network failed.
    throw cause instanceof TypeError ? new LabError(null) : cause;
  });
  if (!response.ok) throw new LabError(response.status, error);
  return data as T;
}

export const downloads = {
  artifact: (id: number) => `/api/artifacts/${id}`,
  blob: (sha256: string) => `/api/blobs/${sha256}`,
  results: (campaignId: number, file: string) => `/api/campaigns/${campaignId}/${file}`,
};
